//! Whether git still reaches our hooks from here. Nobody else's hook is run to find out.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::repo::{Repo, Scope};
use branchrule_engine::{files, platform};

use super::config;
use super::config::{ConfigTarget, HooksPath};
use super::git_hook::GitHook;
use super::hooks_path::{by_hand, forwarders, include};
use super::layout::{ASK, FolderRole, HooksFolder, INCLUDE};
use super::neighbours::companions;
use super::occupant::{Occupant, Slot, asks_git_for_its_folder, has_code, installed_settings};
use super::program::{self, ProgramLookup};
use super::script::{self, ScriptSettings};
use crate::hook::Hook;

/// The git hooks of one worktree, as its files and config have them.
pub struct HookHealth {
    /// Each hook that should fire, and whether it does.
    pub hooks: Vec<(Hook, HookState)>,
    /// The repository's own hooks that our folder hides and does not forward.
    pub hidden_hooks: Vec<PathBuf>,
    /// Those that it forwards, but that ask git where the hooks are, and so miss the files beside them.
    pub misled_hooks: Vec<PathBuf>,
    /// Whether `core.hooksPath` itself names our folder, so that losing it would turn all hooks off.
    pub is_set_by_hand: bool,
    /// Whether our folder belongs to the repository of which this is a copy.
    pub is_borrowed: bool,
    folder: HooksFolder,
    settings: Option<ScriptSettings>,
}

/// Whether one hook fires.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HookState {
    /// git runs our script.
    InPlace,
    /// git runs the one that an earlier release installed.
    Outdated,
    /// git runs a hook of the user's that names `branchrule git-hook`.
    WiredByHand,
    /// It does not fire.
    Broken(HookFault),
}

/// Why a hook does not fire.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Display` says what each means")]
pub enum HookFault {
    NotInstalled,
    Moved,
    HooksPath(PathBuf),
    Replaced(PathBuf),
    Edited(PathBuf),
}

impl fmt::Display for HookFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotInstalled => write!(f, "it is not installed"),
            Self::Moved => write!(
                f,
                "git no longer runs it, because the repository was moved or copied"
            ),
            Self::HooksPath(folder) => write!(
                f,
                "core.hooksPath sends git to {}, which lacks branchrule's script",
                folder.display()
            ),
            Self::Replaced(hook) => write!(
                f,
                "{} was replaced, removed or made non-executable",
                hook.display()
            ),
            Self::Edited(hook) => write!(f, "branchrule's part of {} was edited", hook.display()),
        }
    }
}

impl HookHealth {
    /// Looks at the config and the files. It runs no hook.
    pub fn of(repo: &Repo) -> Result<Self> {
        Self::of_worktree(repo, repo.git_dir(), repo.work_dir())
    }

    /// The same, as seen from another worktree of the repository.
    pub fn of_worktree(repo: &Repo, git_dir: &Path, work_dir: Option<&Path>) -> Result<Self> {
        let values = config::hooks_paths(git_dir, work_dir)?;
        let own = HooksFolder::inside(repo.common_dir());
        let folder = values.last().map_or(&own, |value| &value.folder).clone();
        let mut health = Self {
            hooks: Vec::new(),
            hidden_hooks: Vec::new(),
            misled_hooks: Vec::new(),
            is_set_by_hand: false,
            is_borrowed: false,
            settings: installed_settings(&folder)?,
            folder,
        };
        for hook in health.expected_hooks(work_dir.is_some()) {
            health
                .hooks
                .push((hook, health.state(hook, repo, &values)?));
        }
        if let Some(value) = values.last()
            && value.folder.role == FolderRole::Forwarders
        {
            health.look_behind_forwarders(&forwarders::hidden_by(repo, &values)?)?;
            if value.level != config::ConfigScope::Global
                && value.folder != HooksFolder::forwarders_of(repo)
            {
                health.is_set_by_hand = !value.is_included;
                health.is_borrowed = by_hand::folder_for(Some(repo))? != value.folder;
            }
        }
        Ok(health)
    }

