//! A repository's worktrees, and what each is in the middle of.

use std::path::PathBuf;

use anyhow::{Context, Result};
use gix::bstr::ByteSlice;

use super::refs::link_target;
use super::repository::Repo;
use crate::files;
use crate::name::BranchName;

/// The files in which git names the branches that an unfinished command will come back to.
const IN_PROGRESS: &[(&str, Operation)] = &[
    ("rebase-merge/head-name", Operation::Rebase),
    ("rebase-merge/update-refs", Operation::Rebase),
    ("rebase-apply/head-name", Operation::Rebase),
    ("BISECT_START", Operation::Bisect),
];

/// What git may be in the middle of with a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Operation {
    /// A rebase has stopped, and will move the branch when it ends.
    Rebase,
    /// A bisect will return to the branch.
    Bisect,
    /// A running command is about to point a HEAD at the branch.
    Checkout,
}

/// One worktree, main or linked.
pub struct Worktree {
    /// Its own git folder, which holds its HEAD.
    pub git_dir: PathBuf,
    /// Its files; `None` for a bare repository.
    pub work_dir: Option<PathBuf>,
}

impl Worktree {
    /// The branches that a rebase or bisect here holds.
    pub fn busy_branches(&self) -> Result<Vec<(BranchName, Operation)>> {
        let mut busy = Vec::new();
        for &(file, operation) in IN_PROGRESS {
            for line in files::read(&self.git_dir.join(file))?
                .unwrap_or_default()
                .lines()
            {
                let branch = BranchName::from_ref(line).unwrap_or_else(|| BranchName::new(line));
                busy.push((branch, operation));
            }
        }
        Ok(busy)
    }

    /// The branch that its HEAD file names. In a reftable repository that file is only a dummy.
    fn head(&self) -> Result<Option<BranchName>> {
        Ok(link_target(&self.git_dir.join("HEAD"))?.and_then(BranchName::from_ref))
    }
}

/// The top of the main worktree, unless the repository is bare.
pub fn main_work_dir(repo: &Repo) -> Result<Option<PathBuf>> {
    if !repo.is_linked_worktree() {
        return Ok(repo.work_dir().map(PathBuf::from));
    }
    let main = gix::open(repo.common_dir()).context("cannot open the main worktree")?;
    Ok(Repo::new(main).work_dir().map(PathBuf::from))
}

/// Every worktree, the main one first.
pub fn all(repo: &Repo) -> Result<Vec<Worktree>> {
    let mut all = vec![Worktree {
        git_dir: repo.common_dir().into(),
        work_dir: main_work_dir(repo)?,
    }];
    for entry in files::entries(&repo.common_dir().join("worktrees"))? {
        let git_dir = entry?.path();
        // A file manager leaves files such as `.DS_Store` here, and git makes the folder first.
        if git_dir.join("HEAD").symlink_metadata().is_err() {
            continue;
        }
        let mut work_dir = None;
        if let Some(dot_git) = files::read(&git_dir.join("gitdir"))? {
            let dot_git = git_dir.join(crate::platform::os_string(dot_git.trim_end()));
            work_dir = dot_git.parent().map(files::resolve);
        }
        all.push(Worktree { git_dir, work_dir });
    }
    Ok(all)
}

/// The branch that a worktree is on, born or not.
pub(crate) fn branch_of(repo: &Repo, worktree: &Worktree) -> Result<Option<BranchName>> {
    if !repo.uses_reftable() {
        return worktree.head();
    }
    let git = repo.git(["symbolic-ref", "--no-recurse", "-q", "HEAD"]);
    let head = git.env("GIT_DIR", &worktree.git_dir).bytes_if_found()?;
    Ok(head.and_then(|line| BranchName::from_ref(line.trim_end())))
}

/// The branches that are checked out anywhere.
pub fn checked_out(repo: &Repo) -> Result<Vec<BranchName>> {
    let mut branches = Vec::new();
    if repo.uses_reftable() {
        let listing = repo
            .git(["worktree", "list", "--porcelain", "-z"])
            .bytes()?;
        for line in listing.split(|&byte| byte == 0) {
            branches.extend(line.strip_prefix(b"branch ").and_then(BranchName::from_ref));
        }
        return Ok(branches);
    }
    for worktree in all(repo)? {
        branches.extend(worktree.head()?);
    }
    Ok(branches)
}
