//! All that a branch changed, and how much of it another commit has.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::{BStr, ByteSlice};

use super::lines::{LineChanges, Presence};
use super::objects::ObjectReader;
use crate::rename::observe::trees::{Difference, FileVersion};

pub(super) struct BranchWork<'a> {
    /// Never empty.
    files: Vec<ChangedFile<'a>>,
}

pub(super) struct ChangedFile<'a> {
    objects: &'a ObjectReader,
    difference: Difference,
    /// `None` inside if the two versions cannot be compared line by line.
    lines: OnceCell<Option<LineChanges>>,
    judged: RefCell<HashMap<FileVersion, Presence>>,
}

impl<'a> BranchWork<'a> {
    /// `None` if there is nothing to look for. Any commit would hold the changes of an empty one.
    pub(super) fn between(
        objects: &'a ObjectReader,
        base: ObjectId,
        tip: ObjectId,
    ) -> Result<Option<Self>> {
        let differences = objects.differences(base, tip)?.unwrap_or_default();
        Ok(Self::of(objects, differences))
    }

    /// The part of [`Self::between`] that is in the files changed after `recent`.
    pub(super) fn in_files_changed_since(
        objects: &'a ObjectReader,
        base: ObjectId,
        tip: ObjectId,
        recent: ObjectId,
    ) -> Result<Option<Self>> {
        let mut differences = objects.differences(recent, tip)?.unwrap_or_default();
        for difference in &mut differences {
            difference.before = objects.version(base, difference.path.as_bstr())?;
        }
        differences.retain(|difference| difference.before != difference.after);
        Ok(Self::of(objects, differences))
    }

    fn of(objects: &'a ObjectReader, differences: Vec<Difference>) -> Option<Self> {
        let mut files = Vec::new();
        for difference in differences {
            files.push(ChangedFile {
                objects,
                difference,
                lines: OnceCell::new(),
                judged: RefCell::default(),
            });
        }
        if files.is_empty() {
            return None;
        }
        Some(Self { files })
    }

    pub(super) fn files(&self) -> &[ChangedFile<'a>] {
        &self.files
    }

    /// The presence of the file that a commit has the least of.
    pub(super) fn presence_in(&self, commit: ObjectId) -> Result<Presence> {
        let mut least = Presence::Whole;
        for file in &self.files {
            least = least.min(file.presence_in(commit)?);
            if least == Presence::Missing {
                break;
            }
        }
        Ok(least)
    }

    pub(super) fn first_not_whole_in(&self, commit: ObjectId) -> Result<Option<&ChangedFile<'a>>> {
        for file in &self.files {
            if file.presence_in(commit)? != Presence::Whole {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }
}

impl ChangedFile<'_> {
    pub(super) fn path(&self) -> &BStr {
        self.difference.path.as_bstr()
    }

    pub(super) fn version_in(&self, commit: ObjectId) -> Result<FileVersion> {
        self.objects.version(commit, self.path())
    }

    pub(super) fn presence_in(&self, commit: ObjectId) -> Result<Presence> {
        let version = self.version_in(commit)?;
        if let Some(&known) = self.judged.borrow().get(&version) {
            return Ok(known);
        }
        let presence = self.judge(version)?;
        self.judged.borrow_mut().insert(version, presence);
        Ok(presence)
    }

    fn judge(&self, later: FileVersion) -> Result<Presence> {
        let Difference { before, after, .. } = self.difference;
        if later == after {
            return Ok(Presence::Whole);
        }
        if later == before || later == FileVersion::Unknown || after == FileVersion::Absent {
            return Ok(Presence::Missing);
        }
        let (
            FileVersion::File(old_mode, old),
            FileVersion::File(new_mode, new),
            FileVersion::File(mode, id),
        ) = (before, after, later)
        else {
            // It was added and then edited, or edited and then deleted.
            return Ok(Presence::Overwritten);
        };
        let lacks_the_mode = new_mode != old_mode && mode != new_mode;
        let lacks_the_content = new != old && id == old;
        if lacks_the_mode || lacks_the_content {
            return Ok(Presence::Missing);
        }
        if new == old || id == new {
            return Ok(Presence::Whole);
        }
        match (self.lines()?, self.objects.text(later)?) {
            (Some(lines), Some(text)) => Ok(lines.presence_in(&text)),
            _ => Ok(Presence::Overwritten),
        }
    }

    fn lines(&self) -> Result<&Option<LineChanges>> {
        if let Some(lines) = self.lines.get() {
            return Ok(lines);
        }
        let before = self.objects.text(self.difference.before)?;
        let after = self.objects.text(self.difference.after)?;
        let lines = before
            .zip(after)
            .map(|(before, after)| LineChanges::new(before, &after));
        Ok(self.lines.get_or_init(|| lines))
    }
}
