//! From what the user typed to the branches that it means. What cannot be meant is an error.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail, ensure};

use super::snapshot::{Candidate, NewName, SelectedBy};
use crate::name::BranchName;
use crate::rename::plan::batch::Batch;
use crate::rename::plan::request::Pattern;
use crate::repo::Repo;
use crate::rule::Fault;
use crate::verdict::{Facts, fault_of};

/// The branches that the user has given by name, in that order.
pub(super) fn named(repo: &Repo, patterns: &[Pattern], local: &[BranchName]) -> Vec<Candidate> {
    let mut seen = HashSet::new();
    let mut candidates = Vec::new();
    for name in patterns.iter().filter_map(Pattern::name) {
        let name = repo.branch_meant_by(name, local).unwrap_or(name);
        if seen.insert(name) {
            candidates.push(Candidate::new(name.clone(), SelectedBy::Name));
        }
    }
    candidates
}

/// Adds those of some branches that a glob matches and that are wanted, unless they are there.
pub(super) fn add_matching<'a>(
    candidates: &mut Vec<Candidate>,
    patterns: &[Pattern],
    branches: impl Iterator<Item = &'a BranchName>,
    is_wanted: impl Fn(&BranchName) -> Result<bool>,
) -> Result<()> {
    let globs: Vec<_> = patterns.iter().filter(|it| it.name().is_none()).collect();
    let selected: HashSet<_> = candidates.iter().map(|it| it.name.clone()).collect();
    for name in branches.filter(|name| !selected.contains(*name)) {
        let matching: Vec<_> = globs.iter().filter(|glob| glob.matches(name)).collect();
        if matching.is_empty() || !is_wanted(name)? {
            continue;
        }
        let mut branch = Candidate::new(name.clone(), SelectedBy::Default);
        if matching.iter().any(|glob| glob.is_folder_glob()) {
            branch.selected_by = SelectedBy::FolderGlob;
        }
        candidates.push(branch);
    }
    Ok(())
}

/// The globs that match none of these branches.
pub(super) fn unmatched(patterns: &[Pattern], branches: &BTreeSet<&BranchName>) -> Vec<Pattern> {
    let globs = patterns
        .iter()
        .filter(|it| it.name().is_none() && **it != Pattern::all());
    let unmatched = globs.filter(|glob| !branches.iter().any(|name| glob.matches(name)));
    unmatched.cloned().collect()
}

/// The branches to which the user has given new names.
pub(super) fn paired(
    repo: &Repo,
    pairs: &[(BranchName, BranchName)],
    local: &[BranchName],
) -> Result<Vec<Candidate>> {
    let mut seen = HashSet::new();
    let mut candidates = Vec::new();
    for (old, new) in pairs {
        let old = repo.branch_meant_by(old, local).unwrap_or(old);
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
        candidates.push(Candidate {
            new_name: NewName::Given(new.clone()),
            ..Candidate::new(old.clone(), SelectedBy::Name)
        });
    }
    Ok(candidates)
}

/// The branches that an undo moves back.
pub(super) fn going_back(back: &Batch, patterns: &[Pattern]) -> Vec<Candidate> {
    let names: HashSet<_> = patterns.iter().filter_map(Pattern::name).collect();
    let mut candidates = Vec::new();
    for step in &back.moves {
        let mut branch = Candidate::new(step.from.clone(), SelectedBy::Default);
        if names.contains(&step.from) || names.contains(&step.to) {
            branch.selected_by = SelectedBy::Name;
        }
        branch.new_name = NewName::Former(step.to.clone(), step.route.clone());
        candidates.push(branch);
    }
    candidates
}
