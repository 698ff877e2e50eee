//! Whether branches can move under git's locks, and which are at risk where they cannot.

use std::collections::HashSet;

use anyhow::Result;

use crate::name::BranchName;
use crate::repo::{Repo, worktrees};

/// Whether refs, reflogs and HEADs are all plain files, which we can lock and write just as git does.
pub(crate) fn has_plain_files(repo: &Repo) -> Result<bool> {
    if repo.uses_reftable() || repo.config_flag("core.preferSymlinkRefs") == Some(true) {
        return Ok(false);
    }
    let shared = ["packed-refs", "refs", "refs/heads", "logs", "logs/refs"];
    let mut paths = shared.map(|name| repo.common_dir().join(name)).to_vec();
    for worktree in worktrees::all(repo)? {
        paths.push(worktree.git_dir.join("HEAD"));
    }
    Ok(!paths.iter().any(|path| path.is_symlink()))
}

/// The branches that another worktree is on, if only `git branch -m` can move them. That command
/// loses a commit which is made there while it runs.
pub(crate) fn unsafe_to_move(repo: &Repo) -> Result<HashSet<BranchName>> {
    if has_plain_files(repo)? || !repo.common_dir().join("worktrees").exists() {
        return Ok(HashSet::new());
    }
    let mut branches = worktrees::checked_out(repo)?;
    // Another worktree may be on this one's branch too.
    let current = repo.current_branch()?;
    if let Some(own) = branches.iter().position(|it| Some(it) == current.as_ref()) {
        branches.remove(own);
    }
    Ok(branches.into_iter().collect())
}
