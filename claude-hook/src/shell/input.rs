//! A program's standard input.

use std::rc::Rc;

use branchrule_engine::bstr::ByteSlice;
use branchrule_engine::word::Word;

/// Text on its way to a program, of which some lines may have been taken. A clone copies no text.
#[derive(Clone)]
pub(crate) struct Input {
    text: Rc<Word>,
    /// How many bytes were taken. None ever are from text with an unknown part.
    position: usize,
}

impl Input {
    pub(super) fn new(text: Word) -> Self {
        Self {
            text: Rc::new(text),
            position: 0,
        }
    }

    pub(crate) fn unknown() -> Self {
        Self::new(Word::unknown())
    }

    pub(super) fn position(&self) -> usize {
        self.position
    }

    /// All that has not been taken.
    pub(crate) fn rest(&self) -> Word {
        match self.text.known() {
            Some(text) => Word::from(&text.as_bytes()[self.position..]),
            None => Word::clone(&self.text),
        }
    }

    /// Takes the next line with its line break, which the last may lack. `None` if it is unknown.
    pub(super) fn take_line(&mut self) -> Option<String> {
        let rest = &self.text.known()?.as_bytes()[self.position..];
        let line = rest.lines_with_terminator().next().unwrap_or_default();
        self.position += line.len();
        Some(line.to_str_lossy().into_owned())
    }
}
