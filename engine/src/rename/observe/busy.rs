//! The branches that a git command is using, and that must not move under it.

use std::collections::HashMap;

use anyhow::Result;

use crate::files;
use crate::name::BranchName;
use crate::processes;
use crate::repo::{Operation, Repo, worktrees};

/// The commands that point a HEAD at a branch that they are given.
const SETS_HEAD: &[&str] = &["checkout", "switch", "worktree", "rebase"];

/// The branches that a rebase or a bisect will come back to.
pub(crate) fn in_unfinished_commands(repo: &Repo) -> Result<HashMap<BranchName, Operation>> {
    let mut busy = HashMap::new();
    for worktree in worktrees::all(repo)? {
        busy.extend(worktree.busy_branches()?);
    }
    Ok(busy)
}

/// The names that running commands may be about to write into a HEAD.
///
/// git holds no lock between finding or making a branch and pointing HEAD at it, and does not look again.
/// Were the branch to move in between, the next commit would start a new history.
pub(crate) fn in_running_checkouts(repo: &Repo) -> Result<HashMap<BranchName, Operation>> {
    let mut folders = Vec::new();
    for worktree in worktrees::all(repo)? {
        folders.push(files::resolve(&worktree.git_dir));
        folders.extend(worktree.work_dir.as_deref().map(files::resolve));
    }
    let mut names = Vec::new();
    for process in processes::other_gits() {
        let (Some(git), Some(dir)) = (process.git, process.dir) else {
            continue;
        };
        let is_here = folders.iter().any(|folder| dir.starts_with(folder));
        if !is_here || !SETS_HEAD.contains(&git.subcommand.as_str()) {
            continue;
        }
        if let Some(action) = git.action() {
            for name in action.chosen_names() {
                names.extend(name.known().cloned());
            }
        }
        for arg in &git.args {
            names.extend(arg.known().map(BranchName::new));
        }
    }
    let busy = names.into_iter().map(|name| (name, Operation::Checkout));
    Ok(busy.collect())
}
