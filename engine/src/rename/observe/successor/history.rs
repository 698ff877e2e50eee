//! The unmerged commits of the local and the remote branches, and which remote branch is where.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use gix::ObjectId;

use super::remote_branches::{RemoteBranches, is_a_base};
use crate::name::{BranchName, Remote};
use crate::rename::observe::unmerged::Unmerged;
use crate::rename::plan::tips::tips_of;
use crate::repo::Repo;
use crate::verdict::Facts;

pub(super) struct SharedHistory {
    pub(super) unmerged: Unmerged,
    pub(super) remotes: HashMap<Remote, Positions>,
}

/// Where one remote's branches stand.
#[derive(Default)]
pub(super) struct Positions {
    /// The branches at each commit.
    pub(super) all: HashMap<ObjectId, Vec<BranchName>>,
    /// Those that meet the rule.
    pub(super) well_named: HashMap<ObjectId, Vec<BranchName>>,
    /// The commits that the well-named ones have.
    pub(super) reached: HashSet<ObjectId>,
}

impl SharedHistory {
    pub(super) fn read(repo: &Repo, remotes: &[RemoteBranches]) -> Result<Self> {
        let rule = repo.required_rule()?;
        let mut tips: Vec<_> = tips_of(repo.local_branches()?).into_values().collect();
        let mut bases = Vec::new();
        for (name, &tip) in remotes.iter().flat_map(|branches| &branches.tips) {
            if is_a_base(repo, name)? {
                bases.push(tip);
            } else {
                tips.push(tip);
            }
        }
        for default in repo.default_branches()? {
            for name in repo.refs_named(default) {
                bases.extend(repo.tip(&name)?);
            }
        }
        let unmerged = Unmerged::read(repo, tips, &bases)?;

        let mut by_remote = HashMap::new();
        for branches in remotes {
            let mut positions = Positions::default();
            for (name, &tip) in &branches.tips {
                positions.all.entry(tip).or_default().push(name.clone());
                if rule.fault(name).is_none() {
                    let at_tip = positions.well_named.entry(tip).or_default();
                    at_tip.push(name.clone());
                }
            }
            positions.reached = unmerged.ancestors(positions.well_named.keys().copied());
            by_remote.insert(branches.remote.clone(), positions);
        }
        Ok(Self {
            unmerged,
            remotes: by_remote,
        })
    }
}
