//! What an agent reports, in the same terms for every agent.

use std::path::PathBuf;

use branchrule_engine::name::BranchName;

use crate::shell::Dialect;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Event {
    BeforeTool(ToolCall),
    /// A skill is about to run a command of its own.
    BeforeSkillCommand(ToolCall),
    AfterTool(ToolCall),
    EnteredWorktree(PathBuf),
    SessionStart,
    SubagentStart,
    Stop(TurnEnd),
    Other,
}

/// The session that an event comes from.
pub(crate) struct Session {
    pub(crate) id: String,
    pub(crate) is_in_subagent: bool,
    /// Whether it only plans or answers a tool, as when Orca asks for a slug or a commit message.
    /// Nothing is renamed for it.
    pub(crate) is_only_advising: bool,
}

/// The agent is about to end its turn.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TurnEnd {
    /// Its last message.
    pub(crate) reply: String,
    /// Whether a hook has stopped it from doing so already.
    pub(crate) was_kept_going: bool,
    /// Whether a subagent or the like works on, and may be using the branch's name.
    pub(crate) has_background_work: bool,
}

/// What a tool does.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ToolCall {
    Shell {
        command: String,
        dialect: Dialect,
        cwd: PathBuf,
    },
    Edit(Vec<Edit>),
    /// An MCP tool makes a branch, in a repository here or else on a forge.
    NewBranch {
        name: BranchName,
        repo: Option<PathBuf>,
    },
    Other,
}

/// A change to one file.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub(crate) path: PathBuf,
    pub(crate) content: NewContent,
}

/// What an [`Edit`] leaves in its file.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum NewContent {
    Whole(String),
    Replacements(Vec<Replacement>),
    Unknown,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Replacement {
    pub(crate) old: String,
    pub(crate) new: String,
    pub(crate) is_everywhere: bool,
}

impl NewContent {
    /// The text of a file that held `old`, if it can be told.
    pub(crate) fn applied_to(&self, old: &str) -> Option<String> {
        let replacements = match self {
            Self::Whole(text) => return Some(text.clone()),
            Self::Replacements(replacements) => replacements,
            Self::Unknown => return None,
        };
        let mut text = old.to_owned();
        for Replacement {
            old,
            new,
            is_everywhere,
        } in replacements
        {
            if old.is_empty() || !text.contains(old) {
                return None;
            }
            text = if *is_everywhere {
                text.replace(old, new)
            } else {
                text.replacen(old, new, 1)
            };
        }
        Some(text)
    }
}
