//! Renaming one branch from a hook, outside any batch, while other worktrees are being made and used.

use std::time::Duration;

use anyhow::Result;

use super::journal::{Journal, RunKind};
use super::state::RenameLock;
use super::{killed, store};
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
    killed::settle(repo)?;
    repo.refresh()?;
    let Some(to) = choose_name()? else {
        return Ok(None);
    };
    let mut journal = Journal::new(RunKind::Automatic, Batch::default());
    journal.batch.moves.push(Move {
        from: from.clone(),
        to: to.clone(),
        route: Route::Local,
    });
    journal.write(repo)?;
    if let Err(error) = store::apply(repo, &journal) {
        if !store::has_begun(repo, &journal.batch)? {
            journal.abandon(repo)?;
        }
        return Err(error);
    }
    journal.complete(repo)?;
    Ok(Some(to))
}
