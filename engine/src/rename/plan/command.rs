//! The commands that are offered for pasting.

use crate::name::{BranchName, RefName};
use crate::text::command_line;

/// `branchrule rename BRANCH OPTIONS...`, for a shell.
pub fn rename_command(branch: &BranchName, options: &[&str]) -> String {
    let name = as_argument(branch);
    command_line(["branchrule", "rename", &name].iter().chain(options))
}

/// A name that looks like an option or a ref is given in full.
pub(super) fn as_argument(branch: &BranchName) -> String {
    let name = branch.to_string();
    if name.starts_with('-') || name.starts_with("refs/") {
        return RefName::local(branch).to_string();
    }
    name
}
