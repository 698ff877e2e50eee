//! What a simulation finds.

use std::path::PathBuf;

use branchrule_engine::name::TypedName;
use branchrule_engine::suggest::Suggestion;
use branchrule_engine::verdict::Verdict;

/// A denial spells out this many names, which keeps it within what an agent is shown.
pub(crate) const MOST_NAMED: usize = 150;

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
    /// The name to use instead, as a command would spell it. It keeps any computed parts.
    pub suggestion: Option<Suggestion<String>>,
    /// What to do with that name, in sentences, unless it is just to stand in the command.
    pub(crate) next_steps: Vec<String>,
    /// Which part of the name is wrong, under a rule whose formats do not make that plain.
    pub(crate) wrong_part: Option<String>,
    /// The rule that the name breaks, in a sentence.
    pub(crate) broken_rule: Option<String>,
}
