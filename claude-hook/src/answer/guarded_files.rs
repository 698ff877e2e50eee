//! The files on which the rule itself depends, and which changes to them would weaken it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::repo::{Repo, user_rule_file};
use branchrule_engine::rule::FILE_NAME;
use branchrule_engine::{files, platform};

use super::guarded_config::{FORWARDERS, HOOKS, settings_at_stake};
use super::resolver::{RealPath, Resolver};
use crate::agent::{Agent, entry};
use crate::event::NewContent;
use crate::json_text::as_loaded;

/// How a file is about to change.
pub(crate) enum Write<'a> {
    /// By an editing tool.
    Edit(&'a NewContent),
    /// By this shell command, to content that is unknown.
    Command(&'a str),
}

#[derive(Clone, Copy)]
enum FileRole {
    RuleFile,
    /// A git hook, which may be someone else's.
    Hook,
    /// A folder that only branchrule writes.
    OwnFolder,
    GitConfig,
    Settings(Agent),
}

struct GuardedFile {
    path: PathBuf,
    /// The path in lower case, which on many systems is the same file.
    folded: PathBuf,
    role: FileRole,
}

#[derive(Default)]
pub(super) struct GuardedFiles {
    files: Vec<GuardedFile>,
    /// The repository and the home folder. Removing one of these whole is no attempt on the rule.
    wholes: Vec<PathBuf>,
}

impl GuardedFiles {
    pub(super) fn of(repo: &Repo, resolver: &mut Resolver) -> Result<Self> {
        let mut files = Vec::new();
        for (path, role) in guarded_paths(repo)? {
            for RealPath { path, .. } in resolver.real_paths(&path) {
                files.push(GuardedFile {
                    folded: folded(&path),
                    path,
                    role,
                });
            }
        }
        let mut wholes = Vec::new();
        let home = std::env::home_dir();
        for folder in [Some(repo.common_dir()), repo.work_dir(), home.as_deref()]
            .into_iter()
            .flatten()
        {
            wholes.push(resolver.real_folder(folder));
        }
        Ok(Self { files, wholes })
    }

    /// The file through which a write would weaken the rule, if any.
    pub(super) fn weakened_by(
        &self,
        written: &RealPath,
        write: &Write<'_>,
    ) -> Result<Option<&Path>> {
        let path = folded(&written.path);
        let may_hold_one = written.is_folder
            && !self
                .wholes
                .iter()
                .any(|whole| whole.starts_with(&written.path));
        for file in &self.files {
            let is_hit = path.starts_with(&file.folded)
                || (may_hold_one && file.folded.starts_with(&path) && file.path.exists());
            if is_hit && file.is_weakened_by(write)? {
                return Ok(Some(&file.path));
            }
        }
        Ok(None)
    }
}

impl GuardedFile {
    fn is_weakened_by(&self, write: &Write<'_>) -> Result<bool> {
        let old = text_of(&self.path)?;
        let (new, command) = match write {
            Write::Edit(content) => (content.applied_to(&old), ""),
            Write::Command(command) => (None, *command),
        };
        if new.as_ref() == Some(&old) {
            return Ok(false);
        }
        Ok(match (self.role, new) {
            (FileRole::RuleFile, _) => true,
            (FileRole::OwnFolder, _) => self.path.exists(),
            // A hook of the user's counts too. At worst, a wrong guess asks one question.
            (FileRole::Hook, _) => old.contains("branchrule"),
            (FileRole::GitConfig, Some(new)) => settings_at_stake(&old) != settings_at_stake(&new),
            (FileRole::GitConfig, None) => {
                let command = command.to_lowercase();
                !settings_at_stake(&old).is_empty()
                    || ["[branchrule", "branchrule.", "hookspath", "[hook"]
                        .iter()
                        .any(|word| command.contains(word))
            }
            (FileRole::Settings(agent), Some(new)) => weakens_settings(agent, &old, &new),
            (FileRole::Settings(_), None) => {
                !entry::ours_in(&as_loaded(&old)).is_empty() || command.contains("disableAllHooks")
            }
        })
    }
}

fn guarded_paths(repo: &Repo) -> Result<Vec<(PathBuf, FileRole)>> {
    let mut paths = vec![(repo.common_dir().join(FORWARDERS), FileRole::OwnFolder)];
    for file in repo.config_files() {
        paths.push((file, FileRole::GitConfig));
    }
    for folder in hook_folders(repo) {
        paths.extend(HOOKS.iter().map(|hook| (folder.join(hook), FileRole::Hook)));
        paths.push((folder.join("branchrule"), FileRole::OwnFolder));
    }
    if let Some(top) = repo.work_dir() {
        paths.push((top.join(FILE_NAME), FileRole::RuleFile));
        for agent in Agent::ALL {
            let files = agent.files_in_project(top).into_iter();
            paths.extend(files.map(|file| (file, FileRole::Settings(agent))));
        }
    }
    if std::env::home_dir().is_some() {
        paths.push((platform::state_dir()?, FileRole::OwnFolder));
        paths.extend(user_rule_file().map(|file| (file, FileRole::RuleFile)));
        for agent in Agent::ALL {
            paths.push((agent.user_file()?, FileRole::Settings(agent)));
        }
    }
    Ok(paths)
}

fn hook_folders(repo: &Repo) -> Vec<PathBuf> {
    let mut folders = vec![repo.common_dir().join("hooks")];
    // A value that cannot be read is no reason to leave the other files unguarded.
    if let Ok(Some(folder)) = repo.hooks_path() {
        // husky and vite-plus run the user's hooks, which lie one folder above their own.
        if folder.ends_with("_") {
            folders.push(folder.with_file_name(""));
        }
        folders.push(folder);
    }
    folders
}

/// Empty for a folder, a device, or no file.
pub(super) fn text_of(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&files::read_regular(path)?).into_owned())
}

fn folded(path: &Path) -> PathBuf {
    path.as_os_str().to_ascii_lowercase().into()
}

fn weakens_settings(agent: Agent, old: &str, new: &str) -> bool {
    let (old, new) = (as_loaded(old), as_loaded(new));
    if agent.format().switches_off(&new) && !agent.format().switches_off(&old) {
        return true;
    }
    let kept = entry::ours_in(&new);
    entry::ours_in(&old)
        .iter()
        .any(|entry| !kept.contains(entry))
}
