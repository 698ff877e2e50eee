//! The agents. All that is particular to one stands in the file with its name.

mod arguments;
pub(crate) mod claude;
mod codex;
mod copilot;
mod cursor;
pub(crate) mod entry;
pub(crate) mod format;
mod gemini;
pub(crate) mod input;
mod released;
mod script;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::files;

pub use self::arguments::Arguments;
use self::format::AgentFormat;
pub(crate) use self::script::TOLD_FOLDER;

/// The folder with what is known of each session, from the repository's state folder.
pub(crate) const SESSIONS_FOLDER: &str = "sessions";

/// A coding agent with a hook format of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    /// Claude Code.
    Claude,
    /// Codex.
    Codex,
    /// Cursor.
    Cursor,
    /// Gemini CLI.
    Gemini,
    /// Copilot CLI.
    Copilot,
}

impl Agent {
    /// Every agent.
    pub const ALL: [Self; 5] = [
        Self::Claude,
        Self::Codex,
        Self::Cursor,
        Self::Gemini,
        Self::Copilot,
    ];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Cursor => "cursor",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
        }
    }

    /// The agent with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|agent| agent.name() == name)
    }

    /// The product's name.
    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::Gemini => "Gemini CLI",
            Self::Copilot => "Copilot CLI",
        }
    }

    /// The settings that a team shares, in the worktree with this top.
    pub fn project_file(self, top: &Path) -> PathBuf {
        top.join(self.format().settings_files().project)
    }

    /// The settings for all of a user's projects.
    pub fn user_file(self) -> Result<PathBuf> {
        let format = self.format();
        Ok(format.user_folder()?.join(format.settings_files().user))
    }

    /// Whether the user has ever started this agent, or set it up.
    pub fn is_in_use(self) -> Result<bool> {
        let folder = self.format().user_folder()?;
        // Orca writes Cursor's `hooks.json`, and a backup of it, whether or not Cursor is installed.
        let names = files::sorted_entries(&folder)?;
        let is_orcas = |path: &PathBuf| path.file_prefix() == Some("hooks".as_ref());
        if self == Self::Cursor && !names.is_empty() && names.iter().all(is_orcas) {
            return Ok(false);
        }
        Ok(folder.try_exists()?)
    }

    /// Whether its entries call the hook at the end of a turn, with the reply and the mode.
    pub(crate) fn reports_turn_ends(self) -> bool {
        matches!(self, Self::Claude | Self::Codex)
    }

    /// Every file that the agent reads hooks from in a project, but for the user's.
    pub(crate) fn files_in_project(self, top: &Path) -> Vec<PathBuf> {
        let files = self.format().settings_files();
        let all = [files.project]
            .into_iter()
            .chain(files.others.iter().copied());
        all.map(|file| top.join(file)).collect()
    }

    pub(crate) fn format(self) -> &'static dyn AgentFormat {
        match self {
            Self::Claude => &claude::Claude,
            Self::Codex => &codex::Codex,
            Self::Cursor => &cursor::Cursor,
            Self::Gemini => &gemini::Gemini,
            Self::Copilot => &copilot::Copilot,
        }
    }
}
