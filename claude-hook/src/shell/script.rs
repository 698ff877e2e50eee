//! A script's text, as a parser can take it.

use std::rc::Rc;

use branchrule_engine::bstr::ByteSlice;
use branchrule_engine::word::{Segment, Word};

/// The start of Unicode's private plane, whose characters mean nothing to any shell.
const FIRST_PLACEHOLDER: u32 = 0xF_0000;

/// How many unknown parts of one script are told apart. Any further ones share a placeholder.
const MOST_PLACEHOLDERS: usize = 60_000;

/// Longer source text is of no use in a message, and would be copied at each level of nesting.
const LONGEST_SPELLING: usize = 200;

/// A script can have unknown parts, as in `eval "git branch me/$(date +%s)"`, but a parser takes
/// only text. So each stands in the text as one character, and [`Self::word`] turns it back.
#[derive(Clone, Default)]
pub(super) struct ScriptText {
    text: Rc<str>,
    unknown_parts: Rc<[Word]>,
}

impl ScriptText {
    pub(super) fn new(script: &Word) -> Self {
        let mut text = String::new();
        let mut unknown_parts = Vec::new();
        for part in script.parts() {
            if let Segment::Known(known) = part {
                text.push_str(&known.to_str_lossy());
                continue;
            }
            if unknown_parts.len() < MOST_PLACEHOLDERS {
                unknown_parts.push(Word::from(part));
            }
            let index = unknown_parts.len() as u32 - 1;
            text.extend(char::from_u32(FIRST_PLACEHOLDER + index));
        }
        Self {
            text: text.into(),
            unknown_parts: unknown_parts.into(),
        }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// A script of its own for some of this one's text.
    pub(super) fn excerpt(&self, text: &str) -> Self {
        Self {
            text: text.into(),
            unknown_parts: Rc::clone(&self.unknown_parts),
        }
    }

    /// What some of this script's text stands for.
    pub(super) fn word(&self, text: &str) -> Word {
        if self.unknown_parts.is_empty() {
            return text.into();
        }
        let mut word = Word::default();
        for character in text.chars() {
            match self.unknown_part(character) {
                Some(part) => word.push(part),
                None => word.push_known(character.encode_utf8(&mut [0; 4])),
            }
        }
        word
    }

    /// The unknown value of the expression that is written with this text.
    pub(super) fn value_of(&self, expression: &str) -> Word {
        if expression.len() > LONGEST_SPELLING || expression.contains('\n') {
            return Word::unknown();
        }
        Word::computed_by(&self.word(expression).spelling())
    }

    fn unknown_part(&self, character: char) -> Option<&Word> {
        let index = u32::from(character).checked_sub(FIRST_PLACEHOLDER)?;
        self.unknown_parts.get(index as usize)
    }
}
