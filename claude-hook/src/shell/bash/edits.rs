//! `${name#pattern}`, `${name/pattern/text}`, `${name,,}` and their like.

use branchrule_engine::text::matches_glob;
use branchrule_engine::word::Word;
use shuck_ast::{self as ast, ParameterOp, Pattern};

use super::state::Bash;

/// Patterns are tried at every pair of positions, so only on text up to the length of a long name.
const LONGEST_EDITED: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Matches {
    First,
    All,
}

impl Bash<'_> {
    /// The edited text. `None` if it is unknown.
    pub(super) fn edit(&mut self, text: &str, operator: &ParameterOp) -> Option<Word> {
        if text.len() > LONGEST_EDITED || !self.budget.spend(text.len()) {
            return None;
        }
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        let end_first = |(start, end)| (end, start);
        let edited = match operator {
            ParameterOp::RemovePrefixShort { pattern } => {
                self.remove(text, splits(text), pattern)?
            }
            ParameterOp::RemovePrefixLong { pattern } => {
                self.remove(text, splits(text).rev(), pattern)?
            }
            ParameterOp::RemoveSuffixShort { pattern } => {
                self.remove(text, splits(text).rev().map(end_first), pattern)?
            }
            ParameterOp::RemoveSuffixLong { pattern } => {
                self.remove(text, splits(text).map(end_first), pattern)?
            }
            ParameterOp::ReplaceFirst {
                pattern,
                replacement_word_ast,
                ..
            } => {
                return self.replace(text, pattern, replacement_word_ast, Matches::First);
            }
            ParameterOp::ReplaceAll {
                pattern,
                replacement_word_ast,
                ..
            } => {
                return self.replace(text, pattern, replacement_word_ast, Matches::All);
            }
            ParameterOp::UpperFirst => first.to_uppercase() + rest,
            ParameterOp::LowerFirst => first.to_lowercase() + rest,
            ParameterOp::UpperAll => text.to_uppercase(),
            ParameterOp::LowerAll => text.to_lowercase(),
            ParameterOp::UseDefault
            | ParameterOp::AssignDefault
            | ParameterOp::UseReplacement
            | ParameterOp::Error => return None,
        };
        Some(edited.as_str().into())
    }

    fn known_glob(&mut self, pattern: &Pattern) -> Option<String> {
        let glob = self.glob(pattern);
        let glob = glob.as_str().filter(|glob| glob.len() <= LONGEST_EDITED)?;
        Some(glob.into())
    }

    /// `cuts` are the parts that could be removed, in the order to try them, each with what it leaves.
    fn remove<'t>(
        &mut self,
        text: &str,
        mut cuts: impl Iterator<Item = (&'t str, &'t str)>,
        pattern: &Pattern,
    ) -> Option<String> {
        let glob = self.known_glob(pattern)?;
        let cut = cuts.find(|(removed, _)| matches_glob(&glob, removed));
        Some(cut.map_or(text, |(_, left)| left).into())
    }

    /// Replaces the longest match at the first place that has one, or at every place.
    fn replace(
        &mut self,
        mut text: &str,
        pattern: &Pattern,
        replacement: &ast::Word,
        matches: Matches,
    ) -> Option<Word> {
        let glob = self.known_glob(pattern)?;
        let replacement = self.text(replacement);
        let is_anchored = glob.starts_with(['#', '%']);
        let cost = text.len() * (text.len() + replacement.size());
        if is_anchored || !self.budget.spend_on_bytes(cost) {
            return None;
        }
        let mut replaced = Word::default();
        while !text.is_empty() {
            let is_match = |start: &str| !start.is_empty() && matches_glob(&glob, start);
            let Some((_, rest)) = splits(text).rfind(|(start, _)| is_match(start)) else {
                let (character, rest) = text.split_at(text.ceil_char_boundary(1));
                replaced.push_known(character);
                text = rest;
                continue;
            };
            replaced.push(&replacement);
            text = rest;
            if matches == Matches::First {
                break;
            }
        }
        replaced.push_known(text);
        Some(replaced)
    }
}

/// Each way to cut a text in two, from left to right.
fn splits(text: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    (0..=text.len()).filter_map(|at| text.split_at_checked(at))
}
