//! The entries of ours that an agent loads, by the file or plugin that they come from.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::repo::{Repo, Scope, scope, worktrees};

use crate::agent::entry::{self, Entry, EntryOptions};
use crate::agent::format::{LoadedSettings, SkipReason};
use crate::agent::{Agent, claude};
use crate::json_text;

/// Our entries in one settings file, or in a plugin.
pub(super) struct EntrySource {
    pub(super) scope: Scope,
    pub(super) entries: Vec<Entry>,
    pub(super) skip_reason: Option<SkipReason>,
}

impl EntrySource {
    /// Whether each line but the formatter's is one that `install` would write now.
    pub(super) fn is_current(&self, agent: Agent) -> bool {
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

pub(super) fn sources(agent: Agent, repo: Option<&Repo>) -> Result<Vec<EntrySource>> {
    let user_file = agent.user_file()?;
    let Some((repo, top)) = repo.zip(repo.and_then(Repo::work_dir)) else {
        let source = source_in(agent, &user_file, Scope::Global, None)?;
        return Ok(Vec::from_iter(source));
    };
    let mut sources = Vec::new();
    for file in project_files(agent, repo, top)? {
        sources.extend(source_in(agent, &file, Scope::Repository, Some(repo))?);
    }
    if scope::exemption(repo, Scope::Global)?.is_none() {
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
pub(super) fn project_files(agent: Agent, repo: &Repo, top: &Path) -> Result<Vec<PathBuf>> {
    let mut files = agent.files_in_project(top);
    if agent == Agent::Claude
        && let Some(main_top) = worktrees::main_work_dir(repo)?
    {
        files.push(main_top.join(claude::LOCAL_FILE));
        files.dedup();
    }
    Ok(files)
}

pub(super) fn source_in(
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
