//! What the candidates' commits say: whether they are finished, who wrote them, and what they are about.

use std::collections::HashSet;
use std::rc::Rc;

use anyhow::Result;
use gix::ObjectId;

use super::authors::AuthorReader;
use super::finished::{self, Findings, on_first_parent_line};
use super::history::{self, BranchCommit, BranchGraph, LazyGraph, Uncommitted};
use super::long_lived::LongLived;
use super::remotes::Remotes;
use super::snapshot::{Authors, Candidate, NewName, Publication, SelectedBy};
use super::tips::Tips;
use super::unmerged::Unmerged;
use crate::name::BranchName;
use crate::rename::plan::Proof;
use crate::rename::plan::batch::Tip;
use crate::repo::{Repo, default_branch};

pub(super) struct CommitReader<'a> {
    repo: &'a Repo,
    local: &'a Tips,
    remotes: &'a Remotes<'a>,
    /// The default branch's tips on the remotes that count.
    pub(super) pushed_defaults: Vec<ObjectId>,
    /// Those, and its tip here.
    all_defaults: Vec<ObjectId>,
    default_names: Vec<BranchName>,
    /// The candidates' names.
    wanted: Vec<BranchName>,
    /// What the search for finished branches has read, which saves the graph a run of git.
    unmerged: Rc<Unmerged>,
    graph: LazyGraph,
}

/// A candidate, its tip, and its own commits if its reflog knows them.
type CandidateTip<'a> = (&'a mut Candidate, ObjectId, Option<Vec<BranchCommit>>);

impl<'a> CommitReader<'a> {
    pub(super) fn new(
        repo: &'a Repo,
        local: &'a Tips,
        remotes: &'a Remotes<'a>,
        candidates: &[Candidate],
    ) -> Result<Self> {
        let mut names = default_branch::names(repo)?.to_vec();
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
        let wanted = candidates.iter().filter(|it| !it.is_a_strangers());
        Ok(Self {
            repo,
            local,
            remotes,
            pushed_defaults,
            all_defaults,
            default_names: names,
            wanted: wanted.map(|it| it.name.clone()).collect(),
            unmerged: Rc::default(),
            graph: LazyGraph::default(),
        })
    }

    /// Fills in which sides of each candidate are finished, and which candidates look long-lived.
    ///
    /// A merge that has not been pushed finishes the local branch only.
    pub(super) fn judge_finished(&mut self, candidates: &mut [Candidate]) -> Result<()> {
        let long_lived = LongLived::read(self.repo)?;
        let (mut local_tips, mut remote_tips) = (HashSet::new(), HashSet::new());
        for branch in candidates.iter_mut() {
            branch.looks_long_lived = long_lived.contains(&branch.name);
            // Unasked, it stays whatever the answer, and an old release is the slowest to judge.
            let is_asked_for = branch.is_named() || branch.new_name != NewName::Suggested;
            if is_asked_for || !(branch.looks_long_lived || branch.is_a_strangers()) {
                local_tips.extend(branch.tip_here.map(|tip| tip.0));
                remote_tips.extend(branch.tip_there.map(|tip| tip.0));
            }
        }
        let releases = long_lived.tips(self.local, self.remotes.all(), &self.default_names)?;
        let find = |tips: &_, defaults: &[_]| finished::find(self.repo, tips, defaults, &releases);
        let (here, there);
        if remote_tips.is_empty() || self.is_default_pushed()? {
            here = find(&(&local_tips | &remote_tips), &self.all_defaults)?;
            there = here.clone();
        } else {
            here = find(&local_tips, &self.all_defaults)?;
            there = find(&remote_tips, &self.pushed_defaults)?;
        }

        // A shallow clone may lack the very commits that two branches have in common.
        let is_shallow = self.repo.objects().is_shallow()?;
        let is_unrelated = |tip: Option<Tip>, findings: &Findings| {
            !is_shallow && tip.is_some_and(|tip| findings.unmerged.is_unrelated(tip.0))
        };
        let with_proof = |tip: Tip, findings: &Findings| Some((tip, *findings.proofs.get(&tip.0)?));
        for branch in candidates {
            branch.finished_here = branch.tip_here.and_then(|tip| with_proof(tip, &here));
            branch.finished_there = branch.tip_there.and_then(|tip| with_proof(tip, &there));
            branch.looks_long_lived |=
                is_unrelated(branch.tip_here, &here) || is_unrelated(branch.tip_there, &there);
        }
        self.unmerged = here.unmerged;
        Ok(())
    }

