//! Whether an agent's entries are there, whether the agent will run them, and whether they answer.

use std::path::Path;
use std::process::Stdio;

use anyhow::Result;
use branchrule_engine::finding::Finding;
use branchrule_engine::repo::{Repo, Scope, run_with_input, worktrees};
use branchrule_engine::{files, platform};

use super::notes::{self, InstallNotes};
use super::sources::{EntrySource, project_files, source_in, sources};
use crate::agent::Agent;
use crate::agent::entry::{self, Entry, EntryOptions};
use crate::agent::format::SkipReason;
use crate::json_text;

/// What an app has when it is started from the desktop.
const SHORT_PATH: &str = "/usr/bin:/bin:/usr/sbin:/sbin";

/// What `doctor` has to say of each agent's entries in a worktree, or else in the user's settings.
pub fn findings(repo: Option<&Repo>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for agent in Agent::ALL {
        findings.extend(about(agent, repo).unwrap_or_else(|error| {
            Some(Finding::fault(
                agent.title(),
                format!("{error:#}"),
                "fix that file",
            ))
        }));
    }
    findings
}

/// Whether the user has Cursor, and it has no entries. Claude Code's are not enough for it.
pub fn cursor_lacks_entries(repo: Option<&Repo>) -> Result<bool> {
    Ok(Agent::Cursor.is_in_use()? && sources(Agent::Cursor, repo)?.is_empty())
}

fn about(agent: Agent, repo: Option<&Repo>) -> Result<Option<Finding>> {
    let (file, install) = match repo.and_then(Repo::work_dir) {
        Some(top) => (agent.project_file(top), Scope::Repository.install_command()),
        None => (agent.user_file()?, Scope::Global.install_command()),
    };
    let title = agent.title();
    let sources = sources(agent, repo)?;
    if !sources.is_empty() {
        return about_entries(agent, repo, sources, &file, install).map(Some);
    }
    let declined = |repo| notes::state_dir(repo).map(|it| InstallNotes::read(&it).without_agents);
    let is_declined = declined(repo)? || declined(None)?;
    Ok(match agent {
        Agent::Claude if is_declined => Some(Finding::note(
            title,
            "it was left out by --no-agents",
            install,
        )),
        Agent::Claude => Some(Finding::fault(
            title,
            format!("{} lacks entries", file.display()),
            install,
        )),
        Agent::Cursor if !is_declined && agent.is_in_use()? => {
            let text = "it has no entries of its own, and Claude Code's are not enough for it";
            Some(Finding::note(
                title,
                text,
                format!("{install} --agent cursor"),
            ))
        }
        _ => None,
    })
}

/// `file` is the one that the command `install` writes.
fn about_entries(
    agent: Agent,
    repo: Option<&Repo>,
    mut sources: Vec<EntrySource>,
    file: &Path,
    install: &str,
) -> Result<Finding> {
    let title = agent.title();
    if let Some(SkipReason { cause, fix }) = sources[0].skip_reason.clone()
        && sources.iter().all(|source| source.skip_reason.is_some())
    {
        // A team commits the entries of agents that not everyone uses, and outside a repository
        // there is no folder whose trust could be told.
        if agent == Agent::Claude || (repo.is_some() && agent.is_in_use()?) {
            return Ok(Finding::fault(title, cause, fix));
        }
        return Ok(Finding::note(title, cause, fix));
    }
    sources.retain(|source| source.skip_reason.is_none());

    if let Some(source) = sources.iter().find(|it| !it.is_current(agent)) {
        let text = "its entries are from another release or were edited, so they were not tried";
        return Ok(Finding::note(title, text, source.scope.install_command()));
    }
    let wanted = agent.format().entries(&EntryOptions::default());
    let missing = missing_events(&wanted, sources.iter().flat_map(|it| &it.entries));
    if !missing.is_empty() {
        let text = format!("{} lacks entries: {}", file.display(), missing.join(", "));
        return Ok(Finding::fault(title, text, install));
    }
    if repo.is_some() && is_edited(file, &wanted)? {
        let text = format!(
            "an entry in {} was edited or removed, and only your own settings make up for it",
            file.display()
        );
        return Ok(Finding::fault(title, text, install));
    }
    let in_project = repo.filter(|_| sources.iter().all(|it| it.scope == Scope::Repository));
    if let (Agent::Claude, Some(repo)) = (agent, in_project)
        && let Some(fault) = about_other_worktrees(repo)?
    {
        return Ok(fault);
    }
    // A settings file may have come with the clone, so what is run is the line that was just made.
    if let Some(finding) = try_line(title, wanted[0].line().unwrap_or_default())? {
        return Ok(finding);
    }
    if in_project.is_some() && !is_found_from_here(agent, repo)? {
        let text = "it skips the project's entries when it is started in a subfolder";
        let fix = format!(
            "start it in the top folder, or run branchrule install --global --agent {}",
            agent.name()
        );
        return Ok(Finding::note(title, text, fix));
    }
    Ok(Finding::fine(title, "its entry fires"))
}

