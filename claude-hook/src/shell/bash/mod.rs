//! Following bash.
//!
//! [`state::Bash`] is one running shell. Its methods are spread over these files by the part of the
//! language that they follow.

mod braces;
mod builtins;
mod compound;
mod conditions;
mod edits;
mod fields;
mod lists;
mod parameters;
mod parse;
mod pieces;
mod printing;
mod scope;
mod simple;
mod state;
mod words;

use self::scope::ShellScope;
use self::state::Bash;
use super::budget::Budget;
use super::programs::ShellCall;
use super::script::ScriptText;
use super::status::CommandStatus;
use super::system::{Process, System};

/// Follows a script in a shell of its own.
pub(super) fn run(
    call: &ShellCall,
    process: &Process<'_>,
    system: &mut dyn System,
    budget: &Budget,
) -> CommandStatus {
    let mut shell = Bash {
        system,
        budget,
        inherited: process.env,
        scope: ShellScope::new(process.cwd, &call.parameters),
        script: ScriptText::default(),
        stdin: process.stdin.clone(),
        stdout: None,
        jump: None,
        last_status: CommandStatus::Success,
        is_tested: false,
    };
    shell.scope.settings.exits_on_error = call.exits_on_error;
    shell.evaluate(&ScriptText::new(&call.script))
}
