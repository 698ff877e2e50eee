//! A folder for `core.hooksPath`. It hides a repository's own hooks, so it forwards each one.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::changes::Visibility::{Quiet, Shown};
use branchrule_engine::repo::Repo;
use branchrule_engine::versioned::Versioned;
use branchrule_engine::{files, platform};
use serde::{Deserialize, Serialize};

use super::config::{self, ConfigFile, HOOKS_PATH, HooksPath, INCLUDE_PATH};
use super::git_hook::GitHook;
use super::layout::{ASK, HooksFolder, INCLUDE, RECORD, REPLACED, Role, forwarders_root};
use super::occupant::Occupant;
use super::script::Settings;
use super::{earlier, folder};

/// What a folder of forwarders remembers.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// The inode of its repository's git folder, which a move keeps and a copy does not.
    pub(super) owner: Option<u64>,
    /// The value of `core.hooksPath` that the user overwrote with this folder.
    pub(super) replaced: Option<String>,
}

impl Versioned for Record {
    const VERSION: u32 = 2;
}

impl Record {
    pub(super) fn of(folder: &HooksFolder) -> Result<Self> {
        Ok(Self::load(&folder.join(RECORD))?.unwrap_or_default())
    }
}

/// The folder that `hooks-path` prepares outside any repository.
pub(super) fn shared() -> Result<HooksFolder> {
    HooksFolder::forwarders("shared")
}

/// The folders of forwarders that a config file names, directly or by an include.
pub(super) fn named_in(file: &ConfigFile) -> Result<Vec<HooksFolder>> {
    let mut folders = Vec::new();
    for (_, value) in file.entries(r"^(core\.hookspath|include\.path)$")? {
        let path = PathBuf::from(value);
        let folder = HooksFolder::of_include(&path).unwrap_or_else(|| HooksFolder::at(path));
        if folder.role == Role::Forwarders {
            folders.push(folder);
        }
    }
    Ok(folders)
}

/// The repository's own folder, which may not exist yet. A copy of a repository names the folder of
/// the original, and gets a new one.
pub(super) fn of(repo: &Repo) -> Result<HooksFolder> {
    let name = hashed_path(repo)?;
    let owner = inode(repo.common_dir())?;
    for folder in named_in(&ConfigFile::of(repo))? {
        let was_moved = owner.is_some() && Record::of(&folder)?.owner == owner;
        if was_moved || folder.path.ends_with(&name) {
            return Ok(folder);
        }
    }
    // A repository that was once at this path may have taken the folder with it.
    let mut folder = HooksFolder::forwarders(&name)?;
    let mut number = 1;
    while Record::of(&folder)?
        .owner
        .is_some_and(|other| Some(other) != owner)
    {
        number += 1;
        folder = HooksFolder::forwarders(&format!("{name}-{number}"))?;
    }
    Ok(folder)
}

/// The folder that git would use for hooks if none of ours were in `core.hooksPath`.
/// `script/hidden.sh` does the same each time that a hook runs.
pub(super) fn hidden_by(repo: &Repo, values: &[HooksPath]) -> Result<HooksFolder> {
    for value in values.iter().rev().filter(|value| !value.is_included) {
        if value.folder.role == Role::Own {
            return Ok(value.folder.clone());
        }
        if let Some(replaced) = Record::of(&value.folder)?.replaced {
            let top = repo.work_dir().unwrap_or(repo.git_dir());
            return Ok(HooksFolder::at(top.join(config::expand(replaced)?)));
        }
    }
    Ok(HooksFolder::inside(repo.common_dir()))
}

/// Whether a hook gets a forwarder only where there is a hook to forward to.
pub(super) fn is_on_demand(hook: GitHook, push_only: bool) -> bool {
    hook.matters_by_existing() || (push_only && hook == GitHook::TRANSACTION)
}

/// Plans the files of a folder, for one repository and the folder that it hides there, or for none.
pub(super) fn fill(
    folder: &HooksFolder,
    owner: Option<(&Repo, &HooksFolder)>,
    settings: &Settings,
    replaced: Option<String>,
    changes: &mut Changes,
) -> Result<()> {
    if let Some((_, hidden)) = owner {
        hand_over_duplicates(folder, hidden, changes)?;
    }
    let mut hooks = Vec::new();
    for hook in GitHook::all() {
        let is_hidden = match owner {
            Some((_, hidden)) => has_users_hook(hidden, hook)?,
            None => false,
        };
        if is_hidden || has_users_hook(folder, hook)? || !is_on_demand(hook, settings.push_only) {
            hooks.push(hook);
        }
    }
    folder::fill(folder, &hooks, settings, changes)?;

    let mut kept = vec![ASK, INCLUDE, RECORD];
    if let Some(replaced) = &replaced {
        let line = [
            config::expand(replaced.as_str())?
                .as_os_str()
                .as_encoded_bytes(),
            b"\n",
        ]
        .concat();
        changes.write(folder.join(REPLACED), line, Quiet);
        kept.push(REPLACED);
    }
    folder::clear_private(folder, &kept, changes)?;
    let owner = match owner {
        Some((repo, _)) => inode(repo.common_dir())?,
        None => None,
    };
    changes.write(
        folder.join(RECORD),
        Record { owner, replaced }.to_json()?,
        Quiet,
    );
    // This comes last, since git starts to use the folder as soon as the file is there.
    let include = config::setting("core", "hooksPath", &folder.path);
    changes.write(folder.join(INCLUDE), include, Shown);
    Ok(())
}

