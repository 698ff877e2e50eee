//! Why a branch counts as finished.

use serde::Serialize;

/// How it is known that the default branch has a branch's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    /// The branch has no commits of its own: it is new, or its tip is on the default branch's line
    /// of first parents.
    NoCommits,
    /// It has the very commits.
    Ancestry,
    /// It has the same changes, from a squash or a rebase.
    Content,
}
