//! Whether git still reaches our scripts, and through forwarders the user's own hooks.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::repo::Repo;
use branchrule_engine::{files, platform};

use super::git_hook::GitHook;
use super::hooks_path::{by_hand, forwarders, include};
use super::layout::{ASK, FolderRole, HooksFolder, INCLUDE};
use super::neighbours::{companions, node};
use super::occupant::{Occupant, Slot, asks_git_for_its_folder, installed_settings};
use super::path_settings::{self, ConfigScope};
use super::{repository, script};
use crate::hook::Hook;
use crate::install::config::ConfigTarget;
use crate::install::settings::HookSettings;
use crate::install::state::{HookFault, HookState};

/// The scripts of one worktree, as its files and config have them.
pub struct ScriptHealth {
    /// The repository's own hooks that our folder hides and does not forward.
    pub hidden_hooks: Vec<PathBuf>,
    /// Those that it forwards, but that ask git where the hooks are, and so miss the files beside them.
    pub misled_hooks: Vec<PathBuf>,
    /// Whether `core.hooksPath` itself names our folder, so that losing it would turn all hooks off.
    pub is_set_by_hand: bool,
    /// Whether our folder belongs to the repository of which this is a copy.
    pub is_borrowed: bool,
    /// Whether the repository has any, wherever git looks.
    pub are_there: bool,
    /// The user's `pre-push`, if the repository's hooks are vite-plus's to run.
    pub(crate) vite_plus: Option<PathBuf>,
    /// Those of the scripts in the folder where git looks.
    pub(crate) settings: Option<HookSettings>,
    folder: HooksFolder,
    /// Why that folder has none, if it has none.
    absence: HookFault,
}

impl ScriptHealth {
    pub(crate) fn of(repo: &Repo) -> Result<Self> {
        let values = path_settings::hooks_paths(repo.git_dir(), repo.work_dir())?;
        let own = HooksFolder::inside(repo.common_dir());
        let folder = values.last().map_or(&own, |value| &value.folder).clone();
        let are_there = repository::are_there(repo)?;
        let is_left_behind = HooksFolder::forwarders_of(repo).join(INCLUDE).exists()
            && !include::entries(&ConfigTarget::of(repo))?.is_empty()
            && !values.iter().any(|value| value.is_included);
        let mut health = Self {
            hidden_hooks: Vec::new(),
            misled_hooks: Vec::new(),
            is_set_by_hand: false,
            is_borrowed: false,
            are_there,
            vite_plus: node::vite_plus_pre_push(repo)?.filter(|_| folder.role == FolderRole::Own),
            settings: installed_settings(&folder)?,
            absence: if is_left_behind {
                HookFault::Moved
            } else if are_there && !folder.is(&own) {
                HookFault::HooksPath(folder.path.clone())
            } else {
                HookFault::NotInstalled
            },
            folder,
        };
        if let Some(value) = values.last()
            && value.folder.role == FolderRole::Forwarders
        {
            health.look_behind_forwarders(&forwarders::hidden_by(repo, &values)?)?;
            if value.level != ConfigScope::Global
                && value.folder != HooksFolder::forwarders_of(repo)
            {
                health.is_set_by_hand = !value.is_included;
                health.is_borrowed = by_hand::folder_for(Some(repo))? != value.folder;
            }
        }
        Ok(health)
    }

    pub(crate) fn state(&self, hook: Hook) -> Result<HookState> {
        Ok(match script_state(&self.folder, hook)? {
            HookState::Broken(_) if self.settings.is_none() => {
                HookState::Broken(self.absence.clone())
            }
            state => state,
        })
    }

    /// If the repository has files that git-lfs can lock, each hook that ought to run it and does not.
    pub fn lacking_for_lfs_locks(&self, repo: &Repo) -> Result<Vec<PathBuf>> {
        if self.settings.is_none() {
            return Ok(Vec::new());
        }
        companions::lacking_for_locks(repo, &self.folder)
    }

    fn look_behind_forwarders(&mut self, hidden: &HooksFolder) -> Result<()> {
        for hook in GitHook::all() {
            let path = hidden.hook(hook);
            if !platform::is_executable(&path) || !forwarders::has_users_hook(hidden, hook)? {
                continue;
            }
            if !is_reached(&self.folder, hook, &Slot::find(&self.folder, hook)?) {
                self.hidden_hooks.push(path);
            } else if asks_git_for_its_folder(&path)? {
                self.misled_hooks.push(path);
            }
        }
        Ok(())
    }
}

/// The settings of the script that git runs for a hook, if that starts this program. It starts no git.
pub(crate) fn running_script(repo: &Repo, hook: Hook) -> Result<Option<HookSettings>> {
    let folder = HooksFolder::in_use(repo)?;
    let Occupant::Ours(script) = Slot::find(&folder, hook.into())?.occupant else {
        return Ok(None);
    };
    let is_broken = matches!(script_state(&folder, hook)?, HookState::Broken(_));
    Ok(script.settings().filter(|_| !is_broken))
}

pub(super) fn script_state(folder: &HooksFolder, hook: Hook) -> Result<HookState> {
    let hook = GitHook::from(hook);
    let slot = Slot::find(folder, hook)?;
    if !is_reached(folder, hook, &slot) {
        return Ok(HookState::Broken(HookFault::Replaced(folder.hook(hook))));
    }
    let Occupant::Ours(script) = &slot.occupant else {
        return Ok(HookState::Outdated);
    };
    if !script.is_intact(hook, folder.role)? {
        return Ok(HookState::Broken(HookFault::Edited(slot.path)));
    }
    Ok(match files::read(&folder.join(ASK))? {
        Some(ask) if script.is_current() && ask == script::ask().as_bytes() => HookState::InPlace,
        Some(ask) if !script.is_current() || script::is_released_ask(&ask)? => HookState::Outdated,
        _ => HookState::Broken(HookFault::Replaced(folder.join(ASK))),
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
