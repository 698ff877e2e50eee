//! From what the user typed to the branches that it means.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::branches::Branches;
use super::snapshot::{Candidate, NewName, SelectedBy};
use super::tips::Tips;
use crate::name::BranchName;
use crate::rename::plan::batch::Batch;
use crate::rename::plan::command::rename_command;
use crate::rename::plan::request::{BranchChoice, Fate, Pattern, PlanFile};
use crate::repo::{default_branch, spelling};
use crate::rule::Fault;
use crate::verdict::{Facts, fault_of, is_misnamed};

/// The branches that are given by name, and the local ones that a glob takes.
pub(super) fn at_first(
    branches: &Branches<'_>,
    selection: &BranchChoice,
    back: &Batch,
    mistakes: &mut Vec<String>,
) -> Result<Vec<Candidate>> {
    let patterns = match selection {
        BranchChoice::Listed(file) => return listed(branches, file, mistakes),
        BranchChoice::Following(_) => return Ok(Vec::new()),
        BranchChoice::Undo(patterns) => return Ok(going_back(back, patterns)),
        BranchChoice::Matching(patterns) => patterns,
    };
    let (repo, local) = (branches.repo, &branches.local_names);
    let mut seen = HashSet::new();
    let mut candidates = Vec::new();
    for name in patterns.iter().filter_map(Pattern::name) {
        let name = spelling::branch_meant_by(repo, name, local).unwrap_or(name);
        if seen.insert(name) {
            candidates.push(Candidate::new(name.clone(), SelectedBy::Name));
        }
    }
    let is_wanted = |name: &_| is_misnamed(name, repo);
    add_matching(&mut candidates, patterns, branches.local.keys(), is_wanted)?;
    Ok(candidates)
}

/// Adds the branches that depend on what the remotes have, and returns the globs that match none at all.
pub(super) fn by_the_remotes(
    branches: &Branches<'_>,
    selection: &BranchChoice,
    candidates: &mut Vec<Candidate>,
) -> Result<Vec<Pattern>> {
    if let BranchChoice::Following(deleted) = selection {
        let defaults = default_branch::names(branches.repo)?;
        for name in branches.local.keys() {
            if !branches.remotes.holders(name).is_empty() {
                continue;
            }
            // A push without `-u` leaves no upstream to show that the branch was there.
            let may_have_been_there = branches.has_vanished(name)
                || (branches
                    .repo
                    .upstream(name)
                    .is_none_or(|(_, it)| defaults.contains(&it))
                    && is_misnamed(name, branches.repo)?);
            if deleted.contains(name) {
                candidates.push(Candidate::new(name.clone(), SelectedBy::Name));
            } else if may_have_been_there {
                candidates.push(Candidate::new(name.clone(), SelectedBy::Default));
            }
        }
    }
    let BranchChoice::Matching(patterns) = selection else {
        return Ok(Vec::new());
    };
    let repo = branches.repo;
    let on_remotes = branches.remotes.all().values().flat_map(Tips::keys);
    let all: BTreeSet<_> = on_remotes.chain(&branches.local_names).collect();
    let is_wanted = |name: &BranchName| {
        if branches.local_names.binary_search(name).is_err() {
            return is_misnamed(name, repo);
        }
        // A teammate may have renamed a good name too, as when only its type was wrong.
        Ok(branches.local.contains_key(name)
            && branches.has_vanished(name)
            && fault_of(name, repo)?.is_none()
            && !repo.is_default(name)?)
    };
    add_matching(candidates, patterns, all.iter().copied(), is_wanted)?;

    let mut unmatched = patterns.clone();
    unmatched.retain(|it| it.name().is_none() && *it != Pattern::all());
    unmatched.retain(|glob| !all.iter().any(|name| glob.matches(name)));
    Ok(unmatched)
}

/// Adds those of some branches that a glob matches and that are wanted, unless they are there.
fn add_matching<'a>(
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

/// What to say of a name that no branch has. The second of two may be meant as in `git branch -m`.
pub(super) fn no_such_branch(name: &BranchName, selection: &BranchChoice) -> String {
    let mut mistake = format!("there is no branch '{name}'");
    if let BranchChoice::Matching(patterns) = selection
        && let [Pattern::Name(old), Pattern::Name(new)] = &patterns[..]
        && new == name
    {
        let command = rename_command(old, &["--to", &new.to_string()]);
        mistake += &format!("; to give '{old}' that name, run: {command}");
    }
    mistake
}

/// The branches of a plan's lines. A line that cannot be meant goes to `mistakes` instead.
fn listed(
    branches: &Branches<'_>,
    file: &PlanFile,
    mistakes: &mut Vec<String>,
) -> Result<Vec<Candidate>> {
    let (repo, local) = (branches.repo, &branches.local_names);
    mistakes.extend_from_slice(&file.mistakes);
    let mut seen = HashSet::new();
    let mut candidates = Vec::new();
    for (old, fate) in &file.lines {
        let old = spelling::branch_meant_by(repo, old, local).unwrap_or(old);
        let mut branch = Candidate::new(old.clone(), SelectedBy::Name);
        let mistakes_before = mistakes.len();
        match fate {
            Fate::Rename(new) if new == old => continue,
            Fate::Rename(new) => {
                let invalid = (!new.is_valid()).then_some(Fault::Invalid);
                if let Some(fault) = fault_of(new, repo)?.or(invalid) {
                    mistakes.push(format!(
                        "'{new}', the new name for '{old}', breaks the rule: {fault}"
                    ));
                }
                branch.new_name = NewName::Given(new.clone());
            }
            Fate::Delete => branch.is_abandoned = true,
        }
        if !seen.insert(old) {
            mistakes.push(format!("'{old}' is in the plan twice"));
        } else if repo.is_default(old)? {
            mistakes.push(format!("'{old}' is the default branch"));
        }
        if mistakes.len() == mistakes_before {
            candidates.push(branch);
        }
    }
    Ok(candidates)
}

/// The branches that an undo moves back.
fn going_back(back: &Batch, patterns: &[Pattern]) -> Vec<Candidate> {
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
