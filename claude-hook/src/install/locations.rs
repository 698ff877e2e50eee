//! Finding the files that an install writes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::files;
use branchrule_engine::repo::{Repo, worktrees};

use crate::agent::{Agent, claude};
use crate::json_text;

/// A settings file that an install writes.
pub(super) struct SettingsFile {
    pub(super) agent: Agent,
    pub(super) path: PathBuf,
    /// What the notes call it.
    pub(super) key: &'static str,
}

/// Each agent's file for a worktree, or else for the user. A bare repository has none.
pub(super) fn main_files(repo: Option<&Repo>) -> Result<Vec<SettingsFile>> {
    let mut all = Vec::new();
    for agent in Agent::ALL {
        let path = match repo.map(Repo::work_dir) {
            Some(Some(top)) => agent.project_file(top),
            Some(None) => continue,
            None => agent.user_file()?,
        };
        let key = agent.name();
        all.push(SettingsFile { agent, path, key });
    }
    Ok(all)
}

pub(super) fn other_worktrees(repo: &Repo) -> Result<Vec<Repo>> {
    let mut others = Vec::new();
    for top in worktrees::all(repo)?
        .into_iter()
        .filter_map(|it| it.work_dir)
    {
        // A worktree that was deleted may have left its folder to another repository.
        if let Some(other) = Repo::holding(&top)?
            && files::resolve(other.common_dir()) == files::resolve(repo.common_dir())
            && files::resolve(other.git_dir()) != files::resolve(repo.git_dir())
        {
            others.push(other);
        }
    }
    Ok(others)
}

/// Claude Code's personal settings in the worktree with this top.
pub(super) fn local_file(top: &Path) -> SettingsFile {
    SettingsFile {
        agent: Agent::Claude,
        path: top.join(claude::LOCAL_FILE),
        key: "claude-local",
    }
}

/// The plugin that `--stop-prompt` wrote beside a settings file, if it is there.
pub(super) fn stop_plugin_beside(file: &SettingsFile) -> Result<Option<PathBuf>> {
    if file.key != Agent::Claude.name() {
        return Ok(None);
    }
    let plugin = file.path.with_file_name(claude::STOP_PLUGIN_FILE);
    let text = files::read_text(&plugin)?.unwrap_or_default();
    let is_ours = json_text::as_loaded(&text)["name"] == claude::stop_plugin()["name"];
    Ok(is_ours.then_some(plugin))
}
