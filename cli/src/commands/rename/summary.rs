//! The last lines of a rename's output: what happens in all, and what to do next.

use branchrule_engine::rename::workspace::pick_base_again;
use branchrule_engine::rename::{Plan, Route};
use branchrule_engine::text::branches;

/// Whether a plan is only shown, is about to be applied, or has been.
#[derive(Clone, Copy)]
pub(super) enum Tense {
    Would,
    Will,
    Done,
}

const SPLIT_WARNING: &str = "\
A published branch keeps its old name on the remote. A plain `git push` will fail, and `git push -u origin HEAD`
will start a second branch there, while the old one and its pull request get no more commits.
";

const FORGE_WARNING: &str = "\
The forge did not say which pull requests are open. One whose head or base is marked \"unchecked\"
is closed when that name is deleted on the remote, and --undo does not open it again.
";

pub(super) fn summary(plan: &Plan, tense: Tense) -> String {
    let left = match plan.skipped.len() {
        0 => String::new(),
        count => format!("; {count} left"),
    };
    if plan.changes_nothing() {
        return format!("Nothing to rename{left}.");
    }
    let mut clauses = Vec::new();
    for (count, verb, past) in [
        (plan.renames.len(), "rename", "renamed"),
        (plan.pruned.len(), "delete", "deleted"),
        (plan.restored.len(), "bring back", "brought back"),
    ] {
        if count > 0 {
            let verb = if matches!(tense, Tense::Done) {
                past
            } else {
                verb
            };
            clauses.push(format!("{verb} {}", branches(count)));
        }
    }
    let mut deeds = clauses.join(" and ");
    let start = match tense {
        Tense::Would => "Would ",
        Tense::Will => "This will ",
        Tense::Done => {
            deeds[..1].make_ascii_uppercase();
            ""
        }
    };
    format!("{}{start}{deeds}{left}.", warnings(plan))
}

fn warnings(plan: &Plan) -> String {
    let mut lines = String::new();
    let mut renames = plan.renames.iter();
    if renames.any(|it| it.published && it.step.route == Route::Local) {
        lines += SPLIT_WARNING;
    }
    if !plan.without_forge.is_empty() {
        lines += FORGE_WARNING;
    }
    for workspace in &plan.stacked_workspaces {
        lines += &pick_base_again(&workspace.branch, &workspace.base);
        lines.push('\n');
    }
    lines
}

pub(super) fn next_steps(plan: &Plan) -> String {
    let mut lines = String::from("To take it back: branchrule rename --undo");
    let moves_there = plan
        .renames
        .iter()
        .any(|it| it.step.route.pushes_to().is_some());
    if moves_there || plan.pruned.iter().any(|it| it.deletion.remote.is_some()) {
        lines += "\nSend this to your teammates: git fetch --prune && branchrule rename --prune";
    }
    lines
}
