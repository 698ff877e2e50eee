//! Making the local part of a batch: in git's files where we understand them all, else through git.

mod files;
mod links;
mod locks;
mod loose;
mod packed;
pub(in crate::rename) mod record_files;
mod ref_move;
mod reflogs;
mod refs;
mod signals;
mod through_git;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};

use self::locks::Locks;
use self::packed::PackedRefs;
use self::ref_move::RefMove;
use self::refs::{Refs, Stage};
use super::journal::{Journal, Kind};
use super::{records, state};
use crate::files::{STAGED_PREFIX, entries, remove};
use crate::name::BranchName;
use crate::rename::plan::batch::Batch;
use crate::repo::Repo;

/// Makes the local changes that have not been made yet.
pub(in crate::rename) fn apply(repo: &Repo, journal: &Journal) -> Result<()> {
    let moves = RefMove::all_of(&journal.batch)?;
    if moves.is_empty() {
        return record_files::rewrite(repo, &journal.batch, &journal.token);
    }
    if !understands_the_files(repo)? {
        check_records(repo, journal)?;
        through_git::apply(repo, journal, &moves)?;
    } else if !took_the_short_way(repo, journal)? {
        files::apply(repo, journal, &moves)?;
    }
    repo.refresh()
}

/// Fails where [`apply`] would fail right now, and changes nothing.
pub(in crate::rename) fn check(repo: &Repo, journal: &Journal) -> Result<()> {
    let moves = RefMove::all_of(&journal.batch)?;
    if !moves.is_empty() && understands_the_files(repo)? {
        let mut locks = Locks::new(repo, &journal.token)?;
        files::lock_old_names(repo, journal, &moves, &mut locks)?;
    }
    check_records(repo, journal)?;
    Refs::verified(repo, &moves, journal.kind)?;
    Ok(())
}

/// Fails unless each of the batch's local changes is still to be made.
pub(in crate::rename) fn check_untouched(repo: &Repo, batch: &Batch) -> Result<()> {
    let refs = Refs::read(repo)?;
    for step in RefMove::all_of(batch)? {
        if !refs.tips.contains_key(&step.from) {
            bail!("the branch '{}' is gone", step.branch);
        }
    }
    Ok(())
}

/// Whether any of the batch's local changes can be seen.
pub(in crate::rename) fn has_begun(repo: &Repo, batch: &Batch) -> Result<bool> {
    let refs = Refs::read(repo)?;
    let has_moved = |step| matches!(refs.stage(step), Stage::Halfway(_) | Stage::Arrived(_));
    Ok(RefMove::all_of(batch)?.iter().any(has_moved))
}

/// The branches of an interrupted batch that people have since deleted, made or taken up again.
pub(in crate::rename) fn overtaken(repo: &Repo, batch: &Batch) -> Result<HashSet<BranchName>> {
    Refs::read(repo)?.overtaken(&RefMove::all_of(batch)?)
}

/// Removes the locks and the staged files of a killed run, and no others.
pub(in crate::rename) fn clear_leftovers(repo: &Repo, journal: &Journal) -> Result<()> {
    let refs = Refs::read(repo)?;
    let mut touched = links::all(repo, &refs)?;
    touched.push(PackedRefs::path(repo));
    touched.extend(records::files(repo)?.into_iter().map(|file| file.path));
    for step in RefMove::all_of(&journal.batch)? {
        touched.extend([repo.loose_path(&step.from), repo.loose_path(&step.to)]);
    }
    // Any branch may have been locked to be filed under its own spelling.
    if repo.ignores_case() {
        touched.extend(refs.tips.keys().map(|name| repo.loose_path(name)));
    }

    let mut locks = Locks::new(repo, &journal.token)?;
    for file in &touched {
        locks.adopt(file)?;
    }
    // git was making or removing these for the killed run. Nothing else writes to them.
    for deletion in journal
        .batch
        .deletions
        .iter()
        .chain(&journal.batch.restorations)
    {
        if let Some((backup, _)) = deletion.remote_backup()? {
            remove(&repo.loose_path(&backup).with_added_extension("lock"))?;
        }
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
    Ok(())
}

fn took_the_short_way(repo: &Repo, journal: &Journal) -> Result<bool> {
    match (journal.kind, journal.batch.moves.as_slice()) {
        (Kind::Automatic, [step]) => loose::try_apply(repo, journal, &step.from, &step.to),
        _ => Ok(false),
    }
}

/// Fails if a record that has to change is locked or cannot be read.
fn check_records(repo: &Repo, journal: &Journal) -> Result<()> {
    let mut locks = Locks::new(repo, &journal.token)?;
    record_files::stage(repo, &journal.batch, &mut locks)?;
    Ok(())
}

/// Whether refs, reflogs and HEADs are all plain files, which we can lock and write just as git does.
fn understands_the_files(repo: &Repo) -> Result<bool> {
    if repo.uses_reftable()
        || state::is_shared(repo)
        || repo.config_flag("core.preferSymlinkRefs") == Some(true)
    {
        return Ok(false);
    }
    let shared = ["packed-refs", "refs", "refs/heads", "logs", "logs/refs"];
    let mut paths = shared.map(|name| repo.common_dir().join(name)).to_vec();
    for worktree in repo.worktrees()? {
        paths.push(worktree.git_dir.join("HEAD"));
    }
    if paths.iter().any(|path| path.is_symlink()) {
        return Ok(false);
    }
    Ok(PackedRefs::is_understood(repo)? && Locks::can_be_links(repo)?)
}
