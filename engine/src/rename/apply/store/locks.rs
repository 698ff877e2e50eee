//! git's own `.lock` files, taken so that they can be told from anyone else's after a crash.
//!
//! Each is a hard link to a file that holds the run's token, so it never exists without that content.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::signals::DeferredSignals;
use crate::files;
use crate::hint::WithHint;
use crate::rename::apply::state::{self, TOKEN_FILE};
use crate::repo::Repo;

/// NTFS allows 1,023 links to a file.
const LINKS_PER_FILE: usize = 1000;

/// git holds a lock for a few milliseconds, so one that outlasts this many tries was left behind.
const TRIES: u32 = 50;
const PAUSE: Duration = Duration::from_millis(20);

/// Locks that are released when this is dropped, and before Ctrl-C ends the process.
pub(super) struct GitLocks<'a> {
    repo: &'a Repo,
    token: String,
    token_file: PathBuf,
    held: Vec<PathBuf>,
    /// How many locks have been asked for.
    takes: usize,
    signals: Option<DeferredSignals>,
}

impl<'a> GitLocks<'a> {
    pub(super) fn new(repo: &'a Repo, token: &str) -> Self {
        Self {
            repo,
            token: token.into(),
            token_file: repo.state_dir().join(TOKEN_FILE),
            held: Vec::new(),
            takes: 0,
            signals: None,
        }
    }

    /// Keeps git from changing `file`.
    pub(super) fn take(&mut self, file: &Path) -> Result<()> {
        let lock = lock_path(file);
        let context = || format!("cannot create {}", lock.display());
        if self.signals.is_none() {
            self.signals = Some(DeferredSignals::new()?);
        }
        if self.takes.is_multiple_of(LINKS_PER_FILE) {
            files::remove(&self.token_file)?;
            fs::write(&self.token_file, &self.token)
                .with_context(|| format!("cannot write {}", self.token_file.display()))?;
            state::share(self.repo, &self.token_file)?;
        }
        self.takes += 1;
        for _ in 0..TRIES {
            let Err(error) = self.create(&lock) else {
                self.held.push(lock);
                return Ok(());
            };
            match error.kind() {
                // It was adopted, or the old and the new name share it where letter case does not count.
                ErrorKind::AlreadyExists if self.is_ours(&lock)? => return Ok(()),
                ErrorKind::AlreadyExists => std::thread::sleep(PAUSE),
                ErrorKind::NotFound => state::make_folder(self.repo, &lock.with_file_name(""))?,
                _ => return Err(error).with_context(context),
            }
        }
        let error = anyhow!("{} is in the way", lock.display());
        Err(error.with_hint("If no git command is running, remove that file."))
    }

    /// Takes over the lock on `file` if a killed run with this token left it.
    pub(super) fn adopt(&mut self, file: &Path) -> Result<()> {
        let lock = lock_path(file);
        if self.is_ours(&lock)? {
            self.held.push(lock);
        }
        Ok(())
    }

    /// Releases the locks. If one stays, the run must count as unfinished, so that the next clears it.
    pub(super) fn release(mut self) -> Result<()> {
        self.remove_all()
    }

    fn remove_all(&mut self) -> Result<()> {
        let held = std::mem::take(&mut self.held);
        let mut removed = Ok(());
        for file in held.iter().rev().chain([&self.token_file]) {
            // On Windows, a virus scanner may have a new file open for a moment.
            let once_more = |_| {
                std::thread::sleep(PAUSE);
                files::remove(file)
            };
            removed = removed.and(files::remove(file).or_else(once_more));
        }
        let folders: BTreeSet<&Path> = held.iter().filter_map(|lock| lock.parent()).collect();
        for folder in folders.into_iter().rev() {
            files::prune(folder, &self.repo.common_dir().join("refs/heads"));
        }
        removed
    }

    fn create(&self, lock: &Path) -> io::Result<()> {
        let Err(error) = fs::hard_link(&self.token_file, lock) else {
            return Ok(());
        };
        if matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotFound) {
            return Err(error);
        }
        // The file system has no hard links, or a symbolic link has led to another one.
        let written = File::create_new(lock)?.write_all(self.token.as_bytes());
        let written = written.and(state::share(self.repo, lock).map_err(io::Error::other));
        if written.is_err() {
            fs::remove_file(lock)?;
        }
        written
    }

    fn is_ours(&self, lock: &Path) -> Result<bool> {
        // A sandbox may put a folder or a device in a lock's place.
        Ok(lock.is_file() && files::read(lock)?.as_deref() == Some(self.token.as_bytes()))
    }
}

impl Drop for GitLocks<'_> {
    fn drop(&mut self) {
        if let Err(error) = self.remove_all() {
            log::debug!("{error:#}");
        }
    }
}

fn lock_path(file: &Path) -> PathBuf {
    file.with_added_extension("lock")
}
