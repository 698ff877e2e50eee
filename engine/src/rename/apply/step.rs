//! A batch as one repository sees it, be that this one or a remote.

use std::collections::BTreeMap;

use gix::ObjectId;

use crate::name::{BranchName, Remote};
use crate::rename::plan::batch::Batch;

/// What happens to one branch in one repository.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BranchStep<'a> {
    /// The new name is made at the branch's tip, whatever that is by then.
    Rename {
        from: &'a BranchName,
        to: &'a BranchName,
    },
    /// The branch is known to be finished at this tip, and at no other.
    Delete(&'a BranchName, ObjectId),
    Create(&'a BranchName, ObjectId),
}

impl<'a> BranchStep<'a> {
    /// The steps that a batch takes here, with what frees a name before what takes one.
    pub(super) fn local(batch: &'a Batch) -> Vec<Self> {
        let mut steps = Vec::new();
        for deletion in &batch.deletions {
            steps.extend((deletion.local).map(|tip| Self::Delete(&deletion.branch, tip.0)));
        }
        let mut moves: Vec<_> = batch.moves.iter().collect();
        moves.retain(|step| step.route.moves_here());
        // `docs` has to go before `docs/x` can come, and on the way back `docs/x` before `docs`.
        moves.sort_by_key(|step| (step.from.is_in_a_folder(), !step.to.is_in_a_folder()));
        for step in moves {
            let (from, to) = (&step.from, &step.to);
            steps.push(Self::Rename { from, to });
        }
        for deletion in &batch.restorations {
            steps.extend((deletion.local).map(|tip| Self::Create(&deletion.branch, tip.0)));
        }
        steps
    }

    /// The steps that a batch pushes, with what frees a name before what takes one.
    pub(super) fn by_remote(batch: &'a Batch) -> BTreeMap<&'a Remote, Vec<Self>> {
        let mut groups: BTreeMap<&Remote, Vec<Self>> = BTreeMap::new();
        for deletion in &batch.deletions {
            if let Some((remote, tip)) = &deletion.remote {
                let step = Self::Delete(&deletion.branch, tip.0);
                groups.entry(remote).or_default().push(step);
            }
        }
        for step in &batch.moves {
            if let Some(remote) = step.route.pushes_to() {
                let (from, to) = (&step.from, &step.to);
                let step = Self::Rename { from, to };
                groups.entry(remote).or_default().push(step);
            }
        }
        for deletion in &batch.restorations {
            if let Some((remote, tip)) = &deletion.remote {
                let step = Self::Create(&deletion.branch, tip.0);
                groups.entry(remote).or_default().push(step);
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
}
