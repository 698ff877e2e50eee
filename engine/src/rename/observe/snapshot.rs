//! All that a plan depends on, as plain data.

use std::collections::{BTreeMap, BTreeSet};

use super::history::Basis;
use super::successor::Successor;
use crate::name::{BranchName, Remote};
use crate::rename::observe::stack_tools::StackTool;
use crate::rename::plan::batch::{Deletion, Route, Tip};
use crate::rename::plan::proof::Proof;
use crate::repo::Operation;
use crate::suggest::Topic;

#[derive(Default)]
pub(in crate::rename) struct Snapshot {
    pub(in crate::rename) candidates: Vec<Candidate>,
    /// The deletions to take back.
    pub(in crate::rename) deleted: Vec<Deletion>,
    pub(in crate::rename) local_names: BTreeSet<BranchName>,
    pub(in crate::rename) remote_names: BTreeMap<Remote, BTreeSet<BranchName>>,
    /// Whether names that differ only in letter case collide on this disk.
    pub(in crate::rename) ignores_case: bool,
}

/// A branch that was selected, here or on a remote.
#[derive(Clone)]
pub(in crate::rename) struct Candidate {
    pub(in crate::rename) name: BranchName,
    pub(in crate::rename) wish: Wish,
    pub(in crate::rename) breaks_the_rule: bool,
    pub(in crate::rename) is_local: bool,
    pub(in crate::rename) is_checked_out: bool,
    pub(in crate::rename) busy: Option<Operation>,
    pub(in crate::rename) stack_tool: Option<StackTool>,
    pub(in crate::rename) publication: Publication,
    pub(in crate::rename) upstream: Option<(Remote, BranchName)>,
    /// What it seems to be called now on a remote that no longer has it.
    pub(in crate::rename) successor: Option<Successor>,
    /// The unpublished local branches that have it as their upstream, if only a remote has it.
    pub(in crate::rename) followers: Vec<BranchName>,
    pub(in crate::rename) authors: Authors,
    /// The local tip, if the default branch has its work.
    pub(in crate::rename) finished_here: Option<(Tip, Proof)>,
    /// The remote's tip, if a remote's default branch has its work.
    pub(in crate::rename) finished_there: Option<(Tip, Proof)>,
    /// What it is about, if the name is ours to choose.
    pub(in crate::rename) topic: Option<(Topic, Basis)>,
}

/// How a branch came to be selected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::rename) enum Wish {
    /// It was found.
    Unasked,
    /// The user named it.
    Named,
    /// The user gave it this name.
    To(BranchName),
    /// It is to get this name back, which it lost by this route.
    Back {
        to: BranchName,
        route: Route,
        is_named: bool,
    },
}

/// Whether a remote has a branch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::rename) enum Publication {
    Unpublished,
    /// Several remotes have it and it follows none of them, or it follows a bare URL.
    Unclear,
    /// It was fetched from this remote, whose push URL lacks it.
    NotAtPushUrl(Remote),
    On(Remote, Protection),
}

/// What keeps a branch's name from being deleted on a remote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::rename) enum Protection {
    None,
    /// The remote was not asked.
    Unknown,
    DefaultBranch,
    OpenRequest,
    /// The forge did not say which requests are open, for this reason.
    NoAnswer(String),
}

/// Who wrote a branch's own commits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rename) enum Authors {
    OnlyTheUser,
    OnlyOthers,
    /// Both did, or there are no such commits.
    Mixed,
}

impl Candidate {
    /// An idle, unpublished local branch with a bad name.
    pub(in crate::rename) fn new(name: BranchName, wish: Wish) -> Self {
        Self {
            name,
            wish,
            breaks_the_rule: true,
            is_local: true,
            is_checked_out: false,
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

    /// The remote that has it, if no local branch does.
    pub(in crate::rename) fn only_on(&self) -> Option<&Remote> {
        match &self.publication {
            Publication::On(remote, _) if !self.is_local => Some(remote),
            _ => None,
        }
    }
}

impl Publication {
    /// Whether a remote has just said that it has the branch.
    pub(in crate::rename) fn is_confirmed(&self) -> bool {
        matches!(self, Self::On(_, protection) if *protection != Protection::Unknown)
    }
}

impl Wish {
    /// Whether the user has named the branch, and so vouches for it.
    pub(in crate::rename) fn is_named(&self) -> bool {
        match self {
            Self::Unasked => false,
            Self::Named | Self::To(_) => true,
            Self::Back { is_named, .. } => *is_named,
        }
    }

    /// The new name, where it is not ours to choose.
    pub(in crate::rename) fn given_name(&self) -> Option<&BranchName> {
        match self {
            Self::Unasked | Self::Named => None,
            Self::To(name) | Self::Back { to: name, .. } => Some(name),
        }
    }
}