    /// Whether the remotes have all that the default branch has here.
    fn is_default_pushed(&self) -> Result<bool> {
        let (all, pushed) = (&self.all_defaults, &self.pushed_defaults);
        if all == pushed || pushed.is_empty() {
            return Ok(all == pushed);
        }
        let unpushed = Unmerged::read(self.repo, all.iter().copied(), pushed)?;
        Ok(!all.iter().any(|&tip| unpushed.contains(tip)))
    }

    /// Fills in each candidate's authors and topic, and which finished ones have no commits.
    pub(super) fn describe(
        &self,
        candidates: &mut [Candidate],
        prunes_remotes: bool,
    ) -> Result<()> {
        let mut described = Vec::new();
        for branch in candidates.iter_mut() {
            if (branch.is_named() || !branch.looks_long_lived)
                && !branch.is_a_strangers()
                && let Some(tip) = self.main_tip(branch)
            {
                let by_reflog = history::line_by_reflog(self.repo, &branch.name, tip)?;
                described.push((branch, tip, by_reflog));
            }
        }
        self.find_those_without_commits(&mut described, prunes_remotes)?;

        let mut authors = AuthorReader::new(self.repo, self.local, self.remotes.all());
        for (branch, tip, by_reflog) in described {
            if branch.new_name != NewName::Suggested {
                continue;
            }
            let needs_authors = branch.publication != Publication::Unpublished
                && branch.selected_by == SelectedBy::Default;
            if needs_authors && !branch.is_local {
                branch.authors = authors.of_remote_only(branch, self.graph()?, tip)?;
                if branch.authors != Authors::OnlyTheUser {
                    // It is left alone, so it needs no topic.
                    continue;
                }
            }
            let began_here = by_reflog.is_some();
            let line = match by_reflog {
                Some(line) => line,
                None => self.graph()?.line(self.repo, &branch.name, tip)?,
            };
            if needs_authors && branch.is_local && !authors.wrote_the_last(&line) {
                let mut tips = vec![tip];
                tips.extend(branch.tip_there.map(|it| it.0).filter(|it| *it != tip));
                let by_reflog = began_here.then_some(&line[..]);
                branch.authors = authors.of_local(branch, self.graph()?, &tips, by_reflog)?;
            }
            let nothing = Uncommitted::default();
            branch.topic = Some(history::topic_of(self.repo, &branch.name, &line, &nothing)?);
        }
        Ok(())
    }

    pub(super) fn graph(&self) -> Result<&BranchGraph> {
        let (remotes, at_hand) = (self.remotes.all(), self.unmerged.clone());
        let read = || BranchGraph::read(self.repo, self.local, remotes, &self.wanted, at_hand);
        self.graph.get_or_read(read)
    }

    /// Only its reflog can tell a new branch from one that was fast-forwarded. Without that, both
    /// count as new. The search takes time, so it is made only for tips that are shown or deleted.
    fn find_those_without_commits(
        &self,
        described: &mut [CandidateTip<'_>],
        prunes_remotes: bool,
    ) -> Result<()> {
        let mut merged = Vec::new();
        for (branch, _, by_reflog) in described {
            let is_shown = !branch.is_local && branch.selected_by != SelectedBy::Default;
            if prunes_remotes || is_shown || branch.is_workspace {
                merged.extend(&mut branch.finished_there);
            }
            match (by_reflog, &mut branch.finished_here) {
                (Some(line), Some((_, proof))) if line.is_empty() => *proof = Proof::NoCommits,
                (None, Some(finished)) => merged.push(finished),
                _ => {}
            }
        }
        merged.retain(|(_, proof)| *proof == Proof::Ancestry);
        let tips = merged.iter().map(|(tip, _)| tip.0).collect();
        let objects = self.repo.objects();
        let found = on_first_parent_line(objects, &self.all_defaults, tips, prunes_remotes)?;
        for (tip, proof) in merged {
            if found.contains(&tip.0) {
                *proof = Proof::NoCommits;
            }
        }
        Ok(())
    }

    /// The local tip, or else a remote's.
    fn main_tip(&self, branch: &Candidate) -> Option<ObjectId> {
        let mut remotes = self.remotes.all().values();
        match branch.tip_here.or(branch.tip_there) {
            Some(tip) => Some(tip.0),
            None => remotes.find_map(|tips| tips.get(&branch.name).copied()),
        }
    }
}
