//! The files that some commits change, read in-process, so that a partial clone fetches nothing.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::{BStr, BString};
use gix::diff::tree::{self, Recorder, State, Visit, visit};
use gix::objs::TreeRefIter;

/// More files than this tell no more about a branch's type.
const MOST_FILES: usize = 64;

/// Nor do more ranges of commits.
const MOST_RANGES: usize = 4;

/// The first few files that differ between the ends of each range. A range with no start begins at
/// a root commit. If the repository lacks an object, as a partial clone may, no file is known.
pub(super) fn changed_files(
    objects: &gix::Repository,
    ranges: &[(Option<ObjectId>, ObjectId)],
) -> Result<Vec<BString>> {
    let mut files = Files::default();
    for &(start, end) in ranges.iter().take(MOST_RANGES) {
        match compare(objects, start, end, &mut files) {
            Ok(()) => {}
            Err(tree::Error::Cancelled) => break,
            Err(tree::Error::Failure(error)) if error.is_not_found() => return Ok(Vec::new()),
            Err(error) => return Err(error.into()),
        }
    }
    Ok(files.paths.into_iter().collect())
}

fn compare(
    objects: &gix::Repository,
    start: Option<ObjectId>,
    end: ObjectId,
    files: &mut Files,
) -> Result<(), tree::Error> {
    let before = match start {
        Some(start) => objects.find_commit(start)?.tree()?,
        None => objects.empty_tree(),
    };
    let after = objects.find_commit(end)?.tree()?;
    let entries = |data| TreeRefIter::from_bytes(data, objects.object_hash());
    files.location = Recorder::default();
    gix::diff::tree(
        entries(&before.data),
        entries(&after.data),
        State::default(),
        &objects.objects,
        files,
    )
}

/// Collects the paths of changed files until it has enough.
#[derive(Default)]
struct Files {
    /// Keeps track of the path that the comparison is at.
    location: Recorder,
    paths: BTreeSet<BString>,
}

impl Visit for Files {
    fn visit(&mut self, change: visit::Change) -> visit::Action {
        if !change.entry_mode().is_tree() {
            self.paths.insert(self.location.path_clone());
        }
        if self.paths.len() >= MOST_FILES {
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
