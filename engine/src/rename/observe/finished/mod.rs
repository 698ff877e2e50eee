//! Finding the branches whose work the default branch has.
//!
//! A branch is *finished* if the default branch contains its tip, or if all of its commits have
//! landed there in order, singly or several at a time. Commits have *landed* if a commit of the
//! default branch, no older than the last of them, changes the same files, and replaying them on
//! its parent gives exactly that commit. A branch that leaves the default branch where a long-lived
//! branch does may be a backport, so only a merge finishes it.

mod landing;
mod mainline;
mod replay;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;
use gix::ObjectId;

pub(super) use self::mainline::on_first_parent_line;
use super::trees;
use super::unmerged::Unmerged;
use crate::rename::plan::Proof;
use crate::repo::Repo;

/// How some tips stand to the default branch.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    /// The tips whose work it has.
    pub(crate) proofs: HashMap<ObjectId, Proof>,
    /// The commits that it lacks.
    pub(crate) unmerged: Rc<Unmerged>,
}

/// Compares `tips` with the default branch, which is at `default_tips` here and on remotes.
///
/// Nothing is fetched. Where a partial or shallow clone lacks the proof, a tip is not finished.
pub(crate) fn find(
    repo: &Repo,
    tips: &HashSet<ObjectId>,
    default_tips: &[ObjectId],
    long_lived_tips: &[ObjectId],
) -> Result<Findings> {
    let objects = trees::with_cache(repo.objects().clone());
    // A remote may have listed a commit that was never fetched.
    let is_here = |id: &ObjectId| objects.has_object(id);
    let tips = Vec::from_iter(tips.iter().copied().filter(is_here));
    let default_tips = Vec::from_iter(default_tips.iter().copied().filter(is_here));
    if tips.is_empty() || default_tips.is_empty() {
        return Ok(Findings::default());
    }
    let unmerged = Unmerged::read(repo, tips.iter().copied(), &default_tips)?;
    let mut proofs = HashMap::new();
    for &tip in tips.iter().filter(|&&tip| !unmerged.contains(tip)) {
        proofs.insert(tip, Proof::Ancestry);
    }
    for tip in landing::landed(&objects, &unmerged, &tips, &default_tips, long_lived_tips)? {
        proofs.insert(tip, Proof::Content);
    }
    let unmerged = Rc::new(unmerged);
    Ok(Findings { proofs, unmerged })
}
