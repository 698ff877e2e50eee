//! Commands to paste, in which no name can be taken for an option.

use crate::name::{BranchName, Remote};
use crate::text::command_line;

/// `git branch -m`.
pub fn git_rename_command(old: &BranchName, new: &BranchName) -> String {
    with_operands(
        &["git", "branch", "-m"],
        &[&old.to_string(), &new.to_string()],
    )
}

/// `git push` of one refspec.
pub fn push_command(remote: &Remote, options: &[&str], refspec: &str) -> String {
    with_operands(
        &[&["git", "push"], options].concat(),
        &[&remote.to_string(), refspec],
    )
}

fn with_operands(command: &[&str], operands: &[&str]) -> String {
    let mut words = command.to_vec();
    if operands.iter().any(|operand| operand.starts_with('-')) {
        words.push("--");
    }
    words.extend(operands);
    command_line(words)
}
