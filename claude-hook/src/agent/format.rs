//! What branchrule must know about an agent. Each agent's file implements this.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::platform;
use branchrule_engine::repo::{Repo, Scope, worktrees};
use serde_json::Value;

use super::entry::{Entry, EntryOptions};
use super::input::fields::Fields;
use crate::decision::Decision;
use crate::event::{Event, Session};
use crate::json_text::Syntax;

pub(crate) trait AgentFormat {
    /// Whether this agent sent an event that came through Claude Code's entries.
    fn is_sender(&self, _fields: &Fields) -> bool {
        false
    }

    /// The folder that the agent works in, if the event says.
    fn cwd(&self, fields: &Fields) -> Option<String> {
        fields.first_text(&["cwd"])
    }

    fn event(&self, fields: &Fields, cwd: &Path) -> Result<Event>;

    fn session(&self, fields: &Fields) -> Session {
        Session {
            id: fields.text("session_id").unwrap_or_default(),
            is_in_subagent: fields.text("agent_id").is_some(),
            is_only_advising: fields.text("permission_mode").as_deref() == Some("plan"),
        }
    }

    /// Whether the agent would put a question about this event to the user.
    fn can_ask(&self, _fields: &Fields) -> bool {
        true
    }

    /// Whether the agent denies a tool call when a hook fails.
    fn denies_on_failure(&self) -> bool {
        false
    }

    fn answer(&self, event: &Event, decision: &Decision) -> Value;

    /// The answer when there is nothing to say.
    fn empty_answer(&self) -> Option<Value> {
        None
    }

    /// The first is the one for shell commands.
    fn entries(&self, options: &EntryOptions) -> Vec<Entry>;

    fn settings_files(&self) -> SettingsLocations;

    /// The folder with the user's own settings.
    fn user_folder(&self) -> Result<PathBuf>;

    /// Whether settings with this content turn our hooks off.
    fn switches_off(&self, settings: &Value) -> bool {
        settings["disableAllHooks"] == true
    }

    /// Why the agent would skip these entries, if it would.
    fn skip_reason(&self, _loaded: &LoadedSettings<'_>) -> Result<Option<SkipReason>> {
        Ok(None)
    }
}

/// Where an agent keeps its hooks, and how.
pub(crate) struct SettingsLocations {
    /// The file that a team shares, from the top of the worktree.
    pub(crate) project: &'static str,
    /// Whether the agent finds that file when it is started in a subfolder.
    pub(crate) is_found_from_below: bool,
    /// More files that the agent reads in a project, likewise.
    pub(crate) others: &'static [&'static str],
    /// The user's file, from [`AgentFormat::user_folder`].
    pub(crate) user: &'static str,
    pub(crate) layout: HookLayout,
    pub(crate) syntax: Syntax,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HookLayout {
    /// An event has a list of groups, each with a matcher and its hooks.
    Grouped,
    /// An event has a list of hooks, and the file has a `version`.
    Flat,
}

/// A settings file that has our entries, or is about to.
pub(crate) struct LoadedSettings<'a> {
    pub(crate) file: &'a Path,
    pub(crate) settings: &'a Value,
    pub(crate) scope: Scope,
    /// The repository that the agent would work in. `None` stands for any.
    pub(crate) repo: Option<&'a Repo>,
}

/// Why an agent would skip our entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkipReason {
    /// What is in the way, as a clause about the agent.
    pub cause: String,
    /// What the user can do about it.
    pub fix: String,
}

impl LoadedSettings<'_> {
    /// The top of the repository's worktree.
    pub(super) fn top(&self) -> Option<&Path> {
        self.repo?.work_dir()
    }

    /// The top of its main worktree, whose trust agents extend to the linked ones.
    pub(super) fn main_top(&self) -> Result<Option<PathBuf>> {
        match self.repo {
            Some(repo) => worktrees::main_work_dir(repo),
            None => Ok(None),
        }
    }
}

impl SkipReason {
    pub(crate) fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            fix: fix.into(),
        }
    }

    /// A key in a file turns hooks off.
    pub(super) fn switched_off(key: &str, file: &Path) -> Self {
        Self::new(
            "its hooks are disabled",
            format!("remove {key} from {}", file.display()),
        )
    }
}

/// The path in an environment variable, or else this one from the home folder.
pub(super) fn path_in_variable(variable: &str, in_home: &str) -> Result<PathBuf> {
    match std::env::var_os(variable) {
        Some(path) if !path.is_empty() => Ok(path.into()),
        _ => Ok(platform::home()?.join(in_home)),
    }
}

pub(super) fn variable_is(variable: &str, value: &str) -> bool {
    std::env::var_os(variable).is_some_and(|actual| actual == value)
}
