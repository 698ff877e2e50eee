//! Whether a command succeeds.

use std::ops::Not;

/// A command's exit status, or a condition's truth, as far as it can be told without a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommandStatus {
    Success,
    Failure,
    Unknown,
}

impl CommandStatus {
    pub(super) fn success_if(holds: bool) -> Self {
        if holds { Self::Success } else { Self::Failure }
    }

    pub(super) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Failure, _) | (_, Self::Failure) => Self::Failure,
            (Self::Success, Self::Success) => Self::Success,
            _ => Self::Unknown,
        }
    }

    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Success, _) | (_, Self::Success) => Self::Success,
            (Self::Failure, Self::Failure) => Self::Failure,
            _ => Self::Unknown,
        }
    }
}

impl Not for CommandStatus {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
            Self::Unknown => Self::Unknown,
        }
    }
}
