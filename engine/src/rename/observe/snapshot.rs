//! All that a plan depends on, as plain data.

use std::collections::{BTreeMap, BTreeSet};

use super::successor::Successor;
use crate::name::{BranchName, Remote};
use crate::rename::observe::stack_tools::StackTool;
use crate::rename::plan::batch::{Deletion, Premises, Route, Tip};
use crate::rename::plan::request::Pattern;
use crate::rename::plan::skip::Skip;
use crate::rename::plan::{LastCommit, Proof};
use crate::repo::Operation;
use crate::suggest::{Basis, Topic};

#[derive(Default)]
pub(crate) struct Snapshot {
    pub(crate) candidates: Vec<Candidate>,
    /// What the user has asked for that cannot be meant.
    pub(crate) mistakes: Vec<String>,
    /// The globs that match no branch at all.
    pub(crate) unmatched: Vec<Pattern>,
    /// The deletions to take back.
    pub(crate) deleted: Vec<Deletion>,
    pub(crate) local_names: BTreeSet<BranchName>,
    pub(crate) remote_names: BTreeMap<Remote, BTreeSet<BranchName>>,
    pub(crate) premises: Premises,
    /// Whether names that differ only in letter case collide on this disk.
    pub(crate) ignores_case: bool,
}

/// A branch that was selected, here or on a remote.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) name: BranchName,
    pub(crate) selected_by: SelectedBy,
    pub(crate) new_name: NewName,
    /// Whether a plan says to delete it, finished or not.
    pub(crate) is_abandoned: bool,
    pub(crate) breaks_the_rule: bool,
    pub(crate) looks_long_lived: bool,
    pub(crate) is_local: bool,
    pub(crate) is_checked_out: bool,
    /// Whether an Orca workspace has it checked out.
    pub(crate) is_workspace: bool,
    /// Whether such a workspace is finished but for changes that are not committed.
    pub(crate) has_unsaved_work: bool,
    pub(crate) tip_here: Option<Tip>,
    /// `None` too if the remote's push URLs disagree.
    pub(crate) tip_there: Option<Tip>,
    pub(crate) last_commit: Option<LastCommit>,
    /// Whether moving it could lose a commit that another worktree makes meanwhile.
    pub(crate) is_unsafe_to_move: bool,
    /// Whether this clone lacks some of what an undo of its deletion would need.
    pub(crate) is_incomplete: bool,
    /// Where an undo has found another branch under its name, if it has.
    pub(crate) reused: Option<Skip>,
    pub(crate) busy: Option<Operation>,
    pub(crate) stack_tool: Option<StackTool>,
    pub(crate) publication: Publication,
    pub(crate) request_refs: RequestRefs,
    pub(crate) upstream: Option<(Remote, BranchName)>,
    /// What it seems to be called now on a remote that no longer has it.
    pub(crate) successor: Option<Successor>,
    /// The unpublished local branches that have it as their upstream, if only a remote has it.
    pub(crate) followers: Vec<BranchName>,
    pub(crate) authors: Authors,
    /// The local tip, if the default branch has its work.
    pub(crate) finished_here: Option<(Tip, Proof)>,
    /// The remote's tip, if a remote's default branch has its work.
    pub(crate) finished_there: Option<(Tip, Proof)>,
    /// What it is about, if the name is ours to choose.
    pub(crate) topic: Option<(Topic, Basis)>,
}

/// How firmly the user has asked for a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SelectedBy {
    /// With no argument, or with a glob that only narrows the choice.
    Default,
    /// With a glob that starts with a literal folder.
    FolderGlob,
    /// By its exact name.
    Name,
}

/// Where a branch's new name comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum NewName {
    Suggested,
    /// The user gave it.
    Given(BranchName),
    /// An undo gives back this name, which the branch lost by this route.
    Former(BranchName, Route),
}

/// What a remote's refs for pull requests show of a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RequestRefs {
    /// The remote has none, they cannot tell, or they were not needed.
    Unknown,
    Elsewhere,
    /// One points at the branch, or builds on it.
    OnTheBranch,
}

/// Whether a remote has a branch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Publication {
    Unpublished,
    /// Several remotes have it and it follows none of them, or it follows a bare URL.
    Unclear,
    /// It was fetched from this remote, whose push URL lacks it.
    NotAtPushUrl(Remote),
    On(Remote, Protection),
}

/// What keeps a branch's name from being deleted on a remote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Protection {
    None,
    /// The remote was not asked, or the user does not push to it.
    Unknown,
    DefaultBranch,
    OpenRequest,
    /// The forge did not say which requests are open, for this reason.
    NoAnswer(String),
}

/// Who wrote a branch's own commits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Authors {
    OnlyTheUser,
    OnlyOthers,
    /// Anything else, or it does not matter for this branch.
    Mixed,
}

impl Candidate {
    /// An idle, unpublished local branch with a bad name.
    pub(crate) fn new(name: BranchName, selected_by: SelectedBy) -> Self {
        Self {
            name,
            selected_by,
            new_name: NewName::Suggested,
            looks_long_lived: false,
            request_refs: RequestRefs::Unknown,
            breaks_the_rule: true,
            is_local: true,
            is_abandoned: false,
            is_checked_out: false,
            is_workspace: false,
            has_unsaved_work: false,
            tip_here: None,
            tip_there: None,
            last_commit: None,
            is_unsafe_to_move: false,
            is_incomplete: false,
            reused: None,
            busy: None,
            stack_tool: None,
            publication: Publication::Unpublished,
            upstream: None,
            successor: None,
            followers: Vec::new(),
            authors: Authors::Mixed,
            finished_here: None,
            finished_there: None,
            topic: None,
        }
    }

    /// Whether the user has given its exact name.
    pub(crate) fn is_named(&self) -> bool {
        self.selected_by == SelectedBy::Name
    }

    /// The new name, where it is not ours to choose.
    pub(crate) fn given_name(&self) -> Option<&BranchName> {
        match &self.new_name {
            NewName::Suggested => None,
            NewName::Given(name) | NewName::Former(name, _) => Some(name),
        }
    }

    /// Whether it is neither here nor on a remote, which only an undo expects.
    pub(crate) fn is_missing(&self) -> bool {
        let is_undone = matches!(self.new_name, NewName::Former(..));
        !self.is_local && self.publication == Publication::Unpublished && !is_undone
    }

    /// Whether it is already known to stay, as someone else's branch that only a remote has.
    pub(crate) fn is_a_strangers(&self) -> bool {
        !self.is_local && self.authors == Authors::OnlyOthers
    }

    /// Whether its remote's forge did not say which pull requests are open.
    pub(crate) fn lacks_forge_answer(&self) -> bool {
        matches!(
            self.publication,
            Publication::On(_, Protection::NoAnswer(_))
        )
    }

    /// The remote that has it, if no local branch does.
    pub(crate) fn only_on(&self) -> Option<&Remote> {
        match &self.publication {
            Publication::On(remote, _) if !self.is_local => Some(remote),
            _ => None,
        }
    }
}
