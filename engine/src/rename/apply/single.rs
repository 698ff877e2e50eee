//! Renaming one branch from a hook, outside any batch, while other worktrees are being made and used.

use std::time::Duration;

use anyhow::Result;

use super::journal::{Journal, RunKind};
use super::state::RenameLock;
use super::store;
use crate::name::BranchName;
use crate::rename::plan::batch::{Batch, Move, Route};
use crate::repo::Repo;

/// Long enough for any number of other hooks, or for a batch that waits for its remote.
const PATIENCE: Duration = Duration::from_secs(60);

/// Renames the branch that this worktree is on, and returns its new name. `--undo` does not take it back.
///
/// The name is chosen once it is this process's turn, so that two workspaces never choose the same.
pub(crate) fn rename_checked_out(
    repo: &Repo,
    from: &BranchName,
    choose_name: impl FnOnce() -> Result<Option<BranchName>>,
) -> Result<Option<BranchName>> {
    let _lock = RenameLock::take(repo, PATIENCE)?;
    finish_interrupted(repo)?;
    repo.refresh()?;
    let Some(to) = choose_name()? else {
        return Ok(None);
    };
    let journal = Journal::new(RunKind::Automatic, one_move(from, &to));
    journal.write(repo)?;
    apply(repo, &journal)?;
    Ok(Some(to))
}

/// Finishes the rename of a hook that was killed, if there was one. The caller has the lock.
pub(crate) fn finish_interrupted(repo: &Repo) -> Result<()> {
    let Some(mut journal) = Journal::pending_in_a_hook(repo)? else {
        return Ok(());
    };
    store::clear_leftovers(repo, &journal)?;
    let overtaken = store::overtaken(repo, &journal.batch)?;
    journal.batch.retain(|branch| !overtaken.contains(branch));
    // One that never began is dropped: its branch may have been pushed since.
    if !store::has_begun(repo, &journal.batch)? {
        return journal.abandon(repo);
    }
    apply(repo, &journal)
}

fn apply(repo: &Repo, journal: &Journal) -> Result<()> {
    let Err(error) = store::apply(repo, journal) else {
        return journal.complete(repo);
    };
    if !store::has_begun(repo, &journal.batch)? {
        journal.abandon(repo)?;
    }
    Err(error)
}

fn one_move(from: &BranchName, to: &BranchName) -> Batch {
    let step = Move {
        from: from.clone(),
        to: to.clone(),
        route: Route::Local,
    };
    Batch {
        moves: vec![step],
        ..Batch::default()
    }
}
