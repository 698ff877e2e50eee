//! The pull requests that the last fetch brought, which `FETCH_HEAD` lists.

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;

use super::repository::Repo;
use crate::files;
use crate::text::matches_glob;

/// How `FETCH_HEAD` describes a request's head on GitHub or Gitea, on GitLab, and on Bitbucket.
const REQUEST_HEADS: &[&str] = &[
    "'refs/pull/*/head' of *",
    "'refs/merge-requests/*/head' of *",
    "'refs/pull-requests/*/from' of *",
];

/// The heads of the pull requests that the last fetch asked for, here or in the main worktree.
pub fn request_heads(repo: &Repo) -> Result<Vec<ObjectId>> {
    let mut heads = Vec::new();
    for git_dir in [repo.git_dir(), repo.common_dir()] {
        let fetched = files::read(&git_dir.join("FETCH_HEAD"))?.unwrap_or_default();
        for line in fetched.lines() {
            // What a refspec in the config brings along has `not-for-merge` between the tabs.
            if let Some((id, source)) = line.split_once_str("\t\t")
                && REQUEST_HEADS.iter().any(|glob| matches_glob(glob, source))
            {
                heads.push(ObjectId::from_hex(id)?);
            }
        }
    }
    Ok(heads)
}
