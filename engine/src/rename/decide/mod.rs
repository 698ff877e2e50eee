//! From a snapshot to a plan. Nothing here reads or writes anything.

mod branch;
mod deletion;
mod naming;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, bail};

use self::branch::{BranchDecision, decide};
use self::deletion::{finished, is_a_finished_workspace, objection};
use self::naming::{NamePool, Naming};
use crate::rename::observe::snapshot::{Candidate, NewName, Publication, Snapshot};
use crate::rename::plan::batch::{Move, Route};
use crate::rename::plan::request::{Published, RenameRequest};
use crate::rename::plan::skip::Skip;
use crate::rename::plan::{Plan, Proof, Pruned, Rename, Skipped};
use crate::rule::Rule;

/// Decides about each branch and names it. The error lists all of the user's mistakes.
pub(crate) fn plan(snapshot: &Snapshot, request: &RenameRequest, rule: &Rule) -> Result<Plan> {
    let mut mistakes = snapshot.mistakes.clone();
    let mut decisions = Vec::new();
    for branch in &snapshot.candidates {
        match objection(branch, request, rule) {
            Some(why) => mistakes.push(format!("'{}' cannot be deleted: {why}", branch.name)),
            None => decisions.push((branch, decide(branch, request))),
        }
    }
    // A branch that is deleted must not keep a name from one that needs it.
    decisions.sort_by_key(|(_, decision)| matches!(decision, BranchDecision::Delete(..)));
    let mut names = NamePool::new(snapshot, &decisions, rule);

    let mut plan = Plan {
        unmatched: snapshot.unmatched.clone(),
        premises: snapshot.premises.clone(),
        ..Plan::default()
    };
    for (branch, decision) in decisions {
        let naming = name(branch, &decision, &mut names)?;
        if let (NewName::Given(_), Err(reason @ Skip::Taken(_))) = (&branch.new_name, &naming)
            && !matches!(decision, BranchDecision::Delete(..))
        {
            mistakes.push(format!("'{}' cannot move: {reason}", branch.name));
        }
        if is_a_finished_workspace(branch) {
            plan.finished_workspaces.push(branch.name.clone());
        }
        if let Some(reason) = &branch.reused {
            plan.skipped.push(skipped(branch, reason.clone()));
            // Where only the remote's name has been reused, the local branch still goes back.
            if matches!(decision, BranchDecision::Skip(Skip::Gone)) {
                continue;
            }
        }
        add(&mut plan, branch, decision, naming, request);
    }
    add_restorations(&mut plan, snapshot, request.published, &names);
    match &mistakes[..] {
        [] => Ok(plan),
        [mistake] => bail!("{mistake}"),
        all => bail!("there are {} mistakes:\n  {}", all.len(), all.join("\n  ")),
    }
}

fn name(branch: &Candidate, decision: &BranchDecision, names: &mut NamePool<'_>) -> Result<Naming> {
    let route = match decision {
        BranchDecision::Skip(reason) => return Ok(Err(reason.clone())),
        BranchDecision::Follow(route, name) => return Ok(names.known(name, route)),
        BranchDecision::Move(route) => route.clone(),
        BranchDecision::Wait(Skip::RemoteOnly(remote)) => Route::RemoteOnly(remote.clone()),
        BranchDecision::Delete(..) | BranchDecision::Wait(_) | BranchDecision::LeaveTo(_) => {
            Route::Local
        }
    };
    if let Some(name) = branch.given_name() {
        return Ok(names.given(branch, name, &route));
    }
    let topic = branch.topic.as_ref().context("a branch has no topic")?;
    names.suggested(branch, topic)
}

fn add(
    plan: &mut Plan,
    branch: &Candidate,
    decision: BranchDecision,
    naming: Naming,
    request: &RenameRequest,
) {
    let finished = match (&decision, &branch.new_name) {
        (BranchDecision::Follow(..), _) | (_, NewName::Former(..)) => None,
        _ => finished(branch, request.published),
    };
    let is_unchecked = request.without_forge && branch.lacks_forge_answer();
    match (decision, naming) {
        // A deletion needs no new name.
        (BranchDecision::Delete(deletion, proof), naming) => {
            if is_unchecked && deletion.remote.is_some() {
                plan.without_forge.push(branch.name.clone());
            }
            plan.pruned.push(Pruned {
                deletion,
                finished: proof,
                last_commit: branch.last_commit.clone(),
                otherwise: naming.ok().map(|(name, _)| name),
            });
        }
        (BranchDecision::Skip(reason), _) | (_, Err(reason)) => {
            plan.skipped.push(skipped(branch, reason))
        }
        (BranchDecision::Move(route) | BranchDecision::Follow(route, _), Ok((to, basis))) => {
            if is_unchecked && route.pushes_to().is_some() {
                plan.without_forge.push(branch.name.clone());
            }
            plan.renames.push(Rename {
                published: branch.publication != Publication::Unpublished,
                checked_out: branch.is_checked_out,
                merged: matches!(branch.finished_here, Some((_, Proof::Ancestry))),
                step: Move {
                    from: branch.name.clone(),
                    to,
                    route,
                },
                basis,
                guessed: basis.is_a_guess(),
                last_commit: branch.last_commit.clone(),
                finished,
            });
        }
        (BranchDecision::Wait(reason), Ok((to, basis))) => plan.skipped.push(Skipped {
            to: Some(to),
            guessed: Some(basis.is_a_guess()),
            finished,
            ..skipped(branch, reason)
        }),
        (BranchDecision::LeaveTo(tool), Ok((to, _))) => {
            let reason = Skip::StackTool(tool.advice(&branch.name, &to));
            plan.skipped.push(skipped(branch, reason));
        }
    }
}

fn skipped(branch: &Candidate, reason: Skip) -> Skipped {
    Skipped {
        only_on: branch.only_on().cloned(),
        is_named: branch.is_named(),
        last_commit: branch.last_commit.clone(),
        ..Skipped::new(branch.name.clone(), reason)
    }
}

/// A deleted branch comes back wherever it was, unless its name has been taken since.
fn add_restorations(plan: &mut Plan, snapshot: &Snapshot, mode: Published, names: &NamePool<'_>) {
    for deletion in &snapshot.deleted {
        let mut deletion = deletion.clone();
        if mode == Published::Local && deletion.local.is_some() {
            deletion.remote = None;
        }
        let remote = deletion.remote.as_ref().map(|(remote, _)| remote);
        let reason = match (mode, remote) {
            (Published::Local, Some(remote)) => Skip::RemoteOnly(remote.clone()),
            _ => {
                if names.is_free_on(deletion.local.is_some(), remote, &deletion.branch) {
                    plan.restored.push(deletion);
                    continue;
                }
                Skip::Taken(deletion.branch.clone())
            }
        };
        plan.skipped.push(Skipped::new(deletion.branch, reason));
    }
}
