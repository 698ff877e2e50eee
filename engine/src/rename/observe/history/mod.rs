//! A branch's own commits, and what they say about it. The hooks and the batch both ask here, so
//! the name that a refusal offers is the name that `rename` gives.
//!
//! The own commits are a line of first parents, from the tip down to where the branch began. Its
//! reflog usually knows that place. Otherwise it takes a run of git, which walks back to the fork.

mod changed_files;
mod commit;
mod graph;
mod reflog;
mod topic;

use anyhow::Result;

pub(super) use self::commit::{BranchCommit, line_down_to};
pub(super) use self::graph::{BranchGraph, LazyGraph, is_a_base};
pub(super) use self::reflog::{commits_made_on, former_tips, line_by_reflog};
pub use self::topic::Uncommitted;
pub(super) use self::topic::topic_of;
use super::tips::{tips_of, tracking_tips};
use crate::name::{BranchName, Namespace, RefName};
use crate::repo::Repo;
use crate::suggest::{Namer, Suggestion};
use crate::verdict::Facts;

/// The name that `rename` would give one local branch, whose present name counts as free.
pub fn suggest_for(
    repo: &Repo,
    branch: &BranchName,
    uncommitted: &Uncommitted,
) -> Result<Suggestion> {
    let (topic, _) = topic_of(repo, branch, &own_commits(repo, branch)?, uncommitted)?;
    Namer::new(repo.required_rule()?).suggest(&topic, &mut 1, |name| {
        let mut near = repo.branches_near(name)?;
        near.retain(|other| other != branch);
        Ok(Namespace::new(&near).availability(name))
    })
}

/// Whether a local branch has a commit that it did not get from the branch below it.
pub fn has_own_commits(repo: &Repo, branch: &BranchName) -> Result<bool> {
    Ok(!own_commits(repo, branch)?.is_empty())
}

fn own_commits(repo: &Repo, branch: &BranchName) -> Result<Vec<BranchCommit>> {
    let Some(tip) = repo.tip(&RefName::local(branch))? else {
        return Ok(Vec::new());
    };
    if let Some(line) = line_by_reflog(repo, branch, tip)? {
        return Ok(line);
    }
    let (local, remotes) = (tips_of(repo.local_branches()?), tracking_tips(repo)?);
    BranchGraph::read(repo, &local, &remotes, [tip])?.line(repo, branch, tip)
}
