//! Making a [`Plan`]: which branches move, then what each is called.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use gix::ObjectId;

use super::history::History;
use super::journal::{Journal, Move};
use super::namespace::{self, Namespace, Tips};
use super::plan::{Basis, Plan, Published, Rename, Selection, Skip, Skipped};
use super::published::Remotes;
use crate::repo::Repo;
use crate::rule::{Fault, Rule};
use crate::suggest::{Idea, Namer, Place};
use crate::text::matches_glob;
use crate::verdict::{Facts, Gate, fault_at, is_misnamed};

const LONG_LIVED: &[&str] = &["develop", "trunk", "next", "stable", "staging", "production", "release*"];

/// A branch that was selected, on its way into the plan.
struct Candidate {
    branch: String,
    /// The new name, where it is not ours to choose.
    given: Option<String>,
    mode: Published,
    /// The remote on which it moves, or why it stays.
    route: Result<Option<String>, Skip>,
}

impl Candidate {
    /// A published branch is given a name even while it stays, for the preview.
    fn needs_a_name(&self) -> bool {
        matches!(self.route, Ok(_) | Err(Skip::Published))
    }
}

struct Planner<'a> {
    repo: &'a Repo,
    selection: &'a Selection,
    tips: Tips,
    remotes: Remotes<'a>,
    history: History,
}

impl Plan {
    /// Plans a rename, and changes nothing. Only [`Published::Both`], or undoing it, asks the remotes.
    pub fn new(repo: &Repo, selection: &Selection, mode: Published) -> Result<Self> {
        let (tips, remotes) = (namespace::local_tips(repo)?, Remotes::read(repo)?);
        let mut planner = Planner { repo, selection, tips, remotes, history: History::default() };
        let mut candidates = planner.select(mode)?;
        if candidates.iter().any(|candidate| candidate.mode == Published::Both) {
            planner.remotes.ask(candidates.iter().map(|candidate| &candidate.branch))?;
        }
        planner.history = planner.read_history(&candidates)?;
        let busy = namespace::busy(repo)?;
        for candidate in candidates.iter_mut().filter(|candidate| candidate.route.is_ok()) {
            candidate.route = busy
                .get(&candidate.branch)
                .map_or_else(|| planner.route(candidate), |&command| Err(Skip::Busy(command)));
        }
        planner.name(&candidates)
    }
}

