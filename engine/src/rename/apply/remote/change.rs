//! A batch as a remote sees it.

use std::collections::BTreeMap;

use gix::ObjectId;

use crate::name::{BranchName, Remote};
use crate::rename::plan::batch::Batch;
use crate::rename::plan::tips::Tips;

/// What happens to one branch on a remote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change<'a> {
    /// The new name is made at the remote's own tip, whatever that is by then.
    Rename {
        from: &'a BranchName,
        to: &'a BranchName,
    },
    Delete(&'a BranchName, ObjectId),
    Create(&'a BranchName, ObjectId),
}

/// How a change stands at one address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// It can be pushed. The branch's commit is this.
    Waiting(ObjectId),
    /// It has been made, or the address never had the branch.
    Done,
    /// Someone has got in its way, as this says.
    Blocked(String),
}

impl<'a> Change<'a> {
    /// The changes that a batch pushes, with what frees a name before what takes one.
    pub(super) fn by_remote(batch: &'a Batch) -> BTreeMap<&'a Remote, Vec<Self>> {
        let mut groups: BTreeMap<&Remote, Vec<Self>> = BTreeMap::new();
        for deletion in &batch.deletions {
            if let Some((remote, tip)) = &deletion.remote {
                let change = Self::Delete(&deletion.branch, tip.0);
                groups.entry(remote).or_default().push(change);
            }
        }
        for step in &batch.moves {
            if let Some(remote) = step.route.pushes_to() {
                let (from, to) = (&step.from, &step.to);
                let change = Self::Rename { from, to };
                groups.entry(remote).or_default().push(change);
            }
        }
        for deletion in &batch.restorations {
            if let Some((remote, tip)) = &deletion.remote {
                let change = Self::Create(&deletion.branch, tip.0);
                groups.entry(remote).or_default().push(change);
            }
        }
        groups
    }

    /// The branch, as [`Batch::branches`] names it.
    pub(super) fn branch(self) -> &'a BranchName {
        match self {
            Self::Rename { from: name, .. } | Self::Delete(name, _) | Self::Create(name, _) => name,
        }
    }

    /// The name that goes.
    pub(super) fn old_name(self) -> Option<&'a BranchName> {
        match self {
            Self::Rename { from: name, .. } | Self::Delete(name, _) => Some(name),
            Self::Create(..) => None,
        }
    }

    /// The name that comes.
    pub(super) fn new_name(self) -> Option<&'a BranchName> {
        match self {
            Self::Rename { to: name, .. } | Self::Create(name, _) => Some(name),
            Self::Delete(..) => None,
        }
    }

    pub(super) fn reversed(self) -> Self {
        match self {
            Self::Rename { from, to } => Self::Rename { from: to, to: from },
            Self::Delete(name, tip) => Self::Create(name, tip),
            Self::Create(name, tip) => Self::Delete(name, tip),
        }
    }

    pub(super) fn standing(self, tips: &Tips) -> Standing {
        match (self, tips.get(self.branch())) {
            (Self::Rename { .. } | Self::Delete(..), None) => Standing::Done,
            (Self::Rename { from, to }, Some(&tip)) => {
                if tips.contains_key(to) {
                    return Standing::Blocked(format!(
                        "now has a branch '{to}', so '{from}' cannot take that name"
                    ));
                }
                Standing::Waiting(tip)
            }
            (Self::Delete(name, expected), Some(&tip)) => {
                if tip != expected {
                    return Standing::Blocked(format!("has new commits on '{name}'"));
                }
                Standing::Waiting(tip)
            }
            (Self::Create(_, tip), None) => Standing::Waiting(tip),
            (Self::Create(name, expected), Some(&tip)) => {
                if tip != expected {
                    return Standing::Blocked(format!("now has another branch '{name}'"));
                }
                Standing::Done
            }
        }
    }
}
