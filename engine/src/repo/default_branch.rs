//! The default branch, and the remotes whose word on it counts.
//!
//! Any other remote may be a deploy target or a stranger's fork, whose `main` says nothing of ours.

use anyhow::Result;

use super::ref_value::RefValue;
use super::repository::Repo;
use crate::name::{BranchName, RefName, Remote};

const ORIGIN: &str = "origin";
const UPSTREAM: &str = "upstream";

impl Repo {
    /// The remotes on which work is merged: the one that the default branch follows, and `upstream`.
    pub fn main_remotes(&self) -> Result<Vec<Remote>> {
        let mut remotes = vec![self.remote_of_default_branch()?, Remote::new(UPSTREAM)];
        remotes.dedup();
        remotes.retain(|remote| self.remotes().contains(remote));
        Ok(remotes)
    }

    /// The branches that the HEADs of the [main remotes](Self::main_remotes) name, or else the first
    /// likely name that exists. There are two only if those remotes disagree.
    pub fn default_branches(&self) -> Result<&[BranchName]> {
        if let Some(known) = self.default_branches.get() {
            return Ok(known);
        }
        let mut defaults = Vec::new();
        for remote in self.main_remotes()? {
            defaults.extend(self.head_of(&remote)?);
        }
        defaults.dedup();
        if defaults.is_empty() {
            defaults.extend(self.likely_default_branch()?);
        }
        Ok(self.default_branches.get_or_init(|| defaults))
    }

    /// The refs that the default branch may have: its local one, then those of the main remotes.
    pub fn default_branch_refs(&self) -> Result<Vec<RefName>> {
        let remotes = self.main_remotes()?;
        let mut refs = Vec::new();
        for name in self.default_branches()? {
            refs.push(RefName::local(name));
            refs.extend(remotes.iter().map(|remote| RefName::tracking(remote, name)));
        }
        Ok(refs)
    }

    fn remote_of_default_branch(&self) -> Result<Remote> {
        if let [only] = self.remotes() {
            return Ok(only.clone());
        }
        let origin = Remote::new(ORIGIN);
        let mut likely = Vec::from_iter(self.head_of(&origin)?);
        if likely.is_empty() {
            likely.extend(self.head_of(&Remote::new(UPSTREAM))?);
            likely.extend(self.likely_default_branch()?);
        }
        // `git clone --origin NAME` leaves no `origin`.
        if !self.remotes().contains(&origin) {
            for remote in self.remotes() {
                likely.extend(self.head_of(remote)?);
            }
        }
        let followed = likely.iter().find_map(|name| self.upstream(name));
        Ok(followed.map_or(origin, |(remote, _)| remote))
    }

    /// The branch that a remote's HEAD named when it was last asked.
    fn head_of(&self, remote: &Remote) -> Result<Option<BranchName>> {
        let folder = RefName::tracking_folder(remote);
        Ok(match self.find(&folder.join("HEAD"))? {
            Some(RefValue::Symbolic(target)) => target.inside(&folder),
            _ => None,
        })
    }

    fn likely_default_branch(&self) -> Result<Option<BranchName>> {
        let mut likely = Vec::new();
        if self.work_dir().is_none() {
            likely.extend(self.current_branch()?);
        }
        likely.extend(self.config("init.defaultBranch").map(BranchName::new));
        likely.extend(["main", "master"].map(BranchName::from));
        for name in likely {
            for reference in self.refs_named(&name) {
                if self.has(&reference)? {
                    return Ok(Some(name));
                }
            }
        }
        Ok(None)
    }
}
