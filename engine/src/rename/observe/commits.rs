//! What the candidates' commits say: whether they are finished, who wrote them, and what they are about.

use std::collections::HashSet;

use anyhow::Result;
use gix::ObjectId;

use super::finished;
use super::history::{self, BranchGraph, Commit, LazyGraph, Uncommitted};
use super::long_lived::is_long_lived;
use super::remotes::Remotes;
use super::snapshot::{Authors, Candidate, NewName, Publication};
use super::tips::Tips;
use crate::rename::plan::batch::Tip;
use crate::rename::plan::progress::Progress;
use crate::rename::plan::proof::Proof;
use crate::rename::plan::request::{Published, RenameRequest};
use crate::repo::Repo;

/// How much older than its parent a commit may seem, by a clock that is wrong.
const CLOCK_SKEW_SECONDS: i64 = 24 * 60 * 60;

pub(super) struct CommitReader<'a> {
    repo: &'a Repo,
    local: &'a Tips,
    remotes: &'a Remotes<'a>,
    /// The default branch's tips on the remotes that count.
    pub(super) pushed_defaults: Vec<ObjectId>,
    /// Those, and its tip here.
    all_defaults: Vec<ObjectId>,
    /// Every tip of every candidate.
    wanted: Vec<ObjectId>,
    graph: LazyGraph,
}

impl<'a> CommitReader<'a> {
    pub(super) fn new(
        repo: &'a Repo,
        local: &'a Tips,
        remotes: &'a Remotes<'a>,
        candidates: &[Candidate],
    ) -> Result<Self> {
        let mut names = repo.default_branches()?.to_vec();
        let mut pushed_defaults = Vec::new();
        let defaults = remotes.default_branches()?;
        if !defaults.is_empty() {
            names.clear();
        }
        for (remote, name) in defaults {
            pushed_defaults.extend(remotes.fetched_tip(&remote, &name));
            names.push(name);
        }
        let mut all_defaults = pushed_defaults.clone();
        all_defaults.extend(names.iter().filter_map(|name| local.get(name)));
        for tips in [&mut pushed_defaults, &mut all_defaults] {
            tips.sort();
            tips.dedup();
        }
        let mut wanted = Vec::new();
        for tips in remotes.all().values().chain([local]) {
            wanted.extend(candidates.iter().filter_map(|it| tips.get(&it.name)));
        }
        Ok(Self {
            repo,
            local,
            remotes,
            pushed_defaults,
            all_defaults,
            wanted,
            graph: LazyGraph::default(),
        })
    }

    /// Fills in which sides of each candidate are finished, and which candidates look long-lived.
    ///
    /// A merge that has not been pushed finishes the local branch only.
    pub(super) fn judge_finished(
        &self,
        candidates: &mut [Candidate],
        request: &RenameRequest,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (mut local_tips, mut remote_tips) = (HashSet::new(), HashSet::new());
        for branch in candidates.iter() {
            local_tips.extend(self.local.get(&branch.name).copied());
            remote_tips.extend(self.remote_tip(branch));
        }
        let report = |done, total| progress.count("Looking for finished branches", done, total);
        let find = |tips: &_, defaults: &[_]| finished::find(self.repo, tips, defaults, &report);
        let (here, there);
        if self.all_defaults == self.pushed_defaults {
            here = find(&(&local_tips | &remote_tips), &self.all_defaults)?;
            there = here.clone();
        } else {
            here = find(&local_tips, &self.all_defaults)?;
            there = find(&remote_tips, &self.pushed_defaults)?;
        }

        let proofs = here.proofs.iter().chain(&there.proofs);
        let merged = proofs.filter(|(_, proof)| **proof == Proof::Ancestry);
        let prunes_remotes = request.prune && request.published == Published::Both;
        let mainline = self.on_first_parent_line(merged.map(|(tip, _)| *tip), prunes_remotes)?;
        let with_proof = |tip: Option<ObjectId>, findings: &finished::Findings| {
            let (tip, &proof) = findings.proofs.get_key_value(&tip?)?;
            let is_on_mainline = mainline.contains(tip);
            Some((
                Tip(*tip),
                if is_on_mainline {
                    Proof::NoCommits
                } else {
                    proof
                },
            ))
        };
        for branch in candidates {
            let (local, remote) = (
                self.local.get(&branch.name).copied(),
                self.remote_tip(branch),
            );
            branch.finished_here = with_proof(local, &here);
            branch.finished_there = with_proof(remote, &there);
            branch.looks_long_lived = is_long_lived(&branch.name)
                || local.is_some_and(|tip| here.unrelated.contains(&tip))
                || remote.is_some_and(|tip| there.unrelated.contains(&tip));
        }
        Ok(())
    }

