//! The local refs as they are right now, and whether they still allow the moves that were planned.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail};
use gix::ObjectId;

use super::ref_move::{Purpose, RefMove};
use super::reflogs;
use crate::name::{Availability, BranchName, RefName};
use crate::rename::apply::journal::Kind;
use crate::rename::observe::busy;
use crate::rename::plan::batch::BACKUPS;
use crate::repo::{RefValue, Repo};

/// How far one move has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Only the old name exists, at this tip.
    Waiting(ObjectId),
    /// A run was cut short between making the new name and removing the old.
    Halfway(ObjectId),
    /// Only the new name exists, at this tip.
    Arrived(ObjectId),
    /// Someone has deleted the branch.
    Gone,
    /// Someone has made another branch under the new name.
    Taken,
}

pub(super) struct Refs<'a> {
    repo: &'a Repo,
    /// The branches and the backups that point to a commit.
    pub(super) tips: BTreeMap<RefName, ObjectId>,
    /// The branches that are only another name for a ref.
    pub(super) aliases: Vec<(RefName, RefName)>,
    branches: Vec<BranchName>,
}

impl<'a> Refs<'a> {
    pub(super) fn read(repo: &'a Repo) -> Result<Self> {
        repo.refresh()?;
        let mut refs = Self {
            repo,
            tips: BTreeMap::new(),
            aliases: Vec::new(),
            branches: Vec::new(),
        };
        for (branch, value) in repo.branches_as_named()? {
            match value {
                RefValue::Id(tip) => {
                    refs.tips.insert(RefName::local(&branch), tip);
                }
                RefValue::Symbolic(target) => refs.aliases.push((RefName::local(&branch), target)),
            }
            refs.branches.push(branch);
        }
        let backups = RefName::new(BACKUPS);
        for (name, value) in repo.list(&backups)? {
            if let RefValue::Id(tip) = value {
                refs.tips.insert(backups.join(name), tip);
            }
        }
        Ok(refs)
    }

    /// Reads the refs, and fails if what has happened since the plan stands in a move's way.
    ///
    /// A new commit is no obstacle to a rename: the branch moves with its tip as it is now.
    pub(super) fn verified(repo: &'a Repo, moves: &[RefMove], kind: Kind) -> Result<Self> {
        let refs = Self::read(repo)?;
        let mut busy = busy::in_unfinished_commands(repo)?;
        // The git that is checking out a hook's branch is the one that waits for the hook.
        if kind != Kind::Automatic {
            busy.extend(busy::in_running_checkouts(repo)?);
        }
        let checked_out = repo.checked_out_as_named(&refs.branches)?;
        let leaving: HashSet<&RefName> = moves.iter().map(|step| &step.from).collect();
        let stays = |branch: &&BranchName| !leaving.contains(&RefName::local(branch));
        let staying = repo.namespace_on_disk(refs.branches.iter().filter(stays));
        for step in moves {
            let branch = &step.branch;
            match refs.stage(step) {
                Stage::Halfway(_) | Stage::Arrived(_) => continue,
                Stage::Gone => bail!("the branch '{branch}' is gone"),
                Stage::Waiting(_) | Stage::Taken => {}
            }
            if let Some(command) = busy.get(branch) {
                bail!("'{branch}' is now in a {command}");
            }
            if refs.is_in_use_again(step, &checked_out) {
                bail!("'{branch}' is no longer finished: it has a new commit, or is checked out");
            }
            if let Some(new) = BranchName::from_ref(&step.to)
                && staying.availability(&new) != Availability::Free
            {
                bail!("a new branch is in the way of '{new}'");
            }
        }
        Ok(refs)
    }

    pub(super) fn stage(&self, step: &RefMove) -> Stage {
        match (self.tips.get(&step.from), self.tips.get(&step.to)) {
            (None, None) => Stage::Gone,
            (None, Some(&tip)) => Stage::Arrived(tip),
            (Some(&tip), None) => Stage::Waiting(tip),
            (Some(&old), Some(&new)) => {
                // The same branch was pruned at the same commit once before.
                if matches!(step.purpose, Purpose::Delete(_)) {
                    return Stage::Waiting(old);
                }
                // A branch that a person made has another commit, or a reflog of its own.
                if old != new || self.repo.uses_reftable() || reflogs::has_own(self.repo, step) {
                    return Stage::Taken;
                }
                Stage::Halfway(old)
            }
        }
    }

    /// The moves whose old name is still there, each with its tip.
    pub(super) fn unmoved<'m>(&self, moves: &'m [RefMove]) -> Vec<(&'m RefMove, ObjectId)> {
        let mut unmoved = Vec::new();
        for step in moves {
            if let Stage::Waiting(tip) | Stage::Halfway(tip) = self.stage(step) {
                unmoved.push((step, tip));
            }
        }
        unmoved
    }

    /// The branches whose moves can no longer be made, because people have changed them since.
    pub(super) fn overtaken(&self, moves: &[RefMove]) -> Result<HashSet<BranchName>> {
        let checked_out = self.repo.checked_out_as_named(&self.branches)?;
        let mut overtaken = HashSet::new();
        for step in moves {
            if matches!(self.stage(step), Stage::Gone | Stage::Taken)
                || self.is_in_use_again(step, &checked_out)
            {
                overtaken.insert(step.branch.clone());
            }
        }
        Ok(overtaken)
    }

    /// By each other spelling under which the file system has it, a branch's own ref.
    pub(super) fn misfiled(&self) -> Result<HashMap<RefName, RefName>> {
        let mut misfiled = HashMap::new();
        if !self.repo.ignores_case() {
            return Ok(misfiled);
        }
        let mut spellings = self.repo.checked_out()?;
        spellings.extend(
            self.repo
                .local_branches()?
                .into_iter()
                .map(|(name, _)| name),
        );
        for spelling in spellings {
            if let Some(name) = self.repo.branch_meant_by(&spelling, &self.branches)
                && *name != spelling
            {
                misfiled.insert(RefName::local(&spelling), RefName::local(name));
            }
        }
        Ok(misfiled)
    }

    fn is_in_use_again(&self, step: &RefMove, checked_out: &HashSet<BranchName>) -> bool {
        let (Purpose::Delete(finished_at), Some(&tip)) = (step.purpose, self.tips.get(&step.from))
        else {
            return false;
        };
        tip != finished_at || checked_out.contains(&step.branch)
    }
}
