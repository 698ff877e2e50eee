//! The local branches as they are right now, and whether they still allow the steps that were planned.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, bail};
use gix::ObjectId;

use super::reflogs;
use crate::name::{Availability, BranchName, RefName};
use crate::rename::apply::journal::RunKind;
use crate::rename::apply::step::BranchStep;
use crate::rename::observe::busy;
use crate::rename::observe::tips::Tips;
use crate::rename::plan::batch::Batch;
use crate::repo::{RefValue, Repo, spelling, worktrees};

/// How far one step has come here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LocalStage {
    /// Nothing has happened yet. The branch's commit is this.
    Waiting(ObjectId),
    /// A run was cut short between making the new name and removing the old.
    Halfway(ObjectId),
    Done(ObjectId),
    /// Someone has deleted a branch that was to be renamed.
    Gone,
    /// Someone has made another branch under the new name.
    Taken,
}

pub(super) struct LocalRefs<'a> {
    repo: &'a Repo,
    /// The branches that point to a commit.
    pub(super) tips: Tips,
    /// The branches that are only another name for a ref.
    pub(super) aliases: Vec<(RefName, RefName)>,
    branches: Vec<BranchName>,
}

impl<'a> LocalRefs<'a> {
    pub(super) fn read(repo: &'a Repo) -> Result<Self> {
        repo.refresh()?;
        let mut refs = Self {
            repo,
            tips: Tips::new(),
            aliases: Vec::new(),
            branches: Vec::new(),
        };
        for (branch, value) in spelling::branches(repo)? {
            match value {
                RefValue::Id(tip) => {
                    refs.tips.insert(branch.clone(), tip);
                }
                RefValue::Symbolic(target) => refs.aliases.push((RefName::local(&branch), target)),
            }
            refs.branches.push(branch);
        }
        Ok(refs)
    }

    /// Reads the refs, and fails if what has happened since the plan stands in a step's way.
    ///
    /// A new commit is no obstacle to a rename: the branch moves with its tip as it is now.
    pub(super) fn verified(
        repo: &'a Repo,
        steps: &[BranchStep<'_>],
        kind: RunKind,
    ) -> Result<Self> {
        let refs = Self::read(repo)?;
        let mut busy = busy::in_unfinished_commands(repo)?;
        // A git that names a hook's branch is likely the one that waits for the hook.
        if kind != RunKind::Automatic {
            busy.extend(busy::in_running_checkouts(repo)?);
        }
        let checked_out = spelling::checked_out(repo, &refs.branches)?;
        let leaving: HashSet<_> = steps.iter().filter_map(|step| step.old_name()).collect();
        let staying = spelling::namespace(
            repo,
            refs.branches.iter().filter(|it| !leaving.contains(it)),
        );
        for &step in steps {
            let branch = step.branch();
            match refs.stage(step) {
                LocalStage::Halfway(_) | LocalStage::Done(_) => continue,
                LocalStage::Gone => bail!("the branch '{branch}' is gone"),
                LocalStage::Waiting(_) | LocalStage::Taken => {}
            }
            if let Some(command) = busy.get(branch) {
                bail!("'{branch}' is now in a {command}");
            }
            if refs.is_in_use_again(step, &checked_out) {
                bail!("'{branch}' is no longer finished: it has a new commit, or is checked out");
            }
            if let Some(new) = step.new_name()
                && staying.availability(new) != Availability::Free
            {
                bail!("a new branch is in the way of '{new}'");
            }
        }
        Ok(refs)
    }

    pub(super) fn stage(&self, step: BranchStep<'_>) -> LocalStage {
        match (step, self.tips.get(step.branch()).copied()) {
            (BranchStep::Rename { from, to }, old) => match (old, self.tips.get(to)) {
                (None, None) => LocalStage::Gone,
                (None, Some(&tip)) => LocalStage::Done(tip),
                (Some(tip), None) => LocalStage::Waiting(tip),
                // A branch that a person made has another commit, or a reflog of its own.
                (Some(old), Some(&new))
                    if old != new
                        || self.repo.uses_reftable()
                        || reflogs::are_separate(self.repo, from, to) =>
                {
                    LocalStage::Taken
                }
                (Some(tip), Some(_)) => LocalStage::Halfway(tip),
            },
            (BranchStep::Delete(_, tip), None) => LocalStage::Done(tip),
            (BranchStep::Delete(..), Some(tip)) => LocalStage::Waiting(tip),
            (BranchStep::Create(_, tip), None) => LocalStage::Waiting(tip),
            (BranchStep::Create(_, tip), Some(now)) if now == tip => LocalStage::Done(tip),
            (BranchStep::Create(..), Some(_)) => LocalStage::Taken,
        }
    }

    /// The steps that are still to be taken, in whole or in part, each with its branch's commit.
    pub(super) fn unfinished<'s>(
        &self,
        steps: &[BranchStep<'s>],
    ) -> Vec<(BranchStep<'s>, ObjectId)> {
        let mut unfinished = Vec::new();
        for &step in steps {
            if let LocalStage::Waiting(tip) | LocalStage::Halfway(tip) = self.stage(step) {
                unfinished.push((step, tip));
            }
        }
        unfinished
    }

    /// The files that point to a branch: each worktree's HEAD, and each alias.
    pub(super) fn links(&self) -> Result<Vec<PathBuf>> {
        let mut links = Vec::new();
        for worktree in worktrees::all(self.repo)? {
            links.push(worktree.git_dir.join("HEAD"));
        }
        for (alias, _) in &self.aliases {
            links.push(self.repo.loose_path(alias));
        }
        Ok(links)
    }

    /// By each other spelling under which the file system has it, a branch's own name.
    pub(super) fn misfiled(&self) -> Result<HashMap<RefName, BranchName>> {
        let mut misfiled = HashMap::new();
        if !spelling::ignores_case(self.repo) {
            return Ok(misfiled);
        }
        let mut spellings = worktrees::checked_out(self.repo)?;
        let as_filed = self.repo.local_branches()?;
        spellings.extend(as_filed.into_iter().map(|(name, _)| name));
        for spelling in spellings {
            if let Some(name) = spelling::branch_meant_by(self.repo, &spelling, &self.branches)
                && *name != spelling
            {
                misfiled.insert(RefName::local(&spelling), name.clone());
            }
        }
        Ok(misfiled)
    }

    fn is_in_use_again(&self, step: BranchStep<'_>, checked_out: &HashSet<BranchName>) -> bool {
        let BranchStep::Delete(branch, finished_at) = step else {
            return false;
        };
        let tip = self.tips.get(branch);
        tip.is_some_and(|&tip| tip != finished_at || checked_out.contains(branch))
    }
}

/// The branches of an interrupted batch that people have since deleted, made or taken up again.
pub(crate) fn overtaken(repo: &Repo, batch: &Batch) -> Result<HashSet<BranchName>> {
    let refs = LocalRefs::read(repo)?;
    let checked_out = spelling::checked_out(repo, &refs.branches)?;
    let mut overtaken = HashSet::new();
    for step in BranchStep::local(batch) {
        if matches!(refs.stage(step), LocalStage::Gone | LocalStage::Taken)
            || refs.is_in_use_again(step, &checked_out)
        {
            overtaken.insert(step.branch().clone());
        }
    }
    Ok(overtaken)
}
