//! How well the history of a remote's branches fits that of a local one.

use std::collections::HashSet;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::BString;

use super::evidence::Evidence;
use super::history::{Positions, SharedHistory};
use super::namesakes::Namesake;
use crate::name::{BranchName, Remote};
use crate::rename::observe::unmerged::Unmerged;
use crate::repo::Repo;
use crate::verdict::Facts;

/// More would be a list of every branch in a stack.
const MOST_CANDIDATES: usize = 3;

/// One local branch, set against one remote.
pub(super) struct Fit<'a> {
    unmerged: &'a Unmerged,
    remote: &'a Positions,
    branch: &'a BranchName,
    evidence: &'a Evidence,
    /// The unmerged commits of the branch and of its former copy.
    commits: HashSet<ObjectId>,
    /// The newest of those that a well-named branch has too.
    newest_shared: Option<ObjectId>,
}

impl<'a> Fit<'a> {
    pub(super) fn new(
        history: &'a SharedHistory,
        remote: &Remote,
        branch: &'a BranchName,
        evidence: &'a Evidence,
    ) -> Self {
        let (unmerged, remote) = (&history.unmerged, &history.remotes[remote]);
        let commits = unmerged.ancestors([evidence.tip].into_iter().chain(evidence.published_tip));
        let shared = commits.iter().filter(|id| remote.reached.contains(*id));
        Self {
            newest_shared: unmerged.newest(shared),
            unmerged,
            remote,
            branch,
            evidence,
            commits,
        }
    }

    /// The one namesake that is this branch under a new name.
    pub(super) fn proven<'n>(&self, namesakes: &'n [Namesake]) -> Option<&'n Namesake> {
        let mut proven = Vec::new();
        for namesake in namesakes {
            let theirs = self.unmerged.ancestors([namesake.tip]);
            if self.is_proven(namesake, &theirs) {
                proven.push((namesake, theirs));
            }
        }
        // A namesake above it in a stack has all of its commits too, so the lowest is the one.
        // Two that are not in one stack, or are at one commit, cannot be told apart.
        proven.sort_by_key(|(namesake, theirs)| (namesake.tip != self.evidence.tip, theirs.len()));
        let ((best, below_best), others) = proven.split_first()?;
        let is_clear = others.iter().all(|(other, below_other)| {
            below_best.contains(&other.tip) != below_other.contains(&best.tip)
        });
        is_clear.then_some(*best)
    }

    fn is_proven(&self, namesake: &Namesake, theirs: &HashSet<ObjectId>) -> bool {
        let evidence = self.evidence;
        let Some(shared) = self.newest_shared_with(theirs) else {
            // A branch that was published with no commits of its own can show only where it began.
            let start = evidence.published_tip.unwrap_or(evidence.tip);
            return evidence.was_published
                && self.newest_shared.is_none()
                && (namesake.tip == start || self.unmerged.fork_points(theirs).contains(&start));
        };
        if !evidence.can_vouch_for(shared) {
            return false;
        }
        if evidence.is_a_tip(namesake.tip) {
            return true;
        }
        // It is below the branch in a stack, if it came first or lacks some of the branch's commits.
        let lacks_published_commit = evidence
            .published_tip
            .is_some_and(|tip| self.commits.contains(&tip) && !theirs.contains(&tip));
        let another_shares_more = self.newest_shared.is_some_and(|id| !theirs.contains(&id));
        if lacks_published_commit
            || another_shares_more
            || evidence.was_started_from(&namesake.name)
        {
            return false;
        }
        if namesake.tip == shared {
            return true;
        }
        // It has commits of its own: a teammate's newer ones, or those of another branch altogether.
        let is_own_work = evidence.is_a_tip(shared) || evidence.made_here.contains(&shared);
        !namesake.has_needless_number && (is_own_work || !self.is_shared_further(shared, namesake))
    }

    /// The branches that this one could have become, the likeliest first.
    pub(super) fn candidates(
        &self,
        repo: &Repo,
        namesakes: &[Namesake],
    ) -> Result<Vec<BranchName>> {
        let mut candidates = Vec::new();
        for namesake in namesakes {
            if self.is_possible(repo, namesake)? {
                candidates.push(namesake.name.clone());
            }
        }
        for name in self.nearest_sharers() {
            if candidates.len() >= MOST_CANDIDATES {
                break;
            }
            // A name that has a local branch belongs to that one.
            if !candidates.contains(name) && !repo.is_local(name)? {
                candidates.push(name.clone());
            }
        }
        Ok(candidates)
    }

    /// Whether a namesake that is not proven could still be this branch.
    fn is_possible(&self, repo: &Repo, namesake: &Namesake) -> Result<bool> {
        let theirs = self.unmerged.ancestors([namesake.tip]);
        if self.newest_shared_with(&theirs).is_some() || self.evidence.is_a_tip(namesake.tip) {
            return Ok(true);
        }
        // Once both have been merged, no commit is left that is theirs alone.
        let published_tip = self.evidence.published_tip;
        if theirs.is_empty() && published_tip.is_some_and(|tip| !self.unmerged.contains(tip)) {
            return Ok(true);
        }
        // It may have been rebased since.
        let ours = authorships(repo, &self.commits)?;
        Ok(!ours.is_disjoint(&authorships(repo, &theirs)?))
    }

    /// The well-named branches that share the most with this one, nearest first.
    fn nearest_sharers(&self) -> Vec<&'a BranchName> {
        let mut names = Vec::new();
        if let Some(shared) = self.newest_shared
            && self.evidence.can_vouch_for(shared)
        {
            for id in self.unmerged.descendants(shared) {
                names.extend(self.remote.well_named.get(&id).into_iter().flatten());
            }
        }
        names
    }

    /// Former tips count too, since the branch may have been amended or rebased here.
    fn newest_shared_with(&self, theirs: &HashSet<ObjectId>) -> Option<ObjectId> {
        let ours = self.commits.iter().chain(&self.evidence.former_tips);
        self.unmerged.newest(ours.filter(|id| theirs.contains(*id)))
    }

    /// Whether a third branch has a commit, which may then be a base that both stand on.
    fn is_shared_further(&self, shared: ObjectId, namesake: &Namesake) -> bool {
        let descendants = self.unmerged.descendants(shared);
        let mut holders = descendants
            .iter()
            .filter_map(|id| self.remote.all.get(id))
            .flatten();
        holders.any(|name| name != self.branch && *name != namesake.name)
    }
}

/// What a rebase keeps of each commit: who wrote it, when, and its message.
fn authorships(repo: &Repo, commits: &HashSet<ObjectId>) -> Result<HashSet<[BString; 3]>> {
    let mut found = HashSet::new();
    for &id in commits {
        let commit = repo.objects().find_commit(id)?;
        let author = commit.author()?;
        let message = commit.message_raw()?;
        found.insert([author.email.into(), author.time.into(), message.into()]);
    }
    Ok(found)
}
