//! Whether an agent's entries are there, whether the agent will run them, and whether they answer.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::Result;
use branchrule_engine::repo::{Repo, Scope, run_with_input};
use branchrule_engine::{files, platform};

use super::notes::{self, InstallNotes};
use crate::agent::entry::{self, Entry, EntryOptions};
use crate::agent::format::{LoadedSettings, SkipReason};
use crate::agent::{Agent, claude};
use crate::json_text;

/// What an app has when it is started from the desktop.
const SHORT_PATH: &str = "/usr/bin:/bin:/usr/sbin:/sbin";

/// Whether an agent's entries work.
#[derive(Debug, PartialEq, Eq)]
pub enum EntryHealth {
    /// There are none.
    NotInstalled,
    /// There are none, as the user asked.
    Declined,
    /// The agent will not run them.
    Skipped(SkipReason),
    /// Those of this install are not as this release writes them, so were not tried.
    Different(Scope),
    /// There are none for these events.
    Incomplete(Vec<String>),
    /// The team's file lacks some, or has them edited, although other settings of the user's have all.
    EditedInProject,
    /// They do not find the program.
    ProgramNotFound,
    /// They find it from the user's shell, but not from a desktop app.
    NeedsFullPath,
    /// They answer, but not to an agent that is started here, below the top of the worktree.
    OnlyFromTheTop,
    /// They answer.
    Fires,
}

/// Our entries in one settings file, or in a plugin.
struct EntrySource {
    scope: Scope,
    entries: Vec<Entry>,
    skip_reason: Option<SkipReason>,
}

/// Looks at an agent's entries in a worktree, or else in the user's settings, and tries one.
pub fn health(agent: Agent, repo: Option<&Repo>) -> Result<EntryHealth> {
    let mut sources = sources(agent, repo)?;
    let Some(first) = sources.first() else {
        let declined =
            |repo| notes::state_dir(repo).map(|dir| InstallNotes::read(&dir).without_agents);
        if declined(repo)? || declined(None)? {
            return Ok(EntryHealth::Declined);
        }
        return Ok(EntryHealth::NotInstalled);
    };
    if let Some(reason) = &first.skip_reason
        && sources.iter().all(|source| source.skip_reason.is_some())
    {
        return Ok(EntryHealth::Skipped(reason.clone()));
    }
    sources.retain(|source| source.skip_reason.is_none());

    if let Some(source) = sources.iter().find(|it| !it.is_current(agent)) {
        return Ok(EntryHealth::Different(source.scope));
    }
    let wanted = agent.format().entries(&EntryOptions::default());
    let missing = missing_events(&wanted, sources.iter().flat_map(|it| &it.entries));
    if !missing.is_empty() {
        return Ok(EntryHealth::Incomplete(missing));
    }
    if let Some(top) = repo.and_then(Repo::work_dir)
        && is_edited(&agent.project_file(top), &wanted)?
    {
        return Ok(EntryHealth::EditedInProject);
    }
    // A settings file may have come with the clone, so what is run is the line that was just made.
    let health = try_line(wanted[0].line().unwrap_or_default())?;
    let is_in_project_only = sources.iter().all(|it| it.scope == Scope::Repository);
    if health == EntryHealth::Fires && is_in_project_only && !is_found_from_here(agent, repo)? {
        return Ok(EntryHealth::OnlyFromTheTop);
    }
    Ok(health)
}

/// The worktrees in which Claude Code finds no entries, although it does in this one.
pub fn worktrees_without_entries(repo: &Repo) -> Result<Vec<PathBuf>> {
    let sources = sources(Agent::Claude, Some(repo))?;
    if sources.is_empty() || sources.iter().any(|source| source.scope == Scope::Global) {
        return Ok(Vec::new());
    }
    let mut without = Vec::new();
    for top in repo.worktrees()?.into_iter().filter_map(|it| it.work_dir) {
        let mut has_entries = false;
        for file in project_files(Agent::Claude, repo, &top)? {
            let source = source_in(Agent::Claude, &file, Scope::Repository, Some(repo))?;
            has_entries |= source.is_some();
        }
        if top.is_dir() && !has_entries {
            without.push(top);
        }
    }
    Ok(without)
}

impl EntrySource {
    /// Whether each line but the formatter's is one that `install` would write now.
    fn is_current(&self, agent: Agent) -> bool {
        let mut own = Vec::new();
        for fail_closed in [false, true] {
            own.extend(agent.format().entries(&EntryOptions {
                scope: self.scope,
                fail_closed,
                ..EntryOptions::default()
            }));
        }
        // A plugin has the lines of a project.
        own.extend(agent.format().entries(&EntryOptions::default()));
        self.entries.iter().all(|entry| {
            entry.formatter().is_some() || own.iter().any(|own| own.line() == entry.line())
        })
    }
}

fn sources(agent: Agent, repo: Option<&Repo>) -> Result<Vec<EntrySource>> {
    let user_file = agent.user_file()?;
    let Some((repo, top)) = repo.zip(repo.and_then(Repo::work_dir)) else {
        let source = source_in(agent, &user_file, Scope::Global, None)?;
        return Ok(Vec::from_iter(source));
    };
    let mut sources = Vec::new();
    for file in project_files(agent, repo, top)? {
        sources.extend(source_in(agent, &file, Scope::Repository, Some(repo))?);
    }
    if repo.exemption(Scope::Global)?.is_none() {
        sources.extend(source_in(agent, &user_file, Scope::Global, Some(repo))?);
    }
    if agent == Agent::Claude && claude::has_plugin(top)? {
        sources.push(EntrySource {
            scope: Scope::Global,
            entries: agent.format().entries(&EntryOptions::default()),
            skip_reason: claude::skip_reason(Some(top))?,
        });
    }
    Ok(sources)
}

/// The files of a repository that an agent loads in the worktree with this top.
fn project_files(agent: Agent, repo: &Repo, top: &Path) -> Result<Vec<PathBuf>> {
    let mut files = agent.files_in_project(top);
    if agent == Agent::Claude
        && let Some(main_top) = repo.main_work_dir()?
    {
        files.push(main_top.join(claude::LOCAL_FILE));
        files.dedup();
    }
    Ok(files)
}

fn source_in(
    agent: Agent,
    file: &Path,
    scope: Scope,
    repo: Option<&Repo>,
) -> Result<Option<EntrySource>> {
    if !entry::may_be_in(file)? {
        return Ok(None);
    }
    let settings = json_text::read(file, agent.format().settings_files().syntax)?;
    let entries = entry::ours_in(&settings);
    if entries.is_empty() {
        return Ok(None);
    }
    let loaded = LoadedSettings {
        file,
        settings: &settings,
        scope,
        repo,
    };
    Ok(Some(EntrySource {
        scope,
        entries,
        skip_reason: agent.format().skip_reason(&loaded)?,
    }))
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

fn try_line(line: &str) -> Result<EntryHealth> {
    // On Windows a desktop app has the same `PATH` as a terminal.
    let desktop_path = cfg!(unix).then_some(SHORT_PATH);
    if reaches_the_program(line, desktop_path)? {
        Ok(EntryHealth::Fires)
    } else if reaches_the_program(line, None)? {
        Ok(EntryHealth::NeedsFullPath)
    } else {
        Ok(EntryHealth::ProgramNotFound)
    }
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
