//! The parts of a word: quotes, escapes, `~` and substitutions.

use branchrule_engine::bstr::ByteSlice;
use branchrule_engine::word::{Segment, Word};
use shuck_ast::{
    self as ast, CommandSubstitutionSyntax, HeredocBody, HeredocBodyMode, HeredocBodyPart, StmtSeq,
    WordPart, WordPartNode,
};
use shuck_parser::parser::Parser;

use super::pieces::{self, Quoting, WordPiece};
use super::state::Bash;
use crate::shell::status::CommandStatus;

/// What a backslash quotes in a heredoc and between backticks.
const SPECIAL_IN_HEREDOCS: &str = "$`\\";

/// What a backslash quotes between double quotes.
const SPECIAL_IN_QUOTES: &str = "$`\\\"";

impl Bash<'_> {
    pub(super) fn pieces(&mut self, word: &ast::Word) -> Vec<WordPiece> {
        let mut pieces = self.expand_parts(&word.parts, Quoting::Unquoted);
        if let Some(WordPiece::Bare(first)) = pieces.first_mut()
            && (first == "~" || first.starts_with("~/"))
        {
            first.remove(0);
            pieces.insert(0, WordPiece::Quoted(self.scalar("HOME")));
        }
        pieces
    }

    pub(super) fn expand_parts(
        &mut self,
        parts: &[WordPartNode],
        quoting: Quoting,
    ) -> Vec<WordPiece> {
        let mut pieces = Vec::new();
        for part in parts {
            pieces.extend(self.expand_part(part, quoting));
        }
        pieces
    }

    fn expand_part(&mut self, part: &WordPartNode, quoting: Quoting) -> Vec<WordPiece> {
        let script = self.script.clone();
        let written = part.span.slice(script.text());
        match &part.kind {
            WordPart::Literal(text) => {
                return self.literal(text.syntax_str(script.text(), part.span), quoting);
            }
            WordPart::SingleQuoted { value, .. } => {
                return vec![self.quoted(value.slice(script.text()))];
            }
            WordPart::DoubleQuoted { parts, .. } if parts.is_empty() => {
                return vec![self.quoted("")];
            }
            WordPart::DoubleQuoted { parts, .. } => {
                return self.expand_parts(parts, Quoting::Quoted);
            }
            WordPart::Variable(name) => return self.plain_variable(name.as_str(), quoting),
            WordPart::Parameter(parameter) => return self.parameter(parameter, written, quoting),
            WordPart::CommandSubstitution { body, .. }
                if quoting == Quoting::Quoted && body.len() == 1 && is_cat_of_heredoc(written) =>
            {
                return vec![WordPiece::Quoted(self.output_of(body))];
            }
            // The parser keeps the backslashes with which backticks nest.
            WordPart::CommandSubstitution { syntax, .. }
                if *syntax == CommandSubstitutionSyntax::Backtick && written.contains('\\') =>
            {
                let inner = written.strip_prefix('`').unwrap_or(written);
                let inner = inner.strip_suffix('`').unwrap_or(inner);
                let inner = script.excerpt(&unescape(inner, SPECIAL_IN_HEREDOCS));
                self.substitute(None, |shell| shell.evaluate(&inner));
            }
            WordPart::CommandSubstitution { body, .. }
            | WordPart::ProcessSubstitution { body, .. } => {
                self.substitute(None, |shell| shell.block(body));
            }
            WordPart::ArithmeticExpansion { expression, .. } => {
                self.arithmetic(expression.slice(script.text()));
            }
            _ => {}
        }
        vec![WordPiece::Quoted(script.value_of(written))]
    }

    pub(super) fn heredoc(&mut self, body: &HeredocBody) -> Word {
        let script = self.script.clone();
        let mut pieces = Vec::new();
        for part in &body.parts {
            let written = part.span.slice(script.text());
            match &part.kind {
                HeredocBodyPart::Literal(text) if body.mode == HeredocBodyMode::Literal => {
                    pieces.push(self.quoted(text.as_str(script.text(), part.span)));
                }
                HeredocBodyPart::Literal(text) => {
                    let text = text.syntax_str(script.text(), part.span);
                    pieces.push(self.quoted(&unescape(text, SPECIAL_IN_HEREDOCS)));
                }
                HeredocBodyPart::Variable(name) => {
                    pieces.extend(self.plain_variable(name.as_str(), Quoting::Quoted));
                }
                HeredocBodyPart::Parameter(parameter) => {
                    pieces.extend(self.parameter(parameter, written, Quoting::Quoted));
                }
                HeredocBodyPart::CommandSubstitution { body, .. } => {
                    self.substitute(None, |shell| shell.block(body));
                    pieces.push(WordPiece::Quoted(script.value_of(written)));
                }
                HeredocBodyPart::ArithmeticExpansion { expression, .. } => {
                    self.arithmetic(expression.slice(script.text()));
                    pieces.push(WordPiece::Quoted(script.value_of(written)));
                }
            }
        }
        pieces::join(&pieces)
    }

    /// Arithmetic is not worked out. Its substitutions run, and each variable that it may set
    /// becomes unknown.
    pub(super) fn arithmetic(&mut self, expression: &str) {
        self.budget.spend_on_bytes(expression.len());
        if expression.contains("$(") || expression.contains('`') {
            self.parse_and_expand(expression, Quoting::Quoted);
        }
        if !["=", "++", "--"].iter().any(|it| expression.contains(it)) {
            return;
        }
        for word in expression.split(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
            if ast::is_shell_variable_name(word) {
                self.scope.set_unknown(word);
            }
        }
    }

    fn literal(&mut self, text: &str, quoting: Quoting) -> Vec<WordPiece> {
        // The parser leaves as plain text what lies more than eight `${...}` deep.
        if (text.contains("${") || text.contains("$(")) && !text.contains('\\') {
            return self.parse_and_expand(text, quoting);
        }
        if quoting == Quoting::Quoted {
            return vec![self.quoted(&unescape(text, SPECIAL_IN_QUOTES))];
        }
        // Outside quotes, a backslash quotes any character.
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('\\') {
            let (escaped, after) = after.split_at(after.ceil_char_boundary(1));
            pieces.extend(self.bare(before));
            if escaped != "\n" {
                pieces.push(self.quoted(escaped));
            }
            rest = after;
        }
        pieces.extend(self.bare(rest));
        pieces
    }

    fn quoted(&self, text: &str) -> WordPiece {
        if !self.budget.spend_on_bytes(text.len()) {
            return WordPiece::Quoted(Word::unknown());
        }
        WordPiece::Quoted(self.script.word(text))
    }

    fn bare(&self, text: &str) -> Vec<WordPiece> {
        if !self.budget.spend_on_bytes(text.len()) {
            return vec![WordPiece::Quoted(Word::unknown())];
        }
        let piece = |part: &Segment| match part {
            Segment::Known(text) => WordPiece::Bare(text.to_str_lossy().into_owned()),
            Segment::Unknown { .. } => WordPiece::Quoted(part.into()),
        };
        self.script.word(text).parts().iter().map(piece).collect()
    }

    fn parse_and_expand(&mut self, text: &str, quoting: Quoting) -> Vec<WordPiece> {
        match self.budget.enter() {
            Some(_level) if self.budget.spend_on_parsing(text) => {
                let word = Parser::parse_word_string(text);
                self.within(self.script.excerpt(text), |shell| {
                    shell.expand_parts(&word.parts, quoting)
                })
            }
            _ => vec![WordPiece::Quoted(Word::unknown())],
        }
    }

    /// Follows the commands of a substitution, and gives its value.
    fn output_of(&mut self, body: &StmtSeq) -> Word {
        let output = self.substitute(Some(Word::default()), |shell| shell.block(body));
        let output = output.unwrap_or_else(Word::unknown);
        match output.known() {
            Some(text) => text.trim_end_with(|c| c == '\n').into(),
            None => output.strip_suffix("\n").unwrap_or(output),
        }
    }

    /// Follows the commands of a substitution. What they print is added to `output`, if there is one.
    fn substitute(
        &mut self,
        output: Option<Word>,
        follow: impl FnOnce(&mut Self) -> CommandStatus,
    ) -> Option<Word> {
        let outer_output = std::mem::replace(&mut self.stdout, output);
        self.last_status = self.subshell(|shell| {
            // bash runs a substitution without `set -e`.
            shell.scope.settings.exits_on_error = false;
            shell.nested(follow)
        });
        std::mem::replace(&mut self.stdout, outer_output)
    }
}

/// Whether a substitution only prints a heredoc, which is how agents write a commit's message.
fn is_cat_of_heredoc(substitution: &str) -> bool {
    let first_line = substitution.lines().next().unwrap_or_default();
    first_line.starts_with("$(cat <<") && !first_line.contains(['|', '&', ';', '>'])
}

/// Removes the backslash before each of the special characters, and joins continued lines.
fn unescape(text: &str, special: &str) -> String {
    let mut unescaped = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            unescaped.push(character);
            continue;
        }
        match characters.next() {
            Some('\n') => {}
            Some(next) if special.contains(next) => unescaped.push(next),
            next => {
                unescaped.push('\\');
                unescaped.extend(next);
            }
        }
    }
    unescaped
}
