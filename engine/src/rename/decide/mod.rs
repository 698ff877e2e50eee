//! Making a [`Plan`]: first a snapshot of the facts, then a pure function of it.

mod assemble;
mod branch;
mod naming;
#[cfg(test)]
mod tests;

use anyhow::Result;

use crate::name::BranchName;
use crate::rename::apply::undo::{Reversal, reversal};
use crate::rename::observe;
use crate::rename::plan::batch::{Batch, Undoing};
use crate::rename::plan::progress::Progress;
use crate::rename::plan::request::{Pattern, Request, Selection};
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
    let patterns: Vec<_> = names.iter().cloned().map(Pattern::new).collect();
    let Reversal { number, back, lost } = reversal(repo, &patterns)?;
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
