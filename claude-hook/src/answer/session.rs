//! What an agent is told when it starts, enters a worktree, or is about to stop.

use std::path::PathBuf;

use anyhow::Result;
use branchrule_engine::name::BranchName;
use branchrule_engine::rename::advice::PushAdvice;
use branchrule_engine::rename::history::{self, Uncommitted};
use branchrule_engine::repo::Repo;
use branchrule_engine::suggest::Suggestion;
use branchrule_engine::verdict::{Facts, Gate, Verdict, is_misnamed, judge};

use super::push_rename::{self, RunsGitHooks};
use super::session_files::SessionFiles;
use crate::decision::Decision;
use crate::event::Session;

/// The characters in the whole context, and in its line about the current branch.
const ROOM: usize = 599;
const ROOM_FOR_BRANCH: usize = 320;

const NO_GIT_HOOKS: &str =
    "git does not run branchrule's hooks in this repository. `branchrule install` fixes that.";

pub(super) fn start(
    repo: &Repo,
    runs_git_hooks: RunsGitHooks,
    older_git: Option<PathBuf>,
) -> Result<Decision> {
    let (rule, caution) = match repo.rule() {
        Ok(rule) => (rule.to_string(), rule.caution_for_agent()),
        Err(broken) => {
            let fact = "No branch can be created until the rule file is fixed";
            (format!("{fact}: {}.", broken.cause), None)
        }
    };
    let mut lines = Vec::from_iter(caution);
    lines.extend(about_the_branch(repo, runs_git_hooks)?);
    if !runs_git_hooks(repo)? {
        lines.push(NO_GIT_HOOKS.into());
    } else if let Some(git) = older_git {
        lines.push(format!(
            "{} is older than git 2.54, and does not run branchrule's hooks. `branchrule install` fixes that.",
            shortened(git.display().to_string(), 80)
        ));
    }
    let taken: usize = lines.iter().map(|line| line.chars().count() + 1).sum();
    lines.insert(0, shortened(rule, ROOM.saturating_sub(taken)));
    Ok(Decision::Inform(lines.join("\n")))
}

/// Raises, once, a bad name that the agent's own branch got during this session.
pub(super) fn remind_of_bad_name(repo: &Repo, session: &Session) -> Result<Option<Decision>> {
    let Some(branch) = unpushable_branch(repo)? else {
        return Ok(None);
    };
    if !is_misnamed(&branch, repo)? || !history::is_for_own_work(repo, &branch)? {
        log::debug!("'{branch}' is a tool's or its author's to name");
        return Ok(None);
    }
    if !SessionFiles::new(repo, &session.id).add_known_name(&branch)? {
        log::debug!("'{branch}' is older than this session, or was already raised");
        return Ok(None);
    }
    let reason = format!("{} {}", push_advice(repo, &branch)?, repo.required_rule()?);
    Ok(Some(Decision::KeepGoing(reason)))
}

/// What the agent should know before it pushes the current branch, if anything.
pub(super) fn about_the_branch(
    repo: &Repo,
    runs_git_hooks: RunsGitHooks,
) -> Result<Option<String>> {
    if let Some(due) = push_rename::due_at_push(repo, runs_git_hooks)? {
        // Only a rule with such a caution can leave a name incomplete, and the answer is not cheap.
        if repo.required_rule()?.caution_for_agent().is_some()
            && let Suggestion::Incomplete(_) = due.new_name(&Uncommitted::default())?
        {
            return push_advice(repo, due.branch()).map(Some);
        }
        let push = push_rename::push_of_head(&repo.push_remote(Some(due.branch())));
        return Ok(Some(format!(
            "branchrule renames the current branch before its first push, so its name may change \
             between commands. `{push}` pushes it under any name."
        )));
    }
    match unpushable_branch(repo)? {
        Some(branch) => push_advice(repo, &branch).map(Some),
        None => Ok(None),
    }
}

/// The current branch, if its first push would be refused.
fn unpushable_branch(repo: &Repo) -> Result<Option<BranchName>> {
    let Some(current) = repo.current_branch()? else {
        return Ok(None);
    };
    let verdict = judge(&current, Gate::TypedPush, repo)?;
    if matches!(verdict, Verdict::Fail(_))
        && repo.is_local(&current)?
        && !repo.is_published(&current)?
    {
        return Ok(Some(current));
    }
    Ok(None)
}

fn push_advice(repo: &Repo, branch: &BranchName) -> Result<String> {
    const FACT: &str = "The current branch cannot be pushed under its name.";
    let advice = PushAdvice::new(repo, branch, &repo.push_remote(Some(branch)), true)?;
    let steps = match &advice.suggestion {
        Suggestion::Name(_) => advice.steps_for_agent(),
        Suggestion::Incomplete(name) => name.advice_for_agent(),
        Suggestion::NoneFree => return Ok(FACT.into()),
    };
    let line = format!("{FACT} {steps}");
    // A command that was cut short would do something else.
    Ok(if line.chars().count() <= ROOM_FOR_BRANCH {
        line
    } else {
        FACT.into()
    })
}

fn shortened(mut line: String, room: usize) -> String {
    if let Some((at, _)) = line.char_indices().nth(room.saturating_sub(1)) {
        line.replace_range(at.., "…");
    }
    line
}
