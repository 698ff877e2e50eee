//! What the candidates' commits say: who wrote them, what they are about, and whether they are finished.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use gix::ObjectId;

use super::finished;
use super::history::History;
use super::long_lived::is_long_lived;
use super::remotes::Remotes;
use super::snapshot::{Authors, Candidate, Publication};
use crate::name::BranchName;
use crate::rename::plan::batch::Tip;
use crate::rename::plan::progress::Progress;
use crate::rename::plan::proof::Proof;
use crate::rename::plan::tips::Tips;
use crate::repo::Repo;
use crate::verdict::Facts;

pub(super) struct Commits<'a> {
    pub(super) repo: &'a Repo,
    pub(super) local: &'a Tips,
    pub(super) remotes: &'a Remotes<'a>,
    pub(super) progress: &'a dyn Progress,
}

impl Commits<'_> {
    /// Fills in each candidate's authors and topic.
    pub(super) fn describe(&self, candidates: &mut [Candidate]) -> Result<()> {
        self.progress.doing("Reading the branches' commits");
        let named = candidates.iter().filter(|branch| branch.wish.is_named());
        let bases = self.bases(&named.map(|branch| branch.name.clone()).collect())?;
        let mut described = Vec::new();
        for branch in candidates {
            described.extend(self.main_tip(branch).map(|tip| (branch, tip)));
        }
        let wanted = described.iter().map(|(_, tip)| *tip).collect();
        let history = History::read(self.repo, &wanted, &bases, self.stack_bounds()?)?;
        let email = self.repo.email().unwrap_or_default().to_string();
        for (branch, tip) in &mut described {
            if history.is_all_by(*tip, &email) {
                branch.authors = Authors::OnlyTheUser;
            } else if history.is_all_by_others(*tip, &email) {
                branch.authors = Authors::OnlyOthers;
            }
        }

        described.retain(|(branch, _)| branch.wish.given_name().is_none());
        let unnamed = described.iter().map(|(it, tip)| (it.name.clone(), *tip));
        let topics = history.topics(self.repo, &unnamed.collect::<Vec<_>>())?;
        for ((branch, _), topic) in described.into_iter().zip(topics) {
            branch.topic = Some(topic);
        }
        Ok(())
    }

    /// Fills in which sides of each candidate are finished.
    ///
    /// A merge that has not been pushed finishes the local branch only.
    pub(super) fn judge_finished(&self, candidates: &mut [Candidate]) -> Result<()> {
        let defaults = self.default_branches()?;
        let on_remotes: HashSet<_> = self.remote_tips(&defaults).into_iter().collect();
        let mut anywhere = on_remotes.clone();
        anywhere.extend(defaults.iter().filter_map(|name| self.local.get(name)));

        let local_tip = |branch: &Candidate| self.local.get(&branch.name).copied();
        let local_tips: HashSet<_> = candidates.iter().filter_map(local_tip).collect();
        let remote_tips: HashSet<_> = candidates
            .iter()
            .filter_map(|it| self.remote_tip(it))
            .collect();
        let (here, there);
        if anywhere == on_remotes {
            here = self.finished(&(&local_tips | &remote_tips), &anywhere)?;
            there = here.clone();
        } else {
            here = self.finished(&local_tips, &anywhere)?;
            there = self.finished(&remote_tips, &on_remotes)?;
        }

        let with_proof = |tip: Option<ObjectId>, proofs: &HashMap<ObjectId, Proof>| {
            let (&tip, &proof) = proofs.get_key_value(&tip?)?;
            Some((Tip(tip), proof))
        };
        for branch in candidates {
            branch.finished_here = with_proof(local_tip(branch), &here);
            branch.finished_there = with_proof(self.remote_tip(branch), &there);
        }
        Ok(())
    }

    fn finished(
        &self,
        tips: &HashSet<ObjectId>,
        default_tips: &HashSet<ObjectId>,
    ) -> Result<HashMap<ObjectId, Proof>> {
        if tips.is_empty() || default_tips.is_empty() {
            return Ok(HashMap::new());
        }
        let mut default_tips: Vec<_> = default_tips.iter().copied().collect();
        default_tips.sort();
        let report = |done, total| {
            self.progress
                .count("Looking for finished branches", done, total);
        };
        Ok(finished::find(self.repo, tips, &default_tips, &report)?.proofs)
    }

    /// The local tip, or else a remote's.
    fn main_tip(&self, branch: &Candidate) -> Option<ObjectId> {
        let mut on_remotes = self
            .remotes
            .all()
            .filter_map(|(_, it)| it.get(&branch.name));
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

    fn default_branches(&self) -> Result<Vec<BranchName>> {
        let known = self.repo.default_branches()?.iter();
        Ok(known
            .chain(self.remotes.default_branches())
            .cloned()
            .collect())
    }

    fn remote_tips(&self, names: &[BranchName]) -> Vec<ObjectId> {
        let tips = names.iter().map(|name| self.remotes.tips_named(name));
        tips.flatten().collect()
    }

    /// The commits that are no branch's own: those of the default branch, and of the long-lived
    /// ones that were not named for renaming.
    fn bases(&self, named: &HashSet<BranchName>) -> Result<Vec<ObjectId>> {
        let rule = self.repo.required_rule()?;
        let mut names = self.default_branches()?;
        let on_remotes = self.remotes.all().flat_map(|(_, tips)| tips.keys());
        for name in self.local.keys().chain(on_remotes) {
            if (is_long_lived(name) || rule.allows(name)) && !named.contains(name) {
                names.push(name.clone());
            }
        }
        let mut bases = self.remote_tips(&names);
        bases.extend(names.iter().filter_map(|name| self.local.get(name)));
        Ok(bases)
    }

    /// Where a branch that is stacked on another stops being its own. Neither a remote's copy of a
    /// local branch nor a safety copy is another branch.
    fn stack_bounds(&self) -> Result<HashSet<ObjectId>> {
        let rule = self.repo.required_rule()?;
        let on_remotes = self.remotes.all().flat_map(|(_, tips)| tips);
        let only_there = on_remotes.filter(|(name, _)| !self.local.contains_key(name));
        let mut bounds = HashSet::new();
        for (name, tip) in self.local.iter().chain(only_there) {
            if !rule.is_local_only(name) {
                bounds.insert(*tip);
            }
        }
        Ok(bounds)
    }
}
