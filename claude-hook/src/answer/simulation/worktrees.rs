//! Which worktree a folder belongs to, including those that the command itself would make.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use branchrule_engine::files;
use branchrule_engine::repo::{Repo, Scope, scope};

use super::worktree::{Head, SimulatedWorktree};
use crate::shell::Location;

/// A worktree in which the rule applies, or `None` where it does not.
pub(super) type Guarded = Option<Rc<SimulatedWorktree>>;

pub(super) struct Worktrees {
    pub(super) scope: Scope,
    /// Whether a program has run, which may have made any folder.
    pub(super) may_have_new_folders: bool,
    start: PathBuf,
    /// What each folder on the disk was found to be in.
    by_folder: HashMap<PathBuf, Guarded>,
    /// Each worktree on the disk that has been looked at.
    opened: Vec<Rc<SimulatedWorktree>>,
    /// What the command makes, by its top. The rule does not apply in a scratch repository.
    made: HashMap<Location, Guarded>,
    heads_are_unknown: bool,
}

impl Worktrees {
    pub(super) fn new(start: &Path, scope: Scope) -> Self {
        Self {
            scope,
            may_have_new_folders: false,
            start: start.into(),
            by_folder: HashMap::new(),
            opened: Vec::new(),
            made: HashMap::new(),
            heads_are_unknown: false,
        }
    }

    /// The worktree in which git would run from a folder.
    pub(super) fn find(&mut self, folder: &Location) -> Result<Guarded> {
        if let Some(made) = self.find_made(folder) {
            return Ok(made);
        }
        // A computed folder is most often the project's own, as in `cd "$(git rev-parse ...)"`.
        let Some(path) = folder.known() else {
            return self.at_start();
        };
        if self.by_folder.contains_key(path) || path.is_dir() {
            return self.on_disk(path);
        }
        if !self.may_have_new_folders {
            return Ok(None);
        }
        // Some program makes the folder. Outside any repository, it must be a copy or a clone.
        let resolved = files::resolve(path);
        let above = resolved.ancestors().find(|above| above.is_dir());
        if let Some(around) = self.on_disk(above.unwrap_or(path))? {
            // It may still be a clone, so what is checked out there is unknown.
            return Ok(Some(Rc::new(
                around.sibling(around.top.clone(), Head::Unknown),
            )));
        }
        let top = Location::new(resolved);
        let stand_in = self.at_start()?;
        let is_throwaway = self.is_temporary(&top);
        Ok(stand_in.map(|it| self.add(it.clone_at(top, is_throwaway))))
    }

    /// The worktree in which the command starts.
    pub(super) fn at_start(&mut self) -> Result<Guarded> {
        self.on_disk(&self.start.clone())
    }

    pub(super) fn is_scratch(&self, folder: &Location) -> bool {
        matches!(self.find_made(folder), Some(None))
    }

    pub(super) fn add(&mut self, worktree: SimulatedWorktree) -> Rc<SimulatedWorktree> {
        let worktree = Rc::new(worktree);
        self.made
            .insert(worktree.top.clone(), Some(Rc::clone(&worktree)));
        worktree
    }

    pub(super) fn add_scratch(&mut self, top: Location) {
        log::debug!("{} is a scratch repository", top.to_word());
        self.made.insert(top, None);
    }

    /// A clone's rule and branches cannot be read yet, so those of a repository at hand stand in.
    pub(super) fn add_clone(&mut self, source: &Location, top: Location) -> Result<()> {
        let local_source = source.known().filter(|path| path.is_dir());
        let mut stand_in = None;
        if let Some(path) = local_source {
            stand_in = self
                .on_disk(path)?
                .filter(|it| it.disk.work_dir().is_some());
        }
        if stand_in.is_none() && !self.is_scratch(source) {
            stand_in = self.at_start()?;
        }
        let Some(stand_in) = stand_in else {
            self.add_scratch(top);
            return Ok(());
        };
        let is_throwaway = local_source.is_some() || self.is_temporary(&top);
        self.add(stand_in.clone_at(top, is_throwaway));
        Ok(())
    }

    /// Notes that a program has run that may have switched or renamed branches anywhere.
    pub(super) fn forget_heads(&mut self) {
        self.heads_are_unknown = true;
        for worktree in self.opened.iter().chain(self.made.values().flatten()) {
            worktree.forget_head();
        }
    }

    fn is_temporary(&self, folder: &Location) -> bool {
        let Some(path) = folder.known() else {
            return folder.is_from_mktemp();
        };
        let start = files::resolve(&self.start);
        [std::env::temp_dir(), "/tmp".into()]
            .iter()
            .any(|temporary| {
                let temporary = files::resolve(temporary);
                path.starts_with(&temporary) && !start.starts_with(&temporary)
            })
    }

    /// What the command makes around a folder, unless a repository on the disk is nearer.
    fn find_made(&self, folder: &Location) -> Option<Guarded> {
        if !self.made.is_empty() {
            for top in folder.resolved().ancestors() {
                if let Some(made) = self.made.get(&top) {
                    return Some(made.clone());
                }
                if top.known().is_some_and(|top| top.join(".git").exists()) {
                    return None;
                }
            }
        }
        // Whatever puts a repository into a new temporary folder, it is a scratch one.
        if folder.is_from_mktemp() {
            return Some(None);
        }
        None
    }

    fn on_disk(&mut self, folder: &Path) -> Result<Guarded> {
        if let Some(found) = self.by_folder.get(folder) {
            return Ok(found.clone());
        }
        let found = scope::guarded_repo(folder, self.scope)?.map(|repo| self.worktree_of(repo));
        self.by_folder.insert(folder.into(), found.clone());
        Ok(found)
    }

    fn worktree_of(&mut self, repo: Repo) -> Rc<SimulatedWorktree> {
        let mut shared = Rc::default();
        for other in &self.opened {
            if is_same_path(other.disk.git_dir(), repo.git_dir()) {
                return Rc::clone(other);
            }
            if is_same_repository(&other.disk, &repo) {
                shared = Rc::clone(&other.shared);
            }
        }
        let top = Location::new(repo.work_dir().unwrap_or(repo.git_dir()));
        let worktree = Rc::new(SimulatedWorktree::new(top, Rc::new(repo), shared));
        if self.heads_are_unknown {
            worktree.forget_head();
        }
        self.opened.push(Rc::clone(&worktree));
        worktree
    }
}

pub(super) fn is_same_repository(one: &Repo, other: &Repo) -> bool {
    is_same_path(one.common_dir(), other.common_dir())
}

fn is_same_path(one: &Path, other: &Path) -> bool {
    one == other || files::resolve(one) == files::resolve(other)
}
