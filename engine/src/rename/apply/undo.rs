//! Finding in the journal what an undo takes back.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};

use super::{backup, journal};
use crate::hint::WithHint;
use crate::name::BranchName;
use crate::rename::plan::batch::{Batch, Deletion};
use crate::rename::plan::request::Pattern;
use crate::repo::Repo;

/// The part of an earlier batch that an undo takes back.
pub(crate) struct Reversal {
    /// The earlier batch's number.
    pub(crate) number: u64,
    /// The changes that take it back.
    pub(crate) back: Batch,
    /// The deleted branches that can no longer be brought back.
    pub(crate) lost: Vec<BranchName>,
}

/// With no patterns, takes back the last batch. With patterns for old or new names, takes back
/// their part of the latest batch that has any of them.
pub(crate) fn reversal(repo: &Repo, patterns: &[Pattern]) -> Result<Reversal> {
    let (number, mut back) = latest_with(repo, patterns)?;
    if !back.restorations.is_empty() {
        check_restorable(repo, number, &mut back.restorations)?;
    }
    let lost = (back.restorations).extract_if(.., |it| it.tips().next().is_none());
    let lost = lost.map(|deletion| deletion.branch).collect();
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

/// Forgets the sides whose commits the user has given up by removing the backup, and fails unless
/// the others can be brought back whole.
fn check_restorable(repo: &Repo, number: u64, deletions: &mut [Deletion]) -> Result<()> {
    let folder = journal::backup_folder(repo, number);
    let is_given_up = !folder.try_exists()?;
    let mut tips = Vec::new();
    for deletion in deletions {
        // The backup may be the only copy, so what a removed remote had comes back here.
        let removed = (deletion.remote).take_if(|(remote, _)| !repo.remotes().contains(remote));
        deletion.local = deletion.local.or(removed.map(|(_, tip)| tip));
        for tip in Vec::from_iter(deletion.tips()) {
            if is_given_up && repo.objects().try_find_header(tip)?.is_none() {
                deletion.local.take_if(|local| local.0 == tip);
                deletion.remote.take_if(|(_, there)| there.0 == tip);
            } else {
                tips.push(tip);
            }
        }
    }
    let checked = backup::check_whole(repo, &folder, &tips);
    checked
        .context("cannot bring the deleted branches back")
        .with_hint(format!(
            "If git lacks a commit, this clone has lost one that they build on: fetch it, and try again.\n\
             Their own commits are safe in {}. Removing that gives them up for good.",
            folder.display()
        ))
}
