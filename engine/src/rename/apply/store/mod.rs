//! Making the local part of a batch: in git's files where we understand them all, else through git.

mod files;
mod hook;
mod links;
mod locks;
mod packed;
mod record_files;
mod reflogs;
mod refs;
mod signals;
mod through_git;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};

use self::files::branch_file;
use self::locks::GitLocks;
use self::packed::PackedRefs;
use self::refs::{LocalRefs, LocalStage};
use super::journal::Journal;
use super::step::BranchStep;
use super::{backup, records};
use crate::files::{STAGED_PREFIX, entries, remove, resolve};
use crate::name::BranchName;
use crate::rename::observe::ref_store::has_plain_files;
use crate::rename::plan::batch::Batch;
use crate::repo::Repo;

/// Makes the local changes that have not been made yet.
pub(super) fn apply(repo: &Repo, journal: &Journal) -> Result<()> {
    let steps = BranchStep::local(&journal.batch);
    if steps.is_empty() {
        return record_files::rewrite(repo, &journal.batch, &journal.token);
    }
    if has_plain_files(repo)? {
        hook::guard(repo, &steps, || files::apply(repo, journal, &steps))?;
    } else {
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

/// The branches of an interrupted batch that people have since deleted, made or taken up again.
pub(super) fn overtaken(repo: &Repo, batch: &Batch) -> Result<HashSet<BranchName>> {
    LocalRefs::read(repo)?.overtaken(&BranchStep::local(batch))
}

/// Removes the locks and the staged files of a killed run, and no others.
pub(super) fn clear_leftovers(repo: &Repo, journal: &Journal) -> Result<()> {
    let refs = LocalRefs::read(repo)?;
    let mut touched = links::all(repo, &refs)?;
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
    if repo.ignores_case() {
        touched.extend(refs.tips.keys().map(|name| branch_file(repo, name)));
    }

    let mut locks = GitLocks::new(repo, &journal.token)?;
    for file in &touched {
        locks.adopt(file)?;
    }
    let folders: BTreeSet<_> = touched.iter().filter_map(|file| file.parent()).collect();
    for folder in folders {
        for entry in entries(folder)? {
            let entry = entry?;
            let name = entry.file_name();
            if name
                .as_encoded_bytes()
                .starts_with(STAGED_PREFIX.as_bytes())
            {
                remove(&entry.path())?;
            }
        }
    }
    locks.release()
}

/// Fails if a file that has to change is locked, or cannot be read or replaced.
fn check_locks(repo: &Repo, journal: &Journal, steps: &[BranchStep<'_>]) -> Result<()> {
    let mut locks = GitLocks::new(repo, &journal.token)?;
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
