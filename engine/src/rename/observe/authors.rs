//! Whose work a published branch is.

use std::collections::HashMap;

use anyhow::Result;
use gix::ObjectId;

use super::history::{self, BranchCommit, BranchGraph, LazyGraph};
use super::snapshot::{Authors, Candidate, SelectedBy};
use super::successor::slug_of;
use super::tips::{RemoteTips, Tips};
use crate::name::BranchName;
use crate::rename::plan::Proof;
use crate::repo::Repo;
use crate::verdict::Facts;

pub(super) struct AuthorReader<'a> {
    repo: &'a Repo,
    local: &'a Tips,
    remotes: &'a RemoteTips,
    /// The user's address, in lower case.
    user: String,
    whole_graph: LazyGraph,
    /// The local branch on which each commit was made, once that is needed.
    made_on: Option<HashMap<ObjectId, &'a BranchName>>,
}

impl<'a> AuthorReader<'a> {
    pub(super) fn new(repo: &'a Repo, local: &'a Tips, remotes: &'a RemoteTips) -> Self {
        Self {
            repo,
            local,
            remotes,
            user: history::user_address(repo),
            whole_graph: LazyGraph::default(),
            made_on: None,
        }
    }

    /// Whether the user wrote the last of a branch's commits, which settles most branches.
    pub(super) fn wrote_the_last(&self, line: &[BranchCommit]) -> bool {
        let last = line.iter().find(|commit| !commit.is_merge());
        last.is_some_and(|commit| commit.author == self.user)
    }

    /// Of a branch that is here and on a remote, at these tips. `by_reflog` is its own commits, if it
    /// began in this clone.
    pub(super) fn of_local(
        &self,
        branch: &Candidate,
        graph: &BranchGraph,
        tips: &[ObjectId],
        by_reflog: Option<&[BranchCommit]>,
    ) -> Result<Authors> {
        let mut has_others = false;
        for &tip in tips {
            for commit in graph.line(self.repo, &branch.name, tip)? {
                if commit.is_merge() {
                    continue;
                }
                if commit.author != self.user {
                    has_others = true;
                } else if !self.whole_graph()?.is_shared(commit.id, tip) {
                    return Ok(Authors::Mixed);
                }
            }
        }
        // Once `develop` or a merge has taken a branch's commits, the graph has none of them. Then
        // only its reflog knows them, and without that only the last is surely its own.
        let has_none = matches!(branch.finished_here, Some((_, Proof::NoCommits)));
        let mut last = None;
        if by_reflog.is_none() && !has_others && !has_none {
            last = history::last_work(self.repo, tips[0])?;
        }
        let known = by_reflog.unwrap_or(last.as_slice());
        for commit in known.iter().filter(|commit| !commit.is_merge()) {
            if commit.author == self.user {
                return Ok(Authors::Mixed);
            }
            has_others = true;
        }
        Ok(if has_others {
            Authors::OnlyOthers
        } else {
            Authors::Mixed
        })
    }

    /// Of a branch that only a remote has.
    pub(super) fn of_remote_only(
        &mut self,
        branch: &Candidate,
        graph: &BranchGraph,
        tip: ObjectId,
    ) -> Result<Authors> {
        if !graph.is_all_by(self.repo, tip, &self.user)? {
            return Ok(Authors::Mixed);
        }
        // A teammate's branch that has just been started from the user's has only the user's commits.
        let rule = self.repo.required_rule()?;
        if let Some(origin) = self.branch_that_made(tip)?
            && !branch.followers.contains(origin)
            && slug_of(rule, &origin.to_str_lossy()) != slug_of(rule, &branch.name.to_str_lossy())
        {
            return Ok(Authors::Mixed);
        }
        Ok(Authors::OnlyTheUser)
    }

    fn branch_that_made(&mut self, commit: ObjectId) -> Result<Option<&'a BranchName>> {
        if self.made_on.is_none() {
            let made_on = self.made_on.insert(HashMap::new());
            for name in self.local.keys() {
                let commits = history::commits_made_on(self.repo, name)?;
                made_on.extend(commits.into_iter().map(|id| (id, name)));
            }
        }
        Ok(self.made_on.iter().find_map(|it| it.get(&commit).copied()))
    }

    fn whole_graph(&self) -> Result<&BranchGraph> {
        self.whole_graph
            .get_or_read(|| BranchGraph::read_whole(self.repo, self.local, self.remotes))
    }
}

/// Marks the branches that only a remote has, that nobody asked for, and whose last commit is
/// someone else's. A clone may have thousands, and judging them would read the history back to the oldest.
pub(super) fn mark_strangers(repo: &Repo, candidates: &mut [Candidate]) -> Result<()> {
    let user = history::user_address(repo);
    for branch in candidates {
        if !branch.is_local
            && branch.selected_by == SelectedBy::Default
            && let Some(tip) = branch.tip_there
            && history::last_work(repo, tip.0)?.is_some_and(|last| last.author != user)
        {
            branch.authors = Authors::OnlyOthers;
        }
    }
    Ok(())
}
