//! A plan, for a person to read: what changes, and then what stays and why.

use std::collections::{BTreeMap, HashSet};

use anstyle::Style;
use branchrule_engine::name::BranchName;
use branchrule_engine::rename::{Deletion, Plan, Proof, Rename, Route, Skip, Skipped};
use branchrule_engine::rule::Rule;
use branchrule_engine::text::branches;

use super::summary::{Tense, capitalised};
use crate::output::{BAD, FAINT, GOOD, NOTE, PLAIN, STRONG, table};

/// Branches that only a remote has, and that stay for one reason, are all shown up to this number.
/// They may be thousands of other people's.
const LONGEST_UNFOLDED: usize = 12;

/// How many branches of a longer group are shown.
const SHOWN_WHEN_FOLDED: usize = 5;

/// The plan in groups, each followed by a blank line.
pub(super) fn groups(plan: &Plan, rule: Option<&Rule>, tense: Tense) -> String {
    changing(plan, tense) + &staying(plan, rule)
}

fn group<const N: usize>(title: &str, rows: &[[(Style, String); N]]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    format!("{STRONG}{title}:{STRONG:#}\n{}\n\n", table(rows))
}

fn changing(plan: &Plan, tense: Tense) -> String {
    let unchecked: HashSet<_> = plan.without_forge.iter().collect();
    let with_risk = |branch: &BranchName, mut marks: Vec<String>| {
        if unchecked.contains(branch) {
            marks.insert(0, "unchecked".into());
            return (NOTE, marks.join(", "));
        }
        (FAINT, marks.join(", "))
    };
    let mut renamed = Vec::new();
    for rename in &plan.renames {
        renamed.push([
            (PLAIN, rename.step.from.to_string()),
            (GOOD, format!("→  {}", rename.step.to)),
            with_risk(&rename.step.from, marks(rename)),
        ]);
    }
    let (mut finished, mut abandoned) = (Vec::new(), Vec::new());
    for pruned in &plan.pruned {
        let branch = &pruned.deletion.branch;
        let (rows, about) = match (pruned.finished, &pruned.last_commit) {
            (Some(how), _) => (&mut finished, proof(how).into()),
            (None, Some(commit)) => (&mut abandoned, commit.to_string()),
            (None, None) => (&mut abandoned, "not finished".into()),
        };
        let marks = vec![sides(&pruned.deletion), about];
        rows.push([(BAD, branch.to_string()), with_risk(branch, marks)]);
    }
    let restore = |it: &Deletion| [(GOOD, it.branch.to_string()), (FAINT, sides(it))];
    let restored: Vec<_> = plan.restored.iter().map(restore).collect();

    let [rename, delete, bring_back] = match tense {
        Tense::Done => ["Renamed", "Deleted", "Brought back"],
        Tense::Would | Tense::Will => ["To rename", "To delete", "To bring back"],
    };
    group(rename, &renamed)
        + &group(
            &format!("{delete}, since the default branch has the work"),
            &finished,
        )
        + &group(&format!("{delete}, as the plan says"), &abandoned)
        + &group(bring_back, &restored)
}

fn staying(plan: &Plan, rule: Option<&Rule>) -> String {
    let finished_workspaces: HashSet<_> = plan.finished_workspaces.iter().collect();
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut in_review = Vec::new();
    for skipped in &plan.skipped {
        if skipped.reason == Skip::LandedWorkspace && finished_workspaces.contains(&skipped.branch)
        {
            continue;
        }
        let is_in_review = matches!(skipped.reason, Skip::PullRequest | Skip::RequestRef);
        if is_in_review && rule.is_some_and(|rule| rule.fault(&skipped.branch).is_some()) {
            in_review.push(&skipped.branch);
        }
        let is_far = skipped.only_on.is_some() && !matches!(skipped.reason, Skip::RemoteOnly(_));
        let (cause, remedy) = cause_and_remedy(&skipped.reason);
        // The pull requests come last, beside the line that allows their names.
        let alike = groups.entry((is_in_review, is_far, cause)).or_default();
        alike.push((skipped, remedy));
    }
    let workspace = |branch: &BranchName| [(PLAIN, branch.to_string())];
    let workspaces: Vec<_> = plan.finished_workspaces.iter().map(workspace).collect();
    let title = "Finished, but still checked out in Orca; delete these workspaces there";
    let mut text = group(title, &workspaces);
    for ((_, is_far, cause), alike) in groups {
        text += &staying_for(&cause, is_far, &alike);
    }
    if let Some(rule) = rule.filter(|_| !in_review.is_empty()) {
        text += &format!("{}\n\n", rule.how_to_allow(&in_review));
    }
    text
}

fn cause_and_remedy(reason: &Skip) -> (String, String) {
    let text = reason.to_string();
    let (cause, remedy) = text.split_once("; ").unwrap_or((&text, ""));
    (cause.into(), capitalised(remedy))
}

/// The branches that stay for one cause, each with its remedy. One that all share is given once.
fn staying_for(cause: &str, is_only_on_a_remote: bool, alike: &[(&Skipped, String)]) -> String {
    let (mut shown, mut footer) = (alike, String::new());
    if is_only_on_a_remote && alike.len() > LONGEST_UNFOLDED {
        shown = &alike[..SHOWN_WHEN_FOLDED];
        let hidden = alike.len() - shown.len();
        footer = format!("  {FAINT}and {hidden} more, which --json lists{FAINT:#}\n");
    }
    let (_, first_remedy) = &alike[0];
    let is_shared = alike.iter().all(|(_, remedy)| remedy == first_remedy);
    if is_shared && !first_remedy.is_empty() {
        footer += &format!("{first_remedy}\n");
    }
    let mut rows = Vec::new();
    for (skipped, remedy) in shown {
        let new_name = skipped.to.as_ref().map(|name| format!("→  {name}"));
        let note = if is_shared {
            skipped.finished.map(finished)
        } else {
            Some(remedy.clone())
        };
        rows.push([
            (PLAIN, skipped.branch.to_string()),
            (NOTE, new_name.unwrap_or_default()),
            (FAINT, note.unwrap_or_default()),
        ]);
    }
    let count = branches(alike.len());
    let place = if is_only_on_a_remote {
        " on a remote"
    } else {
        ""
    };
    let stay = if alike.len() == 1 {
        "stays"
    } else {
        "stay, each"
    };
    let title = format!("{STRONG}{count}{place} {stay} because {cause}:{STRONG:#}");
    format!("{title}\n{}\n{footer}\n", table(&rows))
}

fn marks(rename: &Rename) -> Vec<String> {
    let mut marks: Vec<String> = Vec::new();
    if rename.guessed {
        marks.push("guessed type".into());
    }
    if rename.checked_out {
        marks.push("checked out".into());
    }
    match &rename.step.route {
        Route::Local if rename.published => marks.push("published, but renamed only here".into()),
        Route::Local => {}
        Route::Both(remote) => marks.push(format!("here and on {remote}")),
        Route::RemoteOnly(remote) => marks.push(format!("only on {remote}")),
        Route::Follow(remote) => marks.push(format!("as on {remote}")),
    }
    marks.extend(rename.finished.map(finished));
    marks
}

fn finished(how: Proof) -> String {
    format!("finished ({})", proof(how))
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
        (None, Some((remote, _))) => format!("only on {remote}"),
        (_, None) => "here".into(),
    }
}
