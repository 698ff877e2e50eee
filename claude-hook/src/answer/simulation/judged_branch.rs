//! What a simulation finds.

use std::path::PathBuf;

use branchrule_engine::name::{BranchName, TypedName};
use branchrule_engine::suggest::IncompleteName;
use branchrule_engine::verdict::Verdict;
use branchrule_engine::word::Word;

/// A denial spells out this many names, which keeps it within what an agent is shown.
pub(in crate::answer) const MOST_NAMED: usize = 150;

/// A branch that a command would create or publish, and the verdict on it.
#[derive(Clone, Debug)]
pub struct JudgedBranch {
    /// Its name.
    pub name: TypedName,
    /// The top of the worktree in which the command would run, unless that is computed.
    pub worktree: Option<PathBuf>,
    /// Whether the name would appear on a remote.
    pub is_push: bool,
    /// The engine's answer.
    pub verdict: Verdict,
    pub(in crate::answer) remedy: Option<Remedy>,
    /// Which part of the name is wrong, under a rule whose formats do not make that plain.
    pub(in crate::answer) wrong_part: Option<String>,
    /// The rule that the name breaks, in a sentence.
    pub(in crate::answer) broken_rule: Option<String>,
}

/// What to do about a name that fails.
#[derive(Clone, Debug)]
pub(in crate::answer) enum Remedy {
    /// Write this name in its place. It keeps any computed parts.
    Use(Word),
    /// The name needs a part that only the user can supply.
    AskUser {
        name: IncompleteName,
        /// What to do with the whole name, unless it is to stand in the command.
        next_step: Option<&'static str>,
    },
    /// The branch exists, and this command renames it.
    Rename {
        name: BranchName,
        command: String,
        note: Option<String>,
    },
    /// The branch must keep its name here, and this command pushes it under a good one.
    PushAs { name: BranchName, command: String },
    /// The hook renames the branch if this command is what pushes it.
    PushHead { name: BranchName, command: String },
}

impl JudgedBranch {
    /// The name to use instead, or what is missing for one, in a sentence for a person.
    pub fn advice(&self) -> Option<String> {
        match &self.remedy {
            Some(Remedy::AskUser { name, .. }) => Some(name.advice()),
            _ => self.suggestion().map(|name| format!("Use {name}.")),
        }
    }

    /// The whole name to use instead, as a command would spell it.
    pub(in crate::answer) fn suggestion(&self) -> Option<String> {
        Some(match self.remedy.as_ref()? {
            Remedy::Use(name) => name.spelling(),
            Remedy::AskUser { .. } => return None,
            Remedy::Rename { name, .. }
            | Remedy::PushAs { name, .. }
            | Remedy::PushHead { name, .. } => name.to_string(),
        })
    }
}
