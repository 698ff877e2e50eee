//! Finding the new name of a branch that a teammate has renamed on the remote.
//!
//! git keeps no record of such a rename. A clone sees one name go and another come, so the two are
//! matched by their slugs and by the commits that they share.

mod evidence;
mod fit;
mod history;
mod namesakes;
mod remote_branches;

use std::cell::OnceCell;

use anyhow::Result;
use gix::ObjectId;

use self::evidence::{Evidence, has_trace_of_a_push};
use self::fit::Fit;
use self::history::SharedHistory;
use self::namesakes::{Namesake, Slugs};
use self::remote_branches::{Presence, RemoteBranches};
use crate::name::{BranchName, RefName, Remote};
use crate::rename::plan::tips::Tips;
use crate::repo::Repo;
use crate::verdict::Facts;

/// What has become of a branch on a remote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::rename) enum Successor {
    /// Both the history and the slug fit.
    Follows {
        /// The remote that has the new name.
        remote: Remote,
        /// The new name. A local branch may have it already.
        name: BranchName,
    },
    /// A person has to decide, since a branch above or below it in a stack would fit as well.
    HistoryFits {
        /// The remote that has lost the old name.
        remote: Remote,
        /// The likeliest first; never empty.
        candidates: Vec<BranchName>,
    },
}

impl Successor {
    /// The new name, or the first candidate for it.
    pub(in crate::rename) fn likeliest(&self) -> &BranchName {
        match self {
            Self::Follows { name, .. } => name,
            Self::HistoryFits { candidates, .. } => &candidates[0],
        }
    }
}

/// The remotes' branches, to match local ones against. History is read only if a branch needs it.
pub(in crate::rename) struct Successors<'a> {
    repo: &'a Repo,
    slugs: Slugs<'a>,
    remotes: Vec<RemoteBranches>,
    history: OnceCell<SharedHistory>,
    /// A hook reads history only for a branch that shows a sign of having been pushed.
    is_in_a_hook: bool,
}

impl<'a> Successors<'a> {
    /// Goes by what was last fetched.
    pub(in crate::rename) fn read(repo: &'a Repo) -> Result<Self> {
        let mut remotes = Vec::new();
        for remote in repo.remotes() {
            remotes.push(RemoteBranches::fetched(repo, remote)?);
        }
        Ok(Self {
            repo,
            slugs: Slugs::new(repo.required_rule()?),
            remotes,
            history: OnceCell::new(),
            is_in_a_hook: false,
        })
    }

    /// Goes by a remote's own word instead. A tip that has not been fetched shares no history.
    pub(in crate::rename) fn heard_from(&mut self, remote: &Remote, tips: &Tips) {
        for branches in &mut self.remotes {
            if branches.remote == *remote {
                *branches = RemoteBranches::heard(remote, tips);
            }
        }
        self.history.take();
    }

    /// For a hook that has git's word that the remote lacks a name, and little time.
    pub(in crate::rename) fn for_refused_push(repo: &'a Repo, branch: &BranchName) -> Result<Self> {
        let mut successors = Self::read(repo)?;
        successors.is_in_a_hook = true;
        for branches in &mut successors.remotes {
            branches.tips.remove(branch);
        }
        Ok(successors)
    }

    /// The successor of a local branch, if it has one.
    pub(in crate::rename) fn of(&self, branch: &BranchName) -> Result<Option<Successor>> {
        let Some(tip) = self.repo.tip(&RefName::local(branch))? else {
            return Ok(None);
        };
        let mut lacking = Vec::new();
        for branches in &self.remotes {
            match branches.presence(self.repo, branch)? {
                Presence::There => return Ok(None),
                presence => lacking.push((branches, presence)),
            }
        }
        let upstream = self.repo.upstream_remote(branch);
        lacking.sort_by_key(|(branches, _)| Some(&branches.remote) != upstream.as_ref());
        for (branches, presence) in lacking {
            let Some(successor) = self.on(branches, branch, tip)? else {
                continue;
            };
            if let Presence::MissedByLastFetch(stale_tip) = presence
                && !self.was_replaced(branches, stale_tip, successor.likeliest())?
            {
                return Ok(None);
            }
            return Ok(Some(successor));
        }
        Ok(None)
    }

