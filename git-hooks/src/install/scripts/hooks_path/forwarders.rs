//! A folder for `core.hooksPath`. It hides a repository's own hooks, so it forwards each one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::changes::Visibility::{Quiet, Shown};
use branchrule_engine::repo::{Repo, expand_path};
use branchrule_engine::{files, platform};

use super::by_hand::FolderRecord;
use crate::install::scripts::git_hook::GitHook;
use crate::install::scripts::layout::{
    ASK, CACHE, FolderRole, HooksFolder, INCLUDE, RECORD, REPLACED,
};
use crate::install::scripts::occupant::Occupant;
use crate::install::scripts::path_settings::{self, HooksPath};
use crate::install::scripts::{earlier, folder};
use crate::install::settings::HookSettings;

/// The folder that git would use for hooks if none of ours were in `core.hooksPath`.
pub(crate) fn hidden_by(repo: &Repo, values: &[HooksPath]) -> Result<HooksFolder> {
    let top = repo.work_dir().unwrap_or(repo.git_dir());
    Ok(HooksFolder::at(top.join(hidden_path(repo, values)?)))
}

/// Its path as the config has it, which may be relative to where a hook runs.
/// `script/hidden.sh` does the same.
pub(crate) fn hidden_path(repo: &Repo, values: &[HooksPath]) -> Result<PathBuf> {
    for value in values.iter().rev().filter(|value| !value.is_included) {
        if value.folder.role == FolderRole::Own {
            return Ok(value.as_written.clone());
        }
        if let Some(replaced) = FolderRecord::of(&value.folder)?.replaced {
            return expand_path(replaced);
        }
    }
    Ok(HooksFolder::inside(repo.common_dir()).path)
}

/// Plans the files of a folder. `hidden` is what it hides, if it serves one repository.
pub(crate) fn fill(
    folder: &HooksFolder,
    hidden: Option<&HooksFolder>,
    settings: &HookSettings,
    changes: &mut Changes,
) -> Result<()> {
    let mut hooks = Vec::new();
    for hook in GitHook::all() {
        let is_on_demand =
            hook.matters_by_existing() || (settings.push_only && hook == GitHook::TRANSACTION);
        let is_hidden = match hidden {
            Some(hidden) => has_users_hook(hidden, hook)?,
            None => false,
        };
        if !is_on_demand || is_hidden || has_users_hook(folder, hook)? {
            hooks.push(hook);
        }
    }
    folder::fill(folder, &hooks, settings, changes)?;
    folder::clear_private(folder, &[ASK, CACHE, INCLUDE, RECORD, REPLACED], changes)?;
    // This comes last, since git starts to use the folder as soon as the file is there.
    let include = path_settings::setting("core", "hooksPath", &folder.path);
    changes.write(folder.join(INCLUDE), include, Quiet);
    Ok(())
}

/// A tool that installs again writes over a forwarder, and its hook would then run twice. This plans
/// to put the new one where the tool's first one is. lefthook's first one goes there too, where it
/// runs without the forwarders.
pub(crate) fn hand_over(
    repo: &Repo,
    folder: &HooksFolder,
    hidden: &HooksFolder,
    changes: &mut Changes,
) -> Result<()> {
    for hook in GitHook::all() {
        let (new, old) = (folder.hook(hook), hidden.hook(hook));
        let belongs_there = match Occupant::of(&new)? {
            Occupant::Lefthook => {
                Occupant::of(&old)? == Occupant::Lefthook
                    || hidden.is_private_to(repo) && !changes.leaves(&old)
            }
            Occupant::Other => {
                platform::is_executable(&old) && earlier::has_same_content(&new, &old)?
            }
            _ => false,
        };
        if belongs_there {
            changes.write_program(old, files::read(&new)?.unwrap_or_default(), Shown);
            changes.tidy(new);
        }
    }
    Ok(())
}

/// Plans to remove a folder. Files that others have put there move to `heir` where it has none of
/// that name, and otherwise stay.
pub(crate) fn remove(
    folder: &HooksFolder,
    heir: Option<&Path>,
    changes: &mut Changes,
) -> Result<()> {
    if !folder.path.exists() {
        return Ok(());
    }
    folder::empty(folder, changes)?;
    let mut left = BTreeSet::from_iter(files::sorted_entries(&folder.path)?);
    left.extend(changes.made_in(&folder.path));
    left.retain(|path| changes.leaves(path));
    for path in left {
        let new_path = heir.map(|heir| heir.join(path.file_name().unwrap_or_default()));
        let new_path = new_path.filter(|new_path| !changes.leaves(new_path));
        // A rename would fail if the two folders were on different disks.
        if let Some(new_path) = new_path
            && changes.copy(&path, new_path, Shown)?
        {
            changes.tidy(path);
        } else {
            changes.add_note(format!(
                "{} is not branchrule's and is kept, but git no longer looks there. Move it to where it belongs.",
                path.display()
            ));
        }
    }
    changes.remove(&folder.path, Shown);
    Ok(())
}

/// Whether a folder has a hook that is not ours, in git's place for it or behind our script.
pub(crate) fn has_users_hook(folder: &HooksFolder, hook: GitHook) -> Result<bool> {
    let occupant = Occupant::of(&folder.hook(hook))?;
    Ok(match occupant.additions() {
        Some(additions) => !additions.is_empty() || earlier::hook(folder, hook).is_some(),
        None => occupant != Occupant::Nothing,
    })
}
