//! Finding the branches whose work the default branch already has.
//!
//! A merge shows in the ancestry. A squash or a rebase makes new commits, so there the proof is one
//! commit of the default branch that holds every line which the branch changed, byte for byte. What
//! came later may edit those lines, but must not have put any of them back as they were.

mod landing;
mod lines;
mod mainline;
mod objects;
mod target;
mod work;

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use gix::ObjectId;

use self::objects::Objects;
use self::target::Target;
use crate::rename::plan::proof::Proof;
use crate::repo::Repo;

/// The tips whose work one of `default_tips` has. `progress` is told how many of how many are judged.
///
/// Nothing is fetched. Where a partial or shallow clone lacks the proof, a tip is not finished.
pub(in crate::rename) fn find(
    repo: &Repo,
    tips: &HashSet<ObjectId>,
    default_tips: &[ObjectId],
    progress: &dyn Fn(usize, usize),
) -> Result<HashMap<ObjectId, Proof>> {
    let objects = Objects::new(repo);
    let mut proofs = HashMap::new();
    let mut open = objects.commits_among(tips)?;
    if open.is_empty() {
        return Ok(proofs);
    }
    for default_tip in newest_of(repo, &objects, default_tips)? {
        let target = Target::read(repo, &objects, default_tip, &open)?;
        for (done, &tip) in open.iter().enumerate() {
            progress(done, open.len());
            if target.has_commit(tip) {
                proofs.insert(tip, Proof::Ancestry);
            } else if target.has_changes_of(tip)? {
                proofs.insert(tip, Proof::Content);
            }
        }
        open.retain(|tip| !proofs.contains_key(tip));
    }
    Ok(proofs)
}

/// The tips that no other has passed. A `main` that is behind `origin/main` knows of no later revert.
fn newest_of(repo: &Repo, objects: &Objects, tips: &[ObjectId]) -> Result<BTreeSet<ObjectId>> {
    let tips = objects.commits_among(tips)?;
    if tips.len() < 2 {
        return Ok(tips);
    }
    let git = repo.git(["--no-replace-objects", "merge-base", "--independent"]);
    let listing = git.args(tips.iter().map(ObjectId::to_string));
    let mut newest = BTreeSet::new();
    for line in listing.offline().text()?.lines() {
        newest.insert(ObjectId::from_hex(line.as_bytes())?);
    }
    Ok(newest)
}
