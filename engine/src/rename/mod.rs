//! Renaming branches. A batch goes through three steps, each in a folder:
//!
//! 1. `observe` reads the repository, and asks the remotes if need be. The result is a snapshot.
//! 2. `decide` is a pure function from that snapshot to a [`Plan`].
//! 3. `apply` carries the plan out, through a [`Renamer`].
//!
//! [`plan()`] takes the first two, so a dry run cannot differ from a real one. The folder `plan` has
//! the plain data that all three share. `decide` and `apply` import `observe`, and not each other.
//!
//! The hooks deal with one branch at a time: [`advice`] finds its name and says what to do about its
//! refused push, and [`workspace`] makes the one rename that happens unasked.

pub mod advice;
mod apply;
mod decide;
mod observe;
mod plan;
pub mod workspace;

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

pub use self::apply::journal::{is_unfinished, leftovers};
pub use self::apply::renamer::{Renamer, Resumed};
use self::apply::undo::{Reversal, reversal};
pub use self::observe::history;
use self::plan::batch::{Batch, Undoing};
pub use self::plan::batch::{Deletion, Move, Route, Tip};
pub use self::plan::file as plan_file;
pub use self::plan::progress::Progress;
pub use self::plan::request::{BranchChoice, Fate, Pattern, PlanFile, Published, RenameRequest};
pub use self::plan::skip::Skip;
pub use self::plan::{LastCommit, Plan, Proof, Pruned, Rename, Skipped, StackedWorkspace};
use crate::repo::Repo;
use crate::rule::Rule;
use crate::verdict::Facts;

/// Plans a rename, and changes no ref. Only `--remote`, undoing it, or `--local` with `--prune`
/// asks the remotes.
pub fn plan(repo: &Repo, request: &RenameRequest, progress: &dyn Progress) -> Result<Plan> {
    let mut plan = match &request.selection {
        BranchChoice::Undo(patterns) => {
            plan_undo(repo, request, reversal(repo, patterns)?, progress)?
        }
        _ => {
            let rule = repo.required_rule()?;
            let snapshot = observe::snapshot(repo, request, &Batch::default(), progress)?;
            decide::plan(&snapshot, request, rule)?
        }
    };
    plan.stacked_workspaces = stacked_workspaces(repo, &plan)?;
    Ok(plan)
}

fn plan_undo(
    repo: &Repo,
    request: &RenameRequest,
    Reversal { number, back, lost }: Reversal,
    progress: &dyn Progress,
) -> Result<Plan> {
    let snapshot = observe::snapshot(repo, request, &back, progress)?;
    // The old names need no rule, so a broken rule file does not stand in the way.
    let mut plan = decide::plan(&snapshot, request, &Rule::default())?;
    for branch in lost {
        plan.skipped.push(Skipped::new(branch, Skip::Gone));
    }
    let mut gone: BTreeSet<_> = plan.skipped.iter().map(|it| it.branch.clone()).collect();
    for Skipped { branch, reason, .. } in &plan.skipped {
        if !matches!(reason, Skip::Gone | Skip::Reused | Skip::ReusedOn(_)) {
            gone.remove(branch);
        }
    }
    plan.undoing = Some(Undoing { number, gone });
    Ok(plan)
}

/// The Orca workspaces whose base loses its name under a plan.
fn stacked_workspaces(repo: &Repo, plan: &Plan) -> Result<Vec<StackedWorkspace>> {
    let moved = plan.renames.iter().map(|it| &it.step.from);
    let deleted = plan.pruned.iter().map(|it| &it.deletion.branch);
    let leaving: HashSet<_> = moved.chain(deleted).collect();
    let mut stacked = Vec::new();
    for (branch, base) in workspace::bases(repo)? {
        if leaving.contains(&base) {
            stacked.push(StackedWorkspace { branch, base });
        }
    }
    Ok(stacked)
}
