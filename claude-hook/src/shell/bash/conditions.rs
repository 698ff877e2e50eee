//! `test` and `[[ ... ]]`, where they compare text that is known.

use branchrule_engine::text::matches_glob;
use branchrule_engine::word::Word;
use shuck_ast::{ConditionalBinaryExpr, ConditionalBinaryOp, ConditionalExpr, ConditionalUnaryOp};

use super::state::Bash;
use crate::shell::status::CommandStatus;

/// The status of `test` with these arguments.
pub(super) fn test(args: &[Word]) -> CommandStatus {
    let Some(args) = args.iter().map(Word::as_str).collect::<Option<Vec<_>>>() else {
        return CommandStatus::Unknown;
    };
    let negations = args.iter().take_while(|&&arg| arg == "!").count();
    let status = match args[negations..] {
        [] => CommandStatus::Failure,
        [text] | ["-n", text] => CommandStatus::success_if(!text.is_empty()),
        ["-z", text] => CommandStatus::success_if(text.is_empty()),
        [left, "=" | "==", right] => CommandStatus::success_if(left == right),
        [left, "!=", right] => CommandStatus::success_if(left != right),
        [left, operator, right] => compare_numbers(left, operator, right),
        _ => CommandStatus::Unknown,
    };
    if negations.is_multiple_of(2) {
        status
    } else {
        !status
    }
}

fn compare_numbers(left: &str, operator: &str, right: &str) -> CommandStatus {
    let (Ok(left), Ok(right)) = (left.parse::<i64>(), right.parse::<i64>()) else {
        return CommandStatus::Unknown;
    };
    CommandStatus::success_if(match operator {
        "-eq" => left == right,
        "-ne" => left != right,
        "-lt" => left < right,
        "-le" => left <= right,
        "-gt" => left > right,
        "-ge" => left >= right,
        _ => return CommandStatus::Unknown,
    })
}

/// Whether text matches a glob.
pub(super) fn matches(glob: &Word, text: &Word) -> CommandStatus {
    match (glob.known(), text.known()) {
        (Some(glob), Some(text)) => CommandStatus::success_if(matches_glob(glob, text)),
        _ => CommandStatus::Unknown,
    }
}

impl Bash<'_> {
    pub(super) fn condition(&mut self, expression: &ConditionalExpr) -> CommandStatus {
        self.nested(|shell| match expression {
            ConditionalExpr::Parenthesized(inner) => shell.condition(&inner.expr),
            ConditionalExpr::Unary(unary) => match unary.op {
                ConditionalUnaryOp::Not => !shell.condition(&unary.expr),
                operator => test(&[operator.as_str().into(), shell.operand(&unary.expr)]),
            },
            ConditionalExpr::Binary(binary) => shell.binary_condition(binary),
            operand => test(&[shell.operand(operand)]),
        })
    }

    fn binary_condition(&mut self, binary: &ConditionalBinaryExpr) -> CommandStatus {
        let ConditionalBinaryExpr { left, right, .. } = binary;
        match (binary.op, &**right) {
            (ConditionalBinaryOp::And, _) => self.condition(left).and(self.condition(right)),
            (ConditionalBinaryOp::Or, _) => self.condition(left).or(self.condition(right)),
            (operator, ConditionalExpr::Pattern(pattern)) => {
                let text = self.operand(left);
                let status = matches(&self.glob(pattern), &text);
                if operator == ConditionalBinaryOp::PatternNe {
                    !status
                } else {
                    status
                }
            }
            (operator, _) => test(&[
                self.operand(left),
                operator.as_str().into(),
                self.operand(right),
            ]),
        }
    }

    fn operand(&mut self, expression: &ConditionalExpr) -> Word {
        match expression {
            ConditionalExpr::Word(word) | ConditionalExpr::Regex(word) => self.text(word),
            ConditionalExpr::Pattern(pattern) => self.glob(pattern),
            _ => Word::unknown(),
        }
    }
}
