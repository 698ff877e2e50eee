//! An install or uninstall as data, so that a dry run shows exactly what a real one does.

mod apply;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{files, platform};

/// One change to the disk.
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Change {
    /// Runs `git config` with these arguments.
    Config { args: Vec<OsString> },
    /// Replaces a file's content.
    Write {
        path: PathBuf,
        content: Vec<u8>,
        executable: bool,
    },
    /// Renames a file, over whatever is there.
    Move { from: PathBuf, to: PathBuf },
    /// Makes a symbolic link.
    Link { path: PathBuf, target: PathBuf },
    /// Makes a folder.
    MakeFolder { path: PathBuf },
    /// Removes a file, or a folder if it is empty.
    Remove { path: PathBuf },
}

impl Change {
    fn write(path: PathBuf, content: Vec<u8>, executable: bool) -> Self {
        Self::Write {
            path,
            content,
            executable,
        }
    }

    /// The path at which it puts something.
    fn made(&self) -> Option<&Path> {
        match self {
            Self::Write { path, .. }
            | Self::Move { to: path, .. }
            | Self::Link { path, .. }
            | Self::MakeFolder { path } => Some(path),
            Self::Config { .. } | Self::Remove { .. } => None,
        }
    }

    fn touches(&self, path: &Path) -> bool {
        let removes = matches!(self, Self::Remove { path: gone } | Self::Move { from: gone, .. } if gone == path);
        removes || self.made() == Some(path)
    }
}

/// Changes to be made in order, each of which really changes something.
#[derive(Default)]
pub struct Changes {
    planned: Vec<(Change, Visibility)>,
    notes: Vec<String>,
    /// Folders whose new content is to be as readable as another folder, each with that one.
    shared: Vec<(PathBuf, PathBuf)>,
}

/// Whether a change is worth a line to the user.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    /// It is.
    Shown,
    /// It is bookkeeping that comes with one that is shown.
    Quiet,
}

impl Changes {
    /// Adds a change, unless the disk will already be that way.
    pub fn add(&mut self, change: Change, visibility: Visibility) {
        let is_done = match &change {
            Change::Write {
                path,
                content,
                executable,
            } => {
                self.last_to_touch(path).is_none()
                    && fs::read(path).is_ok_and(|old| old == *content)
                    && (!executable || platform::is_executable(path))
            }
            Change::Remove { path } => !self.leaves(path) || self.leaves_anything_in(path),
            Change::Link { path, .. } | Change::MakeFolder { path } => self.leaves(path),
            Change::Config { .. } | Change::Move { .. } => false,
        };
        if !is_done {
            self.planned.push((change, visibility));
        }
    }

    /// Adds new content for a file.
    pub fn write(
        &mut self,
        path: impl Into<PathBuf>,
        content: impl Into<Vec<u8>>,
        visibility: Visibility,
    ) {
        self.add(
            Change::write(path.into(), content.into(), false),
            visibility,
        );
    }

    /// Adds new content for a file that can be run.
    pub fn write_program(
        &mut self,
        path: impl Into<PathBuf>,
        content: impl Into<Vec<u8>>,
        visibility: Visibility,
    ) {
        self.add(Change::write(path.into(), content.into(), true), visibility);
    }

    /// Adds a move.
    pub fn rename(
        &mut self,
        from: impl Into<PathBuf>,
        to: impl Into<PathBuf>,
        visibility: Visibility,
    ) {
        let (from, to) = (from.into(), to.into());
        self.add(Change::Move { from, to }, visibility);
    }

    /// Adds the removal of a file, or of a folder if it is empty by then.
    pub fn remove(&mut self, path: impl Into<PathBuf>, visibility: Visibility) {
        self.add(Change::Remove { path: path.into() }, visibility);
    }

    /// Adds a quiet removal.
    pub fn tidy(&mut self, path: impl Into<PathBuf>) {
        self.remove(path, Visibility::Quiet);
    }

    /// Adds the quiet removal of a folder with all that is in it. Links are not followed.
    pub fn remove_tree(&mut self, path: &Path) -> Result<()> {
        if !path.is_symlink() {
            for entry in files::sorted_entries(path)? {
                self.remove_tree(&entry)?;
            }
        }
        self.tidy(path);
        Ok(())
    }

    /// Adds the removal of what a killed run had staged for a file.
    pub fn remove_staged(&mut self, file: &Path) -> Result<()> {
        for path in files::sorted_entries(&files::resolve(file).with_file_name(""))? {
            if files::is_staged(&path) {
                self.remove_tree(&path)?;
            }
        }
        Ok(())
    }

    /// Adds something that the user should know about the changes, or do after them.
    pub fn add_note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// What the user should know about the changes, or do after them.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether there will be anything at a path after the changes so far.
    pub fn leaves(&self, path: &Path) -> bool {
        match self.last_to_touch(path) {
            Some(change) => change.made() == Some(path),
            None => path.symlink_metadata().is_ok(),
        }
    }

    /// Whether the changes so far put something new at a path.
    pub fn replaces(&self, path: &Path) -> bool {
        self.last_to_touch(path)
            .is_some_and(|change| change.made() == Some(path))
    }

    /// The paths in a folder at which the changes so far put something.
    pub fn made_in(&self, folder: &Path) -> Vec<PathBuf> {
        let made = self.all().filter_map(Change::made);
        made.filter(|path| path.parent() == Some(folder))
            .map(PathBuf::from)
            .collect()
    }

    /// Adds a copy of a file as the changes so far leave it. Returns false if that is no file.
    pub fn copy(&mut self, file: &Path, path: PathBuf, visibility: Visibility) -> Result<bool> {
        let (content, executable) = match self.last_to_touch(file) {
            Some(Change::Write {
                content,
                executable,
                ..
            }) => (content.clone(), *executable),
            change => {
                let source = match change {
                    Some(Change::Move { from, to }) if to == file => from,
                    Some(_) => return Ok(false),
                    None => file,
                };
                if !source.is_file() {
                    return Ok(false);
                }
                (
                    files::read(source)?.unwrap_or_default(),
                    platform::is_executable(source),
                )
            }
        };
        self.add(Change::write(path, content, executable), visibility);
        Ok(true)
    }

    /// Lets whoever can read `model` read what is written or created in some folders, whatever the
    /// umask. git dies on an included file that it cannot read, and skips a hook that it cannot run.
    pub fn share(&mut self, folders: &[PathBuf], model: &Path) {
        for folder in folders {
            self.shared.push((folder.clone(), model.into()));
        }
    }

    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.planned.is_empty()
    }

    /// The changes to tell the user about: the bookkeeping too, if there is nothing else.
    pub fn shown(&self) -> Vec<&Change> {
        let mut shown = Vec::new();
        for (change, visibility) in &self.planned {
            if *visibility == Visibility::Shown {
                shown.push(change);
            }
        }
        if shown.is_empty() {
            shown.extend(self.all());
        }
        shown
    }

    fn all(&self) -> impl DoubleEndedIterator<Item = &Change> {
        self.planned.iter().map(|(change, _)| change)
    }

    fn leaves_anything_in(&self, folder: &Path) -> bool {
        // If the folder cannot be read, the removal will say so.
        let entries = files::sorted_entries(folder).unwrap_or_default();
        !folder.is_symlink() && entries.iter().any(|entry| self.leaves(entry))
    }

    fn last_to_touch(&self, path: &Path) -> Option<&Change> {
        self.all().rfind(|change| change.touches(path))
    }
}
