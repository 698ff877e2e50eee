//! From a snapshot to a plan. Nothing here reads or writes anything.

use anyhow::{Context, Result, bail};

use super::branch::{Decision, decide, finished};
use super::naming::{Names, Naming};
use crate::name::BranchName;
use crate::rename::observe::snapshot::{Candidate, Publication, Snapshot, Wish};
use crate::rename::plan::batch::{Move, Route};
use crate::rename::plan::proof::Proof;
use crate::rename::plan::request::{Published, Request};
use crate::rename::plan::skip::Skip;
use crate::rename::plan::{Plan, Pruned, Rename, Skipped};
use crate::rule::Rule;
use crate::suggest::Basis;
use crate::suggest::Namer;

/// Decides about each branch and names it. A name that the user chose must be free.
pub(super) fn plan(snapshot: &Snapshot, request: &Request, rule: &Rule) -> Result<Plan> {
    let mut decisions = Vec::new();
    for branch in &snapshot.candidates {
        decisions.push((branch, decide(branch, request, snapshot)));
    }
    // A branch that is deleted must not keep a name from one that needs it.
    decisions.sort_by_key(|(_, decision)| matches!(decision, Decision::Delete(..)));
    let mut names = Names::new(snapshot, &decisions);
    let namer = Namer::new(rule);

    let mut plan = Plan::default();
    for (branch, decision) in decisions {
        match name(branch, &decision, &mut names, &namer)? {
            Naming::Named(to, basis) => add(&mut plan, branch, decision, to, basis, request),
            Naming::Unnamed(reason) => {
                if matches!((&reason, &branch.wish), (Skip::Taken(_), Wish::To(_))) {
                    bail!("'{}' cannot move: {reason}", branch.name);
                }
                plan.skipped.push(skipped(branch, reason));
            }
        }
    }
    add_restorations(&mut plan, snapshot, request.published, &names);
    Ok(plan)
}

fn name(
    branch: &Candidate,
    decision: &Decision,
    names: &mut Names<'_>,
    namer: &Namer<'_>,
) -> Result<Naming> {
    let route = match decision {
        Decision::Skip(reason) => return Ok(Naming::Unnamed(reason.clone())),
        Decision::Follow(route, name) => return Ok(names.known(name, route)),
        Decision::Move(route) => route.clone(),
        Decision::Wait(Skip::RemoteOnly(remote)) => Route::RemoteOnly(remote.clone()),
        Decision::Delete(..) | Decision::Wait(_) | Decision::LeaveTo(_) => Route::Local,
    };
    if let Some(name) = branch.wish.given_name() {
        return Ok(names.given(branch, name, &route));
    }
    let topic = branch.topic.as_ref().context("a branch has no topic")?;
    names.suggested(branch, topic, namer)
}

fn add(
    plan: &mut Plan,
    branch: &Candidate,
    decision: Decision,
    to: BranchName,
    basis: Basis,
    request: &Request,
) {
    let finished = match (&decision, &branch.wish) {
        (Decision::Follow(..), _) | (_, Wish::Back { .. }) => None,
        _ => finished(branch, request.published),
    };
    match decision {
        Decision::Move(route) | Decision::Follow(route, _) => plan.renames.push(Rename {
            published: branch.publication != Publication::Unpublished,
            checked_out: branch.is_checked_out,
            merged: matches!(branch.finished_here, Some((_, Proof::Ancestry))),
            step: Move {
                from: branch.name.clone(),
                to,
                route,
            },
            basis,
            finished,
        }),
        Decision::Delete(deletion, proof) => plan.pruned.push(Pruned {
            deletion,
            finished: proof,
            otherwise: to,
        }),
        Decision::Wait(reason) => plan.skipped.push(Skipped {
            to: Some(to),
            finished,
            ..skipped(branch, reason)
        }),
        Decision::LeaveTo(tool) => {
            let reason = Skip::StackTool {
                tool: tool.to_string(),
                command: tool.rename_command(&branch.name, &to),
            };
            plan.skipped.push(skipped(branch, reason));
        }
        Decision::Skip(reason) => plan.skipped.push(skipped(branch, reason)),
    }
}

fn skipped(branch: &Candidate, reason: Skip) -> Skipped {
    Skipped {
        only_on: branch.only_on().cloned(),
        ..Skipped::new(branch.name.clone(), reason)
    }
}

/// A deleted branch comes back wherever it was, unless its name has been taken since.
fn add_restorations(plan: &mut Plan, snapshot: &Snapshot, mode: Published, names: &Names<'_>) {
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
