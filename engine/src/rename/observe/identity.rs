//! Whether the branch that has a name now is the one that had it when a batch was planned.
//!
//! A branch that has gained commits, or had them rewritten, is the same. One that was made after
//! the first was deleted is not.

use std::collections::BTreeMap;

use anyhow::Result;
use gix::bstr::ByteSlice;

use super::history::{commits_made_on, starts_new_work};
use super::remotes::Remotes;
use super::same_work::continues;
use super::snapshot::{Candidate, NewName, Publication};
use super::tips::Tips;
use crate::name::{BranchName, RefName, Remote};
use crate::rename::plan::batch::{Premises, Route, Tip};
use crate::rename::plan::skip::Skip;
use crate::repo::{Repo, reflog};

/// How the reflog entry of a rename ends, be it ours or git's.
pub(crate) fn renamed_message(old: &BranchName, new: &BranchName) -> Vec<u8> {
    let (old, new) = (RefName::local(old), RefName::local(new));
    [b"renamed ", old.as_ref(), b" to ", new.as_ref()].concat()
}

/// The commits by which each candidate will be known again.
pub(super) fn present_tips(
    remotes: &Remotes<'_>,
    candidates: &[Candidate],
) -> BTreeMap<BranchName, Vec<Tip>> {
    let mut all = BTreeMap::new();
    for branch in candidates {
        let mut tips = Vec::from_iter(branch.tip_here);
        if let Publication::On(remote, _) = &branch.publication {
            tips.extend(remotes.tips_at_each_url(remote, &branch.name));
        }
        tips.dedup();
        all.insert(branch.name.clone(), tips);
    }
    all
}

/// Hides from an undo each side on which another branch has taken the name, and marks the candidate.
pub(super) fn hide_stranger(
    repo: &Repo,
    remotes: &Remotes<'_>,
    local: &Tips,
    premises: &Premises,
    branch: &mut Candidate,
) -> Result<()> {
    let NewName::Former(former, route) = &branch.new_name else {
        return Ok(());
    };
    let name = &branch.name;
    let recorded = premises.tips.get(former);
    let mut known = recorded.cloned().unwrap_or_default();
    if let Some(tip) = branch.tip_here.filter(|_| route.moves_here()) {
        // Most branches are just as the batch has packed them, and their reflogs need not be read.
        let is_same = known.contains(&tip) && !repo.loose_path(&RefName::local(name)).exists();
        // A journal from before release 0.4.0 has no tips.
        known.extend(recorded.is_none().then_some(tip));
        if !is_same && !is_same_here(repo, former, name, local, &known)? {
            branch.reused = Some(Skip::Reused);
            branch.is_local = false;
            return Ok(());
        }
    }
    if let Publication::On(remote, _) = &branch.publication
        && !matches!(route, Route::Follow(_))
    {
        if recorded.is_none() && route.pushes_to().is_some() {
            known.extend(first_pushed(repo, remote, name)?);
        }
        let tips = remotes.tips_at_each_url(remote, name);
        if tips.iter().all(|tip| known.contains(tip)) {
            return Ok(());
        }
        // The local branch may have been rewritten beyond recognition, and pushed.
        if route.moves_here() {
            known.extend(commits_made_on(repo, name)?.into_iter().map(Tip));
        }
        remotes.download(|_| true)?;
        for branches in remotes.at_each_url(remote) {
            if !continues(repo, name, branches, &known)? {
                branch.reused = Some(Skip::ReusedOn(remote.clone()));
            }
        }
    }
    if branch.reused.is_some() {
        branch.publication = Publication::Unpublished;
    }
    Ok(())
}

/// git deletes a reflog with its branch, so that tells best.
fn is_same_here(
    repo: &Repo,
    former: &BranchName,
    name: &BranchName,
    local: &Tips,
    known: &[Tip],
) -> Result<bool> {
    let reflog = reflog::read(repo, &RefName::local(name))?;
    let renamed = renamed_message(former, name);
    if reflog.iter().any(|entry| entry.message.ends_with(&renamed)) {
        return Ok(true);
    }
    let is_new = reflog.first().is_some_and(|it| starts_new_work(it, name));
    Ok(!is_new && continues(repo, name, local, known)?)
}

/// Where a tracking ref began, unless a fetch made it.
fn first_pushed(repo: &Repo, remote: &Remote, name: &BranchName) -> Result<Option<Tip>> {
    let tracking_ref = RefName::tracking(remote, name);
    Ok(match reflog::read(repo, &tracking_ref)?.first() {
        Some(first) if first.message.contains_str(": storing ") => None,
        Some(first) => Some(Tip(first.id)),
        None => repo.tip(&tracking_ref)?.map(Tip),
    })
}
