//! Whether all of a branch can be saved before it is deleted. A shallow or partial clone may lack some.

use std::collections::HashSet;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;

use super::snapshot::{Candidate, Protection, Publication};
use super::unmerged::{Unmerged, range};
use crate::name::BranchName;
use crate::rename::plan::batch::Tip;
use crate::repo::{Repo, default_branch};

/// Marks the finished and the abandoned branches whose deletion could not be undone.
pub(super) fn mark_incomplete(repo: &Repo, candidates: &mut [Candidate]) -> Result<()> {
    let tips_of = |branch: &Candidate| branch.tip_here.into_iter().chain(branch.tip_there);
    let lasting = lasting_tips(repo)?;
    let mut cut_off = HashSet::new();
    if let Some(boundary) = repo.objects().shallow_commits()? {
        let tips = candidates.iter().flat_map(tips_of).map(|tip| tip.0);
        let unmerged = Unmerged::read(repo, tips, &lasting)?;
        for &commit in boundary.iter().filter(|&&id| unmerged.contains(id)) {
            cut_off.extend(unmerged.descendants(commit));
        }
    }
    let is_cut_off = |tip: Tip| cut_off.contains(&tip.0) || !repo.objects().has_object(tip.0);
    let is_partial = repo.is_partial_clone();
    for branch in candidates {
        if branch.is_abandoned || branch.finished_here.or(branch.finished_there).is_some() {
            branch.is_incomplete = tips_of(branch).any(is_cut_off)
                || (is_partial && lacks_files(repo, branch, &lasting)?);
        }
    }
    Ok(())
}

/// Whether the local branch lacks a file that its remote is not known to have.
fn lacks_files(repo: &Repo, branch: &Candidate, lasting: &[ObjectId]) -> Result<bool> {
    let mut elsewhere = lasting.to_vec();
    if !matches!(branch.publication, Publication::On(_, Protection::Unknown)) {
        elsewhere.extend(branch.tip_there.map(|tip| tip.0));
    }
    let Some(tip) = branch.tip_here.filter(|tip| !elsewhere.contains(&tip.0)) else {
        return Ok(false);
    };
    let git = repo.git(["rev-list", "--objects", "--missing=print", "--stdin"]);
    let listing = git.offline().input(range([&tip.0], &elsewhere)).bytes()?;
    Ok(listing.lines().any(|line| line.starts_with(b"?")))
}

/// The default branch's tips on remotes. Its local tip counts only where there is none of those,
/// since an unpushed merge may yet be reset.
pub(crate) fn lasting_tips(repo: &Repo) -> Result<Vec<ObjectId>> {
    let (mut local, mut published) = (Vec::new(), Vec::new());
    for name in default_branch::refs(repo)? {
        match BranchName::from_ref(&name) {
            Some(_) => local.extend(repo.tip(&name)?),
            None => published.extend(repo.tip(&name)?),
        }
    }
    Ok(if published.is_empty() {
        local
    } else {
        published
    })
}
