//! Following `if`, `case`, loops and groups.

use branchrule_engine::word::Word;
use shuck_ast::{
    CaseCommand, CaseTerminator, CompoundCommand, ForCommand, IfCommand, Span, StmtSeq,
};

use super::conditions;
use super::fields::Globs;
use super::state::{Bash, Jump};
use crate::shell::status::CommandStatus;

/// `while true` is common in a command that is meant to run until it is stopped.
const MOST_IDLE_ROUNDS: usize = 100;

impl Bash<'_> {
    pub(super) fn compound(&mut self, command: &CompoundCommand) -> CommandStatus {
        match command {
            CompoundCommand::BraceGroup(body) => self.block(body),
            CompoundCommand::Subshell(body) => self.subshell(|shell| shell.block(body)),
            CompoundCommand::If(command) => self.if_clause(command),
            CompoundCommand::Case(command) => self.case_clause(command),
            CompoundCommand::For(command) => self.for_loop(command),
            CompoundCommand::Select(command) => {
                self.fields(&command.words, Globs::Kept);
                let choice = vec![Word::unknown()];
                self.loop_over(command.variable.as_str(), choice, &command.body)
            }
            CompoundCommand::While(command) => {
                self.repeat_while(&command.condition, CommandStatus::Success, &command.body)
            }
            CompoundCommand::Until(command) => {
                self.repeat_while(&command.condition, CommandStatus::Failure, &command.body)
            }
            CompoundCommand::ArithmeticFor(command) => {
                self.arithmetic_at(command.init_span);
                self.maybe(|shell| shell.block(&command.body))
            }
            CompoundCommand::Arithmetic(command) => {
                self.arithmetic_at(command.expr_span);
                CommandStatus::Unknown
            }
            CompoundCommand::Conditional(command) => self.condition(&command.expression),
            CompoundCommand::Time(command) => match &command.command {
                Some(timed) => self.statement(timed),
                None => CommandStatus::Success,
            },
            CompoundCommand::Coproc(command) => {
                self.subshell(|shell| shell.statement(&command.body))
            }
            // These are zsh's.
            CompoundCommand::Repeat(_)
            | CompoundCommand::Foreach(_)
            | CompoundCommand::Always(_) => CommandStatus::Unknown,
        }
    }

    fn arithmetic_at(&mut self, span: Option<Span>) {
        if let Some(span) = span {
            let script = self.script.clone();
            self.arithmetic(span.slice(script.text()));
        }
    }

    fn if_clause(&mut self, command: &IfCommand) -> CommandStatus {
        let mut arms = vec![(Some(&command.condition), &command.then_branch)];
        for (condition, body) in &command.elif_branches {
            arms.push((Some(condition), body));
        }
        arms.extend(command.else_branch.iter().map(|body| (None, body)));

        let mut is_surely_reached = true;
        for (condition, body) in arms {
            let holds = match condition {
                Some(condition) => self.tested(|shell| shell.block(condition)),
                None => CommandStatus::Success,
            };
            match holds {
                CommandStatus::Failure => {}
                CommandStatus::Success if is_surely_reached => return self.block(body),
                CommandStatus::Success => return self.maybe(|shell| shell.block(body)),
                CommandStatus::Unknown => {
                    self.maybe(|shell| shell.block(body));
                    is_surely_reached = false;
                }
            }
        }
        if is_surely_reached {
            CommandStatus::Success
        } else {
            CommandStatus::Unknown
        }
    }

    fn case_clause(&mut self, command: &CaseCommand) -> CommandStatus {
        let subject = self.text(&command.word);
        let mut status = CommandStatus::Success;
        let mut is_surely_reached = true;
        let mut falls_through = false;
        for item in &command.cases {
            let mut matches = CommandStatus::success_if(falls_through);
            for pattern in &item.patterns {
                matches = matches.or(conditions::matches(&self.glob(pattern), &subject));
            }
            is_surely_reached &= matches != CommandStatus::Unknown;
            if !is_surely_reached {
                status = self.maybe(|shell| shell.block(&item.body));
            } else if matches == CommandStatus::Success {
                status = self.block(&item.body);
                if item.terminator == CaseTerminator::Break {
                    break;
                }
                falls_through = item.terminator == CaseTerminator::FallThrough;
            }
        }
        status
    }

    fn for_loop(&mut self, command: &ForCommand) -> CommandStatus {
        let Some(name) = command.targets.first().and_then(|it| it.name.as_ref()) else {
            return CommandStatus::Unknown;
        };
        let values = match &command.words {
            Some(words) => self.fields(words, Globs::MatchedOrUnknown),
            None => self.scope.positional().to_vec(),
        };
        self.loop_over(name.as_str(), values, &command.body)
    }

    fn loop_over(&mut self, name: &str, values: Vec<Word>, body: &StmtSeq) -> CommandStatus {
        for value in values {
            self.scope.set(name, value);
            self.block(body);
            if !self.goes_round_again() {
                break;
            }
        }
        CommandStatus::Unknown
    }

    /// Follows a loop for as long as its condition is known to have this status, and once more if
    /// it becomes unknown.
    fn repeat_while(
        &mut self,
        condition: &StmtSeq,
        wanted: CommandStatus,
        body: &StmtSeq,
    ) -> CommandStatus {
        let mut idle_rounds = 0;
        while idle_rounds < MOST_IDLE_ROUNDS {
            let position = self.stdin.position();
            let status = self.tested(|shell| shell.block(condition));
            if status == CommandStatus::Unknown {
                return self.maybe(|shell| shell.block(body));
            }
            if status != wanted {
                break;
            }
            self.block(body);
            if !self.goes_round_again() {
                break;
            }
            // A loop that reads lines comes to an end with them.
            if self.stdin.position() == position {
                idle_rounds += 1;
            }
        }
        CommandStatus::Unknown
    }

    fn goes_round_again(&mut self) -> bool {
        match self.jump {
            None => true,
            Some(Jump::Return | Jump::Exit) => false,
            Some(jump @ (Jump::Break | Jump::Continue)) => {
                self.jump = None;
                jump == Jump::Continue
            }
        }
    }
}
