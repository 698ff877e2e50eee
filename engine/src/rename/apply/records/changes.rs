//! Which names one batch changes, here and on each remote.

use std::collections::BTreeMap;

use crate::name::{BranchName, Remote};
use crate::rename::plan::batch::{Batch, Move, Route};
use crate::rename::plan::record::{Record, RecordPart, StoredBytes};

/// The changes to the branches of one repository: this one, or a remote. A deleted one has no new name.
#[derive(Debug, Default)]
pub(super) struct BranchChanges(BTreeMap<BranchName, Option<BranchName>>);

static UNCHANGED: BranchChanges = BranchChanges(BTreeMap::new());

impl BranchChanges {
    pub(super) fn new_name(&self, name: &BranchName) -> Option<&BranchName> {
        self.0.get(name)?.as_ref()
    }

    pub(super) fn is_deleted(&self, name: &BranchName) -> bool {
        self.0.get(name) == Some(&None)
    }

    /// Each old name with its new one, sorted.
    pub(super) fn renames(&self) -> impl Iterator<Item = (&BranchName, &BranchName)> {
        self.0
            .keys()
            .filter_map(|old| Some((old, self.new_name(old)?)))
    }
}

/// What a batch means for the records.
#[derive(Debug, Default)]
pub(crate) struct NameChanges {
    pub(super) local: BranchChanges,
    pub(super) remotes: BTreeMap<Remote, BranchChanges>,
    /// The new names of the branches that follow a teammate's rename on a remote.
    pub(super) following: BTreeMap<BranchName, Remote>,
    returning: Vec<Record>,
}

impl NameChanges {
    pub(crate) fn of(batch: &Batch) -> Self {
        let mut changes = Self::default();
        for Move { from, to, route } in &batch.moves {
            changes.add(from, Some(to), route.moves_here(), route.remote());
            if let Route::Follow(remote) = route {
                changes.following.insert(to.clone(), remote.clone());
            }
        }
        for deletion in &batch.deletions {
            let remote = deletion.remote.as_ref().map(|(remote, _)| remote);
            changes.add(&deletion.branch, None, deletion.local.is_some(), remote);
        }
        for deletion in &batch.restorations {
            changes.returning.extend_from_slice(&deletion.records);
        }
        changes
    }

    pub(super) fn on(&self, remote: &Remote) -> &BranchChanges {
        if remote.is_this_repository() {
            return &self.local;
        }
        self.remotes.get(remote).unwrap_or(&UNCHANGED)
    }

    /// The parts that go back into a file, from its top to its bottom.
    pub(super) fn returning_to(&self, file: &StoredBytes) -> Vec<&RecordPart> {
        let records = self.returning.iter().filter(|record| record.file == *file);
        let mut parts: Vec<_> = records.map(|record| &record.part).collect();
        parts.sort_by_key(|part| part.position());
        parts
    }

    fn add(
        &mut self,
        old: &BranchName,
        new: Option<&BranchName>,
        is_local: bool,
        remote: Option<&Remote>,
    ) {
        if is_local {
            self.local.0.insert(old.clone(), new.cloned());
        }
        if let Some(remote) = remote {
            let side = self.remotes.entry(remote.clone()).or_default();
            side.0.insert(old.clone(), new.cloned());
        }
    }
}
