//! The built-in commands that change the shell itself.

use std::rc::Rc;

use branchrule_engine::args::Parsed;
use branchrule_engine::word::Word;

use super::conditions;
use super::scope::POSITIONAL;
use super::state::{Bash, Jump};
use crate::shell::input::Input;
use crate::shell::programs::ShellOptions;
use crate::shell::script::ScriptText;
use crate::shell::status::CommandStatus;

impl Bash<'_> {
    pub(super) fn builtin_or_program(&mut self, argv: &[Word]) -> CommandStatus {
        let Some((name, args)) = argv.split_first() else {
            return CommandStatus::Success;
        };
        match (name.as_str().unwrap_or_default(), args) {
            (":", _) => CommandStatus::Success,
            ("cd", _) => self.cd(operands(args).next()),
            ("pushd", _) => self.pushd(args),
            ("popd", _) => self.popd(),
            ("eval", _) => self.evaluate(&ScriptText::new(&Word::join(args, " "))),
            ("trap", [action, _, ..]) => {
                self.subshell(|shell| shell.evaluate(&ScriptText::new(action)));
                CommandStatus::Success
            }
            ("source" | ".", _) => self.source(args),
            ("builtin" | "command", [first, ..]) if !first.starts_with("-") => {
                self.nested(|shell| shell.builtin_or_program(args))
            }
            ("exec", [_, ..]) => {
                let status = self.program(argv);
                self.jump = Some(Jump::Exit);
                status
            }
            ("test", condition) | ("[", [condition @ .., _]) => conditions::test(condition),
            ("set", _) => self.set(args),
            ("shift", _) => self.shift(args.first()),
            ("unset", _) => {
                for name in operands(args).filter_map(Word::as_str) {
                    self.scope.unset(name);
                }
                CommandStatus::Success
            }
            ("read", _) => self.read(args),
            ("mapfile" | "readarray" | "getopts" | "let", _) => self.set_all_unknown(args),
            ("printf", [option, variable, ..]) if option == "-v" => {
                self.set_all_unknown(std::slice::from_ref(variable))
            }
            ("printf", [_, ..]) | ("echo", _) | ("cat", []) => {
                self.print_with(name, args);
                CommandStatus::Success
            }
            _ => self.program(argv),
        }
    }

    fn cd(&mut self, target: Option<&Word>) -> CommandStatus {
        let target = match target {
            None => self.scalar("HOME"),
            Some(target) if target == "-" => self.scalar("OLDPWD"),
            Some(target) => target.clone(),
        };
        let folder = self.scope.settings.cwd.join(&target).without_dots();
        if !self.budget.spend_on_word(&folder.to_word()) {
            return CommandStatus::Unknown;
        }
        if !self.system.may_have_folder(&folder) {
            return CommandStatus::Failure;
        }
        self.scope.change_folder(Rc::new(folder));
        CommandStatus::Success
    }

    fn pushd(&mut self, args: &[Word]) -> CommandStatus {
        let before = Rc::clone(&self.scope.settings.cwd);
        let status = self.cd(Some(operands(args).next().unwrap_or(&Word::unknown())));
        let folders = &mut self.scope.settings.pushed_folders;
        if status == CommandStatus::Success && self.budget.spend(folders.len()) {
            Rc::make_mut(folders).push(before);
        }
        status
    }

    fn popd(&mut self) -> CommandStatus {
        let Some(folder) = Rc::make_mut(&mut self.scope.settings.pushed_folders).pop() else {
            return CommandStatus::Failure;
        };
        self.scope.change_folder(folder);
        CommandStatus::Success
    }

    fn source(&mut self, args: &[Word]) -> CommandStatus {
        if args.first().is_some_and(|file| file == "/dev/stdin") {
            let script = std::mem::replace(&mut self.stdin, Input::unknown()).rest();
            if !script.is_wholly_unknown() {
                return self.evaluate(&ScriptText::new(&script));
            }
        }
        self.scope.has_sourced_a_file = true;
        self.program(&[&["source".into()], args].concat())
    }

    fn set(&mut self, args: &[Word]) -> CommandStatus {
        let mut options = ShellOptions::default();
        options.exits_on_error = self.scope.settings.exits_on_error;
        if let Some(positional) = options.read(args) {
            self.scope.set_array(POSITIONAL, positional.into());
        }
        self.scope.settings.exits_on_error = options.exits_on_error;
        CommandStatus::Success
    }

    fn shift(&mut self, count: Option<&Word>) -> CommandStatus {
        let count = count.map_or(Some("1"), Word::as_str);
        let Some(Ok(count)) = count.map(str::parse::<usize>) else {
            self.scope.set_unknown(POSITIONAL);
            return CommandStatus::Unknown;
        };
        let positional = self.variable(POSITIONAL).unwrap_or_default();
        let Some(rest) = positional.get(count..) else {
            return CommandStatus::Failure;
        };
        self.scope.set_array(POSITIONAL, rest.into());
        CommandStatus::Success
    }

    /// Takes a line of input, if that is known and is split at white space.
    fn read(&mut self, args: &[Word]) -> CommandStatus {
        let separators: Vec<char> = self.scope.separators().chars().collect();
        let is_plain =
            |line: &String| !line.contains('\\') && separators.iter().all(|c| c.is_whitespace());
        let (Some(parsed), Some(line)) = (
            Parsed::read("-r", args),
            self.stdin.take_line().filter(is_plain),
        ) else {
            return self.set_all_unknown(args);
        };
        self.budget.spend_on_bytes(line.len());

        let separators = separators.as_slice();
        let mut rest = line.trim_end_matches('\n').trim_matches(separators);
        let mut names = parsed
            .operands
            .iter()
            .filter_map(|name| name.as_str())
            .peekable();
        if names.peek().is_none() {
            self.scope.set("REPLY", rest.into());
        }
        while let Some(name) = names.next() {
            let (value, after) = match rest.split_once(separators) {
                Some(split) if names.peek().is_some() => split,
                _ => (rest, ""),
            };
            self.scope.set(name, value.into());
            rest = after.trim_start_matches(separators);
        }
        CommandStatus::success_if(line.ends_with('\n'))
    }

    /// For a builtin that gives the variables among its operands values that are not worked out.
    fn set_all_unknown(&mut self, args: &[Word]) -> CommandStatus {
        for operand in operands(args) {
            let text = operand.known_start().to_string();
            if let Some(name) = text.split(['=', '+']).next() {
                self.scope.set_unknown(name);
            }
        }
        CommandStatus::Unknown
    }
}

fn operands(args: &[Word]) -> impl Iterator<Item = &Word> {
    args.iter()
        .filter(|arg| !arg.starts_with("-") || *arg == "-")
}
