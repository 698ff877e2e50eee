//! Changing local branches in git's usual store, under git's own locks.
//!
//! The old branches are first packed, which nobody can see. One replacement of `packed-refs` then
//! changes them all, even where a new name lies below an old one, as `docs/x` does below `docs`.
//!
//! A branch that is checked out keeps its old name too until its HEAD has moved, because git takes a
//! HEAD that leads nowhere for the start of a new history.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::locks::GitLocks;
use super::packed::PackedRefs;
use super::refs::{LocalRefs, LocalStage};
use super::{record_files, reflogs};
use crate::files::{self, Staged};
use crate::name::{BranchName, RefName};
use crate::rename::apply::journal::{Journal, RunKind};
use crate::rename::apply::state;
use crate::rename::apply::step::BranchStep;
use crate::repo::{Repo, link_target, spelling};

pub(super) fn apply(
    repo: &Repo,
    journal: &Journal,
    steps: &[BranchStep<'_>],
    mut locks: GitLocks<'_>,
) -> Result<()> {
    let links = lock_old_names(repo, journal, steps, &mut locks)?;
    let mut packed = pack_old_names(repo, journal, steps, &links, &mut locks)?;
    for name in steps.iter().filter_map(|step| step.new_name()) {
        locks.take(&branch_file(repo, name))?;
    }
    let refs = LocalRefs::verified(repo, steps, journal.kind)?;

    // All that needs room on the disk is written before anything can be seen.
    let mut new_names = HashMap::new();
    for step in steps {
        if let BranchStep::Rename { from, to } = step {
            new_names.insert(RefName::local(from), RefName::local(to));
        }
    }
    let mut linked = HashSet::new();
    let mut moved_links = Vec::new();
    for link in &links {
        if let Some(old) = link_target(link)?
            && let Some(new) = new_names.get(&old)
        {
            moved_links.push(stage_link(repo, link, new)?);
            linked.insert(old);
        }
    }
    for (step, tip) in refs.unfinished(steps) {
        if let Some(new) = step.new_name() {
            packed.set(&RefName::local(new), tip);
        }
        if let Some(old) = step.old_name().map(RefName::local)
            && !linked.contains(&old)
        {
            packed.remove(&old);
        }
    }
    let mut staged = vec![packed.stage(repo)?];
    staged.extend(moved_links);
    staged.extend(record_files::stage(repo, &journal.batch, &mut locks)?);
    if !linked.is_empty() {
        for old in &linked {
            packed.remove(old);
        }
        staged.push(packed.stage(repo)?);
    }
    for file in staged {
        file.commit()?;
    }

    let mut taken = refs.unfinished(steps);
    for &step in steps {
        if let LocalStage::Done(tip) = refs.stage(step) {
            taken.push((step, tip));
        }
    }
    reflogs::apply(repo, &taken, journal)?;
    locks.release()
}

/// Locks the links, the old names and `packed-refs`, and returns those links.
pub(super) fn lock_old_names(
    repo: &Repo,
    journal: &Journal,
    steps: &[BranchStep<'_>],
    locks: &mut GitLocks<'_>,
) -> Result<Vec<PathBuf>> {
    let old_names = || steps.iter().filter_map(|step| step.old_name());
    let refs = LocalRefs::read(repo)?;
    let misfiled = refs.misfiled()?;
    let lock_links = |locks: &mut GitLocks<'_>| {
        let mut locked_links = Vec::new();
        for link in refs.links()? {
            let is_affected = |target: RefName| {
                misfiled.contains_key(&target)
                    || old_names().any(|old| RefName::local(old) == target)
            };
            // A batch keeps every worktree from switching to one of its branches. A hook has one
            // branch to move, and must not get in the way of commits in the other worktrees.
            if journal.kind != RunKind::Automatic || link_target(&link)?.is_some_and(is_affected) {
                locks.take(&link)?;
                locked_links.push(link);
            }
        }
        anyhow::Ok(locked_links)
    };

    // A commit locks HEAD and then its branch. In the other order, it and we would wait for each other.
    lock_links(locks)?;
    for name in old_names() {
        locks.take(&branch_file(repo, name))?;
    }
    // A worktree may have been added meanwhile.
    let locked_links = lock_links(locks)?;
    locks.take(&PackedRefs::path(repo))?;
    Ok(locked_links)
}

/// The file that holds a branch while it is not packed.
pub(super) fn branch_file(repo: &Repo, branch: &BranchName) -> PathBuf {
    repo.loose_path(&RefName::local(branch))
}

/// Moves the old names from their own files into `packed-refs`, and returns its new content.
///
/// Where letter case does not count, a branch's file may lie in a folder of another spelling, and a
/// HEAD may spell it in a third way. In `packed-refs` only one spelling is found. So each HEAD first
/// gets the branch's own, and such a branch is packed too, which lets the folder go.
fn pack_old_names(
    repo: &Repo,
    journal: &Journal,
    steps: &[BranchStep<'_>],
    links: &[PathBuf],
    locks: &mut GitLocks<'_>,
) -> Result<PackedRefs> {
    let mut misfiled = HashMap::new();
    if spelling::ignores_case(repo) {
        misfiled = LocalRefs::read(repo)?.misfiled()?;
    }
    for name in misfiled.values() {
        locks.take(&branch_file(repo, name))?;
    }
    let refs = LocalRefs::verified(repo, steps, journal.kind)?;
    for link in links {
        if let Some(target) = link_target(link)?
            && let Some(name) = misfiled.get(&target)
        {
            stage_link(repo, link, &RefName::local(name))?.commit()?;
        }
    }

    let mut to_pack = Vec::new();
    for (step, tip) in refs.unfinished(steps) {
        to_pack.extend(step.old_name().map(|name| (name, tip)));
    }
    for name in misfiled.values() {
        to_pack.extend(refs.tips.get(name).map(|&tip| (name, tip)));
    }
    let mut packed = PackedRefs::read(repo)?;
    for &(name, tip) in &to_pack {
        packed.set(&RefName::local(name), tip);
    }
    packed.stage(repo)?.commit()?;
    for (name, _) in to_pack {
        files::remove(&branch_file(repo, name))?;
    }
    Ok(packed)
}

fn stage_link(repo: &Repo, link: &Path, target: &RefName) -> Result<Staged> {
    state::stage(repo, link, &[b"ref: ", target.as_ref(), b"\n"].concat())
}
