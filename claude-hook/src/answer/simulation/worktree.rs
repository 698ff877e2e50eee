//! One worktree as a command would find it: what is on the disk, under what earlier steps would change.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;
use branchrule_engine::args::Invocation;
use branchrule_engine::bstr::ByteSlice;
use branchrule_engine::name::{BranchName, RefName, Remote, TypedName};
use branchrule_engine::repo::{Repo, spelling};
use branchrule_engine::rule::{BrokenRule, Rule};
use branchrule_engine::verdict::Facts;
use branchrule_engine::word::Word;

use crate::shell::Location;

pub(super) struct SimulatedWorktree {
    pub(super) top: Location,
    /// The repository on the disk. For one that the command makes, another stands in.
    pub(super) disk: Rc<Repo>,
    pub(super) shared: Rc<RefCell<SimulatedRepo>>,
    /// `None` while it is as on the disk.
    moved_head: RefCell<Option<Head>>,
    /// Whether a step would certainly switch or rename its branch. A script only might.
    has_switched: Cell<bool>,
    /// The messages of the commits that earlier steps would make here, as far as they are known.
    pub(super) new_messages: RefCell<Vec<String>>,
}

/// What is checked out.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Head {
    Branch(BranchName),
    /// Some branch, or for all that can be told, none.
    Unknown,
    Detached,
}

/// What earlier steps would change in a repository, which all its worktrees share.
#[derive(Default)]
pub(super) struct SimulatedRepo {
    /// Whether it is a clone made to try something out, where only a push matters.
    pub(super) is_throwaway: bool,
    /// For each branch that has come or gone, whether it is there now.
    pub(super) branches: HashMap<BranchName, bool>,
    pub(super) has_new_commits: bool,
    pub(super) tags: HashSet<Word>,
    pub(super) fetched: HashSet<BranchName>,
    pub(super) pushed: HashSet<BranchName>,
    /// By key in lower case; `None` for a key that was removed.
    pub(super) config: HashMap<String, Option<Word>>,
    /// The names that the denial already lists.
    pub(super) refused: HashSet<TypedName>,
    /// The names that it offers in their place.
    pub(super) offered: HashSet<BranchName>,
}

impl SimulatedWorktree {
    pub(super) fn new(top: Location, disk: Rc<Repo>, shared: Rc<RefCell<SimulatedRepo>>) -> Self {
        Self {
            top,
            disk,
            shared,
            moved_head: RefCell::new(None),
            has_switched: Cell::new(false),
            new_messages: RefCell::default(),
        }
    }

    /// Another worktree of the same repository.
    pub(super) fn sibling(&self, top: Location, head: Head) -> Self {
        let sibling = Self::new(top, Rc::clone(&self.disk), Rc::clone(&self.shared));
        sibling.set_head(head);
        sibling
    }

    /// A new repository, for which this one's rule and branches stand in.
    pub(super) fn clone_at(&self, top: Location, is_throwaway: bool) -> Self {
        let repo = SimulatedRepo {
            is_throwaway,
            ..SimulatedRepo::default()
        };
        let clone = Self::new(top, Rc::clone(&self.disk), Rc::new(RefCell::new(repo)));
        clone.set_head(Head::Unknown);
        clone
    }

    pub(super) fn repo(&self) -> Ref<'_, SimulatedRepo> {
        self.shared.borrow()
    }

    pub(super) fn repo_mut(&self) -> RefMut<'_, SimulatedRepo> {
        self.shared.borrow_mut()
    }

    pub(super) fn head(&self) -> Result<Head> {
        if let Some(head) = &*self.moved_head.borrow() {
            return Ok(head.clone());
        }
        Ok(self
            .disk
            .current_branch()?
            .map_or(Head::Detached, Head::Branch))
    }

    /// Whether this worktree is on the disk, and no earlier step is known to change its branch.
    pub(super) fn has_head_as_on_disk(&self) -> bool {
        !self.has_switched.get()
    }

    pub(super) fn set_head(&self, head: Head) {
        self.has_switched.set(true);
        self.moved_head.replace(Some(head));
    }

    pub(super) fn forget_head(&self) {
        self.moved_head.replace(Some(Head::Unknown));
    }

    pub(super) fn has_tag(&self, name: &Word) -> Result<bool> {
        if self.repo().tags.contains(name) {
            return Ok(true);
        }
        match name.known() {
            Some(name) => self.disk.has(&RefName::new("refs/tags/").join(name)),
            None => Ok(false),
        }
    }

    /// The local branches, sorted.
    pub(super) fn branch_names(&self) -> Result<Vec<BranchName>> {
        let changed = &self.repo().branches;
        let mut names = spelling::branch_names(&self.disk)?;
        names.retain(|name| !changed.contains_key(name));
        for (name, &exists) in changed {
            if exists {
                names.push(name.clone());
            }
        }
        names.sort();
        Ok(names)
    }

    pub(super) fn config(&self, key: &str) -> Option<Word> {
        if let Some(changed) = self.repo().config.get(&key.to_lowercase()) {
            return changed.clone();
        }
        Some(self.disk.config(key)?.as_bytes().into())
    }

    /// A config value as this run of git would see it.
    pub(super) fn config_for(&self, git: &Invocation, key: &str) -> Option<Word> {
        let is_the_key = |given: &Word| {
            given
                .as_str()
                .is_some_and(|it| it.eq_ignore_ascii_case(key))
        };
        match git.config.iter().rfind(|(given, _)| is_the_key(given)) {
            Some((_, value)) => Some(value.clone()),
            None => self.config(key),
        }
    }
}

impl Facts for SimulatedWorktree {
    fn rule(&self) -> Result<&Rule, &BrokenRule> {
        self.disk.rule()
    }

    fn is_default(&self, name: &BranchName) -> Result<bool> {
        self.disk.is_default(name)
    }

    fn is_local(&self, name: &BranchName) -> Result<bool> {
        match self.repo().branches.get(name) {
            Some(&exists) => Ok(exists),
            None => self.disk.is_local(name),
        }
    }

    fn is_on_remote(&self, name: &BranchName, except: Option<&Remote>) -> Result<bool> {
        // A fetch that brings a new branch has not left its tracking ref yet.
        let is_about_to_come = self.repo().fetched.contains(name) && !self.disk.is_local(name)?;
        Ok(is_about_to_come
            || self.repo().pushed.contains(name)
            || self.disk.is_on_remote(name, except)?)
    }

    fn is_fetched(&self, name: &BranchName) -> Result<bool> {
        Ok(self.repo().fetched.contains(name) || self.disk.is_fetched(name)?)
    }

    fn has_branches(&self) -> Result<bool> {
        Ok(self.repo().has_new_commits || self.disk.has_branches()?)
    }

    fn is_assigned(&self, name: &BranchName) -> bool {
        self.disk.is_assigned(name)
    }

    fn uses_annex(&self) -> bool {
        self.disk.uses_annex()
    }

    fn user(&self) -> Option<String> {
        self.disk.user()
    }

    fn branches_near(&self, name: &BranchName) -> Result<Vec<BranchName>> {
        let repo = self.repo();
        let mut near = self.disk.branches_near(name)?;
        if repo.offered.contains(name) || repo.branches.get(name) == Some(&true) {
            near.push(name.clone());
        }
        Ok(near)
    }
}
