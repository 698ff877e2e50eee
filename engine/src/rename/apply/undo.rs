//! Finding in the journal what an undo takes back.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::journal;
use crate::name::BranchName;
use crate::rename::plan::batch::{Batch, Deletion};
use crate::rename::plan::request::Pattern;
use crate::repo::Repo;

/// The part of an earlier batch that an undo takes back.
pub(in crate::rename) struct Reversal {
    /// The earlier batch's number.
    pub(in crate::rename) number: u64,
    /// The changes that take it back.
    pub(in crate::rename) back: Batch,
    /// The deleted branches that can no longer be brought back.
    pub(in crate::rename) lost: Vec<BranchName>,
}

/// With no patterns, takes back the last batch. With patterns for old or new names, takes back
/// their part of the latest batch that has any of them.
pub(in crate::rename) fn reversal(repo: &Repo, patterns: &[Pattern]) -> Result<Reversal> {
    let (number, mut back) = latest_with(repo, patterns)?;
    let mut lost = Vec::new();
    for mut deletion in std::mem::take(&mut back.restorations) {
        forget_lost_sides(repo, &mut deletion)?;
        if deletion.local.is_some() || deletion.remote.is_some() {
            back.restorations.push(deletion);
        } else {
            lost.push(deletion.branch);
        }
    }
    Ok(Reversal { number, back, lost })
}

fn latest_with(repo: &Repo, patterns: &[Pattern]) -> Result<(u64, Batch)> {
    let is_wanted = |name: &BranchName| patterns.iter().any(|pattern| pattern.matches(name));
    for number in journal::batch_numbers(repo)? {
        let mut back = journal::done_batch(repo, number)?.reversed();
        if !patterns.is_empty() {
            back.moves
                .retain(|step| is_wanted(&step.from) || is_wanted(&step.to));
            back.restorations.retain(|it| is_wanted(&it.branch));
        }
        if back.is_empty() {
            continue;
        }
        let old_names = back.moves.iter().map(|step| &step.to);
        let found: HashSet<_> = back.branches().chain(old_names).collect();
        let mut names = patterns.iter().filter_map(Pattern::name);
        if let Some(other) = names.find(|name| !found.contains(name)) {
            bail!("'{other}' is not in the same batch as the others, so undo it on its own");
        }
        return Ok((number, back));
    }
    match patterns.first() {
        Some(pattern) => bail!("there is no rename of '{pattern}' to undo"),
        None => bail!("there is no rename to undo"),
    }
}

/// People may delete a backup to free its commits, or remove a remote.
fn forget_lost_sides(repo: &Repo, deletion: &mut Deletion) -> Result<()> {
    if let Some((backup, _)) = deletion.local_backup()?
        && !repo.has(&backup)?
    {
        deletion.local = None;
    }
    if let Some((remote, tip)) = &deletion.remote
        && !(repo.remotes().contains(remote) && repo.objects().has_object(tip.0))
    {
        deletion.remote = None;
    }
    Ok(())
}