    /// Each remote's branches that have this one's slug.
    pub(in crate::rename) fn namesakes_of(
        &self,
        branch: &BranchName,
    ) -> Result<Vec<(&Remote, BranchName)>> {
        let mut found = Vec::new();
        for branches in &self.remotes {
            for namesake in self.slugs.namesakes(branch, &branches.tips)? {
                found.push((&branches.remote, namesake.name));
            }
        }
        Ok(found)
    }

    /// The successor on one remote that lacks the branch's own name.
    fn on(
        &self,
        branches: &RemoteBranches,
        branch: &BranchName,
        tip: ObjectId,
    ) -> Result<Option<Successor>> {
        let remote = branches.remote.clone();
        let mut namesakes = self.slugs.namesakes(branch, &branches.tips)?;
        if namesakes.is_empty()
            && !has_trace_of_a_push(self.repo, &remote, branch)?
            && !self.may_share_commits(branches, tip)?
        {
            return Ok(None);
        }
        let evidence = Evidence::read(self.repo, &remote, branch, tip)?;
        if evidence.was_published {
            if let [only] = namesakes.as_slice()
                && evidence.is_a_tip(only.tip)
            {
                let name = only.name.clone();
                return Ok(Some(Successor::Follows { remote, name }));
            }
        } else {
            // A push without `-u` leaves no trace once its tracking ref is pruned. The only sign is
            // then that the remote has commits that were made on this branch.
            namesakes = self.with_commits_made_here(namesakes, &evidence)?;
            let was_made_here = |tip| evidence.made_here.contains(tip);
            if self.is_in_a_hook
                && namesakes.is_empty()
                && !branches.tips.values().any(was_made_here)
            {
                return Ok(None);
            }
        }

        let fit = Fit::new(self.history()?, &remote, branch, &evidence);
        if let Some(proven) = fit.proven(&namesakes) {
            let name = proven.name.clone();
            return Ok(Some(Successor::Follows { remote, name }));
        }
        let candidates = fit.candidates(self.repo, &namesakes)?;
        if candidates.is_empty() {
            return Ok(None);
        }
        Ok(Some(Successor::HistoryFits { remote, candidates }))
    }

    /// Saves reading the reflogs of many branches, which in a reftable takes a run of git for each.
    fn may_share_commits(&self, branches: &RemoteBranches, tip: ObjectId) -> Result<bool> {
        if self.is_in_a_hook {
            return Ok(true);
        }
        if !branches.has_well_named_work(self.repo)? {
            return Ok(false);
        }
        let history = self.history()?;
        let reached = &history.remotes[&branches.remote].reached;
        Ok(!history.unmerged.ancestors([tip]).is_disjoint(reached))
    }

    /// Leaves out those that have a local branch, of which this one may be a copy.
    fn with_commits_made_here(
        &self,
        namesakes: Vec<Namesake>,
        evidence: &Evidence,
    ) -> Result<Vec<Namesake>> {
        let mut kept = Vec::new();
        for namesake in namesakes {
            if !self.repo.is_local(&namesake.name)?
                && evidence.made_a_recent_commit_of(self.repo, namesake.tip)?
            {
                kept.push(namesake);
            }
        }
        Ok(kept)
    }

    /// Whether the fetch that missed a branch found its commits under the new name. If not, the
    /// branch may simply be newer than that fetch.
    fn was_replaced(
        &self,
        branches: &RemoteBranches,
        stale_tip: ObjectId,
        new_name: &BranchName,
    ) -> Result<bool> {
        if !branches.is_as_last_fetched(self.repo, new_name)? {
            return Ok(false);
        }
        let tip = branches.tips[new_name];
        if tip == stale_tip {
            return Ok(true);
        }
        let unmerged = &self.history()?.unmerged;
        let commits = unmerged.ancestors([tip]);
        Ok(commits.contains(&stale_tip) || unmerged.fork_points(&commits).contains(&stale_tip))
    }

    fn history(&self) -> Result<&SharedHistory> {
        if let Some(history) = self.history.get() {
            return Ok(history);
        }
        let history = SharedHistory::read(self.repo, &self.remotes)?;
        Ok(self.history.get_or_init(|| history))
    }
}
