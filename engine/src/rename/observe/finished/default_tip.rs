//! One tip of the default branch, and what it has of other branches.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::BStr;

use super::drafts::{self, OwnCommit};
use super::landing;
use super::lines::Presence;
use super::mainline::Mainline;
use super::objects::ObjectReader;
use super::work::BranchWork;
use crate::rename::observe::unmerged::Unmerged;
use crate::repo::Repo;

/// A longer branch is not tried in parts, since that costs a search for each of its commits.
const MOST_COMMITS_IN_PARTS: usize = 32;

pub(super) struct DefaultTip<'a> {
    repo: &'a Repo,
    objects: &'a ObjectReader,
    tip: ObjectId,
    pub(super) unmerged: Unmerged,
    /// An unmerged commit that shares no history with the default branch has none.
    forks: HashMap<ObjectId, Fork>,
    mainline: OnceCell<Mainline>,
}

/// Where an unmerged commit last met the default branch.
#[derive(Clone, Copy)]
struct Fork {
    base: ObjectId,
    /// Whether `base` is known to reach every other commit that the two share.
    is_merge_base: bool,
    /// The longest line of unmerged commits that ends here.
    length: usize,
}

impl<'a> DefaultTip<'a> {
    pub(super) fn read(
        repo: &'a Repo,
        objects: &'a ObjectReader,
        tip: ObjectId,
        branch_tips: &BTreeSet<ObjectId>,
    ) -> Result<Self> {
        let mut default_tip = Self {
            repo,
            objects,
            tip,
            unmerged: Unmerged::read(repo, branch_tips.iter().copied(), &[tip])?,
            forks: HashMap::new(),
            mainline: OnceCell::new(),
        };
        for commit in default_tip.unmerged.oldest_first() {
            if let Some(fork) = default_tip.fork_of(commit)? {
                default_tip.forks.insert(commit, fork);
            }
        }
        Ok(default_tip)
    }

    /// For one of the `branch_tips`.
    pub(super) fn has_commit(&self, tip: ObjectId) -> bool {
        !self.unmerged.contains(tip)
    }

    /// For one of the `branch_tips`.
    pub(super) fn shares_history_with(&self, tip: ObjectId) -> bool {
        self.has_commit(tip) || self.forks.contains_key(&tip)
    }

    pub(super) fn has_changes_of(&self, tip: ObjectId) -> Result<bool> {
        let tip = self.before_catching_up(tip)?;
        let Some(&fork) = self.forks.get(&tip).filter(|fork| fork.is_merge_base) else {
            return Ok(false);
        };
        // The last commit settles most branches, however much the ones below it have changed.
        if let &[parent] = self.unmerged.parents(tip)
            && parent != fork.base
            && let Some(sample) =
                BranchWork::in_files_changed_since(self.objects, fork.base, tip, parent)?
            && sample.presence_in(self.tip)? == Presence::Missing
        {
            return Ok(false);
        }
        let Some(work) = BranchWork::between(self.objects, fork.base, tip)? else {
            return Ok(false);
        };
        let landing = match work.presence_in(self.tip)? {
            Presence::Missing => return Ok(false),
            Presence::Whole => None,
            Presence::Overwritten => match self.last_landing(&work, tip, fork)? {
                None => return Ok(false),
                landing => landing,
            },
        };
        self.has_revisions_of(tip, fork, &work, landing)
    }

