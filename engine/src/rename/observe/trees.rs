//! Comparing two commits' files, in-process, so that a partial clone fetches nothing.

use std::ops::ControlFlow;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::{BStr, BString};
use gix::diff::tree::visit::{Action, Change};
use gix::diff::tree::{self, Recorder, State, Visit};
use gix::objs::TreeRefIter;
use gix::objs::tree::EntryMode;

/// What a path holds in one commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum FileVersion {
    Absent,
    /// A file, a symbolic link or a submodule.
    File(EntryMode, ObjectId),
    /// A tree on the way to it has not been fetched.
    Unknown,
}

impl FileVersion {
    pub(super) fn mode(self) -> Option<EntryMode> {
        match self {
            Self::File(mode, _) => Some(mode),
            Self::Absent | Self::Unknown => None,
        }
    }

    pub(super) fn content(self) -> Option<ObjectId> {
        match self {
            Self::File(_, id) => Some(id),
            Self::Absent | Self::Unknown => None,
        }
    }
}

/// A file that differs between two commits.
pub(super) struct Difference {
    pub(super) path: BString,
    pub(super) before: FileVersion,
    pub(super) after: FileVersion,
}

/// The first `limit` files that differ between two commits, or between nothing and a commit.
/// `None` if the repository lacks one of their trees.
pub(super) fn differences(
    objects: &gix::Repository,
    before: Option<ObjectId>,
    after: ObjectId,
    limit: usize,
) -> Result<Option<Vec<Difference>>> {
    let mut collector = DiffCollector {
        location: Recorder::default(),
        found: Vec::new(),
        limit,
    };
    match compare(objects, before, after, &mut collector) {
        Ok(()) | Err(tree::Error::Cancelled) => Ok(Some(collector.found)),
        Err(tree::Error::Failure(error)) if error.is_not_found() => Ok(None),
        Err(error) => Err(error.into()),
    }
}

fn compare(
    objects: &gix::Repository,
    before: Option<ObjectId>,
    after: ObjectId,
    collector: &mut DiffCollector,
) -> Result<(), tree::Error> {
    let before = match before {
        Some(commit) => objects.find_commit(commit)?.tree()?,
        None => objects.empty_tree(),
    };
    let after = objects.find_commit(after)?.tree()?;
    let entries = |data| TreeRefIter::from_bytes(data, objects.object_hash());
    let (before, after) = (entries(&before.data), entries(&after.data));
    gix::diff::tree(before, after, State::default(), &objects.objects, collector)
}

struct DiffCollector {
    /// Keeps track of the path that the comparison is at.
    location: Recorder,
    found: Vec<Difference>,
    limit: usize,
}

impl Visit for DiffCollector {
    fn visit(&mut self, change: Change) -> Action {
        let file = |mode: EntryMode, id| {
            if mode.is_tree() {
                return FileVersion::Absent;
            }
            FileVersion::File(mode, id)
        };
        let (before, after) = match change {
            Change::Addition {
                entry_mode, oid, ..
            } => (FileVersion::Absent, file(entry_mode, oid)),
            Change::Deletion {
                entry_mode, oid, ..
            } => (file(entry_mode, oid), FileVersion::Absent),
            Change::Modification {
                previous_entry_mode,
                previous_oid,
                entry_mode,
                oid,
            } => (
                file(previous_entry_mode, previous_oid),
                file(entry_mode, oid),
            ),
        };
        if before != after {
            let path = self.location.path_clone();
            self.found.push(Difference {
                path,
                before,
                after,
            });
        }
        if self.found.len() >= self.limit {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    fn pop_front_tracked_path_and_set_current(&mut self) {
        self.location.pop_front_tracked_path_and_set_current();
    }

    fn push_back_tracked_path_component(&mut self, component: &BStr) {
        self.location.push_back_tracked_path_component(component);
    }

    fn push_path_component(&mut self, component: &BStr) {
        self.location.push_path_component(component);
    }

    fn pop_path_component(&mut self) {
        self.location.pop_path_component();
    }
}
