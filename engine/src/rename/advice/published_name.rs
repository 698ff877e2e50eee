//! The good name under which a `local-only` branch has been pushed before.
//!
//! The upstream alone does not tell: a push without `-u` sets none, and a new branch's upstream is
//! the branch that it started from. The reflogs do, and they outlast an amend or a rebase.

use anyhow::Result;
use gix::ObjectId;

use crate::name::{BranchName, RefName};
use crate::rename::observe::successor::{Successor, Successors, was_pushed};
use crate::repo::{Repo, reflog};
use crate::verdict::Facts;

pub(super) fn published_name(
    repo: &Repo,
    branch: &BranchName,
    successors: &Successors<'_>,
) -> Result<Option<BranchName>> {
    let reflog = reflog::read(repo, &RefName::local(branch))?;
    let tips: Vec<ObjectId> = reflog.iter().map(|entry| entry.id).collect();
    // Any other branch may have been pushed with the commit at which this one began.
    let mut own_tips = tips.clone();
    own_tips.retain(|tip| Some(tip) != tips.first());

    let rule = repo.required_rule()?;
    if let Some((remote, upstream)) = repo.upstream(branch)
        && rule.fault(&upstream).is_none()
        && !rule.allows(&upstream)
        && !repo.is_default(&upstream)?
    {
        let start = format!("{remote}/{upstream}");
        let first = reflog.first();
        let is_from_a_push = if first.is_some_and(|it| it.message.ends_with(start.as_bytes())) {
            was_pushed(repo, &own_tips, &remote, &upstream)?
        } else {
            // A clone of one branch has no tracking ref for another, and so no record of the push.
            !repo.has(&RefName::tracking(&remote, &upstream))?
                || was_pushed(repo, &own_tips, &remote, &upstream)?
                || (was_pushed(repo, &tips, &remote, &upstream)? && !repo.is_local(&upstream)?)
        };
        if is_from_a_push {
            return Ok(Some(upstream));
        }
    }
    for (remote, name) in successors.namesakes_of(branch)? {
        if was_pushed(repo, &own_tips, remote, &name)? {
            return Ok(Some(name));
        }
    }
    match successors.of(branch)? {
        Some(Successor::Follows { name, .. }) => Ok(Some(name)),
        // A push to a branch that only may be the same could land on someone else's work.
        Some(Successor::Possible { .. }) | None => Ok(None),
    }
}
