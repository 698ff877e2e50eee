//! Making the planned changes.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Change, Changes};
use crate::files::{self, Staged};
use crate::platform;
use crate::repo::Git;

impl Changes {
    /// Makes the changes. What can fail goes first: all writing, out of sight, and then git's config.
    pub fn apply(&self) -> Result<()> {
        let mut new_folders = NewFolders::default();
        let mut staged = Vec::new();
        for change in self.all() {
            if let Some(path) = change.made() {
                new_folders.make_for(path)?;
            }
            if let Change::Write {
                path,
                content,
                executable,
            } = change
            {
                staged.push(if *executable {
                    Staged::program(path, content)?
                } else {
                    Staged::hidden_from_git(path, content)?
                });
            }
        }
        for change in self.all() {
            if let Change::Config { args } = change {
                Git::new(["config"]).args(args).bytes()?;
            }
        }
        let mut staged = staged.into_iter();
        for change in self.all() {
            match change {
                Change::Config { .. } => {}
                Change::Write { .. } => staged.next().expect("each write is staged").commit()?,
                Change::Move { from, to } => fs::rename(from, to)
                    .with_context(|| format!("cannot move {}", from.display()))?,
                Change::Link { path, target } => platform::symlink(target, path)
                    .with_context(|| format!("cannot link {}", path.display()))?,
                Change::MakeFolder { path } => fs::create_dir_all(path)
                    .with_context(|| format!("cannot create {}", path.display()))?,
                Change::Remove { path } => remove_file_or_empty_folder(path)?,
            }
        }
        let written = self
            .all()
            .filter(|change| matches!(change, Change::Write { .. }));
        let created = new_folders.0.iter().map(PathBuf::as_path);
        for path in created.chain(written.filter_map(Change::made)) {
            if let Some((_, model)) = self
                .shared
                .iter()
                .find(|(folder, _)| path.starts_with(folder))
            {
                share(path, model)
                    .with_context(|| format!("cannot set the mode of {}", path.display()))?;
            }
        }
        Ok(())
    }
}

/// Gives the group and others those rights to read and to run that they have on `model`.
#[cfg(unix)]
fn share(path: &Path, model: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = path.metadata()?.permissions().mode();
    let rights = if mode & 0o100 == 0 { 0o044 } else { 0o055 };
    let shared = mode | (model.metadata()?.permissions().mode() & rights);
    if shared == mode {
        return Ok(());
    }
    fs::set_permissions(path, fs::Permissions::from_mode(shared))
}

/// On Windows, a new file gets its rights from its folder.
#[cfg(not(unix))]
fn share(_path: &Path, _model: &Path) -> std::io::Result<()> {
    Ok(())
}

fn remove_file_or_empty_folder(path: &Path) -> Result<()> {
    if path.is_symlink() {
        return fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()));
    }
    if !path.is_dir() {
        return files::remove(path);
    }
    match fs::remove_dir(path) {
        Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => Ok(()),
        outcome => outcome.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// Folders that go again if nothing ends up in them.
#[derive(Default)]
struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    fn make_for(&mut self, file: &Path) -> Result<()> {
        let above = file.ancestors().skip(1);
        let missing: Vec<&Path> = above.take_while(|folder| !folder.exists()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
            self.0.push(folder.into());
        }
        Ok(())
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            // This fails for each folder that is in use, as it should.
            _ = fs::remove_dir(folder);
        }
    }
}
