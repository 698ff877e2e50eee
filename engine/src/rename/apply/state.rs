//! The files that a rename writes, their modes, and the lock that lets one process at a time write them.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use gix_fs::SharedPermissions;
use gix_fs::dir::create::Retries;

use crate::files::{FileLock, Staged};
use crate::repo::Repo;

/// The file that a [`RenameLock`] locks.
pub(super) const LOCK_FILE: &str = "rename-turn";

/// The file to which our locks on git's files are links.
pub(super) const TOKEN_FILE: &str = "rename-token";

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
        // A hook or the installer may have made the folder.
        share(repo, &repo.state_dir())?;
        let lock = FileLock::take(&path, patience)?;
        share(repo, &path)?;
        Ok(lock.map(|lock| Self { _lock: lock }))
    }
}

/// Makes a folder and those above it as git would, unless they are there.
pub(super) fn make_folder(repo: &Repo, folder: &Path) -> Result<()> {
    let made = gix_fs::dir::create::all(folder, Retries::default(), sharing(repo));
    made.with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(())
}

/// Gives a file or folder the mode that `core.sharedRepository` asks for, unless it is another user's.
pub(super) fn share(repo: &Repo, path: &Path) -> Result<()> {
    match gix_fs::set_shared_repository_permissions(path, sharing(repo)) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(()),
        outcome => outcome.with_context(|| format!("cannot set the mode of {}", path.display())),
    }
}

/// Stages a file. In a shared repository it gets the mode that git gives to a new one.
pub(super) fn stage(repo: &Repo, path: &Path, content: &[u8]) -> Result<Staged> {
    if sharing(repo) == SharedPermissions::Umask {
        return Staged::file(path, content);
    }
    let staged = Staged::with_new_mode(path, content)?;
    share(repo, staged.temporary())?;
    Ok(staged)
}

fn sharing(repo: &Repo) -> SharedPermissions {
    repo.objects().refs.shared_repository_permissions
}
