//! Whether git still reaches our scripts, and through forwarders the user's own hooks.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::finding::Finding;
use branchrule_engine::repo::{Repo, Scope};
use branchrule_engine::{files, platform};

use super::git_hook::GitHook;
use super::hooks_path::{by_hand, forwarders, include};
use super::layout::{ASK, FolderRole, HooksFolder, INCLUDE};
use super::neighbours::{companions, node};
use super::occupant::{Occupant, Slot, asks_git_for_its_folder, installed_settings};
use super::path_settings::{self, ConfigScope, HooksPath};
use super::{repository, script};
use crate::hook::Hook;
use crate::install::config::ConfigTarget;
use crate::install::settings::HookSettings;
use crate::install::{gits, own_line};

const SUBJECT: &str = "git hooks";

/// The scripts of one worktree, as its files and config have them.
pub(crate) struct ScriptHealth {
    /// Whether the repository has any, wherever git looks.
    pub(crate) are_there: bool,
    /// The user's `pre-push`, if the repository's hooks are vite-plus's to run.
    pub(crate) vite_plus: Option<PathBuf>,
    /// Those of the scripts in the folder where git looks.
    pub(crate) settings: Option<HookSettings>,
    folder: HooksFolder,
    hooks_paths: Vec<HooksPath>,
    /// Why that folder has none, if it has none.
    absence: String,
}

/// Whether git runs our script for a hook.
#[derive(PartialEq, Eq)]
pub(super) enum ScriptState {
    Current,
    /// An earlier release wrote it.
    Outdated,
    Replaced(PathBuf),
    Edited(PathBuf),
}

impl ScriptHealth {
    pub(crate) fn of(repo: &Repo) -> Result<Self> {
        let hooks_paths = path_settings::hooks_paths(repo.git_dir(), repo.work_dir())?;
        let own = HooksFolder::inside(repo.common_dir());
        let folder = hooks_paths.last().map_or(&own, |it| &it.folder).clone();
        let are_there = repository::are_there(repo)?;
        let is_left_behind = HooksFolder::forwarders_of(repo).join(INCLUDE).exists()
            && !hooks_paths.iter().any(|value| value.is_included)
            && !include::entries(&ConfigTarget::of(repo))?.is_empty();
        let absence = if is_left_behind {
            "git no longer runs it, because the repository was moved or copied".into()
        } else if are_there && !folder.is(&own) {
            let folder = folder.path.display();
            format!("core.hooksPath sends git to {folder}, which lacks branchrule's script")
        } else {
            "it is not installed".into()
        };
        Ok(Self {
            are_there,
            vite_plus: node::vite_plus_pre_push(repo)?.filter(|_| folder.role == FolderRole::Own),
            settings: installed_settings(&folder)?,
            folder,
            hooks_paths,
            absence,
        })
    }

    pub(crate) fn lacks_line_for_vite_plus(&self) -> Result<bool> {
        match &self.vite_plus {
            Some(file) => Ok(!own_line::is_in(file, Hook::PrePush)?),
            None => Ok(false),
        }
    }

    pub(crate) fn about(&self, hook: Hook, fix: &str) -> Result<Finding> {
        let name = hook.name();
        if let Some(file) = &self.vite_plus
            && self.lacks_line_for_vite_plus()?
        {
            let text =
                "vite-plus has core.hooksPath, and a git older than 2.54 runs no hook beside it";
            // The team shares that file, and some of them lack the program.
            let line = r#"! command -v branchrule >/dev/null || branchrule git-hook pre-push "$@""#;
            let fix = format!("add this line at the top of {}: {line}", file.display());
            return Ok(Finding::fault(name, text, fix));
        }
        let cause = match script_state(&self.folder, hook)? {
            ScriptState::Current => return Ok(Finding::fine(name, "git runs it")),
            ScriptState::Outdated => {
                return Ok(Finding::note(name, "an earlier release installed it", fix));
            }
            _ if self.settings.is_none() => self.absence.clone(),
            ScriptState::Replaced(file) => format!(
                "{} was replaced, removed or made non-executable",
                file.display()
            ),
            ScriptState::Edited(file) => {
                format!("branchrule's part of {} was edited", file.display())
            }
        };
        Ok(Finding::fault(name, cause, fix))
    }

