//! What can be wrong with a name.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::format::{TYPE, part_in_words};
use crate::name::BranchName;

/// The part of a name that is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A part is not where the format has it.
    Missing {
        /// Such as `ticket`.
        part: String,
        /// The start of the name, which is right. It may be empty.
        after: String,
    },
    /// A part's regex does not match what stands in its place.
    Wrong {
        /// Such as `slug`.
        part: String,
        /// What stands there.
        value: String,
    },
    /// The format's own text, such as a dash between two parts, is not where it belongs.
    Text {
        /// That text.
        expected: String,
        /// The start of the name, which is right.
        after: String,
    },
    /// The name is like none of the formats.
    Format,
    /// The name has more characters than this.
    Length(usize),
    /// The name is reserved for tools, and stays on this machine.
    LocalOnly,
    /// git itself takes no such name.
    Invalid,
    /// The known parts of a computed name rule out every completion.
    Computed,
}

impl Fault {
    pub(super) fn missing(part: &str, after: &str) -> Self {
        Self::Missing {
            part: part.into(),
            after: after.into(),
        }
    }

    pub(super) fn wrong(part: &str, value: &str) -> Self {
        Self::Wrong {
            part: part.into(),
            value: value.into(),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |text: &str| BranchName::from(text);
        match self {
            Self::Missing { part, after } if !after.is_empty() => {
                write!(
                    f,
                    "it has no {} after '{}'",
                    part_in_words(part),
                    shown(after)
                )
            }
            Self::Missing { part, .. } if part == TYPE => write!(f, "it has no type"),
            Self::Missing { part, .. } => {
                write!(f, "it has no {} at its start", part_in_words(part))
            }
            Self::Wrong { part, value } if part == TYPE => {
                write!(f, "'{}' is not a type", shown(value))
            }
            Self::Wrong { part, value } => write!(
                f,
                "'{}' is not a valid {}",
                shown(value),
                part_in_words(part)
            ),
            Self::Text { expected, after } => {
                write!(f, "it has no '{expected}' after '{}'", shown(after))
            }
            Self::Format => write!(f, "it fits none of the formats"),
            Self::Length(limit) => write!(f, "it is longer than {limit} characters"),
            Self::LocalOnly => write!(f, "it is a local-only name"),
            Self::Invalid => write!(f, "git allows no such name"),
            Self::Computed => write!(f, "no value of its computed part makes it right"),
        }
    }
}

/// As `check --json` prints it.
impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = match self {
            Self::Missing { part, .. } => json!({"part": format!("no-{part}")}),
            Self::Wrong { part, value } => json!({"part": part, "value": value}),
            Self::Text { .. } | Self::Format => json!({"part": "format"}),
            Self::Length(limit) => json!({"part": "length", "value": limit}),
            Self::LocalOnly => json!({"part": "local-only"}),
            Self::Invalid => json!({"part": "invalid"}),
            Self::Computed => json!({"part": "computed"}),
        };
        value.serialize(serializer)
    }
}