    /// Whose install git reaches, if any.
    pub fn scope(&self) -> Option<Scope> {
        self.settings.as_ref().map(|settings| settings.scope)
    }

    /// Whether that install is `--push-only`.
    pub fn is_push_only(&self) -> bool {
        self.settings
            .as_ref()
            .is_some_and(|settings| settings.push_only)
    }

    /// The first thing that keeps a hook from firing.
    pub fn fault(&self) -> Option<&HookFault> {
        self.hooks.iter().find_map(|(_, state)| match state {
            HookState::Broken(fault) => Some(fault),
            _ => None,
        })
    }

    /// Which program the scripts start, with no more than a desktop app's `PATH`. It is not run,
    /// since a script that names it may have come with a clone.
    pub fn program(&self) -> Result<Option<ProgramLookup>> {
        let is_ours =
            |(_, state): &(_, HookState)| matches!(state, HookState::InPlace | HookState::Outdated);
        match &self.settings {
            Some(settings) if self.hooks.iter().any(is_ours) => {
                program::look_up(&settings.program).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// If the repository has files that git-lfs can lock, each hook that ought to run it and does not.
    pub fn lacking_for_lfs_locks(&self, repo: &Repo) -> Result<Vec<PathBuf>> {
        if self.settings.is_none() {
            return Ok(Vec::new());
        }
        companions::lacking_for_locks(repo, &self.folder)
    }

    fn expected_hooks(&self, has_worktree: bool) -> Vec<Hook> {
        if !has_worktree {
            return vec![Hook::PreReceive];
        }
        if self.is_push_only() {
            return vec![Hook::PrePush];
        }
        vec![Hook::ReferenceTransaction, Hook::PrePush]
    }

    fn state(&self, hook: Hook, repo: &Repo, values: &[HooksPath]) -> Result<HookState> {
        let state = state_in(&self.folder, hook.into())?;
        if !matches!(state, HookState::Broken(_)) || self.settings.is_some() {
            return Ok(state);
        }
        let is_left_behind = HooksFolder::forwarders_of(repo).join(INCLUDE).exists()
            && !include::entries(&ConfigTarget::of(repo))?.is_empty()
            && !values.iter().any(|value| value.is_included);
        Ok(HookState::Broken(if is_left_behind {
            HookFault::Moved
        } else if self.folder.is(&HooksFolder::inside(repo.common_dir())) {
            HookFault::NotInstalled
        } else {
            HookFault::HooksPath(self.folder.path.clone())
        }))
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

fn state_in(folder: &HooksFolder, hook: GitHook) -> Result<HookState> {
    let slot = Slot::find(folder, hook)?;
    let replaced = HookState::Broken(HookFault::Replaced(folder.hook(hook)));
    if !is_reached(folder, hook, &slot) {
        let is_wired = has_code(&folder.hook(hook), b"branchrule git-hook ")?;
        return Ok(if is_wired {
            HookState::WiredByHand
        } else {
            replaced
        });
    }
    let Occupant::Ours(script) = &slot.occupant else {
        return Ok(HookState::Outdated);
    };
    if !script.is_intact(hook, folder.role)? {
        return Ok(HookState::Broken(HookFault::Edited(slot.path)));
    }
    if !script.is_current() && folder.join(ASK).exists() {
        return Ok(HookState::Outdated);
    }
    if files::read(&folder.join(ASK))? != Some(script::ask().into()) {
        return Ok(HookState::Broken(HookFault::Replaced(folder.join(ASK))));
    }
    Ok(HookState::InPlace)
}

pub(super) fn is_reached(folder: &HooksFolder, hook: GitHook, slot: &Slot) -> bool {
    slot.occupant.is_ours() && may_run(&folder.hook(hook)) && may_run(&slot.path)
}

/// As git asks it, so that a disk mounted with `noexec` counts too.
fn may_run(path: &Path) -> bool {
    #[cfg(unix)]
    return rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok();
    #[cfg(not(unix))]
    return platform::is_executable(path);
}
