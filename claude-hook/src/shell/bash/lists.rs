//! Following statements, and the lists, chains and pipelines that they form.

use std::rc::Rc;

use branchrule_engine::word::Word;
use shuck_ast::{
    BinaryCommand, BinaryOp, BuiltinCommand, Command, CompoundCommand, FunctionDef, Stmt, StmtSeq,
    StmtTerminator,
};

use super::parse;
use super::scope::Function;
use super::state::{Bash, Jump};
use crate::shell::input::Input;
use crate::shell::script::ScriptText;
use crate::shell::status::CommandStatus;

/// About how much larger a syntax tree is than its text.
const TREE_BYTES_PER_BYTE: usize = 32;

impl Bash<'_> {
    /// Follows a script in this shell, as `eval` does.
    pub(super) fn evaluate(&mut self, script: &ScriptText) -> CommandStatus {
        self.nested(|shell| {
            let mut status = CommandStatus::Success;
            for (text, statements) in parse::readable_runs(script, shell.budget) {
                status = shell.within(text, |shell| shell.list(&statements));
            }
            status
        })
    }

    pub(super) fn block(&mut self, body: &StmtSeq) -> CommandStatus {
        self.list(&body.stmts)
    }

    fn list(&mut self, statements: &[Stmt]) -> CommandStatus {
        let mut status = CommandStatus::Success;
        for statement in statements {
            if self.jump.is_some() {
                break;
            }
            if let Some(StmtTerminator::Background(_)) = statement.terminator {
                self.subshell(|shell| shell.statement(statement));
                status = CommandStatus::Success;
            } else {
                status = self.statement(statement);
            }
        }
        status
    }

    pub(super) fn statement(&mut self, statement: &Stmt) -> CommandStatus {
        if !self.budget.spend(1) {
            self.jump = Some(Jump::Exit);
            return CommandStatus::Unknown;
        }
        let own_input = self.redirect(&statement.redirects);
        let outer_input = own_input.map(|input| std::mem::replace(&mut self.stdin, input));
        let status = if statement.negated {
            !self.tested(|shell| shell.command(&statement.command))
        } else {
            self.command(&statement.command)
        };
        if let Some(input) = outer_input {
            self.stdin = input;
        }

        let ends_on_failure = self.scope.settings.exits_on_error && !self.is_tested;
        if status == CommandStatus::Failure && ends_on_failure && counts_for_errexit(statement) {
            self.jump = Some(Jump::Exit);
        }
        self.last_status = status;
        status
    }

    fn command(&mut self, command: &Command) -> CommandStatus {
        match command {
            Command::Simple(command) => self.simple(command),
            Command::Decl(clause) => self.declare(clause),
            Command::Builtin(command) => self.start_jump(command),
            Command::Binary(command) if is_pipe(command) => self.pipeline(command),
            Command::Binary(command) => self.chain(command),
            Command::Compound(command) => self.nested(|shell| shell.compound(command)),
            Command::Function(definition) => self.define(definition),
            Command::AnonymousFunction(function) => {
                self.nested(|shell| shell.statement(&function.body))
            }
        }
    }

    fn define(&mut self, definition: &FunctionDef) -> CommandStatus {
        let length = definition.span.slice(self.script.text()).len();
        if !self.budget.spend_on_bytes(length * TREE_BYTES_PER_BYTE) {
            return CommandStatus::Unknown;
        }
        let function = Rc::new(Function {
            script: self.script.clone(),
            body: (*definition.body).clone(),
        });
        for name in definition.static_names() {
            self.scope.define(name.as_str(), Rc::clone(&function));
        }
        CommandStatus::Success
    }

    fn start_jump(&mut self, command: &BuiltinCommand) -> CommandStatus {
        let (jump, code) = match command {
            BuiltinCommand::Break(_) => (Jump::Break, &None),
            BuiltinCommand::Continue(_) => (Jump::Continue, &None),
            BuiltinCommand::Return(command) => (Jump::Return, &command.code),
            BuiltinCommand::Exit(command) => (Jump::Exit, &command.code),
        };
        let status = match code {
            None => self.last_status,
            Some(code) => match self.text(code).as_str().map(str::parse::<u8>) {
                Some(Ok(code)) => CommandStatus::success_if(code == 0),
                _ => CommandStatus::Unknown,
            },
        };
        self.jump = Some(jump);
        status
    }

    fn pipeline(&mut self, command: &BinaryCommand) -> CommandStatus {
        let (outer_input, outer_output) = (self.stdin.clone(), self.stdout.take());
        let (mut stage, links) = flatten(command);
        for link in links {
            self.stdout = Some(Word::default());
            self.subshell(|shell| shell.statement(stage));
            self.stdin = Input::new(self.stdout.take().unwrap_or_default());
            stage = &link.right;
        }
        self.stdout = outer_output;
        let status = self.subshell(|shell| shell.statement(stage));
        self.stdin = outer_input;
        status
    }

    /// Follows commands that are joined by `&&` and `||`.
    fn chain(&mut self, command: &BinaryCommand) -> CommandStatus {
        let (first, links) = flatten(command);
        let mut status = self.tested(|shell| shell.statement(first));
        for (index, link) in links.iter().enumerate() {
            if self.jump.is_some() {
                break;
            }
            status = if index + 1 < links.len() {
                self.tested(|shell| shell.link(link, status))
            } else {
                self.link(link, status)
            };
        }
        status
    }

    /// Follows the right side of one `&&` or `||`, after a left side with this status.
    fn link(&mut self, link: &BinaryCommand, left: CommandStatus) -> CommandStatus {
        let is_and = link.op == BinaryOp::And;
        match (left, is_and) {
            (CommandStatus::Failure, true) | (CommandStatus::Success, false) => left,
            (CommandStatus::Success, true) | (CommandStatus::Failure, false) => {
                self.statement(&link.right)
            }
            // Commands mostly succeed, so what follows `&&` is taken to run, but not to end the script.
            (CommandStatus::Unknown, true) => {
                let right = self.statement(&link.right);
                self.jump = None;
                left.and(right)
            }
            (CommandStatus::Unknown, false) => self.maybe(|shell| shell.statement(&link.right)),
        }
    }
}

fn is_pipe(command: &BinaryCommand) -> bool {
    matches!(command.op, BinaryOp::Pipe | BinaryOp::PipeAll)
}

/// The first statement of a chain or pipeline, and each operator with its right side.
///
/// The parser nests them to the left, and following that by recursion could overflow the stack.
fn flatten(command: &BinaryCommand) -> (&Stmt, Vec<&BinaryCommand>) {
    let mut links = vec![command];
    let mut first = &*command.left;
    while let Command::Binary(inner) = &first.command
        && is_pipe(inner) == is_pipe(command)
        && !first.negated
        && first.redirects.is_empty()
    {
        links.push(inner);
        first = &inner.left;
    }
    links.reverse();
    (first, links)
}

/// Whether `set -e` looks at the statement's own status, and not only at those inside it.
fn counts_for_errexit(statement: &Stmt) -> bool {
    if statement.negated {
        return false;
    }
    match &statement.command {
        Command::Simple(_) => true,
        Command::Binary(command) => is_pipe(command),
        Command::Compound(command) => matches!(
            command,
            CompoundCommand::Subshell(_) | CompoundCommand::Conditional(_)
        ),
        _ => false,
    }
}
