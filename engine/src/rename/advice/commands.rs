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

/// What to say beside a push that gives the remote's copy another name than the local branch's.
pub fn how_to_open_a_request(pushed_as: &BranchName) -> String {
    let command = command_line(["gh", "pr", "create", "--head", &pushed_as.to_string()]);
    format!("A pull request will need the name that was pushed: `{command}`.")
}

fn with_operands(command: &[&str], operands: &[&str]) -> String {
    let mut words = command.to_vec();
    if operands.iter().any(|operand| operand.starts_with('-')) {
        words.push("--");
    }
    words.extend(operands);
    command_line(words)
}
