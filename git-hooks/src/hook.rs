//! The hooks of git's that branchrule answers.

use std::fmt;

/// Relative to the common git folder. Only while it exists do `post-checkout` and `post-commit`
/// have anything to do.
pub(crate) const AUTO_RENAME_DIR: &str = "branchrule/auto-rename";

/// A hook that branchrule answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    /// Sees each branch that git creates.
    ReferenceTransaction,
    /// Sees each name that is new on a remote.
    PrePush,
    /// Sees each name that arrives at a server.
    PreReceive,
    /// The first safe moment to rename a branch that was just checked out.
    PostCheckout,
    /// The moment at which a branch's type may have changed.
    PostCommit,
}

impl Hook {
    /// Every one of them.
    pub const ALL: [Self; 5] = [
        Self::ReferenceTransaction,
        Self::PrePush,
        Self::PreReceive,
        Self::PostCheckout,
        Self::PostCommit,
    ];

    /// The hook that git knows by this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|hook| hook.name() == name)
    }

    /// git's name for it, which is also its file's.
    pub fn name(self) -> &'static str {
        match self {
            Self::ReferenceTransaction => "reference-transaction",
            Self::PrePush => "pre-push",
            Self::PreReceive => "pre-receive",
            Self::PostCheckout => "post-checkout",
            Self::PostCommit => "post-commit",
        }
    }

    /// Whether git writes to its stdin, and stops if it fails.
    pub fn is_a_gate(self) -> bool {
        matches!(
            self,
            Self::ReferenceTransaction | Self::PrePush | Self::PreReceive
        )
    }
}

impl fmt::Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
