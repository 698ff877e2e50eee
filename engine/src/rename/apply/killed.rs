//! Getting a rename that was killed out of git's way, without the network.
//!
//! Its locks stop every commit. Removing them is not enough: a branch that has both of its names
//! would get its next commit under only one.

use anyhow::Result;

use super::journal::Journal;
use super::state::TOKEN_FILE;
use super::{remote, store};
use crate::files;
use crate::rename::plan::batch::Move;
use crate::repo::Repo;

/// Clears the locks of the runs that were killed, and makes the rest of the local changes that they
/// had begun. Returns the moves of a hook's run, if it has finished one. The caller has the turn.
///
/// A batch stays unfinished, so that repeating its command is no error and undoes no second batch.
pub(super) fn settle(repo: &Repo) -> Result<Vec<Move>> {
    let token = repo.state_dir().join(TOKEN_FILE);
    let mut of_batch = None;
    if token.exists() {
        of_batch = Journal::pending(repo)?;
    }
    let of_hook = Journal::pending_in_a_hook(repo)?;
    for journal in of_batch.iter().chain(&of_hook) {
        store::clear_leftovers(repo, journal)?;
    }
    files::remove(&token)?;
    if let Some(mut journal) = of_batch
        && (journal.is_pushed || !remote::is_needed(&journal.batch))
    {
        finish_if_begun(repo, &mut journal)?;
    }
    let Some(mut journal) = of_hook else {
        return Ok(Vec::new());
    };
    // One that never began is dropped: its branch may have been pushed since.
    let has_begun = finish_if_begun(repo, &mut journal)?;
    journal.complete(repo)?;
    Ok(if has_begun {
        journal.batch.moves
    } else {
        Vec::new()
    })
}

fn finish_if_begun(repo: &Repo, journal: &mut Journal) -> Result<bool> {
    let overtaken = store::overtaken(repo, &journal.batch)?;
    journal.batch.retain(|branch| !overtaken.contains(branch));
    let has_begun = store::has_begun(repo, &journal.batch)?;
    if has_begun {
        store::apply(repo, journal)?;
    }
    Ok(has_begun)
}
