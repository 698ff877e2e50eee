//! Moving local branches in git's usual store, under git's own locks.
//!
//! The old branches are first packed, which nobody can see. One replacement of `packed-refs` then
//! renames them all, even where a new name lies below an old one, as `docs/x` does below `docs`.
//!
//! A branch that is checked out keeps its old name too until its HEAD has moved, because git takes a
//! HEAD that leads nowhere for the start of a new history.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use super::locks::Locks;
use super::packed::PackedRefs;
use super::ref_move::RefMove;
use super::refs::{Refs, Stage};
use super::{links, record_files, reflogs};
use crate::files;
use crate::name::RefName;
use crate::rename::apply::journal::{Journal, Kind};
use crate::repo::Repo;

pub(super) fn apply(repo: &Repo, journal: &Journal, moves: &[RefMove]) -> Result<()> {
    let mut locks = Locks::new(repo, &journal.token)?;
    let links = lock_old_names(repo, journal, moves, &mut locks)?;
    let mut packed = pack_old_names(repo, journal, moves, &links, &mut locks)?;
    for step in moves {
        locks.take(&repo.loose_path(&step.to))?;
    }
    let refs = Refs::verified(repo, moves, journal.kind)?;

    // All that needs room on the disk is written before anything can be seen.
    let new_names: HashMap<_, _> = moves.iter().map(|step| (&step.from, &step.to)).collect();
    let mut linked = HashSet::new();
    let mut moved_links = Vec::new();
    for link in &links {
        if let Some(old) = links::target(link)?
            && let Some(new) = new_names.get(&old)
        {
            moved_links.push(links::stage(link, new)?);
            linked.insert(old);
        }
    }
    for (step, tip) in refs.unmoved(moves) {
        packed.set(&step.to, tip);
        if !linked.contains(&step.from) {
            packed.remove(&step.from);
        }
    }
    let mut staged = vec![packed.stage()?];
    staged.extend(moved_links);
    staged.extend(record_files::stage(repo, &journal.batch, &mut locks)?);
    if !linked.is_empty() {
        for old in &linked {
            packed.remove(old);
        }
        staged.push(packed.stage()?);
    }
    for file in staged {
        file.commit()?;
    }

    let mut moved = Vec::new();
    for step in moves {
        if let Stage::Waiting(tip) | Stage::Halfway(tip) | Stage::Arrived(tip) = refs.stage(step) {
            moved.push((step, tip));
        }
    }
    reflogs::apply(repo, &moved)
}

/// Locks the old names, `packed-refs` and the links, and returns those links.
pub(super) fn lock_old_names(
    repo: &Repo,
    journal: &Journal,
    moves: &[RefMove],
    locks: &mut Locks,
) -> Result<Vec<PathBuf>> {
    for step in moves {
        locks.take(&repo.loose_path(&step.from))?;
    }
    let refs = Refs::read(repo)?;
    let misfiled = refs.misfiled()?;
    let mut locked_links = Vec::new();
    for link in links::all(repo, &refs)? {
        let is_affected = |target: RefName| {
            misfiled.contains_key(&target) || moves.iter().any(|step| step.from == target)
        };
        // A batch keeps every worktree from switching to one of its branches. A hook has one new
        // branch to move, and must not get in the way of commits in the other worktrees.
        if journal.kind != Kind::Automatic || links::target(&link)?.is_some_and(is_affected) {
            locks.take(&link)?;
            locked_links.push(link);
        }
    }
    locks.take(&PackedRefs::path(repo))?;
    Ok(locked_links)
}

/// Moves the old names from their own files into `packed-refs`, and returns its new content.
///
/// Where letter case does not count, a branch's file may lie in a folder of another spelling, and a
/// HEAD may spell it in a third way. In `packed-refs` only one spelling is found. So each HEAD first
/// gets the branch's own, and such a branch is packed too, which lets the folder go.
fn pack_old_names(
    repo: &Repo,
    journal: &Journal,
    moves: &[RefMove],
    links: &[PathBuf],
    locks: &mut Locks,
) -> Result<PackedRefs> {
    let misfiled = Refs::read(repo)?.misfiled()?;
    for name in misfiled.values() {
        locks.take(&repo.loose_path(name))?;
    }
    let refs = Refs::verified(repo, moves, journal.kind)?;
    for link in links {
        if let Some(target) = links::target(link)?
            && let Some(name) = misfiled.get(&target)
        {
            links::stage(link, name)?.commit()?;
        }
    }

    let mut to_pack = Vec::new();
    for (step, tip) in refs.unmoved(moves) {
        to_pack.push((&step.from, tip));
    }
    for name in misfiled.values() {
        to_pack.extend(refs.tips.get(name).map(|&tip| (name, tip)));
    }
    let mut packed = PackedRefs::read(repo)?;
    for &(name, tip) in &to_pack {
        packed.set(name, tip);
    }
    packed.stage()?.commit()?;
    for (name, _) in to_pack {
        files::remove(&repo.loose_path(name))?;
    }
    Ok(packed)
}
