//! Finding the repositories below some folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use branchrule_engine::files;
use branchrule_engine::repo::{Repo, is_passed_over, is_private_on_a_mac};
use walkdir::WalkDir;

use super::layout::{ASK, HooksFolder};

/// Which repositories to find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScanTarget {
    /// Those that a global install covers.
    Covered,
    /// Also those that have only got its scripts from git's template: bare ones, those in caches,
    /// and submodules that are not checked out.
    WithScripts,
}

/// The top of each repository that has a worktree below these folders, submodules included, with
/// what kept it from opening if anything did. `on_folder` hears how many folders have been seen.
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
                    log::debug!("passed over: {error}");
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

/// If a folder is the top of a worktree whose repository lies below one of `folders`: that
/// repository's git folder, and its main worktree or else this one.
fn main_worktree(
    top: &Path,
    folders: &[PathBuf],
    target: ScanTarget,
) -> Result<Option<(PathBuf, PathBuf)>> {
    let is_bare = target == ScanTarget::WithScripts && HooksFolder::inside(top).join(ASK).exists();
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
        repo.main_work_dir()?.unwrap_or(top.into()),
    )))
}

impl ScanTarget {
    fn enters(self, folder: &Path) -> bool {
        match self {
            Self::Covered => !is_passed_over(folder) && !folder.ends_with(".git"),
            // A submodule that is not checked out has only its git folder.
            Self::WithScripts if folder.with_file_name("").ends_with(".git") => {
                folder.ends_with("modules")
            }
            Self::WithScripts => !is_private_on_a_mac(folder),
        }
    }
}
