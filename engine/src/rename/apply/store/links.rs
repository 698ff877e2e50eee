//! The files that point to a branch: each worktree's HEAD, and each branch that is only an alias.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gix::bstr::ByteSlice;

use super::refs::LocalRefs;
use crate::files::{self, Staged};
use crate::name::RefName;
use crate::rename::apply::state;
use crate::repo::{Repo, worktrees};

pub(super) fn all(repo: &Repo, refs: &LocalRefs<'_>) -> Result<Vec<PathBuf>> {
    let mut links = Vec::new();
    for worktree in worktrees::all(repo)? {
        links.push(worktree.git_dir.join("HEAD"));
    }
    for (alias, _) in &refs.aliases {
        links.push(repo.loose_path(alias));
    }
    Ok(links)
}

/// The ref that a link points to. A detached HEAD has none.
pub(super) fn target(link: &Path) -> Result<Option<RefName>> {
    let content = files::read(link)?.unwrap_or_default();
    let target = content.strip_prefix(b"ref:");
    Ok(target.map(|target| RefName::new(target.trim_ascii().as_bstr())))
}

pub(super) fn stage(repo: &Repo, link: &Path, target: &RefName) -> Result<Staged> {
    state::stage(repo, link, &[b"ref: ", target.as_ref(), b"\n"].concat())
}
