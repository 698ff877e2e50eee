//! Rewriting the files that name branches, such as git's config, under git's locks.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::locks::GitLocks;
use crate::files::{self, Staged};
use crate::rename::apply::records::{self, NameChanges};
use crate::rename::apply::state;
use crate::rename::plan::batch::Batch;
use crate::repo::Repo;

/// Locks the files in which something changes, and writes their new content beside them.
pub(super) fn stage(repo: &Repo, batch: &Batch, locks: &mut GitLocks<'_>) -> Result<Vec<Staged>> {
    let mut staged = Vec::new();
    for (path, content) in lock_changing(repo, batch, locks)? {
        // As with git, a config keeps its mode. The layout changes its owner, and must stay writable.
        staged.push(if path.ends_with("machete") {
            state::stage(repo, &path, &content)?
        } else {
            Staged::file(&path, &content)?
        });
    }
    Ok(staged)
}

/// Locks the files in which something changes, and returns each with its new content.
///
/// The others are left unlocked, since `git config` fails at once where it meets a lock.
pub(super) fn lock_changing(
    repo: &Repo,
    batch: &Batch,
    locks: &mut GitLocks<'_>,
) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let changes = NameChanges::of(batch);
    let mut changing = Vec::new();
    for file in records::files(repo)? {
        let content = files::read(&file.path)?.unwrap_or_default();
        let mut new = file.rewrite(&content, &changes)?;
        if new.is_some() {
            let locked_content = lock(&file.path, locks)?;
            // Someone may have written to the file before it was locked.
            if locked_content != content {
                new = file.rewrite(&locked_content, &changes)?;
            }
        }
        changing.extend(new.map(|new| (file.path, new)));
    }
    Ok(changing)
}

/// Locks a file, makes sure that it can be replaced, and returns its content.
///
/// A sandbox may allow the lock and forbid the file, which must show before any branch has moved.
pub(super) fn lock(path: &Path, locks: &mut GitLocks<'_>) -> Result<Vec<u8>> {
    locks.take(path)?;
    let content = files::read(path)?.unwrap_or_default();
    files::write(path, &content)?;
    Ok(content)
}

/// Rewrites the files, and nothing else.
pub(super) fn rewrite(repo: &Repo, batch: &Batch, mut locks: GitLocks<'_>) -> Result<()> {
    for file in stage(repo, batch, &mut locks)? {
        file.commit()?;
    }
    locks.release()
}
