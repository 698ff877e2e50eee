//! What a command's name calls: a function, a cmdlet, or a program.

use branchrule_engine::args::program_name;
use branchrule_engine::word::Word;
use tree_sitter::Node;

use super::cmdlets;
use super::state::{PowerShell, variable_key};
use super::statements::evaluate;
use super::syntax::find;
use super::values::{Argument, command_name, with_slashes};
use crate::shell::input::Input;
use crate::shell::programs::{is_command_option, is_shell};
use crate::shell::system::Process;

impl<'a> PowerShell<'a> {
    /// Follows a command, which is given `input` by the pipeline.
    pub(super) fn command(&mut self, node: Node<'a>, input: Option<Vec<Word>>) -> Vec<Word> {
        let arguments = self.arguments(node);
        if let Some((name, args)) = arguments.split_first() {
            match self.functions.get(&command_name(name)) {
                Some(&function) => self.call(function, args),
                None => self.cmdlet_or_program(node, &arguments, input),
            }
        }
        vec![self.computed(node)]
    }

    fn cmdlet_or_program(
        &mut self,
        node: Node<'a>,
        arguments: &[Argument],
        input: Option<Vec<Word>>,
    ) {
        let name = command_name(&arguments[0]);
        let argv = arguments.concat();
        let operand = argv.iter().skip(1).find(|arg| !arg.starts_with("-"));
        let blocks = || find(node, |kind| kind == "script_block_expression");
        match name.as_str() {
            // A block has no name, as in `& { ... }`.
            "" | "invoke-command" | "measure-command" => {
                for block in blocks() {
                    self.block(block);
                }
            }
            "foreach-object" | "foreach" | "%" => {
                for block in blocks() {
                    self.loop_over("$_", input.clone().unwrap_or_default(), block);
                }
            }
            "set-location" | "cd" | "sl" | "chdir" => self.set_location(operand),
            "push-location" | "pushd" => {
                self.session.pushed_folders.push(self.session.cwd.clone());
                self.set_location(operand);
            }
            "pop-location" | "popd" => {
                if let Some(folder) = self.session.pushed_folders.pop() {
                    self.session.cwd = folder;
                }
            }
            "invoke-expression" | "iex" => {
                let piped = || Word::join(&input.unwrap_or_default(), "\n");
                let script = operand.cloned().unwrap_or_else(piped);
                evaluate(
                    &script,
                    self.session,
                    self.inherited,
                    self.system,
                    self.budget,
                );
            }
            name if cmdlets::is_writer(name) => {
                let cwd = &self.session.cwd;
                for path in cmdlets::written_files(name, &arguments[1..], cwd, self.budget) {
                    self.system.write(path);
                }
                // With its arguments, an alias such as `rm` would be read again as that program.
                self.program(&arguments[0], None);
            }
            _ => self.program(&argv, input),
        }
    }

    fn set_location(&mut self, target: Option<&Word>) {
        let Some(target) = target else { return };
        let folder = self.session.cwd.join(&with_slashes(target)).without_dots();
        if self.budget.spend_on_word(&folder.to_word()) && self.system.may_have_folder(&folder) {
            self.session.cwd = folder;
        }
    }

    fn program(&mut self, argv: &[Word], input: Option<Vec<Word>>) {
        // No branch's name has a backslash, and a path means the same with slashes on every system.
        // Only a shell's script must stay as it is.
        let runs_script = argv
            .first()
            .and_then(program_name)
            .is_some_and(|name| is_shell(&name));
        let mut argv = argv.to_vec();
        for arg in &mut argv {
            if runs_script && is_command_option(arg) {
                break;
            }
            *arg = with_slashes(arg);
        }

        let env = |name: &str| match self
            .session
            .variables
            .get(&variable_key(&format!("env:{name}")))
        {
            Some(values) => Some(Word::join(values, " ")),
            None => (self.inherited)(name),
        };
        let stdin = input.map_or_else(Input::unknown, |lines| Input::new(Word::join(&lines, "\n")));
        let process = Process {
            cwd: &self.session.cwd,
            env: &env,
            stdin: &stdin,
        };
        self.system.run(&argv, &process);
    }

    fn call(&mut self, function: Node<'a>, args: &[Argument]) {
        let Some(outer) = self.session.copy(self.budget) else {
            return;
        };
        if !self.budget.spend_on_bytes(function.byte_range().len()) {
            return;
        }
        let parts = find(function, |kind| {
            kind == "script_parameter" || kind == "statement_list"
        });
        let (parameters, bodies): (Vec<_>, Vec<_>) = parts
            .into_iter()
            .partition(|part| part.kind() == "script_parameter");
        self.bind(&parameters, args);
        for body in bodies {
            self.block(body);
        }
        self.session.variables = outer.variables;
        self.session.arrays = outer.arrays;
    }

    /// Gives each parameter its argument: first by name, then by position. The rest become `$args`.
    fn bind(&mut self, parameters: &[Node<'a>], args: &[Argument]) {
        let mut unbound = Vec::new();
        for &parameter in parameters {
            if let Some(&variable) = find(parameter, |kind| kind == "variable").first() {
                unbound.push(variable_key(self.written(variable)));
            }
        }
        let mut positional = Vec::new();
        let mut args = args.iter();
        while let Some(arg) = args.next() {
            if let Some((given, value)) = cmdlets::parameter(arg)
                && let Some(at) = unbound.iter().position(|name| *name == given)
            {
                let value = value.or_else(|| args.next().cloned());
                self.set(&unbound.remove(at), value.unwrap_or_default());
            } else {
                positional.push(arg.clone());
            }
        }
        let mut positional = positional.into_iter();
        for name in unbound {
            // Its default is not worked out.
            let values = positional.next().unwrap_or_else(|| vec![Word::unknown()]);
            self.set(&name, values);
        }
        self.set("$args", positional.flatten().collect());
    }
}