    /// Fills in each candidate's authors and topic, where its fate depends on them.
    pub(super) fn describe(&self, candidates: &mut [Candidate]) -> Result<()> {
        let user = self
            .repo
            .email()
            .unwrap_or_default()
            .to_string()
            .to_lowercase();
        for branch in candidates {
            if branch.looks_long_lived && !branch.is_named() {
                continue;
            }
            let Some(tip) = self.main_tip(branch) else {
                continue;
            };
            let by_reflog = history::line_by_reflog(self.repo, &branch.name, tip)?;
            // Only the reflog can tell a branch that was fast-forwarded from one that is new.
            if let (Some(line), Some((_, proof))) = (&by_reflog, &mut branch.finished_here) {
                if line.is_empty() {
                    *proof = Proof::NoCommits;
                } else if *proof == Proof::NoCommits {
                    *proof = Proof::Ancestry;
                }
            }
            if branch.publication != Publication::Unpublished && !branch.is_named() {
                branch.authors = self.authors(branch, tip, by_reflog.as_deref(), &user)?;
            }
            if branch.new_name == NewName::Suggested {
                let line = match by_reflog {
                    Some(line) => line,
                    None => self.graph()?.line(self.repo, &branch.name, tip)?,
                };
                let nothing = Uncommitted::default();
                branch.topic = Some(history::topic_of(self.repo, &branch.name, &line, &nothing)?);
            }
        }
        Ok(())
    }

    pub(super) fn graph(&self) -> Result<&BranchGraph> {
        let (remotes, wanted) = (self.remotes.all(), self.wanted.iter().copied());
        self.graph
            .get_or_read(|| BranchGraph::read(self.repo, self.local, remotes, wanted))
    }

    fn authors(
        &self,
        branch: &Candidate,
        tip: ObjectId,
        by_reflog: Option<&[Commit]>,
        user: &str,
    ) -> Result<Authors> {
        if !branch.is_local {
            let is_the_users = self.graph()?.is_all_by(self.repo, tip, user)?;
            return Ok(if is_the_users {
                Authors::OnlyTheUser
            } else {
                Authors::Mixed
            });
        }
        let is_the_users = |commit: &Commit| !commit.is_merge() && commit.author == user;
        if by_reflog.unwrap_or_default().iter().any(is_the_users) {
            return Ok(Authors::Mixed);
        }
        let mut own = self.graph()?.line(self.repo, &branch.name, tip)?;
        if let Some(there) = self.remote_tip(branch).filter(|there| *there != tip) {
            own.extend(self.graph()?.line(self.repo, &branch.name, there)?);
        }
        // Once `develop` or a merge has taken a branch's commits, its last one tells whose it is.
        let is_empty = matches!(branch.finished_here, Some((_, Proof::NoCommits)));
        if own.is_empty() && by_reflog.is_none() && !is_empty {
            own.extend(Commit::read(self.repo, tip)?);
        }
        if own.iter().all(Commit::is_merge) || own.iter().any(is_the_users) {
            return Ok(Authors::Mixed);
        }
        Ok(Authors::OnlyOthers)
    }

    /// Those of the default branch's commits that are on its line of first parents.
    ///
    /// Unless a deletion depends on it, the search ends at commits that are older than all of them.
    fn on_first_parent_line(
        &self,
        commits: impl Iterator<Item = ObjectId>,
        is_exact: bool,
    ) -> Result<HashSet<ObjectId>> {
        let objects = self.repo.objects();
        let mut sought: HashSet<_> = commits.collect();
        let mut oldest = i64::MAX;
        for &id in &sought {
            oldest = oldest.min(objects.find_commit(id)?.time()?.seconds - CLOCK_SKEW_SECONDS);
        }
        let (mut found, mut seen) = (HashSet::new(), HashSet::new());
        for &tip in &self.all_defaults {
            let mut next = Some(tip);
            while let Some(id) = next
                && !sought.is_empty()
                && seen.insert(id)
                && let Some(object) = objects.try_find_object(id)?
            {
                found.extend(sought.take(&id));
                let commit = object.try_to_commit_ref()?;
                let goes_on = is_exact || commit.time()?.seconds >= oldest;
                next = commit.parents().next().filter(|_| goes_on);
            }
        }
        Ok(found)
    }

    /// The local tip, or else a remote's.
    fn main_tip(&self, branch: &Candidate) -> Option<ObjectId> {
        let mut on_remotes = self
            .remotes
            .all()
            .values()
            .filter_map(|it| it.get(&branch.name));
        let local = self.local.get(&branch.name).copied();
        local
            .or(self.remote_tip(branch))
            .or(on_remotes.next().copied())
    }

    fn remote_tip(&self, branch: &Candidate) -> Option<ObjectId> {
        match &branch.publication {
            Publication::On(remote, _) => self.remotes.tip(remote, &branch.name),
            _ => None,
        }
    }
}
