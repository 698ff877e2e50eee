//! The answer about one name, as data and in words.

use std::fmt;

use crate::name::Remote;
use crate::rule::{BrokenRule, Fault};
use crate::suggest::Suggestion;

/// The answer about one name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It may appear.
    Pass(Reason),
    /// It may not.
    Fail(Fault),
    /// It is new, and there is no readable rule to judge it by.
    Broken(BrokenRule),
    /// branchrule gave it to a branch here, and this remote has someone else's under it.
    Taken(Remote),
}

/// Why a name passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Display` says what each means")]
pub enum Reason {
    MeetsRule,
    Computed,
    Allowed,
    DefaultBranch,
    Annex,
    OnRemote,
    Exists,
    LocalOnly,
    Fetched,
    FirstBranch,
    Assigned,
    Bot,
}

impl Verdict {
    /// Whether the name may appear.
    pub fn passes(&self) -> bool {
        matches!(self, Self::Pass(_))
    }

    /// The verdict in words, followed by the name to use if there is one.
    pub fn with(&self, suggestion: Option<&Suggestion>) -> String {
        match (self, suggestion) {
            (Self::Fail(_), Some(suggestion)) => format!("{self} {suggestion}"),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MeetsRule => "it meets the rule",
            Self::Computed => "it is computed, and the git hooks will see the real name",
            Self::Allowed => "it is in `allow`",
            Self::DefaultBranch => "it is the default branch",
            Self::Annex => "it is git-annex's",
            Self::OnRemote => "it is already on a remote",
            Self::Exists => "the branch exists",
            Self::LocalOnly => "it is in `local-only`",
            Self::Fetched => "it was fetched under that name",
            Self::FirstBranch => "it is the repository's first branch",
            Self::Assigned => "it is this cloud run's branch",
            Self::Bot => "a forge or a bot makes such names",
        })
    }
}

/// Why the name passes, or what is wrong.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pass(reason) => write!(f, "{reason}."),
            Self::Fail(fault) => write!(f, "{fault}."),
            Self::Broken(broken) => write!(f, "the rule file is broken: {broken}"),
            Self::Taken(remote) => write!(
                f,
                "'{remote}' has another branch of that name, which this clone never pushed. Do not force or pull it."
            ),
        }
    }
}