impl Planner<'_> {
    fn rule(&self) -> Result<&Rule> {
        Ok(self.repo.rule().map_err(Clone::clone)?)
    }

    fn select(&self, mode: Published) -> Result<Vec<Candidate>> {
        let candidate = |branch: &str, given: Option<&String>| Candidate {
            branch: branch.into(),
            given: given.cloned(),
            mode,
            route: Ok(None),
        };
        let fault = |name: &str| fault_at(name, Gate::Checked, self.repo);
        let mut seen = HashSet::new();
        let mut selected = Vec::new();
        match self.selection {
            Selection::All => {
                for branch in self.tips.keys() {
                    selected.extend(is_misnamed(branch, self.repo)?.then(|| candidate(branch, None)));
                }
            }
            Selection::Named(branches) => {
                for branch in branches.iter().filter(|branch| seen.insert(*branch)) {
                    ensure!(self.tips.contains_key(branch), "there is no branch '{branch}'");
                    selected.push(Candidate {
                        route: fault(branch)?.map(|_| None).ok_or(Skip::Fine),
                        ..candidate(branch, None)
                    });
                }
            }
            Selection::Chosen(pairs) => {
                for (old, new) in pairs.iter().filter(|(old, new)| old != new) {
                    ensure!(self.tips.contains_key(old), "there is no branch '{old}'");
                    ensure!(seen.insert(old), "'{old}' is in the plan twice");
                    ensure!(!self.repo.is_default(old)?, "'{old}' is the default branch");
                    if let Some(fault) = fault(new)?.or((!crate::name::is_valid(new)).then_some(Fault::Invalid)) {
                        bail!("'{new}', the new name for '{old}', breaks the rule: {fault}");
                    }
                    selected.push(candidate(old, Some(new)));
                }
            }
            Selection::Undo => {
                for step in Journal::last_batch(self.repo)? {
                    let route = if self.tips.contains_key(&step.to) { Ok(None) } else { Err(Skip::Gone) };
                    let mode = if step.remote.is_some() && mode == Published::Leave { Published::Both } else { mode };
                    selected.push(Candidate { route, mode, ..candidate(&step.to, Some(&step.from)) });
                }
                ensure!(!selected.is_empty(), "there is no rename to undo");
            }
        }
        Ok(selected)
    }

    fn read_history(&self, candidates: &[Candidate]) -> Result<History> {
        let wanted = candidates.iter().filter_map(|candidate| self.tips.get(&candidate.branch)).copied().collect();
        let mut names: Vec<&str> = self.repo.default_branches()?.iter().map(String::as_str).collect();
        if names.is_empty() {
            names = LONG_LIVED.into();
        }
        let everywhere = self.remotes.branches().map(|(_, tips)| tips).chain([&self.tips]);
        let bases: Vec<ObjectId> =
            everywhere.flat_map(|tips| names.iter().filter_map(|&name| tips.get(name).copied())).collect();
        History::read(self.repo, &wanted, &bases, self.tips.values().copied().collect())
    }

    fn route(&self, candidate: &Candidate) -> Result<Option<String>, Skip> {
        let branch = candidate.branch.as_str();
        let is_named = !matches!(self.selection, Selection::All);
        if !is_named && LONG_LIVED.iter().any(|glob| matches_glob(glob, branch)) {
            return Err(Skip::LongLived);
        }
        if self.remotes.holders(branch).is_empty() {
            return Ok(None);
        }
        if !is_named && self.history.is_all_by_others(self.tips[branch], &self.repo.email().unwrap_or_default()) {
            return Err(Skip::OtherAuthors);
        }
        match candidate.mode {
            Published::Leave => Err(Skip::Published),
            Published::Local => Ok(None),
            Published::Both => self
                .remotes
                .movable_on(branch, matches!(self.selection, Selection::Named(_) | Selection::Chosen(_)))
                .map(Some),
        }
    }

    /// The names that will still be in use after the rename.
    fn staying(&self, candidates: &[Candidate]) -> Result<Namespace> {
        let leaving: HashMap<&String, &Candidate> =
            candidates.iter().filter(|c| c.needs_a_name()).map(|c| (&c.branch, c)).collect();
        let local = self.repo.branches()?;
        let local = local
            .iter()
            .filter(|name| leaving.get(name).is_none_or(|candidate| candidate.route.is_err() && !name.contains('/')));
        if matches!(self.selection, Selection::Undo) {
            return Ok(Namespace::new(local, false));
        }
        // A remote cannot delete `docs` and create `docs/x` in one push.
        let leaves_remote = |name: &String| {
            name.contains('/') && leaving.get(name).is_some_and(|candidate| candidate.route != Ok(None))
        };
        let remote = self.remotes.branches().flat_map(|(_, tips)| tips.keys()).filter(|name| !leaves_remote(name));
        Ok(Namespace::new(local.chain(remote), true))
    }

    fn name(&self, candidates: &[Candidate]) -> Result<Plan> {
        let mut taken = self.staying(candidates)?;
        let checked_out: HashSet<String> = self.repo.checked_out()?.into_iter().collect();
        let mut ideas = self.ideas(candidates)?;
        let namer = self.rule().ok().map(Namer::new);
        let mut numbers: HashMap<Idea, usize> = HashMap::new();
        let mut plan = Plan::default();
        for Candidate { branch, given, route, .. } in candidates {
            let named = match (given, ideas.remove(branch), route) {
                (Some(to), _, Ok(_) | Err(Skip::Published))
                    if taken.place(to) != Place::Free || self.tips.contains_key(to) =>
                {
                    ensure!(
                        matches!(self.selection, Selection::Undo),
                        "'{branch}' cannot move: {}",
                        Skip::Taken(to.clone())
                    );
                    Err(Skip::Taken(to.clone()))
                }
                (Some(to), _, Ok(_) | Err(Skip::Published)) => Ok((to.clone(), Basis::Given)),
                (_, Some((idea, basis)), _) => {
                    let number = numbers.entry(idea.clone()).or_insert(1);
                    let name = namer.as_ref().context("no rule")?.free_name(&idea, number, |name| taken.place(name));
                    name.map(|name| (name, basis)).ok_or(Skip::NoFreeName)
                }
                _ => Err(route.clone().err().unwrap_or(Skip::NoFreeName)),
            };
            named.iter().for_each(|(to, _)| taken.add(to));
            match (named, route.clone()) {
                (Ok((to, basis)), Ok(remote)) => plan.renames.push(Rename {
                    step: Move { from: branch.clone(), to, remote },
                    basis,
                    checked_out: checked_out.contains(branch),
                    published: !self.remotes.holders(branch).is_empty(),
                    merged: self.history.is_merged(self.tips[branch]),
                }),
                (Ok((to, _)), Err(reason)) => {
                    plan.skipped.push(Skipped { branch: branch.clone(), reason, to: Some(to) })
                }
                (Err(reason), _) => plan.skipped.push(Skipped { branch: branch.clone(), reason, to: None }),
            }
        }
        Ok(plan)
    }

    /// What each branch whose name we choose is about, and where its type came from.
    fn ideas<'c>(&self, candidates: &'c [Candidate]) -> Result<HashMap<&'c String, (Idea, Basis)>> {
        let mut ideas = HashMap::new();
        let mut undecided = HashSet::new();
        for Candidate { branch, .. } in
            candidates.iter().filter(|candidate| candidate.given.is_none() && candidate.needs_a_name())
        {
            let (mut idea, tip) = (Idea::read(self.rule()?, branch), self.tips[branch]);
            let basis = if idea.kind.is_some() { Basis::Name } else { Basis::Commits };
            if idea.kind.is_none() {
                idea.kind = self.history.type_by_commits(self.rule()?, tip);
            }
            undecided.extend(idea.kind.is_none().then_some(tip));
            ideas.insert(branch, (idea, basis));
        }
        if !undecided.is_empty() {
            let by_files = self.history.types_by_files(self.repo, self.rule()?, &undecided);
            for (branch, (idea, basis)) in ideas.iter_mut().filter(|(_, (idea, _))| idea.kind.is_none()) {
                idea.kind = by_files.get(&self.tips[*branch]).cloned();
                *basis = if idea.kind.is_some() { Basis::Files } else { Basis::Default };
            }
        }
        Ok(ideas)
    }
}
