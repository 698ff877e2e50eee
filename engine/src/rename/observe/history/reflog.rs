//! Where a local branch began, by its reflog.

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;

use super::commit::{BranchCommit, line_down_to};
use crate::name::{BranchName, RefName};
use crate::repo::{ReflogEntry, Repo, default_branch, fetch_head, reflog};
use crate::verdict::Facts;

const CREATED_FROM: &str = "branch: Created from ";

/// How the entries start that add a commit to a branch, or amend its last.
const OWN_WORK: &[&str] = &["commit", "cherry-pick", "revert", "am:"];

/// A branch's own commits, newest first, if its reflog accounts for all that has happened to it.
pub(crate) fn line_by_reflog(
    repo: &Repo,
    branch: &BranchName,
    tip: ObjectId,
) -> Result<Option<Vec<BranchCommit>>> {
    // A reftable's reflogs take a run of git each, and the graph takes one for all branches.
    if repo.uses_reftable() {
        return Ok(None);
    }
    let reflog = reflog::read(repo, &RefName::local(branch))?;
    let (Some(first), Some(last)) = (reflog.first(), reflog.last()) else {
        return Ok(None);
    };
    if !starts_new_work(first, branch) || last.id != tip {
        return Ok(None);
    }
    let mut start = first.id;
    for (before, entry) in reflog.iter().zip(&reflog[1..]) {
        if entry.id == before.id || is_own_work(entry) {
            continue;
        }
        let Some(onto) = rebased_onto(entry) else {
            return Ok(None);
        };
        // `rebase -i HEAD~2` is onto one of the branch's own commits.
        let Some(line) = line_down_to(repo, before.id, &[start])? else {
            return Ok(None);
        };
        if !line.iter().any(|commit| commit.id == onto) {
            start = onto;
        }
    }
    line_down_to(repo, tip, &[start])
}

/// The commits that a branch has been at, newest first, but for that of another that it started from.
pub(crate) fn former_tips(
    repo: &Repo,
    branch: &BranchName,
    tip: ObjectId,
) -> Result<Vec<ObjectId>> {
    let reflog = reflog::read(repo, &RefName::local(branch))?;
    let start = reflog
        .first()
        .filter(|first| starts_new_work(first, branch));
    let mut tips = vec![tip];
    let earlier = reflog.iter().rev().map(|entry| entry.id);
    tips.extend(earlier.filter(|&id| start.is_none_or(|start| start.id != id)));
    Ok(tips)
}

/// The commits that were made on a branch, newest first, even those that an amend or a rebase has replaced.
pub(crate) fn commits_made_on(repo: &Repo, branch: &BranchName) -> Result<Vec<ObjectId>> {
    let mut commits = Vec::new();
    for entry in reflog::read(repo, &RefName::local(branch))?.iter().rev() {
        if is_own_work(entry) || rebased_onto(entry).is_some_and(|onto| onto != entry.id) {
            commits.push(entry.id);
        }
    }
    Ok(commits)
}

/// Whether a commit was made on a branch, or it was made for some. One that only holds what was
/// fetched, such as a pull request under review, was not.
pub fn is_for_own_work(repo: &Repo, branch: &BranchName) -> Result<bool> {
    let reflog = reflog::read(repo, &RefName::local(branch))?;
    if reflog.iter().any(is_own_work) {
        return Ok(true);
    }
    let Some(first) = reflog.first() else {
        return Ok(false);
    };
    let Some(start) = first.message.strip_prefix(CREATED_FROM.as_bytes()) else {
        return Ok(false);
    };
    let defaults = default_branch::refs(repo)?;
    let starts_here = start == b"HEAD"
        || defaults.iter().any(|it| it.as_bstr().ends_with(start))
        || repo.is_local(&BranchName::new(start))?;
    Ok(starts_here && !fetch_head::request_heads(repo)?.contains(&first.id))
}

/// A branch that is made from its remote's copy, or from a bare commit, takes over work.
pub(crate) fn starts_new_work(first: &ReflogEntry, branch: &BranchName) -> bool {
    let Some(start) = first.message.strip_prefix(CREATED_FROM.as_bytes()) else {
        return false;
    };
    let is_bare_commit = start == b"FETCH_HEAD" || start.iter().all(u8::is_ascii_hexdigit);
    let folder = start.strip_suffix(branch.as_ref());
    !is_bare_commit && !folder.is_some_and(|folder| folder.ends_with(b"/"))
}

/// A merge commit counts, since what it brings in is not among the first parents.
fn is_own_work(entry: &ReflogEntry) -> bool {
    let message = &entry.message;
    OWN_WORK.iter().any(|start| message.starts_with_str(start))
        || message.contains_str(": Merge made by ")
}

/// Reads `COMMAND (finish): refs/heads/NAME onto ID`, which `rebase` and `pull --rebase` write.
fn rebased_onto(entry: &ReflogEntry) -> Option<ObjectId> {
    let (_, rebased) = entry.message.split_once_str(" (finish): refs/heads/")?;
    let (_, onto) = rebased.rsplit_once_str(" onto ")?;
    ObjectId::from_hex(onto).ok()
}
