//! The short way for a hook's usual case: a branch in a file of its own, checked out only here.
//!
//! It lists no refs, and locks only the two names, this worktree's HEAD and a record that changes.
//! The old name is removed last, so HEAD leads to the branch at every moment.

use anyhow::{Context, Result, ensure};

use super::locks::Locks;
use super::ref_move::RefMove;
use super::{links, record_files, reflogs};
use crate::files::{self, Staged};
use crate::name::{Availability, BranchName, Namespace};
use crate::rename::apply::journal::Journal;
use crate::repo::Repo;
use crate::verdict::Facts;

/// Whether the short way has made the move. If not, the long way makes or finishes it.
pub(super) fn try_apply(
    repo: &Repo,
    journal: &Journal,
    from: &BranchName,
    to: &BranchName,
) -> Result<bool> {
    let step = RefMove::rename(from, to);
    let (old_file, new_file) = (repo.loose_path(&step.from), repo.loose_path(&step.to));
    if !old_file.is_file() || new_file.exists() || get_in_each_others_way(from, to) {
        return Ok(false);
    }
    let head = repo.git_dir().join("HEAD");
    let mut locks = Locks::new(repo, &journal.token)?;
    for file in [&old_file, &new_file, &head] {
        locks.take(file)?;
    }
    repo.refresh()?;
    if repo.is_packed(&step.from)?
        || links::target(&head)?.as_ref() != Some(&step.from)
        || is_used_elsewhere(repo, from)?
    {
        return Ok(false);
    }
    ensure!(
        Namespace::exact(&repo.branches_near(to)?).availability(to) == Availability::Free,
        "a new branch is in the way of '{to}'"
    );
    let tip = repo.tip(&step.from)?;
    let tip = tip.with_context(|| format!("the branch '{from}' is gone"))?;

    let mut staged = vec![
        Staged::file(&new_file, format!("{tip}\n").as_bytes())?,
        links::stage(&head, &step.to)?,
    ];
    staged.extend(record_files::stage(repo, &journal.batch, &mut locks)?);
    for file in staged {
        file.commit()?;
    }
    files::remove(&old_file)?;
    // `git pack-refs` copies a ref without its lock.
    repo.refresh()?;
    if repo.is_packed(&step.from)? {
        return Ok(false);
    }
    reflogs::apply(repo, &[(&step, tip)])?;
    Ok(true)
}

/// Whether the names collide, or lie in folders that a Mac takes for the same.
fn get_in_each_others_way(from: &BranchName, to: &BranchName) -> bool {
    let spells_a_folder_otherwise = match (from.folders().next(), to.folders().next()) {
        (Some(old), Some(new)) => old != new && old.folded() == new.folded(),
        _ => false,
    };
    spells_a_folder_otherwise || Namespace::new([from]).availability(to) != Availability::Free
}

/// Whether a second worktree is on the branch, or an unfinished command will come back to it.
fn is_used_elsewhere(repo: &Repo, branch: &BranchName) -> Result<bool> {
    for worktree in repo.worktrees()? {
        let is_on_it = repo.branch_of(&worktree)?.as_ref() == Some(branch);
        if !is_on_it {
            continue;
        }
        let is_this_one = files::resolve(&worktree.git_dir) == files::resolve(repo.git_dir());
        if !is_this_one || !worktree.busy_branches()?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}
