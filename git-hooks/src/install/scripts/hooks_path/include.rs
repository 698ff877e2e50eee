//! The includes that send git to the forwarders in a repository's git folder.
//!
//! They override the user's own `core.hooksPath`, which stays in its place. They hold only while the
//! repository is where it was at the install, and only while the folder exists. So after a move, in
//! a copy and in a container, git goes back to the user's own hooks, and never to none.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::changes::Visibility::Shown;
use branchrule_engine::files;
use branchrule_engine::repo::{Repo, Scope, worktrees};

use crate::install::config::{self, ConfigTarget};
use crate::install::scripts::layout::{FORWARDERS, FolderRole, HooksFolder, INCLUDE};
use crate::install::scripts::path_settings::{self, ConfigScope, HooksPath};

/// What follows the common git folder in the conditions for the main worktree and the linked ones.
const ENDINGS: [&str; 2] = ["", "/worktrees/"];

/// A config file of a repository, with the values of `core.hooksPath` where git reads it.
pub(crate) struct WorktreeConfig {
    pub(crate) file: ConfigTarget,
    level: ConfigScope,
    pub(crate) hooks_paths: Vec<HooksPath>,
}

impl WorktreeConfig {
    /// The config that all worktrees share, and then that of each worktree which has its own.
    pub(crate) fn all(repo: &Repo, scope: Scope) -> Result<Vec<Self>> {
        let mut configs = vec![Self {
            file: ConfigTarget::of(repo),
            level: ConfigScope::Repository,
            hooks_paths: path_settings::hooks_paths(repo.git_dir(), repo.work_dir())?,
        }];
        for worktree in worktrees::all(repo)? {
            let path = worktree.git_dir.join("config.worktree");
            if path.exists() {
                let top = worktree.work_dir.as_deref();
                configs.push(Self {
                    file: ConfigTarget::At(path),
                    level: ConfigScope::Worktree,
                    hooks_paths: path_settings::hooks_paths(&worktree.git_dir, top)?,
                });
            }
        }
        // A global install takes our folders out of the user's config.
        if scope == Scope::Global {
            for config in &mut configs {
                let paths = &mut config.hooks_paths;
                paths.retain(|value| {
                    value.level != ConfigScope::Global || value.folder.role == FolderRole::Own
                });
            }
        }
        Ok(configs)
    }

    /// Plans the includes at the end of the file, where they win, unless they win already.
    pub(crate) fn include(&self, repo: &Repo, changes: &mut Changes) -> Result<()> {
        let folder = HooksFolder::forwarders_of(repo);
        let winner = self
            .hooks_paths
            .iter()
            .rfind(|value| value.level == self.level);
        let wins = winner.is_some_and(|value| value.is_included && value.folder == folder);
        let is_done = match self.level {
            ConfigScope::Worktree => wins || winner.is_none(),
            _ => wins && entries(&self.file)?.len() == ENDINGS.len(),
        };
        if is_done {
            return Ok(());
        }
        // `git worktree add` copies a worktree's config to a folder of another depth.
        let file = match self.level {
            ConfigScope::Worktree => folder.join(INCLUDE),
            _ => PathBuf::from(format!("{FORWARDERS}/{INCLUDE}")),
        };
        self.exclude(changes)?;
        let git_dir = files::resolve(repo.common_dir());
        let ignores_case = repo.config_flag("core.ignoreCase") == Some(true);
        for ending in ENDINGS {
            let key = config::include_key(&git_dir, ending, ignores_case)?;
            self.file.change(&[&"--add", &key, &file], Shown, changes);
        }
        Ok(())
    }

    /// Plans to remove the includes, for whatever place they were written.
    pub(crate) fn exclude(&self, changes: &mut Changes) -> Result<()> {
        for (key, file) in entries(&self.file)? {
            self.file.unset(key, file, changes);
        }
        Ok(())
    }
}

/// The key and the value of each such include in a config file.
pub(crate) fn entries(file: &ConfigTarget) -> Result<Vec<(OsString, OsString)>> {
    let ending = Path::new(FORWARDERS).join(INCLUDE);
    let mut entries = file.entries(r"^includeif\.gitdir.*\.path$")?;
    entries.retain(|(_, included)| Path::new(included).ends_with(&ending));
    entries.sort();
    entries.dedup();
    Ok(entries)
}
