//! Why a branch counts as finished.

use serde::Serialize;

/// How it is known that the default branch has a branch's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    /// It has the very commits.
    Ancestry,
    /// It has the same changes, from a squash or a rebase.
    Content,
}
