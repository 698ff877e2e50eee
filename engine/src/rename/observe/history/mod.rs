//! A branch's own commits, and what they say about it. The hooks and the batch both ask here, so
//! the name that a refusal offers is the name that `rename` gives.
//!
//! The own commits are a line of first parents, from the tip down to where the branch began. Its
//! reflog usually knows that place. Otherwise it takes a run of git, which walks back to the fork.

mod commit;
mod graph;
mod reflog;
mod topic;

use std::collections::HashMap;

use anyhow::Result;

pub(super) use self::commit::{BranchCommit, last_work, line_down_to, user_address};
pub(super) use self::graph::{BranchGraph, LazyGraph, is_a_base};
pub(crate) use self::reflog::commits_made_on;
pub use self::reflog::is_for_own_work;
pub(super) use self::reflog::{former_tips, line_by_reflog, starts_new_work};
pub(super) use self::topic::topic_of;
pub use self::topic::{Uncommitted, uncommitted_files};
use super::tips::{tips_of, tracking_tips};
use crate::name::{Availability, BranchName, Namespace, RefName};
use crate::repo::Repo;
use crate::suggest::{Namer, Suggestion};
use crate::verdict::Facts;

/// The name that `rename` would give one local branch, whose present name counts as free.
pub fn suggest_for(
    repo: &Repo,
    branch: &BranchName,
    uncommitted: &Uncommitted,
) -> Result<Suggestion> {
    Ok(suggest_for_each(repo, &[branch], uncommitted)?.remove(0))
}

/// The names that `rename` would give several local branches, no two the same.
pub fn suggest_for_each(
    repo: &Repo,
    branches: &[&BranchName],
    uncommitted: &Uncommitted,
) -> Result<Vec<Suggestion>> {
    let namer = Namer::new(repo.required_rule()?);
    let (mut offered, mut numbers) = (Namespace::default(), HashMap::new());
    let graph = LazyGraph::default();
    let mut suggestions = Vec::new();
    for &branch in branches {
        let line = own_commits(repo, branch, &graph, branches)?;
        let (topic, _) = topic_of(repo, branch, &line, uncommitted)?;
        let number = numbers.entry(topic.clone()).or_insert(1);
        let suggestion = namer.suggest(&topic, number, |name| {
            let mut near = repo.branches_near(name)?;
            near.retain(|other| other != branch);
            Ok(match offered.availability(name) {
                Availability::Free => Namespace::new(&near).availability(name),
                taken => taken,
            })
        })?;
        if let Some(name) = suggestion.name() {
            offered.add(name);
        }
        suggestions.push(suggestion);
    }
    Ok(suggestions)
}

/// Whether a local branch has a commit that it did not get from the branch below it.
pub fn has_own_commits(repo: &Repo, branch: &BranchName) -> Result<bool> {
    Ok(!own_commits(repo, branch, &LazyGraph::default(), &[branch])?.is_empty())
}

/// If the graph is needed, it is read once for `all` the branches that will be asked about.
fn own_commits(
    repo: &Repo,
    branch: &BranchName,
    graph: &LazyGraph,
    all: &[&BranchName],
) -> Result<Vec<BranchCommit>> {
    let Some(tip) = repo.tip(&RefName::local(branch))? else {
        return Ok(Vec::new());
    };
    if let Some(line) = line_by_reflog(repo, branch, tip)? {
        return Ok(line);
    }
    let graph = graph.get_or_read(|| {
        let (local, remotes) = (tips_of(repo.local_branches()?), tracking_tips(repo)?);
        let others = all.iter().filter_map(|name| local.get(name)).copied();
        BranchGraph::read(repo, &local, &remotes, others.chain([tip]), None)
    })?;
    graph.line(repo, branch, tip)
}
