//! One running shell, and the ways to follow a part of a script apart from the rest.

use branchrule_engine::word::Word;

use super::scope::ShellScope;
use crate::shell::budget::Budget;
use crate::shell::input::Input;
use crate::shell::script::ScriptText;
use crate::shell::status::CommandStatus;
use crate::shell::system::{Environment, System};

pub(super) struct Bash<'a> {
    pub(super) system: &'a mut dyn System,
    pub(super) budget: &'a Budget,
    pub(super) inherited: Environment<'a>,
    pub(super) scope: ShellScope,
    /// The text that the current syntax tree points into.
    pub(super) script: ScriptText,
    pub(super) stdin: Input,
    /// What has been printed, while that goes into a pipe.
    pub(super) stdout: Option<Word>,
    /// The jump that is under way.
    pub(super) jump: Option<Jump>,
    /// `$?`
    pub(super) last_status: CommandStatus,
    /// Whether the status is about to be tested, so that a failure ends no script under `set -e`.
    pub(super) is_tested: bool,
}

/// A command that skips those after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    Break,
    Continue,
    Return,
    Exit,
}

impl Bash<'_> {
    /// Follows something one level down, unless that is past a limit.
    pub(super) fn nested(
        &mut self,
        follow: impl FnOnce(&mut Self) -> CommandStatus,
    ) -> CommandStatus {
        let Some(_level) = self.budget.enter() else {
            return CommandStatus::Unknown;
        };
        follow(self)
    }

    /// Follows a syntax tree that points into another text.
    pub(super) fn within<T>(
        &mut self,
        script: ScriptText,
        follow: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.script, script);
        let result = follow(self);
        self.script = outer;
        result
    }

    /// Follows something whose variables, folder and `exit` stay inside it.
    pub(super) fn subshell(
        &mut self,
        follow: impl FnOnce(&mut Self) -> CommandStatus,
    ) -> CommandStatus {
        self.scope.begin();
        let status = follow(self);
        self.scope.roll_back();
        self.jump = None;
        status
    }

    /// Follows something that may or may not run. What it changes is unknown afterwards.
    pub(super) fn maybe(
        &mut self,
        follow: impl FnOnce(&mut Self) -> CommandStatus,
    ) -> CommandStatus {
        self.scope.begin();
        follow(self);
        match self.jump.take() {
            // The rest of the script runs only if this part did not.
            Some(Jump::Exit) => self.scope.roll_back(),
            _ => self.scope.make_changes_unknown(),
        }
        CommandStatus::Unknown
    }

    /// Follows a condition.
    pub(super) fn tested(
        &mut self,
        follow: impl FnOnce(&mut Self) -> CommandStatus,
    ) -> CommandStatus {
        let outer = std::mem::replace(&mut self.is_tested, true);
        let status = follow(self);
        self.is_tested = outer;
        status
    }
}
