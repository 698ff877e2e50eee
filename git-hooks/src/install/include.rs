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
use branchrule_engine::repo::{Repo, Scope};

use super::config::{self, ConfigFile, HooksPath, Level};
use super::layout::{FORWARDERS, HooksFolder, INCLUDE, Role};

/// A config file of a repository, with the values of `core.hooksPath` where git reads it.
pub(super) struct WorktreeConfig {
    pub(super) file: ConfigFile,
    level: Level,
    pub(super) hooks_paths: Vec<HooksPath>,
}

impl WorktreeConfig {
    /// The config that all worktrees share, and then that of each worktree which has its own.
    pub(super) fn all(repo: &Repo, scope: Scope) -> Result<Vec<Self>> {
        let mut configs = vec![Self {
            file: ConfigFile::of(repo),
            level: Level::Repository,
            hooks_paths: config::hooks_paths(repo.git_dir(), repo.work_dir())?,
        }];
        for worktree in repo.worktrees()? {
            let path = worktree.git_dir.join("config.worktree");
            if path.exists() {
                let top = worktree.work_dir.as_deref();
                configs.push(Self {
                    file: ConfigFile::At(path),
                    level: Level::Worktree,
                    hooks_paths: config::hooks_paths(&worktree.git_dir, top)?,
                });
            }
        }
        // A global install takes our folders out of the user's config.
        if scope == Scope::Global {
            for config in &mut configs {
                let paths = &mut config.hooks_paths;
                paths
                    .retain(|value| value.level != Level::Global || value.folder.role == Role::Own);
            }
        }
        Ok(configs)
    }

    /// Plans the includes at the end of the file, where they win, unless they win already.
    pub(super) fn include(&self, repo: &Repo, changes: &mut Changes) -> Result<()> {
        let folder = HooksFolder::forwarders_of(repo);
        let winner = self
            .hooks_paths
            .iter()
            .rfind(|value| value.level == self.level);
        let is_needed = match winner {
            Some(value) => !value.is_included || value.folder != folder,
            None => self.level == Level::Repository,
        };
        let is_whole = self.level == Level::Worktree || self.includes()?.len() == 2;
        if !is_needed && is_whole {
            return Ok(());
        }
        // `git worktree add` copies a worktree's config to a folder of another depth.
        let file = match self.level {
            Level::Worktree => folder.join(INCLUDE),
            _ => PathBuf::from(format!("{FORWARDERS}/{INCLUDE}")),
        };
        self.exclude(changes)?;
        let git_dir = files::resolve(repo.common_dir());
        let ignores_case = repo.config_flag("core.ignoreCase") == Some(true);
        for ending in ["", "/worktrees/"] {
            let key = config::include_key(&git_dir, ending, ignores_case)?;
            self.file.change(&[&"--add", &key, &file], Shown, changes);
        }
        Ok(())
    }

    /// Plans to remove the includes, for whatever place they were written.
    pub(super) fn exclude(&self, changes: &mut Changes) -> Result<()> {
        for (key, file) in self.includes()? {
            self.file.unset(key, file, changes);
        }
        Ok(())
    }

    pub(super) fn includes(&self) -> Result<Vec<(OsString, OsString)>> {
        let mut entries = self.file.entries(r"^includeif\.gitdir.*\.path$")?;
        entries.retain(|(_, file)| Path::new(file).ends_with(Path::new(FORWARDERS).join(INCLUDE)));
        entries.dedup();
        Ok(entries)
    }
}
