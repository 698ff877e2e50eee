//! The rename's own files in a repository, and the lock that lets one process at a time use them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use gix::ObjectId;

use crate::files::FileLock;
use crate::name::RefName;
use crate::platform;
use crate::repo::Repo;
use crate::text::is_true;

/// The file that a [`RenameLock`] locks.
pub(super) const LOCK_FILE: &str = "rename-turn";

/// The file to which our locks on git's files are links.
pub(super) const TOKEN_FILE: &str = "rename-token";

/// A link that is made only to see whether the file system has them.
pub(super) const PROBE_FILE: &str = "rename-probe";

/// The right to rename in one repository. The system releases it however the process ends.
pub(super) struct RenameLock {
    _lock: FileLock,
}

impl RenameLock {
    /// Waits for any other rename to end, but no longer than `patience`.
    pub(super) fn take(repo: &Repo, patience: Duration) -> Result<Self> {
        let lock = Self::try_take(repo, patience)?;
        lock.context("another `branchrule rename` is running in this repository")
    }

    /// `None` if another rename is still running after `patience`.
    pub(super) fn try_take(repo: &Repo, patience: Duration) -> Result<Option<Self>> {
        let path = repo.state_dir().join(LOCK_FILE);
        make_folder(repo, &repo.state_dir())?;
        let is_new = !path.exists();
        let lock = FileLock::take(&path, patience)?;
        if is_new {
            share(repo, &path)?;
        }
        Ok(lock.map(|lock| Self { _lock: lock }))
    }
}

/// Whether `core.sharedRepository` has git give its files another mode than the umask would.
pub(super) fn is_shared(repo: &Repo) -> bool {
    match repo.config("core.sharedRepository") {
        Some(value) if value == "umask" => false,
        Some(value) => is_true(&value) || repo.config_flag("core.sharedRepository") != Some(false),
        None => false,
    }
}

/// Makes a folder of ours, unless it is there.
pub(super) fn make_folder(repo: &Repo, folder: &Path) -> Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    if let Some(parent) = folder.parent() {
        make_folder(repo, parent)?;
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    share(repo, folder)
}

/// In a shared repository, gives a new file or folder of ours the mode that git gives to its own.
pub(super) fn share(repo: &Repo, path: &Path) -> Result<()> {
    if !is_shared(repo) {
        return Ok(());
    }
    let model = if path.is_dir() { "refs" } else { "config" };
    fs::metadata(repo.common_dir().join(model))
        .and_then(|model| fs::set_permissions(path, model.permissions()))
        .with_context(|| format!("cannot set the mode of {}", path.display()))
}

/// The file that holds a ref's reflog in git's usual store.
pub(super) fn reflog_path(repo: &Repo, name: &RefName) -> PathBuf {
    let logs = repo.common_dir().join("logs");
    logs.join(platform::os_string(name))
}

/// What stands for a ref's name where that must be a file's name.
pub(super) fn hash_of(name: impl AsRef<[u8]>) -> Result<ObjectId> {
    let mut hasher = gix::hash::hasher(gix::hash::Kind::Sha1);
    hasher.update(name.as_ref());
    Ok(hasher.try_finalize()?)
}
