//! A name in a command that has not run yet, of which parts may be unknown.

use std::fmt;

use super::branch::BranchName;
use crate::word::{Segment, Word};

/// A name with at least one part that only running the command would tell, as in `fix/$(date +%s)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PartialName(Word);

/// A branch's name as it stands in a command.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypedName {
    /// All of it is known.
    Known(BranchName),
    /// Some of it is computed.
    Partial(PartialName),
}

impl PartialName {
    /// Its known and unknown parts.
    pub fn word(&self) -> &Word {
        &self.0
    }

    /// Whether git would create this branch, for some value of the unknown parts.
    pub fn could_be_valid(&self) -> bool {
        let mut example = Vec::new();
        for part in self.0.parts() {
            match part {
                Segment::Known(text) => example.extend_from_slice(text),
                Segment::Unknown { .. } => example.push(b'x'),
            }
        }
        BranchName::new(example).is_valid()
    }
}

impl TypedName {
    /// The name, if all of it is known.
    pub fn known(&self) -> Option<&BranchName> {
        match self {
            Self::Known(name) => Some(name),
            Self::Partial(_) => None,
        }
    }

    /// Whether git would create this branch, for some value of any unknown parts.
    pub fn could_be_valid(&self) -> bool {
        match self {
            Self::Known(name) => name.is_valid(),
            Self::Partial(name) => name.could_be_valid(),
        }
    }
}

impl From<Word> for TypedName {
    fn from(word: Word) -> Self {
        match word.known() {
            Some(bytes) => Self::Known(BranchName::new(bytes)),
            None => Self::Partial(PartialName(word)),
        }
    }
}

impl fmt::Display for PartialName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for TypedName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(name) => name.fmt(f),
            Self::Partial(name) => name.fmt(f),
        }
    }
}
