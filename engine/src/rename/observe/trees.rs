//! Comparing two trees, in-process, so that a partial clone fetches nothing.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::{BStr, BString};
use gix::diff::tree::visit::{self, Action};
use gix::diff::tree::{self, Recorder, State, Visit};
use gix::objs::TreeRefIter;
use gix::objs::tree::EntryMode;
use gix::odb::pack::cache::lru::MemoryCappedHashmap;

/// Room for the trees that were read last. Filling more costs more time than it saves.
const CACHE_BYTES: usize = 2 << 20;

/// A file, a symbolic link or a submodule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct File {
    pub(super) mode: EntryMode,
    pub(super) id: ObjectId,
}

/// What a path holds in two trees.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) before: Option<File>,
    pub(super) after: Option<File>,
}

pub(super) type Changes = BTreeMap<BString, Change>;

/// Which changes are wanted.
pub(super) enum Extent<'a> {
    All,
    First(usize),
    /// All, but only if these files and folders are the only ones that differ.
    Within(&'a HashSet<&'a BStr>),
}

/// A repository made ready for many comparisons. It reads commits as they are, not their replacements.
pub(super) fn with_cache(mut repo: gix::Repository) -> gix::Repository {
    repo.objects
        .set_pack_cache(|| Box::new(MemoryCappedHashmap::new(CACHE_BYTES)));
    repo.objects.ignore_replacements = true;
    repo
}

/// The files that differ between two trees. `None` if the repository lacks a part of those, or if
/// the changes are not [within](Extent::Within) the given paths.
pub(super) fn changes(
    objects: &gix::Repository,
    before: ObjectId,
    after: ObjectId,
    extent: Extent<'_>,
) -> Result<Option<Changes>> {
    let after = objects.try_find_object(after)?;
    let Some((before, after)) = objects.try_find_object(before)?.zip(after) else {
        return Ok(None);
    };
    let entries = |data| TreeRefIter::from_bytes(data, objects.object_hash());
    let (before, after) = (entries(&before.data), entries(&after.data));
    let mut collector = Collector {
        location: Recorder::default(),
        found: Changes::new(),
        extent,
    };
    match gix::diff::tree(
        before,
        after,
        State::default(),
        &objects.objects,
        &mut collector,
    ) {
        Err(tree::Error::Cancelled) if matches!(collector.extent, Extent::Within(_)) => Ok(None),
        Ok(()) | Err(tree::Error::Cancelled) => Ok(Some(collector.found)),
        Err(tree::Error::Failure(error)) if error.is_not_found() => Ok(None),
        Err(error) => Err(error.into()),
    }
}

struct Collector<'a> {
    /// Keeps track of the path that the comparison is at.
    location: Recorder,
    found: Changes,
    extent: Extent<'a>,
}

impl Visit for Collector<'_> {
    fn visit(&mut self, change: visit::Change) -> Action {
        let file = |mode: EntryMode, id| mode.is_no_tree().then_some(File { mode, id });
        let this = file(change.entry_mode(), change.oid().into());
        let (before, after) = match change {
            visit::Change::Addition { .. } => (None, this),
            visit::Change::Deletion { .. } => (this, None),
            visit::Change::Modification {
                previous_entry_mode,
                previous_oid,
                ..
            } => (file(previous_entry_mode, previous_oid), this),
        };
        let path = self.location.path();
        match self.extent {
            Extent::First(limit) if self.found.len() >= limit => return ControlFlow::Break(()),
            Extent::Within(paths) if !paths.contains(path) => return ControlFlow::Break(()),
            _ => {}
        }
        if before != after {
            self.found.insert(path.into(), Change { before, after });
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
