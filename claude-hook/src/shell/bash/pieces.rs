//! A word between its expansion and its splitting into arguments.

use branchrule_engine::text::escape_glob;
use branchrule_engine::word::{Segment, Word};

use crate::shell::glob::has_wildcard;

/// A stretch of an expanded word, with what is still to happen to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum WordPiece {
    /// Written with no quotes, so braces and wildcards count.
    Bare(String),
    /// Final.
    Quoted(Word),
    /// The value of an expansion with no quotes, which is split at `IFS` and whose wildcards count.
    Unquoted(Word),
    /// The boundary between two elements of `"$@"` or an array.
    Boundary,
}

/// Whether a part of a word stands between double quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    Quoted,
    Unquoted,
}

impl WordPiece {
    pub(super) fn expanded(value: Word, quoting: Quoting) -> Self {
        match quoting {
            Quoting::Quoted => Self::Quoted(value),
            Quoting::Unquoted => Self::Unquoted(value),
        }
    }

    /// About how many bytes of memory it takes.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Bare(text) => size_of::<Self>() + text.len(),
            Self::Quoted(word) | Self::Unquoted(word) => word.size(),
            Self::Boundary => size_of::<Self>(),
        }
    }

    pub(super) fn has_wildcard(&self) -> bool {
        match self {
            Self::Bare(text) => has_wildcard(text),
            Self::Unquoted(word) => word.as_str().is_some_and(has_wildcard),
            Self::Quoted(_) | Self::Boundary => false,
        }
    }

    /// The piece as part of a glob, in which quoted text matches only itself.
    pub(super) fn escaped(&self) -> Self {
        if let Self::Quoted(word) = self
            && let Some(text) = word.as_str()
        {
            return Self::Quoted(escape_glob(text).as_str().into());
        }
        self.clone()
    }
}

/// The one word that pieces make where they are not split, as in an assignment.
pub(super) fn join(pieces: &[WordPiece]) -> Word {
    let mut joined = Word::default();
    for piece in pieces {
        match piece {
            WordPiece::Bare(text) => joined.push_known(text),
            WordPiece::Quoted(word) | WordPiece::Unquoted(word) => joined.push(word),
            WordPiece::Boundary => joined.push_known(" "),
        }
    }
    joined
}

/// The arguments that pieces make. An unknown part is taken to hold no separator.
pub(super) fn split(pieces: &[WordPiece], separators: &str) -> Vec<Word> {
    let mut fields = Vec::new();
    let mut field: Option<Word> = None;
    for piece in pieces {
        match piece {
            WordPiece::Bare(text) if text.is_empty() => {}
            WordPiece::Bare(text) => field.get_or_insert_default().push_known(text),
            WordPiece::Quoted(word) => field.get_or_insert_default().push(word),
            WordPiece::Boundary => fields.extend(field.take()),
            WordPiece::Unquoted(word) => {
                for part in word.parts() {
                    let Segment::Known(text) = part else {
                        field.get_or_insert_default().push(&part.into());
                        continue;
                    };
                    let runs = text.split(|byte| separators.as_bytes().contains(byte));
                    for (index, run) in runs.enumerate() {
                        if index > 0 {
                            fields.extend(field.take());
                        }
                        if !run.is_empty() {
                            field.get_or_insert_default().push_known(run);
                        }
                    }
                }
            }
        }
    }
    fields.extend(field);
    fields
}
