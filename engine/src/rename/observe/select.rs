//! From what the user typed to the branches that it means. What cannot be meant is an error.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail, ensure};

use super::remotes::Remotes;
use super::snapshot::Wish;
use crate::name::BranchName;
use crate::rename::plan::batch::Batch;
use crate::rename::plan::tips::Tips;
use crate::repo::Repo;
use crate::rule::Fault;
use crate::verdict::{Facts, fault_of, is_misnamed};

/// Branches, each with how it came to be selected.
pub(super) type Wishes = Vec<(BranchName, Wish)>;

/// The local branches that break the rule.
pub(super) fn misnamed(repo: &Repo, local: &Tips) -> Result<Wishes> {
    let mut wishes = Vec::new();
    for branch in local.keys() {
        if is_misnamed(branch, repo)? {
            wishes.push((branch.clone(), Wish::Unasked));
        }
    }
    Ok(wishes)
}

/// The branches that a teammate may have given another good name, as when only the type was wrong.
pub(super) fn well_named_with_an_upstream(repo: &Repo, local: &Tips) -> Result<Wishes> {
    let mut wishes = Vec::new();
    for branch in local.keys() {
        if repo.upstream_remote(branch).is_some()
            && fault_of(branch, repo)?.is_none()
            && !repo.is_default(branch)?
        {
            wishes.push((branch.clone(), Wish::Unasked));
        }
    }
    Ok(wishes)
}

/// The names that break the rule and that only remotes have.
pub(super) fn misnamed_on_remotes(
    repo: &Repo,
    local_names: &[BranchName],
    remotes: &Remotes<'_>,
) -> Result<Wishes> {
    let names: BTreeSet<_> = remotes.all().flat_map(|(_, tips)| tips.keys()).collect();
    let mut wishes = Vec::new();
    for name in names {
        if local_names.binary_search(name).is_err() && is_misnamed(name, repo)? {
            wishes.push((name.clone(), Wish::Unasked));
        }
    }
    Ok(wishes)
}

pub(super) fn named(repo: &Repo, names: &[BranchName], local_names: &[BranchName]) -> Wishes {
    let mut seen = HashSet::new();
    let mut wishes = Vec::new();
    for name in names {
        let name = repo.branch_meant_by(name, local_names).unwrap_or(name);
        if seen.insert(name) {
            wishes.push((name.clone(), Wish::Named));
        }
    }
    wishes
}

pub(super) fn chosen(
    repo: &Repo,
    pairs: &[(BranchName, BranchName)],
    local_names: &[BranchName],
) -> Result<Wishes> {
    let mut seen = HashSet::new();
    let mut wishes = Vec::new();
    for (old, new) in pairs {
        let old = repo.branch_meant_by(old, local_names).unwrap_or(old);
        if old == new {
            continue;
        }
        ensure!(seen.insert(old), "'{old}' is in the plan twice");
        ensure!(!repo.is_default(old)?, "'{old}' is the default branch");
        let mut fault = fault_of(new, repo)?;
        if fault.is_none() && !new.is_valid() {
            fault = Some(Fault::Invalid);
        }
        if let Some(fault) = fault {
            bail!("'{new}', the new name for '{old}', breaks the rule: {fault}");
        }
        wishes.push((old.clone(), Wish::To(new.clone())));
    }
    Ok(wishes)
}

pub(super) fn going_back(back: &Batch, is_named: bool) -> Wishes {
    let mut wishes = Vec::new();
    for step in &back.moves {
        let wish = Wish::Back {
            to: step.to.clone(),
            route: step.route.clone(),
            is_named,
        };
        wishes.push((step.from.clone(), wish));
    }
    wishes
}
