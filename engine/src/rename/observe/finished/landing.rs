//! Looking for the commit at which a branch's work landed, when later commits have edited it.
//!
//! The search takes steps that double, so its cost does not grow with the history. It can miss a
//! landing, but whatever it finds is checked in full.

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;

use super::drafts::Draft;
use super::lines::Presence;
use super::mainline::Mainline;
use super::work::{BranchWork, ChangedFile};

/// How many changes by others may lie between the first sign of the work and all of it.
const OTHER_CHANGES: usize = 2;

/// The most changes that are looked at after the first sign, however long the branch is.
const MOST_CHANGES: usize = 64;

/// The position of a commit from `start` on that has all of the work, with no revert of it afterwards.
pub(super) fn lasting_landing(
    work: &BranchWork<'_>,
    mainline: &Mainline,
    mut start: usize,
    commit_count: usize,
) -> Result<Option<usize>> {
    while let Some(landing) = find_landing(work, mainline.commits(), start, commit_count)? {
        match first_revert(work, mainline, landing)? {
            Some(revert) => start = revert,
            None => return Ok(Some(landing)),
        }
    }
    Ok(None)
}

/// Whether the default branch took a draft's version of one place, and never the revision after it.
///
/// `start` is where the branch left the default branch, and `landing` where its work arrived.
pub(super) fn lacks_revision(
    draft: &Draft<'_>,
    revision: usize,
    mainline: &Mainline,
    start: usize,
    landing: Option<usize>,
) -> Result<bool> {
    let commits = mainline.commits();
    let presence_in = |commit| draft.presence_in(commit, revision);
    let mut next = Some(start);
    if let Some(landing) = landing {
        let presence = presence_in(commits[landing])?;
        // Once the revision has landed, whoever writes what the draft had is doing new work.
        if presence == Presence::Whole && !draft.is_afterthought {
            for &revert in mainline.reverts_after(landing, draft.path.as_bstr()) {
                if presence_in(commits[revert])? == Presence::Missing
                    && presence_in(commits[revert - 1])? != Presence::Missing
                {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        if presence != Presence::Overwritten {
            next = Some(landing);
        }
    }
    let mut is_lacking = false;
    while let Some(position) = next {
        let presence = presence_in(commits[position])?;
        if presence != Presence::Overwritten {
            is_lacking = presence == Presence::Missing;
        }
        next = end_of(commits, position, |commit| {
            Ok(presence_in(commit)? == presence)
        })?;
    }
    Ok(is_lacking)
}

/// The position of a commit from `start` on that has all of the work.
fn find_landing(
    work: &BranchWork<'_>,
    commits: &[ObjectId],
    start: usize,
    commit_count: usize,
) -> Result<Option<usize>> {
    // Work that lands with no conflict is the first to touch its lines. So it has landed where the
    // last of its files stops being as it was.
    let mut first_sign = start;
    for file in work.files() {
        let is_missing = |commit| Ok(file.presence_in(commit)? == Presence::Missing);
        match end_of(commits, first_sign, is_missing)? {
            Some(position) => first_sign = position,
            None => return Ok(None),
        }
    }
    // A rebase or a stack lands in steps, and a later one may change the same lines again.
    let mut position = first_sign;
    for _ in 0..MOST_CHANGES.min(commit_count + OTHER_CHANGES) {
        let Some(file) = work.first_not_whole_in(commits[position])? else {
            return Ok(Some(position));
        };
        match next_change(file, commits, position)? {
            Some(next) => position = next,
            None => break,
        }
    }
    Ok(None)
}

fn next_change(
    file: &ChangedFile<'_>,
    commits: &[ObjectId],
    start: usize,
) -> Result<Option<usize>> {
    let version = file.version_in(commits[start])?;
    end_of(commits, start, |commit| {
        Ok(file.version_in(commit)? == version)
    })
}

/// A position from `start` on at which a condition stops holding.
fn end_of(
    commits: &[ObjectId],
    start: usize,
    condition: impl Fn(ObjectId) -> Result<bool>,
) -> Result<Option<usize>> {
    let last = commits.len() - 1;
    let (mut low, mut high, mut step) = (start, start, 1);
    while condition(commits[high])? {
        if high == last {
            return Ok(None);
        }
        low = high + 1;
        high = last.min(high + step);
        step *= 2;
    }
    while low < high {
        let middle = low.midpoint(high);
        if condition(commits[middle])? {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Ok(Some(high))
}

/// The first revert after a landing that took some of the work away. Edits of the same lines since
/// would hide it from a look at the newest commit.
fn first_revert(
    work: &BranchWork<'_>,
    mainline: &Mainline,
    landing: usize,
) -> Result<Option<usize>> {
    let commits = mainline.commits();
    let mut found = Vec::new();
    for file in work.files() {
        if file.presence_in(commits[commits.len() - 1])? == Presence::Whole {
            continue;
        }
        // One made by hand need not say so, but shows if it is the file's next change.
        if let Some(next) = next_change(file, commits, landing)?
            && file.presence_in(commits[next])? == Presence::Missing
        {
            found.push(next);
        }
        for &revert in mainline.reverts_after(landing, file.path()) {
            if file.presence_in(commits[revert])? < file.presence_in(commits[revert - 1])? {
                found.push(revert);
                break;
            }
        }
    }
    Ok(found.into_iter().min())
}