/// A tool that installs again writes over a forwarder, and its hook would then run twice. This plans
/// to put the new one where the tool's first one is.
pub(super) fn hand_over_duplicates(
    folder: &HooksFolder,
    hidden: &HooksFolder,
    changes: &mut Changes,
) -> Result<()> {
    for hook in GitHook::all() {
        let (new, old) = (folder.hook(hook), hidden.hook(hook));
        let is_duplicate = match Occupant::of(&new)? {
            Occupant::Lefthook => Occupant::of(&old)? == Occupant::Lefthook,
            Occupant::Other => {
                platform::is_executable(&old) && earlier::has_same_content(&new, &old)?
            }
            _ => false,
        };
        if is_duplicate {
            changes.write_program(old, files::read(&new)?.unwrap_or_default(), Shown);
            changes.tidy(new);
        }
    }
    Ok(())
}

/// Plans to stop a config file from naming any folder of ours, but for including the one to keep.
/// A value that was overwritten with a folder comes back.
pub(super) fn unlink(
    file: &ConfigFile,
    kept: Option<&HooksFolder>,
    changes: &mut Changes,
) -> Result<()> {
    for value in file.values(INCLUDE_PATH)? {
        let folder = HooksFolder::of_include(value.as_ref());
        if folder.is_some() && folder.as_ref() != kept {
            file.unset(INCLUDE_PATH, value, changes);
        }
    }
    for value in file.values(HOOKS_PATH)? {
        let folder = HooksFolder::at(value.clone().into());
        if folder.role == Role::Own {
            continue;
        }
        // The shared folder remembers the user's global value, which is no repository's.
        let is_its_value = (*file == ConfigFile::Global) == (folder == shared()?);
        match Record::of(&folder)?.replaced.filter(|_| is_its_value) {
            Some(replaced) => {
                let args: [&dyn AsRef<OsStr>; 5] = [
                    &"--fixed-value",
                    &"--replace-all",
                    &HOOKS_PATH,
                    &replaced,
                    &value,
                ];
                file.change(&args, Shown, changes);
            }
            None => file.unset(HOOKS_PATH, value, changes),
        }
    }
    Ok(())
}

/// Plans to remove a folder. Hooks that others have put there move to `heir` where it has none of
/// that name, and otherwise stay.
pub(super) fn remove(
    folder: &HooksFolder,
    heir: Option<&HooksFolder>,
    changes: &mut Changes,
) -> Result<()> {
    if !folder.path.exists() {
        return Ok(());
    }
    if let Some(heir) = heir {
        hand_over_duplicates(folder, heir, changes)?;
    }
    folder::empty(folder, changes)?;
    for hook in GitHook::all() {
        let path = folder.hook(hook);
        let Some(content) = changes.program_after(&path)? else {
            continue;
        };
        match heir.map(|heir| heir.hook(hook)) {
            // A rename would fail if the two folders were on different disks.
            Some(new_path) if !changes.leaves(&new_path) => {
                changes.write_program(new_path, content, Shown);
                changes.tidy(path);
            }
            _ => changes.advise(format!(
                "{} is not branchrule's and is kept, but git no longer runs it. Move it to where it belongs.",
                path.display()
            )),
        }
    }
    changes.remove(&folder.path, Shown);
    changes.tidy(forwarders_root()?);
    changes.tidy(platform::state_dir()?);
    Ok(())
}

/// Whether a folder has a hook that is not ours, in git's place for it or behind our script.
pub(super) fn has_users_hook(folder: &HooksFolder, hook: GitHook) -> Result<bool> {
    let occupant = Occupant::of(&folder.hook(hook))?;
    Ok(match occupant.additions() {
        Some(additions) => !additions.is_empty() || earlier::hook(folder, hook).is_some(),
        None => occupant != Occupant::Nothing,
    })
}

fn hashed_path(repo: &Repo) -> Result<String> {
    let mut hasher = gix::hash::hasher(gix::hash::Kind::Sha1);
    hasher.update(
        files::resolve(repo.common_dir())
            .as_os_str()
            .as_encoded_bytes(),
    );
    Ok(hasher.try_finalize()?.to_hex_with_len(12).to_string())
}

fn inode(path: &Path) -> Result<Option<u64>> {
    #[cfg(unix)]
    return Ok(Some(std::os::unix::fs::MetadataExt::ino(&path.metadata()?)));
    #[cfg(not(unix))]
    return Ok(path.metadata().map(|_| None)?);
}
