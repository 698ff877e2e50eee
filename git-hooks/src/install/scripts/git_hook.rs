//! Every hook of git's for which an install may write a script.

use crate::hook::Hook;

/// A hook of git's. The program answers three; a folder for `core.hooksPath` forwards them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GitHook(&'static str);

const NAMES: [&str; 27] = [
    "reference-transaction",
    "pre-push",
    "pre-receive",
    "applypatch-msg",
    "commit-msg",
    "p4-changelist",
    "p4-post-changelist",
    "p4-pre-submit",
    "p4-prepare-changelist",
    "post-applypatch",
    "post-checkout",
    "post-commit",
    "post-index-change",
    "post-merge",
    "post-receive",
    "post-rewrite",
    "post-update",
    "pre-applypatch",
    "pre-auto-gc",
    "pre-commit",
    "pre-merge-commit",
    "pre-rebase",
    "prepare-commit-msg",
    "proc-receive",
    "push-to-checkout",
    "sendemail-validate",
    "update",
];

impl GitHook {
    pub(super) const TRANSACTION: Self = Self("reference-transaction");
    pub(super) const PRE_PUSH: Self = Self("pre-push");
    pub(super) const PRE_RECEIVE: Self = Self("pre-receive");
    pub(super) const POST_CHECKOUT: Self = Self("post-checkout");
    pub(super) const POST_COMMIT: Self = Self("post-commit");
    pub(super) const POST_MERGE: Self = Self("post-merge");
    pub(super) const POST_INDEX_CHANGE: Self = Self("post-index-change");

    /// Those by which git-lfs keeps lockable files read-only.
    pub(super) const FOR_LFS_LOCKS: [Self; 3] =
        [Self::POST_CHECKOUT, Self::POST_COMMIT, Self::POST_MERGE];

    pub(super) fn all() -> [Self; NAMES.len()] {
        NAMES.map(Self)
    }

    /// git's name for it, which is also its file's.
    pub(super) fn name(self) -> &'static str {
        self.0
    }

    /// Whether the program judges names in it.
    pub(super) fn is_answered(self) -> bool {
        matches!(self, Self::TRANSACTION | Self::PRE_PUSH | Self::PRE_RECEIVE)
    }

    /// Whether git writes lines to its stdin and then closes it.
    pub(super) fn has_input(self) -> bool {
        self.is_answered() || matches!(self.0, "post-receive" | "post-rewrite")
    }

    /// Whether git behaves differently just because the file exists.
    pub(super) fn matters_by_existing(self) -> bool {
        matches!(self.0, "proc-receive" | "push-to-checkout")
    }
}

impl From<Hook> for GitHook {
    fn from(hook: Hook) -> Self {
        Self(hook.name())
    }
}
