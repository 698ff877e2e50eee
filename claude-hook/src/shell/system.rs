//! What a reader tells its caller, and the one thing that it asks.

use std::path::PathBuf;

use branchrule_engine::word::Word;

use super::input::Input;
use super::location::Location;
use super::status::CommandStatus;

/// The machine on which a command would run.
pub(crate) trait System {
    /// This program would run here with these arguments. `argv` starts with its name.
    fn run(&mut self, argv: &[Word], process: &Process<'_>) -> CommandStatus;

    /// This file or folder would be written, moved or removed.
    fn write(&mut self, path: PathBuf);

    /// Whether this folder is there, or may be once the earlier programs have run.
    fn may_have_folder(&self, folder: &Location) -> bool;
}

/// The value of each environment variable; `None` for one that is not set.
pub(super) type Environment<'a> = &'a dyn Fn(&str) -> Option<Word>;

/// What a program inherits.
#[derive(Clone, Copy)]
pub(crate) struct Process<'a> {
    pub(crate) cwd: &'a Location,
    pub(crate) env: Environment<'a>,
    pub(crate) stdin: &'a Input,
}
