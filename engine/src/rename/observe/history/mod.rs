//! A branch's own commits, and what they say about it.
//!
//! The own commits are a line of first parents, from the tip down to where the branch began. Its
//! reflog usually knows that place. Otherwise it takes a run of git, which walks back to the fork.

mod commit;
mod graph;
mod reflog;
mod topic;

use std::rc::Rc;

use anyhow::Result;

use self::commit::tip_anywhere;
pub(crate) use self::commit::{BranchCommit, last_work, line_down_to, user_address};
pub(crate) use self::graph::{BranchGraph, LazyGraph, is_a_base};
pub(crate) use self::reflog::commits_made_on;
pub use self::reflog::is_for_own_work;
pub(super) use self::reflog::{former_tips, line_by_reflog, starts_new_work};
pub(crate) use self::topic::topic_of;
pub use self::topic::{Uncommitted, uncommitted_files};
use super::tips::{tips_of, tracking_tips};
use crate::name::BranchName;
use crate::repo::Repo;

/// Whether a local branch has a commit that it did not get from the branch below it.
pub fn has_own_commits(repo: &Repo, branch: &BranchName) -> Result<bool> {
    Ok(!own_commits(repo, branch, &LazyGraph::default(), &[branch])?.is_empty())
}

/// If the graph is needed, it is read once for `all` the branches that will be asked about.
pub(crate) fn own_commits(
    repo: &Repo,
    branch: &BranchName,
    graph: &LazyGraph,
    all: &[&BranchName],
) -> Result<Vec<BranchCommit>> {
    let Some(tip) = tip_anywhere(repo, branch)? else {
        return Ok(Vec::new());
    };
    if let Some(line) = line_by_reflog(repo, branch, tip)? {
        return Ok(line);
    }
    let graph = graph.get_or_read(|| {
        let (local, remotes) = (tips_of(repo.local_branches()?), tracking_tips(repo)?);
        BranchGraph::read(repo, &local, &remotes, all.iter().copied(), Rc::default())
    })?;
    graph.line(repo, branch, tip)
}
