//! Following PowerShell: statements, variables, loops over known lists, functions and the location.
//!
//! [`state::PowerShell`] is one running shell. Its methods are spread over these files by the part of the
//! language that they follow. No condition is worked out, so both ways are always followed.

mod arguments;
mod cmdlets;
mod commands;
mod masking;
mod state;
mod statements;
mod strings;
mod syntax;
mod values;

use branchrule_engine::word::Word;

use self::state::Session;
use super::budget::Budget;
use super::status::CommandStatus;
use super::system::{Process, System};

/// Follows a script in a shell of its own.
pub(super) fn run(
    script: &Word,
    process: &Process<'_>,
    system: &mut dyn System,
    budget: &Budget,
) -> CommandStatus {
    let mut session = Session::new(process.cwd);
    statements::evaluate(script, &mut session, process.env, system, budget);
    CommandStatus::Unknown
}
