//! Where each branch is, and who is using it.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::remotes::Remotes;
use super::snapshot::{Candidate, NewName, Protection, Publication};
use super::stack_tools::StackTools;
use super::tips::{Tips, tips_of};
use super::{busy, ref_store};
use crate::name::{BranchName, Remote};
use crate::rename::plan::batch::{Route, Tip};
use crate::repo::{Repo, spelling, worktrees};

/// The branches here and on the remotes.
pub(super) struct Branches<'a> {
    pub(super) repo: &'a Repo,
    /// Sorted. Aliases are among them.
    pub(super) local_names: Vec<BranchName>,
    pub(super) local: Tips,
    pub(super) remotes: Remotes<'a>,
}

impl<'a> Branches<'a> {
    pub(super) fn read(repo: &'a Repo) -> Result<Self> {
        let branches = spelling::branches(repo)?;
        Ok(Self {
            repo,
            local_names: branches.iter().map(|(name, _)| name.clone()).collect(),
            local: tips_of(branches),
            remotes: Remotes::read(repo)?,
        })
    }

    /// Whether a local branch has an upstream of its own name, which no remote has any more.
    pub(super) fn has_vanished(&self, name: &BranchName) -> bool {
        self.repo.upstream_remote(name).is_some() && self.remotes.holders(name).is_empty()
    }

    /// Fills in where each candidate is, and who is using it.
    pub(super) fn locate(&self, candidates: &mut [Candidate]) -> Result<()> {
        let mut busy = busy::in_unfinished_commands(self.repo)?;
        busy.extend(busy::in_running_checkouts(self.repo)?);
        let checked_out = spelling::checked_out(self.repo, &self.local_names)?;
        let in_main_worktree = worktrees::branch_of(self.repo, &worktrees::all(self.repo)?[0])?;
        let unsafe_to_move = ref_store::unsafe_to_move(self.repo)?;
        let stack_tools = StackTools::read(self.repo)?;
        let mut followers = self.unpublished_followers();
        let names = candidates.iter().map(|it| Some(&it.name)).chain([None]);
        let pushed_to: HashSet<_> = names.map(|name| self.repo.push_remote(name)).collect();

        for branch in candidates {
            branch.is_local = self.local.contains_key(&branch.name);
            branch.publication = self.publication(branch, &pushed_to);
            let name = &branch.name;
            branch.tip_here = self.local.get(name).copied().map(Tip);
            if let Publication::On(remote, _) = &branch.publication {
                branch.tip_there = self.remotes.tip(remote, name).map(Tip);
            }
            branch.stack_tool = stack_tools.of(name);
            if branch.is_local {
                branch.busy = busy.get(name).copied();
                branch.is_checked_out = checked_out.contains(name);
                branch.is_unsafe_to_move = unsafe_to_move.contains(name);
                branch.is_workspace = branch.is_checked_out
                    && self.repo.workspace_base(name).is_some()
                    && in_main_worktree.as_ref() != Some(name);
                branch.upstream = self.repo.upstream(name);
            } else if branch.publication != Publication::Unpublished {
                branch.followers = followers.remove(name).unwrap_or_default();
            }
        }
        Ok(())
    }

    fn publication(&self, branch: &Candidate, pushed_to: &HashSet<Remote>) -> Publication {
        let (remotes, name) = (&self.remotes, &branch.name);
        if let NewName::Former(_, Route::Both(remote) | Route::RemoteOnly(remote)) =
            &branch.new_name
            && self.repo.remotes().contains(remote)
        {
            return remotes.publication_on(remote, name);
        }
        if branch.is_local {
            return remotes.publication(name);
        }
        let (holders, usual) = (remotes.holders(name), self.repo.push_remote(None));
        match holders.iter().find(|it| **it == usual).or(holders.first()) {
            // That remote may have been asked, for the sake of another branch.
            Some(remote) if !branch.is_named() && !pushed_to.contains(remote) => {
                Publication::On(remote.clone(), Protection::Unknown)
            }
            Some(remote) => remotes.publication_on(remote, name),
            None => Publication::Unpublished,
        }
    }

    /// By the name of their upstream, the local branches that no remote has.
    fn unpublished_followers(&self) -> HashMap<BranchName, Vec<BranchName>> {
        let mut followers: HashMap<_, Vec<_>> = HashMap::new();
        for name in self.local.keys() {
            let mut remotes = self.remotes.all().values();
            if !remotes.any(|tips| tips.contains_key(name))
                && let Some((_, upstream)) = self.repo.upstream(name)
            {
                followers.entry(upstream).or_default().push(name.clone());
            }
        }
        followers
    }
}
