//! Commands to paste, in which no name can be taken for an option.

use crate::name::{BranchName, RefName, Remote};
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
