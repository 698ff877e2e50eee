//! Finding the repositories below some folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use branchrule_engine::repo::{Repo, is_passed_over, is_private_on_a_mac, worktrees};
use branchrule_engine::{files, platform};
use walkdir::WalkDir;

use super::scripts::ASK;

/// A look inside one of these, in a Mac's home folder, brings up a dialog.
const MEDIA_FOLDERS: [&str; 3] = ["Pictures", "Music", "Movies"];

/// Which repositories to find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScanTarget {
    /// Those that a global install covers.
    Covered,
    /// Also those that have only got its scripts from git's template: bare ones, those in caches,
    /// and submodules that are not checked out.
    WithScripts,
}

/// The top of each repository that has a worktree below these folders, submodules included, and
/// each folder or repository that could not be read, with the cause. `on_folder` hears how many folders have been seen.
pub fn repositories(
    folders: &[PathBuf],
    target: ScanTarget,
    on_folder: &dyn Fn(usize),
) -> Vec<(PathBuf, Result<()>)> {
    let mut found = Vec::new();
    let mut common_dirs = BTreeSet::new();
    let mut seen = 0;
    for folder in folders {
        let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| {
            entry.depth() == 0 || (entry.file_type().is_dir() && target.enters(entry.path()))
        });
        for entry in walk {
            let top = match entry {
                Ok(entry) => entry.into_path(),
                Err(error) => {
                    let path = error.path().unwrap_or(folder).into();
                    let cause = error.into_io_error().map(|cause| cause.kind().to_string());
                    found.push((
                        path,
                        Err(anyhow!("cannot read it: {}", cause.unwrap_or_default())),
                    ));
                    continue;
                }
            };
            seen += 1;
            on_folder(seen);
            match main_worktree(&top, folders, target) {
                Ok(Some((common_dir, top))) => {
                    if common_dirs.insert(common_dir) {
                        found.push((top, Ok(())));
                    }
                }
                Ok(None) => {}
                Err(error) => found.push((top, Err(error))),
            }
        }
    }
    found
}

/// The folders that links directly in this one lead to, as `~/code` may to another disk. git takes
/// a repository to lie where it really is.
pub(super) fn linked_from(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut targets = Vec::new();
    for link in files::sorted_entries(folder)? {
        let is_hidden = link
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if link.is_symlink() && !is_hidden && ScanTarget::Covered.enters(&link) {
            targets.push(files::resolve(&link));
        }
    }
    // A link to a folder above would cover other people's too.
    targets.retain(|target| target.is_dir() && !folder.starts_with(target));
    Ok(targets)
}

fn is_for_media(folder: &Path) -> bool {
    MEDIA_FOLDERS.iter().any(|name| folder.ends_with(name))
        && platform::home().is_ok_and(|home| folder.parent() == Some(&files::resolve(&home)))
}

/// If a folder is the top of a worktree whose repository lies below one of `folders`: that
/// repository's git folder, and its main worktree or else this one.
fn main_worktree(
    top: &Path,
    folders: &[PathBuf],
    target: ScanTarget,
) -> Result<Option<(PathBuf, PathBuf)>> {
    let is_bare = target == ScanTarget::WithScripts && top.join("hooks").join(ASK).exists();
    if !is_bare && !top.join(".git").exists() {
        return Ok(None);
    }
    let Some(repo) = Repo::holding(top)? else {
        return Ok(None);
    };
    let common_dir = files::resolve(repo.common_dir());
    let is_its_top =
        files::resolve(repo.work_dir().unwrap_or(repo.git_dir())) == files::resolve(top);
    if !is_its_top || !folders.iter().any(|folder| common_dir.starts_with(folder)) {
        return Ok(None);
    }
    let is_trusted = repo.objects().git_dir_trust() == gix::sec::Trust::Full;
    ensure!(is_trusted, "it belongs to another user");
    Ok(Some((
        common_dir,
        worktrees::main_work_dir(&repo)?.unwrap_or(top.into()),
    )))
}

impl ScanTarget {
    fn enters(self, folder: &Path) -> bool {
        match self {
            _ if is_for_media(folder) => false,
            Self::Covered => !is_passed_over(folder) && !folder.ends_with(".git"),
            // A submodule that is not checked out has only its git folder.
            Self::WithScripts if folder.with_file_name("").ends_with(".git") => {
                folder.ends_with("modules")
            }
            Self::WithScripts => !is_private_on_a_mac(folder),
        }
    }
}
