//! Getting a rename that was killed out of git's way, without the network. Its locks stop every commit.

use anyhow::Result;

use super::journal::Journal;
use super::state::TOKEN_FILE;
use super::store;
use crate::files;
use crate::rename::plan::batch::Move;
use crate::repo::Repo;

/// Clears the locks of the runs that were killed, and makes the rest of the local changes that they
/// had begun. Returns the move of a hook's run, if it has finished one. The caller has the turn.
pub(super) fn settle(repo: &Repo) -> Result<Vec<Move>> {
    let token = repo.state_dir().join(TOKEN_FILE);
    // A batch stays unfinished, so that repeating its command is no error and undoes no second batch.
    if token.exists()
        && let Some(journal) = Journal::pending(repo)?
    {
        store::finish_if_begun(repo, &journal)?;
    }
    files::remove(&token)?;
    let Some(journal) = Journal::pending_in_a_hook(repo)? else {
        return Ok(Vec::new());
    };
    // One that never began is dropped: its branch may have been pushed since.
    let made = store::finish_if_begun(repo, &journal)?;
    journal.complete(repo)?;
    Ok(made.moves)
}
