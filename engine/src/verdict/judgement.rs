//! The answer about one name, as data and in words.

use std::fmt;

use crate::name::{BranchName, Remote};
use crate::rule::{BrokenRule, Fault};
use crate::suggest::Suggestion;

/// The answer about one name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It may appear.
    Pass(Reason),
    /// It may not.
    Fail(Violation),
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

/// What is wrong with a name, and what to use instead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The part that is wrong.
    pub fault: Fault,
    /// The name to use, if one was looked for.
    pub suggestion: Option<Suggestion>,
}

impl Verdict {
    /// Whether the name may appear.
    pub fn passes(&self) -> bool {
        matches!(self, Self::Pass(_))
    }

    /// The name to use instead, if there is a whole one.
    pub fn suggestion(&self) -> Option<&BranchName> {
        match self {
            Self::Fail(violation) => violation.suggestion.as_ref()?.name(),
            Self::Pass(_) | Self::Broken(_) | Self::Taken(_) => None,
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

/// Why the name passes, or what is wrong and the name to use.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pass(reason) => write!(f, "{reason}."),
            Self::Fail(Violation {
                fault,
                suggestion: None,
            }) => write!(f, "{fault}."),
            Self::Fail(Violation {
                fault,
                suggestion: Some(suggestion),
            }) => write!(f, "{fault}. {suggestion}"),
            Self::Broken(broken) => write!(f, "the rule file is broken: {broken}"),
            Self::Taken(remote) => write!(
                f,
                "'{remote}' has another branch of that name, which this clone never pushed. Do not force or pull it."
            ),
        }
    }
}
