//! Following one simple command: its redirections, its assignments, and what its name calls.

use branchrule_engine::args::program_name;
use branchrule_engine::word::Word;
use shuck_ast::{
    ArrayElem, Assignment, AssignmentValue, DeclClause, DeclOperand, Redirect, RedirectKind,
    RedirectTarget, SimpleCommand,
};

use super::fields::Globs;
use super::scope::{Function, POSITIONAL, unknown_value};
use super::state::{Bash, Jump};
use crate::shell::input::Input;
use crate::shell::programs::{is_shell, is_wrapper, is_writer};
use crate::shell::status::CommandStatus;
use crate::shell::system::Process;

/// What `declare` and its like do to each variable that they are given.
struct VariableAttributes {
    is_exported: bool,
    is_local: bool,
    /// Whether its values are converted in a way that is not worked out, as by `-i` or `-u`.
    is_converted: bool,
}

impl Bash<'_> {
    /// Follows a command's redirections, and returns its input if they change that.
    pub(super) fn redirect(&mut self, redirects: &[Redirect]) -> Option<Input> {
        let mut input = None;
        for redirect in redirects {
            let is_stdin = redirect.fd.is_none_or(|fd| fd == 0);
            let word = match &redirect.target {
                RedirectTarget::Word(word) => word,
                RedirectTarget::Heredoc(heredoc) => {
                    let text = self.heredoc(&heredoc.body);
                    if is_stdin {
                        input = Some(Input::new(text));
                    }
                    continue;
                }
            };
            match redirect.kind {
                RedirectKind::Output
                | RedirectKind::Clobber
                | RedirectKind::Append
                | RedirectKind::OutputBoth
                | RedirectKind::ReadWrite => self.write_to(word),
                RedirectKind::DupOutput if !is_descriptor(word.span.slice(self.script.text())) => {
                    self.write_to(word);
                }
                RedirectKind::HereString if is_stdin => {
                    let mut text = self.text(word);
                    text.push_known("\n");
                    input = Some(Input::new(text));
                }
                kind => {
                    self.text(word);
                    if is_stdin && kind != RedirectKind::DupOutput {
                        input = Some(Input::unknown());
                    }
                }
            }
        }
        input
    }

    fn write_to(&mut self, target: &shuck_ast::Word) {
        // bash refuses a target that expands to several words.
        if let [target] = self.fields([target], Globs::MatchedOrKept).as_slice()
            && let Some(path) = self.scope.settings.cwd.file(target)
        {
            self.system.write(path);
        }
    }

    pub(super) fn simple(&mut self, command: &SimpleCommand) -> CommandStatus {
        self.last_status = CommandStatus::Success;
        let mut argv = self.fields([&command.name], Globs::Kept);
        if argv.first().is_some_and(|name| self.may_write_files(name)) {
            argv.extend(self.fields(&command.args, Globs::MatchedOrKept));
        } else {
            argv.extend(self.fields(&command.args, Globs::Kept));
        }
        if argv.is_empty() {
            for assignment in &command.assignments {
                self.assign(assignment);
            }
            return self.last_status;
        }

        if command.assignments.is_empty() {
            return self.call(&argv);
        }
        self.scope.open_frame();
        for assignment in &command.assignments {
            let name = assignment.target.name.as_str();
            self.scope.make_local(name);
            self.assign(assignment);
            self.scope.export(name);
        }
        let status = self.call(&argv);
        self.scope.close_frame();
        status
    }

    /// Only then is a glob worth matching against the disk.
    fn may_write_files(&self, command: &Word) -> bool {
        let name = program_name(command).unwrap_or_default();
        is_writer(&name)
            || is_wrapper(&name)
            || is_shell(&name)
            || self.scope.function(command).is_some()
    }

    fn call(&mut self, argv: &[Word]) -> CommandStatus {
        match self.scope.function(&argv[0]) {
            Some(function) => self.call_function(&function, &argv[1..]),
            None => self.builtin_or_program(argv),
        }
    }

    fn call_function(&mut self, function: &Function, args: &[Word]) -> CommandStatus {
        self.scope.open_frame();
        self.scope.make_local(POSITIONAL);
        self.scope.set_array(POSITIONAL, args.into());
        let status = self.within(function.script.clone(), |shell| {
            shell.statement(&function.body)
        });
        self.scope.close_frame();
        if self.jump == Some(Jump::Return) {
            self.jump = None;
        }
        status
    }

    pub(super) fn program(&mut self, argv: &[Word]) -> CommandStatus {
        self.print(&Word::unknown());
        let env = |name: &str| {
            let inherited = (self.inherited)(name);
            match self.scope.get(name) {
                // A variable that came from the environment stays in it, whatever its new value.
                Some(own) if inherited.is_some() || self.scope.is_exported(name) => {
                    own.first().cloned()
                }
                _ => inherited,
            }
        };
        let process = Process {
            cwd: &self.scope.settings.cwd,
            env: &env,
            stdin: &self.stdin,
        };
        self.system.run(argv, &process)
    }

    /// `export`, `local`, `declare` and their like.
    pub(super) fn declare(&mut self, clause: &DeclClause) -> CommandStatus {
        let builtin = clause.variant.as_str();
        let mut attributes = VariableAttributes {
            is_exported: builtin == "export",
            is_local: matches!(builtin, "local" | "declare" | "typeset"),
            is_converted: false,
        };
        for operand in &clause.operands {
            let (name, assignment) = match operand {
                DeclOperand::Assignment(assignment) => (&assignment.target.name, Some(assignment)),
                DeclOperand::Name(variable) => (&variable.name, None),
                DeclOperand::Flag(word) | DeclOperand::Dynamic(word) => {
                    let text = self.text(word);
                    self.declare_computed(&text, &mut attributes);
                    continue;
                }
            };
            let name = name.as_str();
            if attributes.is_local {
                self.scope.make_local(name);
            }
            if let Some(assignment) = assignment {
                self.assign(assignment);
            } else if builtin == "local" {
                self.scope.unset(name);
            }
            if attributes.is_converted {
                self.scope.set_unknown(name);
            }
            if attributes.is_exported {
                self.scope.export(name);
            }
        }
        CommandStatus::Success
    }

    /// Takes an operand of `declare` that turns out to be options or an assignment.
    fn declare_computed(&mut self, operand: &Word, attributes: &mut VariableAttributes) {
        if let Some(letters) = operand.as_str().and_then(|text| text.strip_prefix('-')) {
            attributes.is_exported |= letters.contains('x');
            attributes.is_local &= !letters.contains('g');
            attributes.is_converted |= letters.contains(['i', 'l', 'u', 'n', 'A']);
        } else if let Some((name, value)) = operand.split_once("=")
            && let Some(name) = name.as_str()
        {
            self.scope.set(name, value);
        }
    }

    fn assign(&mut self, assignment: &Assignment) {
        let name = assignment.target.name.as_str();
        let mut values = Vec::new();
        if assignment.append {
            values = self.variable(name).unwrap_or_default();
        }
        match &assignment.value {
            AssignmentValue::Scalar(word) => {
                values.push(self.text(word));
                if assignment.target.subscript.is_some() {
                    self.scope.set_unknown(name);
                } else {
                    self.scope.set(name, Word::join(&values, ""));
                }
            }
            AssignmentValue::Compound(array) => {
                for element in &array.elements {
                    match element {
                        ArrayElem::Sequential(value) => {
                            values.extend(self.fields([&value.word], Globs::MatchedOrUnknown))
                        }
                        ArrayElem::Keyed { .. } | ArrayElem::KeyedAppend { .. } => {
                            values.push(unknown_value(name));
                        }
                    }
                }
                self.scope.set_array(name, values);
            }
        }
    }
}

/// `>&` takes a descriptor, as in `2>&1`, or else a file for both streams.
fn is_descriptor(written: &str) -> bool {
    written.contains('$')
        || written
            .chars()
            .all(|c| c.is_ascii_digit() || "-'\"".contains(c))
}
