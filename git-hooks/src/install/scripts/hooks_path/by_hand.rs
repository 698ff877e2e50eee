//! Forwarders that the user puts in `core.hooksPath` themselves, with `branchrule hooks-path`.
//!
//! A `core.hooksPath` that names a missing folder turns every hook off. So these lie in the user's
//! data folder, where their path outlives a move of the repository. Earlier releases kept all
//! forwarders there, and named them through an `include.path`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use branchrule_engine::changes::Changes;
use branchrule_engine::changes::Visibility::{Quiet, Shown};
use branchrule_engine::repo::{Repo, expand_path};
use branchrule_engine::text::short_hash;
use branchrule_engine::versioned::Versioned;
use branchrule_engine::{files, platform};
use serde::{Deserialize, Serialize};

use crate::install::config::{ConfigTarget, HOOKS_PATH, INCLUDE_PATH};
use crate::install::scripts::layout::{FolderRole, HooksFolder, RECORD, REPLACED, forwarders_root};

/// What such a folder remembers.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct FolderRecord {
    /// The inode of its repository's git folder, which a move keeps and a copy does not.
    owner: Option<u64>,
    /// The value of `core.hooksPath` that the user overwrote with this folder.
    pub(crate) replaced: Option<String>,
}

impl Versioned for FolderRecord {
    const VERSION: u32 = 2;
}

impl FolderRecord {
    pub(crate) fn of(folder: &HooksFolder) -> Result<Self> {
        Ok(Self::load(&folder.join(RECORD))?.unwrap_or_default())
    }
}

/// The folder for a repository, which may not exist yet; or, outside any, the one for all.
pub(crate) fn folder_for(repo: Option<&Repo>) -> Result<HooksFolder> {
    let Some(repo) = repo else {
        return HooksFolder::in_data_folder("shared");
    };
    let path = files::resolve(repo.common_dir());
    let name = short_hash(path.as_os_str().as_encoded_bytes(), 12)?;
    let owner = inode(repo.common_dir())?;
    // A copy of a repository names the folder of the original, and gets a new one.
    for folder in named_in(&ConfigTarget::of(repo))? {
        let was_moved = owner.is_some() && FolderRecord::of(&folder)?.owner == owner;
        if was_moved || folder.path.ends_with(&name) {
            return Ok(folder);
        }
    }
    // A repository that was once at this path may have taken the folder with it.
    let mut folder = HooksFolder::in_data_folder(&name)?;
    let mut number = 1;
    while FolderRecord::of(&folder)?
        .owner
        .is_some_and(|other| Some(other) != owner)
    {
        number += 1;
        folder = HooksFolder::in_data_folder(&format!("{name}-{number}"))?;
    }
    Ok(folder)
}

/// The folders of forwarders that a config file names, directly or by a plain include.
pub(crate) fn named_in(file: &ConfigTarget) -> Result<Vec<HooksFolder>> {
    let mut folders = Vec::new();
    for (_, value) in file.entries(r"^(core\.hookspath|include\.path)$")? {
        let path = PathBuf::from(value);
        let folder = HooksFolder::of_include(&path).unwrap_or_else(|| HooksFolder::at(path));
        if folder.role == FolderRole::Forwarders {
            folders.push(folder);
        }
    }
    Ok(folders)
}

/// Plans a folder's record. The user is about to overwrite a value whose hooks must go on running.
pub(crate) fn record(
    folder: &HooksFolder,
    repo: Option<&Repo>,
    changes: &mut Changes,
) -> Result<()> {
    let mut record = FolderRecord::default();
    if let Some(repo) = repo {
        record.owner = inode(repo.common_dir())?;
    }
    let file = repo.map_or(ConfigTarget::Global, ConfigTarget::of);
    if let Some(value) = file.values(HOOKS_PATH)?.pop() {
        let named = HooksFolder::at(value.clone().into());
        record.replaced = match named.role {
            FolderRole::Forwarders => FolderRecord::of(&named)?.replaced,
            FolderRole::Own => Some(
                value
                    .to_str()
                    .context("core.hooksPath is not UTF-8")?
                    .into(),
            ),
        };
    }
    match &record.replaced {
        Some(replaced) => {
            let path = expand_path(replaced.as_str())?;
            let line = [path.as_os_str().as_encoded_bytes(), b"\n"].concat();
            changes.write(folder.join(REPLACED), line, Quiet);
        }
        None => changes.tidy(folder.join(REPLACED)),
    }
    changes.write(folder.join(RECORD), record.to_json()?, Quiet);
    Ok(())
}

/// Plans to stop a config file from naming such a folder. A value that was overwritten comes back.
pub(crate) fn unlink(file: &ConfigTarget, changes: &mut Changes) -> Result<()> {
    for value in file.values(INCLUDE_PATH)? {
        if HooksFolder::of_include(value.as_ref()).is_some() {
            file.unset(INCLUDE_PATH, value, changes);
        }
    }
    for value in file.values(HOOKS_PATH)? {
        let folder = HooksFolder::at(value.clone().into());
        if folder.role == FolderRole::Own {
            continue;
        }
        // The folder for all repositories remembers the user's global value.
        let is_its_value = (*file == ConfigTarget::Global) == (folder == folder_for(None)?);
        match FolderRecord::of(&folder)?.replaced.filter(|_| is_its_value) {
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

/// Plans to remove the folders above a removed one, if they are left empty.
pub(crate) fn tidy_data_folder(changes: &mut Changes) -> Result<()> {
    changes.tidy(forwarders_root()?);
    changes.tidy(platform::state_dir()?);
    Ok(())
}

fn inode(path: &Path) -> Result<Option<u64>> {
    #[cfg(unix)]
    return Ok(Some(std::os::unix::fs::MetadataExt::ino(&path.metadata()?)));
    #[cfg(not(unix))]
    return Ok(path.metadata().map(|_| None)?);
}
