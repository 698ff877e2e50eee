//! A simulation's state, and the steps that change it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::args::Action;
use branchrule_engine::name::TypedName;
use branchrule_engine::repo::{FoundRule, Repo, Scope};
use branchrule_engine::verdict::{NoRepository, Verdict};
use branchrule_engine::word::Word;

use super::judged_branch::JudgedBranch;
use super::judging::{self, Appearance};
use super::worktree::{Head, SimulatedWorktree};
use super::worktrees::{Guarded, Worktrees};
use super::written_files::WrittenFiles;
use crate::answer::push_rename::{DuePush, RunsGitHooks};
use crate::shell::{Budget, Limit, Location};

/// What looking at a repository costs, in steps.
const LOOKUP_COST: usize = 20;

/// The environment in which the command would start.
pub(crate) type StartingEnvironment = fn(&str) -> Option<Word>;

/// What a command has done so far.
pub(crate) struct Simulation<'a> {
    /// Each branch that it would create or publish.
    pub(crate) branches: Vec<JudgedBranch>,
    /// Its pushes of branches that are due for a rename. Each is judged under its present name.
    pub(crate) due_pushes: Vec<DuePush>,
    /// The folders in which it would run git.
    pub(crate) git_folders: BTreeSet<PathBuf>,
    pub(crate) written: WrittenFiles<'a>,
    /// How it would weaken the rule, in a sentence.
    pub(crate) weakening: Option<String>,
    /// The first step that could not be judged. The others still are.
    pub(crate) error: Option<anyhow::Error>,
    pub(super) budget: &'a Budget,
    pub(super) environment: StartingEnvironment,
    pub(super) runs_git_hooks: RunsGitHooks,
    pub(super) worktrees: Worktrees,
    /// Worked out only if a later step asks, so that a plain commit opens no repository.
    deferred: Vec<Step>,
}

/// Something that names no new branch, but changes how a later name is judged.
pub(super) enum Step {
    /// An action in the worktree that holds this folder.
    Git(Location, Action),
    Commit {
        folder: Location,
        message: Option<String>,
    },
    Init {
        top: Location,
    },
    Clone {
        source: Location,
        top: Location,
    },
    /// A program that switches or renames the branch of the worktree that holds this folder.
    SwitchToUnknown(Location),
    /// A program that may have switched or renamed branches.
    ForgetHeads,
}

impl<'a> Simulation<'a> {
    pub(crate) fn new(
        start: &Path,
        scope: Scope,
        environment: StartingEnvironment,
        runs_git_hooks: RunsGitHooks,
        written: WrittenFiles<'a>,
        budget: &'a Budget,
    ) -> Self {
        Self {
            branches: Vec::new(),
            due_pushes: Vec::new(),
            git_folders: BTreeSet::new(),
            written,
            weakening: None,
            error: None,
            budget,
            environment,
            runs_git_hooks,
            worktrees: Worktrees::new(start, scope),
            deferred: Vec::new(),
        }
    }

    /// Judges a branch that a tool makes in the repository that holds a folder.
    pub(crate) fn create_in(&mut self, folder: &Location, name: &TypedName) -> Result<()> {
        match self.worktree(folder)? {
            Some(worktree) => self.judge(&worktree, name, &Appearance::Created),
            None => Ok(()),
        }
    }

    /// Judges a branch that is made through a forge's API, and so is on the remote at once.
    pub(crate) fn create_on_forge(&mut self, folder: &Location, name: &TypedName) -> Result<()> {
        if let Some(worktree) = self.worktree(folder)? {
            return self.judge(&worktree, name, &Appearance::Pushed(None));
        }
        // That needs no repository here. Outside one, the user's own rule holds.
        let is_outside = match folder.known() {
            Some(path) => Repo::holding(path)?.is_none(),
            None => true,
        };
        if is_outside && self.worktrees.scope == Scope::Repository && name.could_be_valid() {
            let facts = NoRepository(FoundRule::of_user().rule);
            let mut judged = judging::verdict_on(name, &Appearance::Pushed(None), &facts)?;
            if matches!(judged.verdict, Verdict::Fail(_)) {
                judged.suggestion = Some(judging::another_name(name, &facts)?);
            }
            self.branches.push(judged);
        }
        Ok(())
    }

    pub(super) fn judge(
        &mut self,
        worktree: &SimulatedWorktree,
        name: &TypedName,
        appearance: &Appearance,
    ) -> Result<()> {
        // The advice for one name can take longer than all the steps between two looks at the clock.
        if !self.budget.has_time() {
            self.budget.note(Limit::Time);
        } else if self.budget.spend(LOOKUP_COST) {
            self.branches.extend(worktree.judge(name, appearance)?);
        }
        Ok(())
    }

    pub(super) fn defer(&mut self, step: Step) {
        if self.budget.spend(LOOKUP_COST) {
            self.deferred.push(step);
        }
    }

    /// The worktree that holds a folder, as all the steps so far leave it.
    pub(super) fn worktree(&mut self, folder: &Location) -> Result<Guarded> {
        self.catch_up();
        if !self.budget.spend(LOOKUP_COST) {
            return Ok(None);
        }
        self.worktrees.find(folder)
    }

    pub(super) fn catch_up(&mut self) {
        for step in std::mem::take(&mut self.deferred) {
            if !self.budget.spend(LOOKUP_COST) {
                break;
            }
            // No verdict depends on it yet, and one that does will meet the same error.
            if let Err(error) = self.take(step) {
                log::debug!("a step is passed over: {error:#}");
            }
        }
    }

    fn take(&mut self, step: Step) -> Result<()> {
        match step {
            Step::Git(folder, action) => {
                if let Some(worktree) = self.worktrees.find(&folder)? {
                    worktree.apply(&action)?;
                }
            }
            Step::Commit { folder, message } => {
                if let Some(worktree) = self.worktrees.find(&folder)? {
                    worktree.commit(message)?;
                }
            }
            Step::Init { top } | Step::Clone { top, .. } if self.has_repository_at(&top) => {}
            Step::Init { top } => self.worktrees.add_scratch(top.resolved()),
            Step::Clone { source, top } => self.worktrees.add_clone(&source, top.resolved())?,
            Step::SwitchToUnknown(folder) => {
                if let Some(worktree) = self.worktrees.find(&folder)? {
                    worktree.set_head(Head::Unknown);
                }
            }
            Step::ForgetHeads => self.worktrees.forget_heads(),
        }
        Ok(())
    }

    /// A scratch repository from an earlier command is often removed, and then made again.
    fn has_repository_at(&self, top: &Location) -> bool {
        let Some(top) = top.known() else {
            return false;
        };
        let is_there = |path: &Path| path.exists() && !self.written.covers(path);
        is_there(&top.join(".git")) || is_there(&top.join("HEAD"))
    }
}
