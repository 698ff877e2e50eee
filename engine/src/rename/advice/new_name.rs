//! The name that `rename` would give a branch, for the commands and hooks that make no plan.

use std::collections::HashSet;

use anyhow::Result;

use super::published_name::published_name;
use crate::name::{BranchName, RefName};
use crate::rename::observe::history::{LazyGraph, Uncommitted, own_commits, topic_of};
use crate::rename::observe::successor::{Successor, Successors};
use crate::rename::observe::tips::tracking_tips;
use crate::repo::Repo;
use crate::suggest::{Namer, Suggestion};
use crate::verdict::Facts;

/// The name for one branch that is here or on a remote.
pub fn suggest_for(
    repo: &Repo,
    branch: &BranchName,
    uncommitted: &Uncommitted,
) -> Result<Suggestion> {
    Ok(suggest_for_each(repo, &[branch], uncommitted)?.remove(0))
}

/// The names for several, no two the same. One that a remote has under a good name gets that name.
pub fn suggest_for_each(
    repo: &Repo,
    branches: &[&BranchName],
    uncommitted: &Uncommitted,
) -> Result<Vec<Suggestion>> {
    if branches.is_empty() {
        return Ok(Vec::new());
    }
    let successors = Successors::new(repo, tracking_tips(repo)?)?;
    suggest_unless_known(repo, branches, uncommitted, |branch| {
        // Most branches have no other name to go by, and that takes no file to tell.
        let is_local_only = repo.required_rule()?.is_local_only(branch);
        if !is_local_only && !successors.may_follow(branch)? {
            return Ok(None);
        }
        let tip = match repo.tip(&RefName::local(branch))? {
            Some(tip) if !repo.is_on_remote(branch, None)? => tip,
            _ => return Ok(None),
        };
        if is_local_only {
            return published_name(repo, branch, &successors);
        }
        Ok(match successors.of_unfinished(branch, tip)? {
            Some(Successor::Follows { name, .. }) if !repo.is_local(&name)? => Some(name),
            _ => None,
        })
    })
}

pub(super) fn suggest_unless_known(
    repo: &Repo,
    branches: &[&BranchName],
    uncommitted: &Uncommitted,
    known_name: impl Fn(&BranchName) -> Result<Option<BranchName>>,
) -> Result<Vec<Suggestion>> {
    let (mut namer, graph) = (Namer::new(repo.required_rule()?), LazyGraph::default());
    let leaving = HashSet::from_iter(branches.iter().copied());
    let mut suggestions = Vec::new();
    for &branch in branches {
        if let Some(name) = known_name(branch)? {
            suggestions.push(Suggestion::Name(name));
            continue;
        }
        let line = own_commits(repo, branch, &graph, branches)?;
        let (topic, _) = topic_of(repo, branch, &line, uncommitted)?;
        suggestions.push(namer.hand_out(&topic, |name| repo.availability(name, &leaving))?);
    }
    Ok(suggestions)
}