    /// The user's hooks that forwarders hide, or mislead about where they are.
    pub(crate) fn about_the_users_hooks(&self, repo: &Repo, fix: &str) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        if self.folder.role == FolderRole::Own {
            return Ok(findings);
        }
        let hidden = forwarders::hidden_by(repo, &self.hooks_paths)?;
        for hook in GitHook::all() {
            let path = hidden.hook(hook);
            if !platform::is_executable(&path) || !forwarders::has_users_hook(&hidden, hook)? {
                continue;
            }
            if !is_reached(&self.folder, hook, &Slot::find(&self.folder, hook)?) {
                let text = format!("core.hooksPath keeps git from running {}", path.display());
                findings.push(Finding::fault("your hooks", text, fix));
            } else if asks_git_for_its_folder(&path)? {
                let text = format!(
                    "{} asks git for the hooks folder, and gets branchrule's",
                    path.display()
                );
                let fix = r#"make it find the files beside it with "$(dirname "$0")""#;
                findings.push(Finding::note("your hooks", text, fix));
            }
        }
        Ok(findings)
    }

    /// What it costs to have scripts, or these forwarders.
    pub(crate) fn about_the_form(
        &self,
        repo: &Repo,
        scope: Scope,
        fix: &str,
    ) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        if self.settings.is_some() {
            findings.extend(companions::about_locks(repo, &self.folder, fix)?);
        }
        if let Some(value) = self.hooks_paths.last()
            && value.folder.role == FolderRole::Forwarders
            && value.level != ConfigScope::Global
            && value.folder != HooksFolder::forwarders_of(repo)
        {
            if by_hand::folder_for(Some(repo))? != value.folder {
                let text = "core.hooksPath names a folder that was made for another repository";
                findings.push(Finding::note(SUBJECT, text, fix));
            } else if !value.is_included {
                let text = "core.hooksPath names a folder outside the repository; without it, your own hooks would stop too";
                findings.push(Finding::note(SUBJECT, text, fix));
            }
        }
        if self.are_there && repo.work_dir().is_some() {
            findings.extend(if_config_would_do(scope));
        }
        Ok(findings)
    }
}

/// Says how to be rid of the scripts, if no git on `PATH` needs them.
pub(crate) fn if_config_would_do(scope: Scope) -> Option<Finding> {
    // No one command would keep the folders, agents and options that the user chose.
    let uninstall = scope.install_command().replace("install", "uninstall");
    let fix = format!("to change, run `{uninstall}`, and install again with your options");
    let text = "they are scripts; unless an app brings an older git, git's config alone would do";
    gits::older_git()
        .is_none()
        .then(|| Finding::note(SUBJECT, text, fix))
}

/// The settings of the script that git runs for a hook, if that starts this program. It starts no git.
pub(crate) fn running_script(repo: &Repo, hook: Hook) -> Result<Option<HookSettings>> {
    let folder = HooksFolder::in_use(repo)?;
    let Occupant::Ours(script) = Slot::find(&folder, hook.into())?.occupant else {
        return Ok(None);
    };
    let state = script_state(&folder, hook)?;
    let runs = matches!(state, ScriptState::Current | ScriptState::Outdated);
    Ok(script.settings().filter(|_| runs))
}

pub(super) fn script_state(folder: &HooksFolder, hook: Hook) -> Result<ScriptState> {
    let hook = GitHook::from(hook);
    let slot = Slot::find(folder, hook)?;
    if !is_reached(folder, hook, &slot) {
        return Ok(ScriptState::Replaced(folder.hook(hook)));
    }
    let Occupant::Ours(script) = &slot.occupant else {
        return Ok(ScriptState::Outdated);
    };
    if !script.is_intact(hook, folder.role)? {
        return Ok(ScriptState::Edited(slot.path));
    }
    Ok(match files::read(&folder.join(ASK))? {
        Some(ask) if script.is_current() && ask == script::ask().as_bytes() => ScriptState::Current,
        Some(ask) if !script.is_current() || script::is_released_ask(&ask)? => {
            ScriptState::Outdated
        }
        _ => ScriptState::Replaced(folder.join(ASK)),
    })
}

fn is_reached(folder: &HooksFolder, hook: GitHook, slot: &Slot) -> bool {
    slot.occupant.is_ours() && may_run(&folder.hook(hook)) && may_run(&slot.path)
}

/// As git asks it, so that a disk mounted with `noexec` counts too.
fn may_run(path: &Path) -> bool {
    #[cfg(unix)]
    return rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok();
    #[cfg(not(unix))]
    return platform::is_executable(path);
}
