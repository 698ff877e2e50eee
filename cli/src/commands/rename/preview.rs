//! A plan, for a person to read. What will not happen comes first, so that what will is in sight
//! beside the question.

use std::collections::HashSet;

use branchrule_engine::name::{BranchName, Remote};
use branchrule_engine::rename::{
    BranchChoice, Deletion, Pattern, Plan, Proof, Rename, Route, Skip, Skipped,
};
use branchrule_engine::suggest::Basis;

use crate::output::{BAD, FAINT, GOOD, NOTE, PLAIN, STRONG, table};

/// Branches that only a remote has, and that are skipped for one reason, are all shown up to this
/// number. They may be thousands of other people's.
const LONGEST_UNFOLDED: usize = 12;

/// How many branches of a longer group are shown.
const SHOWN_WHEN_FOLDED: usize = 5;

/// The plan in groups, each followed by a blank line.
pub(super) fn groups(plan: &Plan, selection: &BranchChoice) -> String {
    let mut text = String::new();
    for (title, rows) in staying(plan, selection).into_iter().chain(changing(plan)) {
        if !rows.is_empty() {
            text += &format!("{STRONG}{title}{STRONG:#}\n{rows}\n\n");
        }
    }
    text
}

fn staying(plan: &Plan, selection: &BranchChoice) -> Vec<(String, String)> {
    let command = match selection {
        BranchChoice::Matching(patterns) if *patterns == [Pattern::all()] => {
            "`branchrule rename --remote`"
        }
        _ => "the same command with --remote",
    };
    let (mut published, mut finished) = (Vec::new(), Vec::new());
    let (mut remote_only, mut left_here, mut left_there) = (Vec::new(), Vec::new(), Vec::new());
    for skipped in &plan.skipped {
        let group = match (&skipped.reason, &skipped.only_on, skipped.finished) {
            (Skip::Published | Skip::RemoteOnly(_), _, Some(_)) => &mut finished,
            (Skip::Published, _, None) => &mut published,
            (Skip::RemoteOnly(_), _, None) => &mut remote_only,
            (_, None, _) => &mut left_here,
            (_, Some(_), _) => &mut left_there,
        };
        group.push(skipped);
    }
    vec![
        ("Skipped:".into(), with_reasons(left_here, usize::MAX)),
        (
            "Only on a remote, and skipped:".into(),
            with_reasons(left_there, LONGEST_UNFOLDED),
        ),
        (
            format!("Only on a remote, so left for {command}:"),
            with_new_names(&remote_only),
        ),
        (
            format!("Published, so left for {command}:"),
            with_new_names(&published),
        ),
        (
            format!("Published, so left for {command}; with --prune it deletes them:"),
            with_new_names(&finished),
        ),
    ]
}

fn changing(plan: &Plan) -> Vec<(String, String)> {
    let unchecked: HashSet<_> = plan.without_forge.iter().collect();
    let with_risk = |branch: &BranchName, marks: String| match unchecked.contains(branch) {
        true => (NOTE, marks + ", unchecked"),
        false => (FAINT, marks),
    };
    let (mut finished, mut unfinished) = (Vec::new(), Vec::new());
    for rename in &plan.renames {
        let row = [
            (PLAIN, rename.step.from.to_string()),
            (FAINT, "→".into()),
            (GOOD, rename.step.to.to_string()),
            with_risk(&rename.step.from, marks(rename)),
        ];
        match rename.finished {
            Some(_) => finished.push(row),
            None => unfinished.push(row),
        }
    }
    let (mut deleted, mut restored) = (Vec::new(), Vec::new());
    for pruned in &plan.pruned {
        let marks = format!("{}, {}", proof(pruned.finished), sides(&pruned.deletion));
        let branch = &pruned.deletion.branch;
        deleted.push([(BAD, branch.to_string()), with_risk(branch, marks)]);
    }
    for deletion in &plan.restored {
        restored.push([
            (GOOD, deletion.branch.to_string()),
            (FAINT, sides(deletion)),
        ]);
    }
    vec![
        ("Delete:".into(), table(&deleted)),
        ("Bring back:".into(), table(&restored)),
        (
            "Rename, though --prune would delete them instead:".into(),
            table(&finished),
        ),
        ("Rename:".into(), table(&unfinished)),
    ]
}

/// Branches with one reason stand together, and it is given once.
fn with_reasons(mut skipped: Vec<&Skipped>, longest_unfolded: usize) -> String {
    skipped.sort_by_key(|skipped| skipped.reason.code());
    let mut rows = Vec::new();
    for alike in skipped.chunk_by(|a, b| a.reason == b.reason) {
        let is_folded = alike.len() > longest_unfolded;
        let shown = if is_folded {
            &alike[..SHOWN_WHEN_FOLDED]
        } else {
            alike
        };
        for (index, skipped) in shown.iter().enumerate() {
            let reason = match index {
                0 => skipped.reason.to_string(),
                _ => "likewise".into(),
            };
            rows.push([(PLAIN, skipped.branch.to_string()), (FAINT, reason)]);
        }
        if is_folded {
            let more = format!("and {} more", alike.len() - shown.len());
            rows.push([(FAINT, more), (FAINT, "--json lists them all".into())]);
        }
    }
    table(&rows)
}

fn with_new_names(skipped: &[&Skipped]) -> String {
    let mut rows = Vec::new();
    for skipped in skipped {
        let new_name = skipped.to.as_ref().map(ToString::to_string);
        let mut marks = Vec::new();
        marks.extend(skipped.finished.map(|it| proof(it).to_owned()));
        marks.extend(skipped.only_on.as_ref().map(only_on));
        rows.push([
            (PLAIN, skipped.branch.to_string()),
            (FAINT, "→".into()),
            (NOTE, new_name.unwrap_or_default()),
            (FAINT, marks.join(", ")),
        ]);
    }
    table(&rows)
}

fn marks(rename: &Rename) -> String {
    let mut marks: Vec<String> = Vec::new();
    match rename.basis {
        Basis::Given => {}
        Basis::Default => marks.push("default type".into()),
        Basis::Name => marks.push("type from name".into()),
        Basis::Commits => marks.push("type from commits".into()),
        Basis::Files => marks.push("type from files".into()),
    }
    if rename.checked_out {
        marks.push("checked out".into());
    }
    match &rename.step.route {
        Route::Local if rename.published => marks.push("published, moves here only".into()),
        Route::Local => {}
        Route::Both(remote) => marks.push(format!("published, moves on {remote} too")),
        Route::RemoteOnly(remote) => marks.push(only_on(remote)),
        Route::Follow(remote) => marks.push(format!("with its upstream on {remote}")),
    }
    marks.extend(rename.finished.map(|it| proof(it).to_owned()));
    marks.join(", ")
}

fn proof(proof: Proof) -> &'static str {
    match proof {
        Proof::NoCommits => "no commits of its own",
        Proof::Ancestry => "merged",
        Proof::Content => "squashed or rebased",
    }
}

fn sides(deletion: &Deletion) -> String {
    match (deletion.local, &deletion.remote) {
        (Some(_), Some((remote, _))) => format!("here and on {remote}"),
        (None, Some((remote, _))) => only_on(remote),
        (_, None) => "here".into(),
    }
}

fn only_on(remote: &Remote) -> String {
    format!("only on {remote}")
}
