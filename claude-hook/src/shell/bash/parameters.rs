//! The values of `$name` and `${name...}`.

use branchrule_engine::word::Word;
use shuck_ast::{
    self as ast, BourneParameterExpansion as Form, ParameterExpansion, ParameterOp, SourceText,
    VarRef,
};

use super::pieces::{self, Quoting, WordPiece};
use super::scope::{POSITIONAL, unknown_value};
use super::state::Bash;

/// Variables that bash sets itself, and the hook's environment lacks.
const SET_BY_BASH: &[&str] = &[
    "RANDOM",
    "SRANDOM",
    "SECONDS",
    "EPOCHSECONDS",
    "BASHPID",
    "PPID",
    "UID",
    "HOSTNAME",
];

/// What a reference to a variable gives.
enum VariableValue {
    /// Nothing that we can see sets it, although the user's profile may. This stands for it.
    NeverSet(Word),
    Unset,
    One(Word),
    Many(Vec<Word>),
}

/// The parts of `${name:-word}` and its like.
struct Fallback<'a> {
    name: &'a str,
    operator: &'a ParameterOp,
    word: Option<&'a ast::Word>,
    /// Whether an empty value counts as a missing one.
    has_colon: bool,
}

impl Bash<'_> {
    /// A variable's values: none if it was unset, and `None` if neither the script nor the
    /// environment has it.
    pub(super) fn variable(&self, name: &str) -> Option<Vec<Word>> {
        let values = if let Ok(number @ 1..) = name.parse::<usize>() {
            match self.scope.positional().get(number - 1) {
                Some(value) => vec![value.clone()],
                None if is_countable(self.scope.positional()) => Vec::new(),
                None => vec![unknown_value(name)],
            }
        } else if name == "@" || name == "*" {
            self.scope.positional().into()
        } else if name == "#" && is_countable(self.scope.positional()) {
            vec![self.scope.positional().len().to_string().as_str().into()]
        } else if let Some(values) = self.scope.get(name) {
            values.into()
        } else if self.scope.has_sourced_a_file
            || SET_BY_BASH.contains(&name)
            || !ast::is_shell_variable_name(name)
        {
            vec![unknown_value(name)]
        } else {
            vec![(self.inherited)(name)?]
        };
        if !self.budget.spend_on_words(&values) {
            return Some(vec![Word::unknown()]);
        }
        Some(values)
    }

    /// The value of `"$name"`.
    pub(super) fn scalar(&self, name: &str) -> Word {
        pieces::join(&self.plain_variable(name, Quoting::Quoted))
    }

    pub(super) fn plain_variable(&self, name: &str, quoting: Quoting) -> Vec<WordPiece> {
        self.select(name, None)
            .into_pieces(&format!("${name}"), quoting)
    }

    /// The value of the `${...}` that is written with this text.
    pub(super) fn parameter(
        &mut self,
        parameter: &ParameterExpansion,
        written: &str,
        quoting: Quoting,
    ) -> Vec<WordPiece> {
        let computed = self.script.value_of(written);
        let Some(_level) = self.budget.enter() else {
            return vec![WordPiece::Quoted(computed)];
        };
        let value = match parameter.bourne() {
            Some(Form::Access { reference }) => Some(self.reference(reference)),
            Some(Form::Slice {
                reference,
                offset,
                length,
                ..
            }) => self.slice(reference, offset, length.as_ref()),
            Some(Form::Operation {
                reference,
                operator,
                operand_word_ast,
                colon_variant,
                ..
            }) => {
                let value = self.reference(reference);
                let fallback = Fallback {
                    name: reference.name.as_str(),
                    operator,
                    word: operand_word_ast.as_deref(),
                    has_colon: *colon_variant,
                };
                if let Some(pieces) = self.fall_back(&value, &fallback, quoting) {
                    return pieces;
                }
                self.operate(value, operator)
            }
            _ => None,
        };
        match value {
            Some(value) => value.into_pieces(&computed.spelling(), quoting),
            None => vec![WordPiece::Quoted(computed)],
        }
    }

    /// The word of `${name:-word}`, `${name:=word}` or `${name:+word}`, if it is known to be used.
    fn fall_back(
        &mut self,
        value: &VariableValue,
        fallback: &Fallback<'_>,
        quoting: Quoting,
    ) -> Option<Vec<WordPiece>> {
        let is_missing = match value {
            VariableValue::NeverSet(_) | VariableValue::Unset => true,
            VariableValue::One(word) if word.is_wholly_unknown() => return None,
            VariableValue::One(word) => fallback.has_colon && word.is_empty(),
            VariableValue::Many(words) => words.is_empty(),
        };
        match (fallback.operator, is_missing) {
            (ParameterOp::UseDefault, true) | (ParameterOp::UseReplacement, false) => {
                Some(self.fallback_pieces(fallback.word, quoting))
            }
            (ParameterOp::AssignDefault, true) => {
                let value = pieces::join(&self.fallback_pieces(fallback.word, quoting));
                self.scope.set(fallback.name, value.clone());
                Some(vec![WordPiece::expanded(value, quoting)])
            }
            (ParameterOp::UseReplacement, true) => {
                Some(vec![WordPiece::expanded(Word::default(), quoting)])
            }
            _ => None,
        }
    }

    fn fallback_pieces(&mut self, word: Option<&ast::Word>, quoting: Quoting) -> Vec<WordPiece> {
        let parts = word.map_or(&[][..], |word| &word.parts);
        let mut pieces = self.expand_parts(parts, quoting);
        // It is the result of an expansion, and so is split.
        for piece in &mut pieces {
            if let WordPiece::Bare(text) = piece {
                *piece = WordPiece::Unquoted(text.as_str().into());
            }
        }
        pieces
    }

    /// What an operator makes of a value, where no fallback is used. `None` if that is unknown.
    fn operate(&mut self, value: VariableValue, operator: &ParameterOp) -> Option<VariableValue> {
        match (operator, value) {
            (ParameterOp::UseReplacement, _) => None,
            (ParameterOp::UseDefault | ParameterOp::AssignDefault | ParameterOp::Error, value) => {
                Some(value)
            }
            (_, VariableValue::One(word)) => {
                Some(VariableValue::One(self.edit(word.as_str()?, operator)?))
            }
            _ => None,
        }
    }

    /// `${name:offset:length}`, for plain numbers.
    fn slice(
        &self,
        reference: &VarRef,
        offset: &SourceText,
        length: Option<&SourceText>,
    ) -> Option<VariableValue> {
        let number = |text: &SourceText| text.slice(self.script.text()).trim().parse().ok();
        let mut offset: usize = number(offset)?;
        let length = length.map_or(Some(usize::MAX), number)?;
        match self.reference(reference) {
            VariableValue::One(word) => {
                let text: String = word.as_str()?.chars().skip(offset).take(length).collect();
                Some(VariableValue::One(text.as_str().into()))
            }
            VariableValue::Many(words) => {
                if reference.name.as_str() == POSITIONAL {
                    offset = offset.saturating_sub(1);
                }
                Some(VariableValue::Many(
                    words.into_iter().skip(offset).take(length).collect(),
                ))
            }
            VariableValue::NeverSet(_) | VariableValue::Unset => None,
        }
    }

    fn reference(&self, reference: &VarRef) -> VariableValue {
        let subscript = reference.subscript.as_ref();
        let index = subscript.map(|subscript| subscript.text.slice(self.script.text()));
        self.select(reference.name.as_str(), index)
    }

    fn select(&self, name: &str, index: Option<&str>) -> VariableValue {
        let Some(values) = self.variable(name) else {
            return VariableValue::NeverSet(unknown_value(name));
        };
        match (name, index) {
            ("@", None) | (_, Some("@")) => VariableValue::Many(values),
            ("*", None) | (_, Some("*")) => {
                let separator = self.scope.separators().get(..1).unwrap_or_default();
                VariableValue::One(Word::join(&values, separator))
            }
            (_, index) => match index.unwrap_or("0").parse::<usize>() {
                Ok(index) if index == 0 || is_countable(&values) => values
                    .into_iter()
                    .nth(index)
                    .map_or(VariableValue::Unset, VariableValue::One),
                _ => VariableValue::One(Word::unknown()),
            },
        }
    }
}

impl VariableValue {
    /// `spelling` is how the command refers to the value.
    fn into_pieces(self, spelling: &str, quoting: Quoting) -> Vec<WordPiece> {
        let words = match self {
            Self::NeverSet(word) | Self::One(word) => vec![word.respelt(spelling)],
            Self::Unset => vec![Word::default()],
            Self::Many(words) => words,
        };
        let mut pieces = Vec::new();
        for word in words {
            if !pieces.is_empty() {
                pieces.push(WordPiece::Boundary);
            }
            pieces.push(WordPiece::expanded(word, quoting));
        }
        pieces
    }
}

/// One unknown word may stand for any number of them.
fn is_countable(words: &[Word]) -> bool {
    !words.iter().any(Word::is_wholly_unknown)
}
