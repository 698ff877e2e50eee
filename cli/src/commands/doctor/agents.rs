//! Whether each agent's entries are there, will be run, and answer.

use std::path::PathBuf;

use anyhow::Result;
use branchrule_claude_hook::Agent;
use branchrule_claude_hook::install::{self, EntryHealth, SkipReason};
use branchrule_engine::repo::{Repo, Scope};

use super::finding::Finding;
use crate::commands::install::agents::install_command;
use crate::output;

const MOST_WORKTREES_NAMED: usize = 3;

const PUT_IT_WHERE_FOUND: &str =
    "install branchrule with uv, pipx or cargo, or link it into ~/.local/bin";

pub(super) fn findings(repo: &Repo) -> Result<Vec<Finding>> {
    if repo.work_dir().is_none() {
        return Ok(Vec::new());
    }
    Ok(about_each_agent(Some(repo)))
}

/// The findings outside a repository, about the user's own settings.
pub(super) fn user_findings() -> Result<Vec<Finding>> {
    Ok(about_each_agent(None))
}

fn about_each_agent(repo: Option<&Repo>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for agent in Agent::ALL {
        findings.extend(about_agent(agent, repo).unwrap_or_else(|error| {
            let cause = format!("{error:#}");
            vec![Finding::fault(agent.title(), cause, "fix that file")]
        }));
    }
    findings
}

fn about_agent(agent: Agent, repo: Option<&Repo>) -> Result<Vec<Finding>> {
    let mut findings = Vec::from_iter(about_entries(agent, repo)?);
    if let (Agent::Claude, Some(repo)) = (agent, repo) {
        let without = install::worktrees_without_entries(repo)?;
        if !without.is_empty() {
            findings.push(Finding::fault(
                agent.title(),
                format!(
                    "the entries are absent from the worktrees {}",
                    some_of(&without)
                ),
                install_command(match repo.main_work_dir()? {
                    Some(_) => Scope::Repository,
                    None => Scope::Global,
                }),
            ));
        }
    }
    Ok(findings)
}

fn about_entries(agent: Agent, repo: Option<&Repo>) -> Result<Option<Finding>> {
    let (file, install) = match repo.and_then(Repo::work_dir) {
        Some(top) => (agent.project_file(top), install_command(Scope::Repository)),
        None => (agent.user_file()?, install_command(Scope::Global)),
    };
    let title = agent.title();
    let lack = format!("{} lacks entries", output::path(&file));
    Ok(Some(match install::health(agent, repo)? {
        EntryHealth::NotInstalled if agent == Agent::Claude => Finding::fault(title, lack, install),
        EntryHealth::NotInstalled if agent == Agent::Cursor && agent.is_in_use()? => Finding::note(
            title,
            "it has no entries of its own, and Claude Code's are not enough for it",
            format!("{install} --agent cursor"),
        ),
        EntryHealth::Declined if agent == Agent::Claude => {
            Finding::note(title, "it was left out by --no-agents", install)
        }
        EntryHealth::NotInstalled | EntryHealth::Declined => return Ok(None),
        EntryHealth::Incomplete(events) => {
            Finding::fault(title, format!("{lack}: {}", events.join(", ")), install)
        }
        EntryHealth::Skipped(SkipReason { cause, fix }) if is_relied_on(agent, repo)? => {
            Finding::fault(title, cause, fix)
        }
        EntryHealth::Skipped(SkipReason { cause, fix }) => Finding::note(title, cause, fix),
        EntryHealth::Different(scope) => Finding::note(
            title,
            "its entries are from another release or were edited, so they were not tried",
            install_command(scope),
        ),
        EntryHealth::EditedInProject => Finding::fault(
            title,
            format!(
                "an entry in {} was edited or removed, and only your own settings make up for it",
                output::path(&file)
            ),
            install,
        ),
        EntryHealth::ProgramNotFound => Finding::fault(
            title,
            "its entry does not find branchrule",
            PUT_IT_WHERE_FOUND,
        ),
        EntryHealth::NeedsFullPath => Finding::note(
            title,
            "its entry works in a terminal, but does not find branchrule on a desktop app's short PATH",
            PUT_IT_WHERE_FOUND,
        ),
        EntryHealth::OnlyFromTheTop => Finding::note(
            title,
            "it skips the project's entries when it is started in a subfolder",
            format!(
                "start it in the top folder, or run branchrule install --global --agent {}",
                agent.name()
            ),
        ),
        EntryHealth::Fires => Finding::fine(title, "its entry fires"),
    }))
}

/// A team commits the entries of agents that not everyone uses, and outside a repository there is
/// no folder whose trust could be told.
fn is_relied_on(agent: Agent, repo: Option<&Repo>) -> Result<bool> {
    Ok(agent == Agent::Claude || (repo.is_some() && agent.is_in_use()?))
}

fn some_of(folders: &[PathBuf]) -> String {
    let named: Vec<String> = folders
        .iter()
        .take(MOST_WORKTREES_NAMED)
        .map(|dir| output::path(dir))
        .collect();
    match folders.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
