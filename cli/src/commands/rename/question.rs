//! Asking on a terminal, and editing the plan in git's editor.

use std::collections::HashSet;
use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};
use branchrule_engine::rename::{self, BranchChoice, Plan, Progress, RenameRequest, plan_file};
use branchrule_engine::repo::Repo;
use branchrule_engine::verdict::Facts;
use branchrule_engine::{files, platform};

use super::preview;
use super::summary::{Tense, summary};
use crate::output;
use crate::progress::ProgressLine;

#[derive(PartialEq)]
enum Reply {
    Yes,
    No,
    Edit,
}

pub(super) fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub(super) fn make_plan(repo: &Repo, request: &RenameRequest) -> Result<Plan> {
    ProgressLine::during(|progress| {
        progress.doing("Reading the branches");
        rename::plan(repo, request, progress)
    })
}

/// The plan that the user wants, or `None` if they say no.
pub(super) fn agree_on(first: &Plan, repo: &Repo, request: &RenameRequest) -> Result<Option<Plan>> {
    let may_edit = matches!(
        request.selection,
        BranchChoice::Matching(_) | BranchChoice::Listed(_)
    );
    let question = if may_edit {
        "Go ahead? [y]es, [N]o, [e]dit the plan"
    } else {
        "Go ahead? [y]es, [N]o"
    };
    let mut plan = first.clone();
    let mut draft = plan_file::render(&plan);
    while !plan.changes_nothing() {
        let groups = preview::groups(&plan, repo.rule().ok(), Tense::Will);
        output::stderr(groups + &summary(&plan, Tense::Will));
        match ask(question, may_edit)? {
            Reply::Yes => break,
            Reply::No => return Ok(None),
            Reply::Edit => match edit_until_valid(&mut draft, repo, request)? {
                Some(edited) => plan = with_the_rest(edited, first),
                None => return Ok(None),
            },
        }
    }
    Ok(Some(plan))
}

/// After a mistake, nothing is printed that would push it off the screen, and no edit is lost.
fn edit_until_valid(
    draft: &mut String,
    repo: &Repo,
    request: &RenameRequest,
) -> Result<Option<Plan>> {
    let mut request = request.clone();
    loop {
        *draft = edit(repo, draft)?;
        request.selection = BranchChoice::Listed(plan_file::parse(draft));
        match make_plan(repo, &request) {
            Ok(plan) => return Ok(Some(plan)),
            Err(error) => output::error(&error.context("cannot use the edited plan")),
        }
        if ask("Correct it? [e]dit the plan, [N]o", true)? == Reply::No {
            return Ok(None);
        }
    }
}

/// The branches that stayed in the first plan were not in the editor, and still stay.
fn with_the_rest(mut edited: Plan, first: &Plan) -> Plan {
    let mut listed = HashSet::new();
    listed.extend(edited.renames.iter().map(|it| it.step.from.clone()));
    listed.extend(edited.pruned.iter().map(|it| it.deletion.branch.clone()));
    listed.extend(edited.skipped.iter().map(|it| it.branch.clone()));
    let skipped = first
        .skipped
        .iter()
        .filter(|it| !listed.contains(&it.branch));
    edited.skipped.extend(skipped.cloned());
    edited
        .finished_workspaces
        .clone_from(&first.finished_workspaces);
    edited
}

/// Asks until the reply is one of those on offer.
fn ask(question: &str, may_edit: bool) -> Result<Reply> {
    loop {
        output::raw_stderr(&format!("{question}: "));
        let mut line = String::new();
        io::stdin().read_line(&mut line)?;
        match line.trim().to_lowercase().as_str() {
            "" | "n" | "no" => return Ok(Reply::No),
            "y" | "yes" => return Ok(Reply::Yes),
            "e" | "edit" if may_edit => return Ok(Reply::Edit),
            _ => {}
        }
    }
}

/// The text as the user saves it.
fn edit(repo: &Repo, text: &str) -> Result<String> {
    let editor = repo.git(["var", "GIT_EDITOR"]).text()?;
    let path = repo.state_dir().join("rename-plan.txt");
    files::write(&path, text)?;
    let status = platform::shell(&editor)
        .arg(&path)
        .status()
        .with_context(|| format!("cannot run `{editor}`"))?;
    ensure!(
        status.success(),
        "the editor failed, so nothing was renamed; the plan is in {}",
        path.display()
    );
    let edited = files::read_text(&path)?;
    files::remove(&path)?;
    Ok(edited.unwrap_or_default())
}
