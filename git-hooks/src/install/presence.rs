//! Whether the git hooks are installed, for callers that cannot afford to start git.

use anyhow::Result;
use branchrule_engine::repo::Repo;

use super::git_hook::GitHook;
use super::health::{HookHealth, HookState, is_reached};
use super::layout::HooksFolder;
use super::occupant::{Slot, installed_settings};
use super::{config, repository};
use crate::hook::Hook;

/// Whether branchrule's git hooks act in a repository.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HookPresence {
    /// git runs them, and the rule applies here.
    Active,
    /// They were installed, but git no longer runs them, as after the repository has moved.
    /// `branchrule install` brings them back.
    Lost,
    /// They are not installed, or they leave this repository alone.
    Absent,
}

impl HookPresence {
    /// Reads a few files. It starts git only in a repository whose hooks seem to be lost.
    pub fn of(repo: &Repo) -> Result<Self> {
        let config = repo.objects().config_snapshot();
        let top = repo.work_dir().unwrap_or(repo.git_dir());
        let folder = match config.string(config::HOOKS_PATH) {
            Some(value) => HooksFolder::at(top.join(config::expand(value)?)),
            None => HooksFolder::inside(repo.common_dir()),
        };
        if let Some(settings) = installed_settings(&folder)? {
            if repo.exemption(settings.scope)?.is_some() {
                return Ok(Self::Absent);
            }
            let slot = Slot::find(&folder, GitHook::PRE_PUSH)?;
            if is_reached(&folder, GitHook::PRE_PUSH, &slot) {
                return Ok(Self::Active);
            }
        }
        let Some(installed) = repository::installed_inside(repo)? else {
            return Ok(Self::Absent);
        };
        if repo.exemption(installed.scope)?.is_some() {
            return Ok(Self::Absent);
        }
        Ok(match HookHealth::of(repo)?.fault() {
            Some(_) => Self::Lost,
            None => Self::Active,
        })
    }
}

/// Whether git is about to run branchrule's `pre-push` script, of this release or an earlier one.
pub fn runs_our_pre_push(repo: &Repo) -> Result<bool> {
    let hooks = HookHealth::of(repo)?.hooks;
    let is_ours = |state| hooks.contains(&(Hook::PrePush, state));
    Ok(is_ours(HookState::InPlace) || is_ours(HookState::Outdated))
}
