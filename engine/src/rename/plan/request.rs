//! What the user asks of a rename.

use crate::name::BranchName;

/// A `branchrule rename`, as the planner needs it.
#[derive(Clone, Debug)]
pub struct Request {
    /// Which branches.
    pub selection: Selection,
    /// What to do with those that a remote has.
    pub published: Published,
    /// Whether finished branches are deleted instead of renamed.
    pub prune: bool,
}

/// Which branches to rename.
#[derive(Clone, Debug)]
pub enum Selection {
    /// All that break the rule, and all that a teammate has renamed on the remote.
    All,
    /// These, even if they look long-lived or like someone else's.
    Named(Vec<BranchName>),
    /// These, to these names.
    Chosen(Vec<(BranchName, BranchName)>),
    /// These, back to what they were before the latest batch that changed them. With none: all of
    /// the last batch.
    Undo(Vec<BranchName>),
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
