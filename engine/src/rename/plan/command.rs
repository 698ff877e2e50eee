//! The command that is offered for one branch.

use crate::name::{BranchName, RefName};
use crate::text::command_line;

/// `branchrule rename BRANCH OPTIONS...`, for a shell. A name that looks like an option or a ref is given in full.
pub fn rename_command(branch: &BranchName, options: &[&str]) -> String {
    let mut name = branch.to_string();
    if name.starts_with('-') || name.starts_with("refs/") {
        name = RefName::local(branch).to_string();
    }
    command_line(["branchrule", "rename", &name].iter().chain(options))
}
