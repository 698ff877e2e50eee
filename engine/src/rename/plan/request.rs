//! What the user asks of a rename.

use std::collections::HashSet;
use std::fmt;

use crate::name::BranchName;
use crate::text::matches_glob;

/// A `branchrule rename`, as the planner needs it.
#[derive(Clone, Debug)]
pub struct RenameRequest {
    /// Which branches.
    pub selection: BranchChoice,
    /// What to do with those that a remote has.
    pub published: Published,
    /// Whether finished branches are deleted instead of renamed.
    pub prune: bool,
    /// Whether to go on where the forge does not say which pull requests are open.
    pub without_forge: bool,
    /// Whether the plan is to show each branch's last commit, which takes time to read.
    pub with_last_commits: bool,
}

/// Which branches to rename.
#[derive(Clone, Debug)]
pub enum BranchChoice {
    /// The branches of these names. Of those that these globs match, all that break the rule, and
    /// all that a teammate has renamed on the remote.
    Matching(Vec<Pattern>),
    /// These, each as its line says.
    Listed(PlanFile),
    /// The local branches that a teammate has renamed on the remote, and those of these names that
    /// are finished and have been deleted there.
    Following(HashSet<BranchName>),
    /// These, back to what they were before the latest batch that changed them. With none: all of
    /// the last batch.
    Undo(Vec<Pattern>),
}

/// The user's decision about each of some branches.
#[derive(Clone, Debug, Default)]
pub struct PlanFile {
    /// Each branch, with what is to become of it.
    pub lines: Vec<(BranchName, Fate)>,
    /// What is wrong with each line that could not be read.
    pub mistakes: Vec<String>,
}

/// What a line of a plan asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// This new name. With `--prune`, a finished branch is deleted instead.
    Rename(BranchName),
    /// A deletion, whether or not the branch is finished.
    Delete,
}

/// One branch or many, as the command line gives them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Exactly this branch.
    Name(BranchName),
    /// A glob whose `*` spans slashes.
    Glob(BranchName),
}

/// git allows none of these in a branch's name.
const WILDCARDS: &[u8] = b"*?[";

impl Pattern {
    /// A glob if the text has a wildcard, and otherwise a name.
    pub fn new(text: BranchName) -> Self {
        if text.as_bstr().iter().any(|byte| WILDCARDS.contains(byte)) {
            return Self::Glob(text);
        }
        Self::Name(text)
    }

    /// What is meant where none is given.
    pub fn all() -> Self {
        Self::Glob("*".into())
    }

    /// The branch, unless this is a glob.
    pub fn name(&self) -> Option<&BranchName> {
        match self {
            Self::Name(name) => Some(name),
            Self::Glob(_) => None,
        }
    }

    /// Whether it starts with a literal folder, as `sam/*` does, and so says whose branches are meant.
    pub(crate) fn is_folder_glob(&self) -> bool {
        let Self::Glob(glob) = self else {
            return false;
        };
        let mut literal = glob
            .as_bstr()
            .iter()
            .take_while(|it| !WILDCARDS.contains(it));
        literal.any(|&byte| byte == b'/')
    }

    pub(crate) fn matches(&self, branch: &BranchName) -> bool {
        match self {
            Self::Name(name) => name == branch,
            Self::Glob(glob) => matches_glob(glob, branch),
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Name(text) | Self::Glob(text)) = self;
        write!(f, "{text}")
    }
}

/// What to do with a branch that a remote has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Published {
    /// Show its new name, and leave it.
    Leave,
    /// Rename it here and on the remote.
    Both,
    /// Rename it here only.
    Local,
}
