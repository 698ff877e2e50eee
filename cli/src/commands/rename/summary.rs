//! The last lines of a rename's output: what happens in all, and what to do next.

use std::env;

use branchrule_engine::rename::workspace::pick_base_again;
use branchrule_engine::rename::{Plan, Published, RenameRequest, Route};
use branchrule_engine::text::{branches, command_line};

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
        1 => "; 1 stays".into(),
        count => format!("; {count} stay"),
    };
    if plan.changes_nothing() {
        return format!("Nothing to rename{left}.");
    }
    let (start, verbs) = match tense {
        Tense::Would => ("would ", ["rename", "delete", "bring back"]),
        Tense::Will => ("this will ", ["rename", "delete", "bring back"]),
        Tense::Done => ("", ["renamed", "deleted", "brought back"]),
    };
    let counts = [plan.renames.len(), plan.pruned.len(), plan.restored.len()];
    let mut clauses = Vec::new();
    for (verb, count) in verbs.into_iter().zip(counts) {
        if count > 0 {
            clauses.push(format!("{verb} {}", branches(count)));
        }
    }
    warnings(plan) + &capitalised(&format!("{start}{}{left}.", clauses.join(" and ")))
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let initial = letters.next().into_iter().flat_map(char::to_uppercase);
    initial.chain(letters).collect()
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

/// What to run after a preview. `needs_yes` is whether the command could not ask.
pub(super) fn after_preview(plan: &Plan, request: &RenameRequest, needs_yes: bool) -> String {
    let mut lines = String::new();
    let renamed = plan.renames.iter().map(|it| it.finished);
    let proofs = renamed.chain(plan.skipped.iter().map(|it| it.finished));
    if !request.prune && proofs.flatten().next().is_some() {
        lines += "\nWith --prune, the finished branches are deleted instead of renamed.";
    }
    let waits = plan.skipped.iter().any(|it| it.to.is_some());
    if !plan.changes_nothing() {
        let command = this_command_with(if needs_yes { &["--yes"] } else { &[] });
        lines += &format!("\nTo go ahead, run: {command}");
    } else if waits && request.published == Published::Leave {
        let command = this_command_with(&["--remote", "--dry-run"]);
        lines += &format!("\nTo include the published branches, run: {command}");
    }
    lines
}

pub(super) fn after_batch(plan: &Plan) -> String {
    let mut lines = String::from("\nTo take it back: branchrule rename --undo");
    if let Some(command) = plan.command_for_teammates() {
        lines += &format!("\nSend this to your teammates: {command}");
    }
    lines
}

/// The command line as the user typed it, with these flags in place of `--dry-run`.
fn this_command_with(flags: &[&str]) -> String {
    let mut words = vec![String::from("branchrule")];
    for word in env::args_os().skip(1) {
        match &*word.to_string_lossy() {
            "--dry-run" | "-n" => words.extend(flags.iter().map(ToString::to_string)),
            "-ny" | "-yn" => words.push("--yes".into()),
            word => words.push(word.into()),
        }
    }
    command_line(words)
}
