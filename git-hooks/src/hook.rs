//! The hooks of git's that branchrule answers.

use std::fmt;

/// A hook that branchrule answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    /// Sees each branch that git creates.
    ReferenceTransaction,
    /// Sees each name that is new on a remote.
    PrePush,
    /// Sees each name that arrives at a server.
    PreReceive,
}

impl Hook {
    /// The hook that git knows by this name.
    pub fn named(name: &str) -> Option<Self> {
        [Self::ReferenceTransaction, Self::PrePush, Self::PreReceive]
            .into_iter()
            .find(|hook| hook.name() == name)
    }

    /// git's name for it, which is also its file's.
    pub fn name(self) -> &'static str {
        match self {
            Self::ReferenceTransaction => "reference-transaction",
            Self::PrePush => "pre-push",
            Self::PreReceive => "pre-receive",
        }
    }
}

impl fmt::Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
