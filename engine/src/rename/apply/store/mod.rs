//! Making the local part of a batch: in git's files where we understand them all, else through git.

mod files;
mod hook;
mod locks;
mod packed;
mod record_files;
mod reflogs;
mod refs;
mod signals;
mod through_git;

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use self::files::branch_file;
use self::locks::GitLocks;
use self::packed::PackedRefs;
pub(super) use self::refs::overtaken;
use self::refs::{LocalRefs, LocalStage};
use super::journal::Journal;
use super::step::BranchStep;
use super::{backup, records};
use crate::files::{entries, is_staged, remove, resolve};
use crate::rename::observe::ref_store::has_plain_files;
use crate::rename::plan::batch::Batch;
use crate::repo::{Repo, spelling};

/// Makes the local changes that have not been made yet.
pub(super) fn apply(repo: &Repo, journal: &Journal) -> Result<()> {
    apply_under(repo, journal, GitLocks::new(repo, &journal.token))
}

/// Clears away what a killed run has left, and makes the rest of its local changes if it had begun
/// them. Returns the changes that are then made.
///
/// Its locks are kept until then: a commit must not land on a branch that has both of its names.
pub(super) fn finish_if_begun(repo: &Repo, journal: &Journal) -> Result<Batch> {
    let locks = adopt_leftovers(repo, journal)?;
    let mut journal = journal.clone();
    let overtaken = overtaken(repo, &journal.batch)?;
    journal.batch.retain(|branch| !overtaken.contains(branch));
    let may_have_begun = journal.is_pushed || BranchStep::by_remote(&journal.batch).is_empty();
    if !may_have_begun || !has_begun(repo, &journal.batch)? {
        locks.release()?;
        return Ok(Batch::default());
    }
    apply_under(repo, &journal, locks)?;
    Ok(journal.batch)
}

fn apply_under(repo: &Repo, journal: &Journal, locks: GitLocks<'_>) -> Result<()> {
    let steps = BranchStep::local(&journal.batch);
    if steps.is_empty() {
        return record_files::rewrite(repo, &journal.batch, locks);
    }
    if has_plain_files(repo)? {
        hook::guard(repo, &steps, || files::apply(repo, journal, &steps, locks))?;
    } else {
        locks.release()?;
        check_locks(repo, journal, &steps)?;
        through_git::apply(repo, journal, &steps)?;
    }
    repo.refresh()
}

/// Fails where [`apply`] would fail right now, and changes nothing.
pub(super) fn check(repo: &Repo, journal: &Journal) -> Result<()> {
    let steps = BranchStep::local(&journal.batch);
    check_locks(repo, journal, &steps)?;
    LocalRefs::verified(repo, &steps, journal.kind)?;
    hook::rehearse(repo, &steps)
}

/// Fails unless each of the batch's local changes is still to be made.
pub(super) fn check_untouched(repo: &Repo, batch: &Batch) -> Result<()> {
    let refs = LocalRefs::read(repo)?;
    for step in BranchStep::local(batch) {
        let branch = step.branch();
        match (step.old_name(), refs.tips.get(branch)) {
            (Some(_), None) => bail!("the branch '{branch}' is gone"),
            (None, Some(_)) => bail!("a new branch is in the way of '{branch}'"),
            _ => {}
        }
    }
    Ok(())
}

/// Whether any of the batch's local changes can be seen.
pub(super) fn has_begun(repo: &Repo, batch: &Batch) -> Result<bool> {
    let refs = LocalRefs::read(repo)?;
    let has_begun = |step| {
        matches!(
            refs.stage(step),
            LocalStage::Halfway(_) | LocalStage::Done(_)
        )
    };
    Ok(BranchStep::local(batch).into_iter().any(has_begun))
}

/// Removes the locks and the staged files of a killed run.
pub(super) fn clear_leftovers(repo: &Repo, journal: &Journal) -> Result<()> {
    adopt_leftovers(repo, journal)?.release()
}

/// Removes the staged files of a killed run, and takes over its locks and no others.
fn adopt_leftovers<'a>(repo: &'a Repo, journal: &Journal) -> Result<GitLocks<'a>> {
    let refs = LocalRefs::read(repo)?;
    let mut touched = refs.links()?;
    touched.push(PackedRefs::path(repo));
    touched.extend(records::files(repo)?.into_iter().map(|file| file.path));
    for step in BranchStep::local(&journal.batch) {
        let names = step.old_name().into_iter().chain(step.new_name());
        touched.extend(names.map(|name| branch_file(repo, name)));
    }
    for deletions in [&journal.batch.deletions, &journal.batch.restorations] {
        let backups = backup::released_refs(deletions)?;
        touched.extend(backups.iter().map(|name| repo.loose_path(name)));
    }
    // Any branch may have been locked to be filed under its own spelling.
    if spelling::ignores_case(repo) {
        touched.extend(refs.tips.keys().map(|name| branch_file(repo, name)));
    }

    let mut locks = GitLocks::new(repo, &journal.token);
    for file in &touched {
        locks.adopt(file)?;
    }
    let folders: BTreeSet<_> = touched.iter().filter_map(|file| file.parent()).collect();
    for folder in folders {
        for entry in entries(folder)? {
            let path = entry?.path();
            if is_staged(&path) {
                remove(&path)?;
            }
        }
    }
    Ok(locks)
}

/// Fails if a file that has to change is locked, or cannot be read or replaced.
fn check_locks(repo: &Repo, journal: &Journal, steps: &[BranchStep<'_>]) -> Result<()> {
    let mut locks = GitLocks::new(repo, &journal.token);
    if !steps.is_empty() {
        if has_plain_files(repo)? {
            files::lock_old_names(repo, journal, steps, &mut locks)?;
        } else {
            // `git branch -m` rewrites this after it has moved a branch, whatever is in it.
            record_files::lock(&resolve(&repo.common_dir().join("config")), &mut locks)?;
        }
    }
    record_files::lock_changing(repo, &journal.batch, &mut locks)?;
    locks.release()
}
