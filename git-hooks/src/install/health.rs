//! Whether git still reaches our hooks from here. Nobody else's hook is run to find out.

use anyhow::Result;
use branchrule_engine::repo::{Repo, Scope};

use super::gits::older_git;
use super::program::{self, ProgramLookup};
use super::scripts::health::ScriptHealth;
use super::settings::HookSettings;
use super::state::HookFault::{self, OlderGit, SectionEdited, VitePlus};
use super::state::HookState::{self, Broken};
use super::{own_line, sections};
use crate::hook::Hook;

/// The git hooks of one worktree, as its files and config have them.
pub struct HookHealth {
    /// Each hook that should fire, and whether it does.
    pub hooks: Vec<(Hook, HookState)>,
    /// How the install that git reaches was made, if there is one.
    settings: Option<HookSettings>,
    /// What only scripts can suffer from.
    pub scripts: ScriptHealth,
}

impl HookHealth {
    /// Looks at the config and the files. It runs no hook.
    pub fn of(repo: &Repo) -> Result<Self> {
        let scripts = ScriptHealth::of(repo)?;
        let in_config = sections::whole_install(repo).filter(|_| repo.work_dir().is_some());
        let mut health = Self {
            hooks: Vec::new(),
            settings: scripts.settings.clone().or(in_config.clone()),
            scripts,
        };
        if in_config.is_some() && older_git().is_none() {
            health.scripts.vite_plus = None;
        }
        for hook in health.expected_hooks(repo)? {
            let state = health.state(repo, hook, in_config.is_some())?;
            health.hooks.push((hook, state));
        }
        Ok(health)
    }

    /// Whose install git reaches.
    pub fn scope(&self) -> Scope {
        self.settings
            .as_ref()
            .map_or(Scope::Repository, |it| it.scope)
    }

    /// The first thing that keeps a hook from firing.
    pub fn fault(&self) -> Option<&HookFault> {
        self.hooks.iter().find_map(|(_, state)| match state {
            Broken(fault) => Some(fault),
            _ => None,
        })
    }

    /// Which program the hooks start, with no more than a desktop app's `PATH`. It is not run,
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

    fn expected_hooks(&self, repo: &Repo) -> Result<Vec<Hook>> {
        if repo.work_dir().is_none() {
            return Ok(vec![Hook::PreReceive]);
        }
        let is_push_only = match &self.settings {
            Some(settings) => settings.push_only,
            None => {
                own_line::calls_us(repo, Hook::PrePush)?
                    && !own_line::calls_us(repo, Hook::ReferenceTransaction)?
            }
        };
        // vite-plus has no `reference-transaction`.
        if is_push_only || self.scripts.vite_plus.is_some() {
            return Ok(vec![Hook::PrePush]);
        }
        Ok(vec![Hook::ReferenceTransaction, Hook::PrePush])
    }

    fn state(&self, repo: &Repo, hook: Hook, is_in_config: bool) -> Result<HookState> {
        let (script, section) = (self.scripts.state(hook)?, sections::state(repo, hook)?);
        // A command that was cut short can fail whatever the script does.
        if matches!(section, Broken(SectionEdited(_))) {
            return Ok(section);
        }
        if let Some(file) = &self.scripts.vite_plus
            && !own_line::is_in(file, hook)?
        {
            return Ok(Broken(VitePlus(file.clone())));
        }
        if !matches!(script, Broken(_)) {
            return Ok(script);
        }
        let section = match (section, older_git()) {
            (HookState::InPlace, None) if is_in_config || !self.scripts.are_there => {
                return Ok(HookState::InPlace);
            }
            (HookState::InPlace, Some(git)) => Broken(OlderGit(git.into())),
            (section, _) => section,
        };
        Ok(if own_line::calls_us(repo, hook)? {
            HookState::WiredByHand
        } else if is_in_config && !self.scripts.are_there {
            section
        } else {
            script
        })
    }
}
