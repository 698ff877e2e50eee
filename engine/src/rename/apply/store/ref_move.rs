//! A batch as the local refs see it. A deletion is a move too: to the ref that keeps its backup.

use anyhow::Result;
use gix::ObjectId;

use crate::name::{BranchName, RefName};
use crate::rename::plan::batch::Batch;

pub(super) struct RefMove {
    /// The branch, as [`Batch::branches`] names it.
    pub(super) branch: BranchName,
    pub(super) from: RefName,
    pub(super) to: RefName,
    pub(super) purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Rename,
    /// The branch is known to be finished at this tip, and at no other.
    Delete(ObjectId),
    Restore,
}

impl RefMove {
    /// The local part of a batch, with what frees a name before what takes one.
    pub(super) fn all_of(batch: &Batch) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for deletion in &batch.deletions {
            if let Some((backup, tip)) = deletion.local_backup()? {
                all.push(Self {
                    branch: deletion.branch.clone(),
                    from: RefName::local(&deletion.branch),
                    to: backup,
                    purpose: Purpose::Delete(tip),
                });
            }
        }
        let mut moves: Vec<_> = batch.moves.iter().collect();
        moves.retain(|step| step.route.moves_here());
        // `docs` has to go before `docs/x` can come, and on the way back `docs/x` before `docs`.
        moves.sort_by_key(|step| (step.from.is_in_a_folder(), !step.to.is_in_a_folder()));
        for step in moves {
            all.push(Self::rename(&step.from, &step.to));
        }
        for deletion in &batch.restorations {
            if let Some((backup, _)) = deletion.local_backup()? {
                all.push(Self {
                    branch: deletion.branch.clone(),
                    from: backup,
                    to: RefName::local(&deletion.branch),
                    purpose: Purpose::Restore,
                });
            }
        }
        Ok(all)
    }

    pub(super) fn rename(from: &BranchName, to: &BranchName) -> Self {
        Self {
            branch: from.clone(),
            from: RefName::local(from),
            to: RefName::local(to),
            purpose: Purpose::Rename,
        }
    }
}
