//! Turning text into statements, including what can be read around a part that cannot.

use std::panic::catch_unwind;

use shuck_ast::{Command, RedirectTarget, Stmt};
use shuck_parser::parser::Parser;

use crate::shell::budget::{Budget, Limit, MOST_TOKENS};
use crate::shell::script::ScriptText;

/// What follows one of these is a command, which may be readable.
const OPENERS: &[&str] = &[
    "if ", "then ", "elif ", "else ", "while ", "until ", "do ", "{ ", "(", ")",
];

const BETWEEN_COMMANDS: &[char] = &[';', '&', '|', ' ', '\t', '\r', '\n'];

struct SyntaxError {
    offset: usize,
    message: String,
}

/// Runs of statements, each with the text that it points into. A script with no error is one run.
pub(super) fn readable_runs(script: &ScriptText, budget: &Budget) -> Vec<(ScriptText, Vec<Stmt>)> {
    let mut runs = Vec::new();
    let mut rest = script.clone();
    while !rest.text().is_empty() && budget.spend_on_parsing(rest.text()) {
        let (mut statements, error) = parse(rest.text());
        let Some(error) = error else {
            runs.push((rest, statements));
            break;
        };
        log::debug!("a part of the command does not parse: {}", error.message);
        statements.retain(|statement| statement.span.start.offset() < error.offset);
        let end = statements.last().map_or(0, end_of);
        runs.push((rest.clone(), statements));

        if let Some(limit) = error.limit() {
            budget.note(limit);
            break;
        }
        // After an open quote, all is text.
        if error.message.contains("unterminated") {
            break;
        }
        rest = rest.excerpt(skip_command(rest.text().get(end..).unwrap_or_default()));
    }
    runs
}

fn parse(text: &str) -> (Vec<Stmt>, Option<SyntaxError>) {
    // A parser's bug must not turn the rule off for the rest of the command.
    let Ok(parsed) = catch_unwind(|| Parser::with_fuel(text, MOST_TOKENS).parse()) else {
        let error = SyntaxError {
            offset: 0,
            message: "the parser failed".into(),
        };
        return (Vec::new(), Some(error));
    };
    let error = match (parsed.diagnostics.first(), &parsed.terminal_error) {
        (Some(first), _) => Some(SyntaxError {
            offset: first.span.start.offset(),
            message: first.message.clone(),
        }),
        (None, Some(terminal)) => Some(SyntaxError {
            offset: text.len(),
            message: terminal.to_string(),
        }),
        (None, None) => None,
    };
    (parsed.file.body.stmts, error)
}

impl SyntaxError {
    /// The parser tells of its own limits only in words.
    fn limit(&self) -> Option<Limit> {
        let says = |word| self.message.contains(word);
        if says("nest") || says("deep") {
            Some(Limit::Nesting)
        } else if says("chain") {
            Some(Limit::Chain)
        } else if says("fuel") {
            Some(Limit::Tokens)
        } else {
            None
        }
    }
}

/// Where a statement ends, with the bodies of its heredocs.
fn end_of(statement: &Stmt) -> usize {
    let mut end = 0;
    let mut statements = vec![statement];
    while let Some(statement) = statements.pop() {
        end = end.max(statement.span.end.offset());
        for redirect in &statement.redirects {
            if let RedirectTarget::Heredoc(heredoc) = &redirect.target {
                end = end.max(heredoc.body.span.end.offset());
            }
        }
        if let Command::Binary(chain) = &statement.command {
            statements.extend([&*chain.left, &*chain.right]);
        }
    }
    end
}

/// The text after its first command, whose quoted text and heredoc stay text.
fn skip_command(text: &str) -> &str {
    let text = text.trim_start_matches(BETWEEN_COMMANDS);
    if let Some(rest) = OPENERS.iter().find_map(|opener| text.strip_prefix(opener)) {
        return rest.trim_start_matches(BETWEEN_COMMANDS);
    }
    let (command, rest) = text.split_at(command_length(text));
    let Some(delimiter) = heredoc_delimiter(command) else {
        return rest.trim_start_matches(BETWEEN_COMMANDS);
    };
    match rest.split_once(&format!("{delimiter}\n")) {
        Some((_body, after)) => after,
        None => "",
    }
}

fn command_length(text: &str) -> usize {
    let mut open_quote = None;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match (open_quote, character) {
            (None | Some('"'), '\\') => {
                characters.next();
            }
            (None, '\'' | '"') => open_quote = Some(character),
            (None, ';' | '&' | '|' | '\n') => return at,
            (Some('\''), '\'') | (Some('"'), '"') => open_quote = None,
            _ => {}
        }
    }
    text.len()
}

fn heredoc_delimiter(command: &str) -> Option<String> {
    let (_, after) = command.split_once("<<")?;
    if after.starts_with('<') {
        return None;
    }
    let word = after.trim_start_matches('-').split_whitespace().next()?;
    Some(word.replace(['\'', '"', '\\'], ""))
}
