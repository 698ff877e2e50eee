//! Rewriting the files that name branches, such as git's config, under git's locks.

use anyhow::Result;

use super::locks::Locks;
use crate::files::{self, Staged};
use crate::rename::apply::records::{self, NameChanges, RecordFile};
use crate::rename::plan::batch::{Batch, Route};
use crate::repo::Repo;

/// What a batch means for the records.
pub(in crate::rename) fn name_changes(repo: &Repo, batch: &Batch) -> NameChanges {
    let mut changes = NameChanges::default();
    for step in &batch.moves {
        if step.route.moves_here() {
            changes.rename_local(&step.from, &step.to);
        }
        if let Some(remote) = step.route.remote() {
            changes.rename_on(remote, &step.from, &step.to);
        }
        // It was pushed without `-u`.
        let has_upstream = |branch| repo.branch_config(branch, "merge").is_some();
        if let Route::Follow(remote) = &step.route
            && !has_upstream(&step.from)
            && !has_upstream(&step.to)
        {
            changes.set_upstream(&step.to, remote);
        }
    }
    for deletion in &batch.deletions {
        if deletion.local.is_some() {
            changes.delete_local(&deletion.branch);
        }
        if let Some((remote, _)) = &deletion.remote {
            changes.delete_on(remote, &deletion.branch);
        }
    }
    for deletion in &batch.restorations {
        changes.put_back(&deletion.records);
    }
    changes
}

/// Locks the files in which something changes, and writes their new content beside them.
///
/// The others are left unlocked, since `git config` fails at once where it meets a lock.
pub(super) fn stage(repo: &Repo, batch: &Batch, locks: &mut Locks) -> Result<Vec<Staged>> {
    let changes = name_changes(repo, batch);
    let new_content = |file: &RecordFile| match files::read(&file.path)? {
        Some(content) => file.rewrite(&content, &changes),
        None => Ok(None),
    };
    let mut staged = Vec::new();
    for file in records::files(repo)? {
        if new_content(&file)?.is_none() {
            continue;
        }
        locks.take(&file.path)?;
        // Someone may have written to the file before it was locked.
        if let Some(content) = new_content(&file)? {
            staged.push(Staged::file(&file.path, &content)?);
        }
    }
    Ok(staged)
}

/// Rewrites the files, and nothing else.
pub(in crate::rename) fn rewrite(repo: &Repo, batch: &Batch, token: &str) -> Result<()> {
    let mut locks = Locks::new(repo, token)?;
    for file in stage(repo, batch, &mut locks)? {
        file.commit()?;
    }
    Ok(())
}
