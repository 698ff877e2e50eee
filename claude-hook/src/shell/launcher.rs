//! Following one program into those that it starts, and into the files that it writes.

use std::path::PathBuf;

use branchrule_engine::args::program_name;
use branchrule_engine::word::Word;

use super::budget::Budget;
use super::dialect::Dialect;
use super::input::Input;
use super::location::Location;
use super::programs::{self, ShellCall, WrappedCommand};
use super::status::CommandStatus;
use super::system::{Process, System};
use super::{bash, powershell};

/// Follows a script in a shell of its own. `parameters` are `$0` and the positional ones.
pub(crate) fn follow(
    dialect: Dialect,
    script: &Word,
    parameters: &[Word],
    process: &Process<'_>,
    system: &mut dyn System,
    budget: &Budget,
) -> CommandStatus {
    let call = ShellCall {
        dialect,
        script: script.clone(),
        parameters: parameters.into(),
        exits_on_error: false,
    };
    Launcher { system, budget }.run_shell(&call, process)
}

/// Stands between a reader and the real [`System`], which so sees `git` and not `sudo sh -c git`.
struct Launcher<'a> {
    system: &'a mut dyn System,
    budget: &'a Budget,
}

impl System for Launcher<'_> {
    fn run(&mut self, argv: &[Word], process: &Process<'_>) -> CommandStatus {
        let Some((program, args)) = argv.split_first() else {
            return CommandStatus::Success;
        };
        let name = program_name(program).unwrap_or_default();
        match name.as_str() {
            "true" => return CommandStatus::Success,
            "false" => return CommandStatus::Failure,
            "find" => {
                for command in programs::commands_of_find(args) {
                    self.run_nested(&command, process);
                }
            }
            _ => {}
        }
        if let Some(wrapped) = programs::unwrap(&name, args) {
            return self.run_wrapped(&wrapped, process);
        }
        if let Some((call, stdin)) = programs::shell_call(&name, args, process.stdin) {
            let stdin: &Input = &stdin;
            return self.run_shell(&call, &Process { stdin, ..*process });
        }
        for path in programs::written_files(&name, args, process.cwd) {
            self.write(path);
        }
        self.system.run(argv, process)
    }

    fn write(&mut self, path: PathBuf) {
        let is_device = path.starts_with("/dev");
        if self.budget.spend(path.iter().count()) && !is_device {
            self.system.write(path);
        }
    }

    fn may_have_folder(&self, folder: &Location) -> bool {
        self.system.may_have_folder(folder)
    }
}

impl Launcher<'_> {
    fn run_shell(&mut self, call: &ShellCall, process: &Process<'_>) -> CommandStatus {
        let budget = self.budget;
        match call.dialect {
            Dialect::Bash => bash::run(call, process, self, budget),
            Dialect::PowerShell => powershell::run(&call.script, process, self, budget),
        }
    }

    fn run_wrapped(&mut self, wrapped: &WrappedCommand, process: &Process<'_>) -> CommandStatus {
        let env = |name: &str| {
            let setting = wrapped.settings.iter().rfind(|(key, _)| key == name);
            match setting {
                Some((_, value)) => Some(value.clone()),
                None => (process.env)(name),
            }
        };
        let cwd = match &wrapped.folder {
            Some(folder) => &process.cwd.join(folder),
            None => process.cwd,
        };
        let process = Process {
            cwd,
            env: &env,
            stdin: process.stdin,
        };
        self.run_nested(&wrapped.command, &process)
    }

    fn run_nested(&mut self, argv: &[Word], process: &Process<'_>) -> CommandStatus {
        let budget = self.budget;
        match budget.enter() {
            Some(_level) if budget.spend_on_words(argv) => self.run(argv, process),
            _ => CommandStatus::Unknown,
        }
    }
}
