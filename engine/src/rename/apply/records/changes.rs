//! Which names one batch changes, here and on each remote.

use std::collections::BTreeMap;

use crate::name::{BranchName, Remote};
use crate::rename::plan::record::{Record, RecordPart, StoredBytes};

/// What happens to a branch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum BranchChange {
    Renamed(BranchName),
    Deleted,
}

/// The changes to the branches of one repository: this one, or a remote.
#[derive(Debug, Default)]
pub(super) struct BranchChanges(BTreeMap<BranchName, BranchChange>);

static UNCHANGED: BranchChanges = BranchChanges(BTreeMap::new());

impl BranchChanges {
    pub(super) fn new_name(&self, name: &BranchName) -> Option<&BranchName> {
        match self.0.get(name)? {
            BranchChange::Renamed(new) => Some(new),
            BranchChange::Deleted => None,
        }
    }

    pub(super) fn is_deleted(&self, name: &BranchName) -> bool {
        self.0.get(name) == Some(&BranchChange::Deleted)
    }

    /// Each old name with its new one, sorted.
    pub(super) fn renames(&self) -> impl Iterator<Item = (&BranchName, &BranchName)> {
        self.0
            .keys()
            .filter_map(|old| Some((old, self.new_name(old)?)))
    }
}

/// The changes that the records are to follow. A branch that changes here and on a remote is told twice.
#[derive(Debug, Default)]
pub(crate) struct NameChanges {
    local: BranchChanges,
    remotes: BTreeMap<Remote, BranchChanges>,
    new_upstreams: BTreeMap<BranchName, Remote>,
    returning: Vec<Record>,
}

impl NameChanges {
    /// A local branch gets a new name.
    pub(crate) fn rename_local(&mut self, from: &BranchName, to: &BranchName) {
        self.local
            .0
            .insert(from.clone(), BranchChange::Renamed(to.clone()));
    }

    /// A remote's branch gets a new name, or has got one from a teammate.
    pub(crate) fn rename_on(&mut self, remote: &Remote, from: &BranchName, to: &BranchName) {
        let side = self.remotes.entry(remote.clone()).or_default();
        side.0
            .insert(from.clone(), BranchChange::Renamed(to.clone()));
    }

    /// A local branch that has no upstream gets the remote's branch of its own name, the new one.
    pub(crate) fn set_upstream(&mut self, branch: &BranchName, remote: &Remote) {
        self.new_upstreams.insert(branch.clone(), remote.clone());
    }

    /// A local branch is deleted.
    pub(crate) fn delete_local(&mut self, branch: &BranchName) {
        self.local.0.insert(branch.clone(), BranchChange::Deleted);
    }

    /// A remote's branch is deleted.
    pub(crate) fn delete_on(&mut self, remote: &Remote, branch: &BranchName) {
        let side = self.remotes.entry(remote.clone()).or_default();
        side.0.insert(branch.clone(), BranchChange::Deleted);
    }

    /// A deleted branch comes back, and so do its records.
    pub(crate) fn put_back(&mut self, records: &[Record]) {
        self.returning.extend_from_slice(records);
    }

    pub(super) fn local(&self) -> &BranchChanges {
        &self.local
    }

    pub(super) fn on(&self, remote: &Remote) -> &BranchChanges {
        if remote.is_this_repository() {
            return &self.local;
        }
        self.remotes.get(remote).unwrap_or(&UNCHANGED)
    }

    pub(super) fn remotes(&self) -> impl Iterator<Item = (&Remote, &BranchChanges)> {
        self.remotes.iter()
    }

    pub(super) fn new_upstreams(&self) -> &BTreeMap<BranchName, Remote> {
        &self.new_upstreams
    }

    /// The parts that go back into a file, from its top to its bottom.
    pub(super) fn returning_to(&self, file: &StoredBytes) -> Vec<&RecordPart> {
        let mut parts = Vec::new();
        for record in &self.returning {
            if record.file == *file {
                parts.push(&record.part);
            }
        }
        parts.sort_by_key(|part| part.position());
        parts
    }
}
