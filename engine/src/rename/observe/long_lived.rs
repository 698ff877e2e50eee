//! Names that teams give to branches which outlive any one piece of work.

use crate::name::BranchName;
use crate::text::matches_glob;

/// Globs.
pub(in crate::rename) const LONG_LIVED: &[&str] = &[
    "develop",
    "trunk",
    "next",
    "stable",
    "staging",
    "production",
    "release*",
];

pub(in crate::rename) fn is_long_lived(branch: &BranchName) -> bool {
    LONG_LIVED.iter().any(|glob| matches_glob(glob, branch))
}
