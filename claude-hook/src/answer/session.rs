//! What an agent is told when it starts, enters a worktree, or is about to stop.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use branchrule_engine::files;
use branchrule_engine::name::BranchName;
use branchrule_engine::rename::advice::{NextStep, PushAdvice};
use branchrule_engine::repo::Repo;
use branchrule_engine::suggest::Suggestion;
use branchrule_engine::verdict::{Facts, Gate, Verdict, is_misnamed, judge};

use super::auto_rename::{self, RunsGitHooks};
use crate::agent::SESSIONS_FOLDER;
use crate::decision::Decision;
use crate::event::TurnEnd;

/// The characters in the whole context, and in its line about the current branch.
const ROOM: usize = 599;
const ROOM_FOR_BRANCH: usize = 215;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

const NO_GIT_HOOKS: &str =
    "git does not run branchrule's hooks in this repository. `branchrule install` fixes that.";

pub(super) fn start(repo: &Repo, runs_git_hooks: RunsGitHooks) -> Result<Decision> {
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
    }
    let taken: usize = lines.iter().map(|line| line.chars().count() + 1).sum();
    lines.insert(0, shortened(rule, ROOM.saturating_sub(taken)));
    Ok(Decision::Inform(lines.join("\n")))
}

/// Claude Code makes a worktree's branch with git's hooks off, under a name that never meets the rule.
pub(super) fn entered_worktree(
    repo: &Repo,
    runs_git_hooks: RunsGitHooks,
) -> Result<Option<Decision>> {
    Ok(about_the_branch(repo, runs_git_hooks)?.map(Decision::Inform))
}

/// Raises, once, a bad name that the current branch got during this session.
pub(super) fn stop(repo: &Repo, turn: &TurnEnd) -> Result<Option<Decision>> {
    if turn.was_kept_going {
        return Ok(None);
    }
    let Some(branch) = unpushable_branch(repo)? else {
        return Ok(None);
    };
    if !is_misnamed(&branch, repo)? {
        log::debug!("'{branch}' is a tool's to name");
        return Ok(None);
    }
    let path = session_file(repo, &turn.session);
    let Some(known) = files::read_text(&path)? else {
        log::debug!("the hook did not see this session start");
        return Ok(None);
    };
    let name = branch.to_string();
    if known.lines().any(|line| line == name) {
        log::debug!("'{branch}' is older than this session, or was already raised");
        return Ok(None);
    }
    files::write(&path, format!("{known}{name}\n"))?;
    let reason = format!("{} {}", push_advice(repo, &branch)?, repo.required_rule()?);
    Ok(Some(Decision::KeepGoing(reason)))
}

/// Lists the bad names that a session finds, for [`stop`]. A resumed session keeps its first list.
pub(super) fn remember_branches(repo: &Repo, session: &str) {
    // Without the list `stop` stays silent, which is no reason to keep the rule from the agent.
    if let Err(error) = write_list(repo, &session_file(repo, session)) {
        log::debug!("cannot note the session's branches: {error:#}");
    }
}

fn write_list(repo: &Repo, path: &Path) -> Result<()> {
    if path.try_exists()? {
        return Ok(());
    }
    let names: String = repo
        .misnamed_branches()?
        .iter()
        .map(|name| format!("{name}\n"))
        .collect();
    let folder = repo.state_dir().join(SESSIONS_FOLDER);
    fs::create_dir_all(&folder)?;
    // The list is not worth the wait for the disk that `files::write` makes.
    fs::write(path, names)?;
    for entry in files::entries(&folder)? {
        let entry = entry?;
        if entry
            .metadata()?
            .modified()?
            .elapsed()
            .is_ok_and(|age| age > KEPT_FOR)
        {
            files::remove(&entry.path())?;
        }
    }
    Ok(())
}

fn about_the_branch(repo: &Repo, runs_git_hooks: RunsGitHooks) -> Result<Option<String>> {
    if let Some(due) = auto_rename::due_at_push(repo, runs_git_hooks)? {
        // Only a rule with such a caution can leave a name incomplete, and the answer is not cheap.
        if repo.required_rule()?.caution_for_agent().is_some()
            && let Suggestion::Incomplete(_) = due.new_name(&[])?
        {
            return push_advice(repo, due.branch()).map(Some);
        }
        let push = auto_rename::push_of_head(&repo.push_remote(Some(due.branch())));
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
    let command = match &advice.suggestion {
        Suggestion::Name(new) => advice.command_for_agent(new),
        Suggestion::Incomplete(name) => {
            let line = format!("{FACT} {}", name.advice_for_agent());
            return Ok(shortened(line, ROOM_FOR_BRANCH));
        }
        Suggestion::NoneFree => return Ok(FACT.into()),
    };
    let fact = match advice.note() {
        Some(note) => format!("{FACT} {note}"),
        None => FACT.into(),
    };
    let line = if advice.step == NextStep::PushUnderAnotherName {
        format!("{fact} It should keep that name here, and `{command}` pushes it.")
    } else {
        format!("{fact} `{command}` renames it.")
    };
    // A command that was cut short would do something else.
    Ok(if line.chars().count() <= ROOM_FOR_BRANCH {
        line
    } else {
        FACT.into()
    })
}

fn session_file(repo: &Repo, session: &str) -> PathBuf {
    let id: String = session
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(100)
        .collect();
    repo.state_dir()
        .join(SESSIONS_FOLDER)
        .join(format!("{id}.txt"))
}

fn shortened(mut line: String, room: usize) -> String {
    if let Some((at, _)) = line.char_indices().nth(room.saturating_sub(1)) {
        line.replace_range(at.., "…");
    }
    line
}
