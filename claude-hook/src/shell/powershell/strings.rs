//! String literals.

use branchrule_engine::word::Word;
use tree_sitter::Node;

use super::state::PowerShell;
use super::syntax::{children, variable_length};

impl<'a> PowerShell<'a> {
    /// The value of any kind of string literal.
    pub(super) fn string(&mut self, node: Node<'a>) -> Word {
        let written = self.written(node);
        if !self.budget.spend_on_bytes(written.len()) {
            return Word::unknown();
        }
        let (opener, closer) = delimiter_lengths(written);
        let mut start = node.start_byte() + opener;
        let end = node.end_byte().saturating_sub(closer);
        match node.kind() {
            "verbatim_here_string_characters" => return self.script.word(self.between(start, end)),
            "verbatim_string_characters" => {
                return self
                    .script
                    .word(&self.between(start, end).replace("''", "'"));
            }
            _ => {}
        }
        let mut text = Word::default();
        for inner in children(node) {
            if inner.kind() == "sub_expression" {
                text.push(&self.interpolate(self.between(start, inner.start_byte())));
                text.push(&self.text(inner));
                start = inner.end_byte();
            }
        }
        text.push(&self.interpolate(self.between(start, end)));
        text
    }

    /// Expands the variables and escapes in text from between double quotes.
    pub(super) fn interpolate(&self, mut text: &str) -> Word {
        let mut expanded = Word::default();
        while let Some(at) = text.find(['$', '`', '"']) {
            expanded.push(&self.script.word(&text[..at]));
            let (mark, rest) = text[at..].split_at(1);
            let length = match mark {
                "$" => variable_length(rest),
                _ => rest.ceil_char_boundary(1),
            };
            let (taken, after) = rest.split_at(length);
            match (mark, taken) {
                // The grammar gives no node for this one, so its end cannot be told.
                ("$", "") if rest.starts_with('(') => {
                    expanded.push(&Word::unknown());
                    return expanded;
                }
                ("$", "") => expanded.push_known("$"),
                ("$", name) => expanded.push(&Word::join(&self.variable(&format!("${name}")), " ")),
                ("`", "n") => expanded.push_known("\n"),
                ("`", "t") => expanded.push_known("\t"),
                ("\"", next) if next != "\"" => {
                    expanded.push_known("\"");
                    text = rest;
                    continue;
                }
                _ => expanded.push(&self.script.word(taken)),
            }
            text = after;
        }
        expanded.push(&self.script.word(text));
        expanded
    }
}

/// A here-string's delimiters have lines of their own.
fn delimiter_lengths(literal: &str) -> (usize, usize) {
    if !literal.starts_with('@') {
        return (1, 1);
    }
    let opener = literal.find('\n').map_or(2, |at| at + 1);
    let body = literal
        .get(..literal.len().saturating_sub(2))
        .unwrap_or_default();
    let body = body.strip_suffix('\n').unwrap_or(body);
    let body = body.strip_suffix('\r').unwrap_or(body);
    (opener, literal.len() - body.len())
}