    /// Where a branch's work landed, in one piece or else in parts, one after the other.
    fn last_landing(
        &self,
        work: &BranchWork<'_>,
        tip: ObjectId,
        fork: Fork,
    ) -> Result<Option<usize>> {
        let mainline = self.mainline()?;
        let mut position = mainline.arrival(fork.base).unwrap_or_default();
        let whole = landing::lasting_landing(work, mainline, position, fork.length)?;
        if whole.is_some() || !(2..=MOST_COMMITS_IN_PARTS).contains(&fork.length) {
            return Ok(whole);
        }
        // The commits since the branch last met the default branch, newest first.
        let builds_on_base =
            |commit: &ObjectId| (self.forks.get(commit)).is_some_and(|its| its.base == fork.base);
        let parent = |commit: &ObjectId| self.unmerged.parents(*commit).first().copied();
        let line = std::iter::successors(Some(tip), parent).take_while(builds_on_base);
        let mut waiting: Vec<ObjectId> = line.collect();
        let mut landed = fork.base;
        'parts: while !waiting.is_empty() {
            for (index, &end) in waiting.iter().enumerate() {
                if (landed, end) != (fork.base, tip)
                    && let Some(part) = BranchWork::between(self.objects, landed, end)?
                    && part.presence_in(self.tip)? != Presence::Missing
                    && let Some(landing) =
                        landing::lasting_landing(&part, mainline, position, fork.length)?
                {
                    (landed, position) = (end, landing);
                    waiting.truncate(index);
                    continue 'parts;
                }
            }
            return Ok(None);
        }
        Ok((landed == tip).then_some(position))
    }

    /// Whether the default branch has kept nothing that the branch's later commits took back.
    fn has_revisions_of(
        &self,
        tip: ObjectId,
        fork: Fork,
        work: &BranchWork<'_>,
        mut landing: Option<usize>,
    ) -> Result<bool> {
        if fork.length == 1 {
            return Ok(true);
        }
        let is_settled = |path: &BStr, last, is_afterthought: bool| {
            if let Some(landing) = landing
                && !is_afterthought
                && self.mainline()?.reverts_after(landing, path).is_empty()
                && self
                    .objects
                    .version(self.mainline()?.commits()[landing], path)?
                    == last
            {
                return Ok(true);
            }
            Ok(self.objects.version(self.tip, path)? == last)
        };
        let commits = self.own_commits(tip);
        let Some(drafts) = drafts::find(self.objects, work, &commits, tip, is_settled)? else {
            return Ok(false);
        };
        let mut in_doubt = Vec::new();
        for draft in &drafts {
            for revision in 0..draft.revision_count() {
                if draft.presence_in(self.tip, revision)? != Presence::Whole {
                    in_doubt.push((draft, revision));
                }
            }
        }
        if in_doubt.is_empty() {
            return Ok(true);
        }
        let mainline = self.mainline()?;
        let start = mainline.arrival(fork.base).unwrap_or_default();
        if landing.is_none() {
            landing = landing::lasting_landing(work, mainline, start, fork.length)?;
        }
        for (draft, revision) in in_doubt {
            if landing::lacks_revision(draft, revision, mainline, start, landing)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Oldest first.
    fn own_commits(&self, tip: ObjectId) -> Vec<OwnCommit> {
        let mut commits = Vec::new();
        for id in self.unmerged.ancestors([tip]) {
            if let (&[parent], Some(fork)) = (self.unmerged.parents(id), self.forks.get(&id)) {
                let base = fork.base;
                commits.push(OwnCommit { id, parent, base });
            }
        }
        commits.sort_by_key(|commit| (self.forks[&commit.id].length, commit.id));
        commits
    }

    /// Merging the default branch back in after a squash leaves no difference to look for. So a merge
    /// that only took over the default branch's files is judged by the commit before it.
    fn before_catching_up(&self, mut tip: ObjectId) -> Result<ObjectId> {
        while let &[own, merged] = self.unmerged.parents(tip)
            && self.unmerged.contains(own)
            && !self.unmerged.contains(merged)
            && self.objects.tree_of(tip)? == self.objects.tree_of(merged)?
        {
            tip = own;
        }
        Ok(tip)
    }

    /// The forks of the commit's parents must be known.
    fn fork_of(&self, commit: ObjectId) -> Result<Option<Fork>> {
        let mut latest: Option<Fork> = None;
        for &parent in self.unmerged.parents(commit) {
            let mut fork = Fork {
                base: parent,
                is_merge_base: true,
                length: 0,
            };
            if self.unmerged.contains(parent) {
                let Some(&inherited) = self.forks.get(&parent) else {
                    continue;
                };
                fork = inherited;
            }
            fork.length += 1;
            latest = Some(match latest {
                Some(other) => self.later_of(fork, other)?,
                None => fork,
            });
        }
        Ok(latest)
    }

    fn later_of(&self, one: Fork, other: Fork) -> Result<Fork> {
        let length = one.length.max(other.length);
        if one.base == other.base {
            return Ok(Fork {
                base: one.base,
                is_merge_base: one.is_merge_base && other.is_merge_base,
                length,
            });
        }
        // A first parent reaches all that arrived with it or before.
        let mainline = self.mainline()?;
        let order = |&base: &ObjectId| (mainline.arrival(base), mainline.is_first_parent(base));
        let base = std::cmp::max_by_key(one.base, other.base, order);
        Ok(Fork {
            base,
            is_merge_base: mainline.is_first_parent(base),
            length,
        })
    }

    fn mainline(&self) -> Result<&Mainline> {
        if let Some(mainline) = self.mainline.get() {
            return Ok(mainline);
        }
        let mainline = Mainline::read(self.repo, self.objects, self.tip)?;
        Ok(self.mainline.get_or_init(|| mainline))
    }
}