/// Names a worktree in which Claude Code finds no entries, if there is one.
fn about_other_worktrees(repo: &Repo) -> Result<Option<Finding>> {
    for top in worktrees::all(repo)?
        .into_iter()
        .filter_map(|it| it.work_dir)
    {
        let mut has_entries = false;
        for file in project_files(Agent::Claude, repo, &top)? {
            has_entries |=
                source_in(Agent::Claude, &file, Scope::Repository, Some(repo))?.is_some();
        }
        if top.is_dir() && !has_entries {
            let text = format!("the entries are absent from the worktree {}", top.display());
            let scope =
                worktrees::main_work_dir(repo)?.map_or(Scope::Global, |_| Scope::Repository);
            return Ok(Some(Finding::fault(
                Agent::Claude.title(),
                text,
                scope.install_command(),
            )));
        }
    }
    Ok(None)
}

fn missing_events<'a>(wanted: &[Entry], found: impl IntoIterator<Item = &'a Entry>) -> Vec<String> {
    let mut missing: Vec<&Entry> = wanted.iter().collect();
    for entry in found {
        missing.retain(|it| it.event != entry.event || it.matcher != entry.matcher);
    }
    let mut events: Vec<String> = missing.iter().map(|it| it.event.clone()).collect();
    events.dedup();
    events
}

/// Whether a file starts the hook, but lacks some of the entries that `install` writes.
fn is_edited(file: &Path, wanted: &[Entry]) -> Result<bool> {
    let settings = json_text::as_loaded(&files::read_text(file)?.unwrap_or_default());
    let hooks = settings["hooks"].to_string();
    let starts_the_hook = ["branchrule claude-hook", "branchrule agent-hook"]
        .iter()
        .any(|call| hooks.contains(call));
    Ok(starts_the_hook && !missing_events(wanted, &entry::ours_in(&settings)).is_empty())
}

fn is_found_from_here(agent: Agent, repo: Option<&Repo>) -> Result<bool> {
    let here = files::resolve(&std::env::current_dir()?);
    let top = repo.and_then(Repo::work_dir).map(files::resolve);
    Ok(agent.format().settings_files().is_found_from_below || top == Some(here))
}

/// What is wrong, if a line does not reach the program.
fn try_line(title: &str, line: &str) -> Result<Option<Finding>> {
    let fix = "install branchrule with uv, pipx or cargo, or link it into ~/.local/bin";
    // On Windows a desktop app has the same `PATH` as a terminal.
    Ok(
        if reaches_the_program(line, cfg!(unix).then_some(SHORT_PATH))? {
            None
        } else if reaches_the_program(line, None)? {
            let text = "its entry works in a terminal, but does not find branchrule on a desktop app's short PATH";
            Some(Finding::note(title, text, fix))
        } else {
            Some(Finding::fault(
                title,
                "its entry does not find branchrule",
                fix,
            ))
        },
    )
}

/// The line is given an empty event, about which only the program would complain.
fn reaches_the_program(line: &str, path: Option<&str>) -> Result<bool> {
    let mut shell = platform::shell("eval");
    shell.arg(line);
    shell.stdout(Stdio::piped()).stderr(Stdio::piped());
    if let Some(path) = path {
        shell.env("PATH", path);
    }
    let output = run_with_input(&mut shell, b"{}")?;
    Ok(String::from_utf8_lossy(&output.stderr).contains("hook_event_name"))
}
