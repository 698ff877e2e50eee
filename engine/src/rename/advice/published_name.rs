//! The good name under which a `local-only` branch has been pushed before.
//!
//! The upstream alone does not tell: a push without `-u` sets none, and a new branch's upstream is
//! the branch that it started from. The reflogs do, and they outlast an amend or a rebase.

use std::collections::HashSet;

use anyhow::Result;
use gix::ObjectId;

use crate::name::{BranchName, RefName, Remote};
use crate::rename::observe::successor::{Successor, Successors};
use crate::repo::{ReflogEntry, Repo};
use crate::verdict::Facts;

/// What this clone has pushed of a branch to one name on a remote.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SentPart {
    Nothing,
    /// The commit at which it began, as other branches may have.
    ItsStart,
    ItsWork,
}

pub(super) fn published_name(
    repo: &Repo,
    branch: &BranchName,
    successors: &Successors<'_>,
) -> Result<Option<BranchName>> {
    let reflog = repo.reflog(&RefName::local(branch))?;
    let rule = repo.required_rule()?;
    if let Some((remote, upstream)) = repo.upstream(branch)
        && rule.fault(&upstream).is_none()
        && !rule.allows(&upstream)
        && !repo.is_default(&upstream)?
        && was_set_by_a_push(repo, &reflog, &remote, &upstream)?
    {
        return Ok(Some(upstream));
    }

    let mut pushed_with_no_work = None;
    for (remote, name) in successors.namesakes_of(branch)? {
        match pushed(repo, &reflog, remote, &name)? {
            SentPart::ItsWork => return Ok(Some(name)),
            SentPart::ItsStart if !is_claimed(repo, remote, &name)? => {
                pushed_with_no_work = Some(name)
            }
            SentPart::ItsStart | SentPart::Nothing => {}
        }
    }
    if pushed_with_no_work.is_some() {
        return Ok(pushed_with_no_work);
    }
    match successors.of(branch)? {
        Some(Successor::Follows { name, .. }) => Ok(Some(name)),
        // A push to a branch that only may be the same could land on someone else's work.
        Some(Successor::HistoryFits { .. }) | None => Ok(None),
    }
}

/// Whether a branch has its upstream from `push -u`, and not from the branch that it started from.
fn was_set_by_a_push(
    repo: &Repo,
    reflog: &[ReflogEntry],
    remote: &Remote,
    upstream: &BranchName,
) -> Result<bool> {
    let short_name = [remote.as_ref(), b"/", upstream.as_ref()].concat();
    let first = reflog.first();
    let started_from_it = first.is_some_and(|first| first.message.ends_with(&short_name));
    // A clone of one branch has no tracking ref for another, and so no record of the push.
    if !started_from_it && !repo.has(&RefName::tracking(remote, upstream))? {
        return Ok(true);
    }
    Ok(match pushed(repo, reflog, remote, upstream)? {
        SentPart::ItsWork => true,
        SentPart::ItsStart => !started_from_it && !repo.is_local(upstream)?,
        SentPart::Nothing => reflog.is_empty(),
    })
}

fn pushed(
    repo: &Repo,
    reflog: &[ReflogEntry],
    remote: &Remote,
    name: &BranchName,
) -> Result<SentPart> {
    let start = reflog.first().map(|entry| entry.id);
    let tips: HashSet<ObjectId> = reflog.iter().map(|entry| entry.id).collect();
    let mut pushed = SentPart::Nothing;
    for entry in repo.reflog(&RefName::tracking(remote, name))? {
        if entry.message != "update by push" || !tips.contains(&entry.id) {
            continue;
        }
        if Some(entry.id) != start {
            return Ok(SentPart::ItsWork);
        }
        pushed = SentPart::ItsStart;
    }
    Ok(pushed)
}

/// Whether a local branch has this name, or has the remote's branch as its upstream.
fn is_claimed(repo: &Repo, remote: &Remote, name: &BranchName) -> Result<bool> {
    let upstream = Some((remote.clone(), name.clone()));
    let locals = repo.branch_names()?;
    Ok(locals
        .iter()
        .any(|local| local == name || repo.upstream(local) == upstream))
}
