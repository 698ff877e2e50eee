//! Making a [`Plan`]: first a snapshot of the facts, then a pure function of it.

mod assemble;
mod branch;
mod naming;
#[cfg(test)]
mod tests;

use anyhow::Result;

use crate::name::BranchName;
use crate::rename::apply::journal::Undoing;
use crate::rename::observe::{self, select};
use crate::rename::plan::batch::{Batch, Deletion};
use crate::rename::plan::progress::Progress;
use crate::rename::plan::request::{Request, Selection};
use crate::rename::plan::skip::Skip;
use crate::rename::plan::{Plan, Skipped};
use crate::repo::Repo;
use crate::rule::Rule;
use crate::verdict::Facts;

/// Plans a rename, and changes no ref. Only `--remote`, undoing it, or `--local` with `--prune`
/// asks the remotes.
pub fn plan(repo: &Repo, request: &Request, progress: &dyn Progress) -> Result<Plan> {
    if let Selection::Undo(names) = &request.selection {
        return plan_undo(repo, request, names, progress);
    }
    let rule = repo.required_rule()?;
    let snapshot = observe::snapshot(repo, request, &Batch::default(), progress)?;
    assemble::plan(&snapshot, request, rule)
}

fn plan_undo(
    repo: &Repo,
    request: &Request,
    names: &[BranchName],
    progress: &dyn Progress,
) -> Result<Plan> {
    let (number, mut back) = select::to_undo(repo, names)?;
    let mut lost = Vec::new();
    for mut deletion in std::mem::take(&mut back.restorations) {
        forget_lost_sides(repo, &mut deletion)?;
        if deletion.local.is_some() || deletion.remote.is_some() {
            back.restorations.push(deletion);
        } else {
            lost.push(deletion.branch);
        }
    }
    let snapshot = observe::snapshot(repo, request, &back, progress)?;
    // The old names need no rule, so a broken rule file does not stand in the way.
    let mut plan = assemble::plan(&snapshot, request, &Rule::default())?;
    for branch in lost {
        plan.skipped.push(Skipped::new(branch, Skip::Gone));
    }
    let gone = plan.skipped.iter().filter(|it| it.reason == Skip::Gone);
    let gone = gone.map(|skipped| skipped.branch.clone()).collect();
    plan.undoing = Some(Undoing { number, gone });
    Ok(plan)
}

/// People may delete a backup to free its commits, or remove a remote.
fn forget_lost_sides(repo: &Repo, deletion: &mut Deletion) -> Result<()> {
    if let Some((backup, _)) = deletion.local_backup()?
        && !repo.has(&backup)?
    {
        deletion.local = None;
    }
    if let Some((remote, tip)) = &deletion.remote
        && !(repo.remotes().contains(remote) && repo.objects().has_object(tip.0))
    {
        deletion.remote = None;
    }
    Ok(())
}
