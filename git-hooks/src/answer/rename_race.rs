//! Keeping a branch for each of the worktrees that run `git branch -m` to one name at once.
//!
//! git checks that the new name is free, deletes the old name, and then writes the new one over
//! whatever is there by then. Any `reference-transaction` hook stretches the time in between. The
//! hook sees only the deletion, which is the last moment at which a refusal loses no branch.
//!
//! git locks `packed-refs` to delete a ref, so only one rename at a time is at that point. A rival
//! that has passed it has claimed the name, which shows in its worktree: HEAD names a branch that is
//! gone. So the claim needs no file of ours.

use anyhow::Result;
use branchrule_engine::args::{Action, Invocation};
use branchrule_engine::name::{BranchName, TypedName};
use branchrule_engine::processes;
use branchrule_engine::repo::{Repo, worktrees};
use branchrule_engine::verdict::Facts;

use super::call::{Call, HookReply};
use super::caller::Caller;
use super::input::deletions;

/// The refusal of a `git branch -m` whose new name another has taken since git looked.
pub(super) fn refusal(call: &Call<'_>, repo: &Repo) -> Result<Option<HookReply>> {
    let Some(old) = deletions(call.input).next() else {
        return Ok(None);
    };
    let Some(new) = Caller::find().and_then(|caller| unforced_target(&caller.nearest)) else {
        return Ok(None);
    };
    // In this order, a rival that finishes meanwhile is seen by the second question.
    if old == new || !(is_claimed(repo, &new)? || repo.is_local(&new)?) {
        return Ok(None);
    }
    Ok(Some(HookReply {
        refused: true,
        message: format!(
            "branchrule: the rename of '{old}' is refused: another branch has just taken the name '{new}'.\n\
             It was stopped in git's reference-transaction hook, and '{old}' keeps its name and commits.\n"
        ),
    }))
}

/// The new name in a `git branch -m` that is not meant to replace another branch.
fn unforced_target(git: &Invocation) -> Option<BranchName> {
    match git.action()? {
        Action::Rename {
            to: TypedName::Known(to),
            copy: false,
            ..
        } if !git.forces_a_rename() => Some(to),
        _ => None,
    }
}

/// Whether a rename to this name has deleted its old name, and has yet to write the new one.
fn is_claimed(repo: &Repo, name: &BranchName) -> Result<bool> {
    for branch in worktrees::checked_out(repo)? {
        if !repo.is_local(&branch)? {
            let mut gits = processes::other_gits().into_iter().filter_map(|it| it.git);
            return Ok(gits.any(|git| unforced_target(&git).as_ref() == Some(name)));
        }
    }
    Ok(false)
}
