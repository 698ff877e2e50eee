//! Where a branch began, by the commits that other branches have.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;
use gix::ObjectId;

use super::commit::{BranchCommit, walk};
use crate::name::{BranchName, Remote};
use crate::rename::observe::long_lived::has_long_lived_name;
use crate::rename::observe::tips::{RemoteTips, Tips};
use crate::rename::observe::unmerged::Unmerged;
use crate::repo::{Repo, default_branch};
use crate::verdict::Facts;

/// A branch with more commits than this is not taken for one person's.
const MOST_COMMITS_BY_ONE: usize = 2000;

/// The commits that some branches have, and no base has.
pub(crate) struct BranchGraph {
    /// Empty if there is no base, since no commit is then known to be a branch's own.
    unmerged: Rc<Unmerged>,
    /// Where a branch that is stacked on another stops being its own.
    tips: HashSet<ObjectId>,
    /// The remotes' branches at each commit, but for the bases.
    pushed: HashMap<ObjectId, Vec<(Remote, BranchName)>>,
}

/// A graph that is read only once a branch needs it.
#[derive(Default)]
pub(crate) struct LazyGraph(OnceCell<BranchGraph>);

impl LazyGraph {
    pub(crate) fn get_or_read(
        &self,
        read: impl FnOnce() -> Result<BranchGraph>,
    ) -> Result<&BranchGraph> {
        if let Some(graph) = self.0.get() {
            return Ok(graph);
        }
        let graph = read()?;
        Ok(self.0.get_or_init(|| graph))
    }
}

impl BranchGraph {
    /// Reads the commits of all branches.
    pub(crate) fn read_whole(repo: &Repo, local: &Tips, remotes: &RemoteTips) -> Result<Self> {
        let all = remotes.values().chain([local]).flat_map(Tips::keys);
        Self::read(repo, local, remotes, all, Rc::default())
    }

    /// Reads the commits of some `branches`, here and on the remotes, unless those `at_hand` will do.
    pub(crate) fn read<'a>(
        repo: &Repo,
        local: &Tips,
        remotes: &RemoteTips,
        branches: impl IntoIterator<Item = &'a BranchName>,
        at_hand: Rc<Unmerged>,
    ) -> Result<Self> {
        let (mut bases, mut tips) = (Vec::new(), HashSet::new());
        let mut wanted = Vec::new();
        for name in branches {
            wanted.extend(
                remotes
                    .values()
                    .chain([local])
                    .filter_map(|it| it.get(name)),
            );
        }
        // A safety copy is no other branch, and nor is a remote's copy of a local one.
        let is_a_copy = |name| repo.rule().is_ok_and(|rule| rule.is_local_only(name));
        for (name, &tip) in local {
            if is_a_base(repo, name)? {
                bases.push(tip);
            } else if !is_a_copy(name) {
                tips.insert(tip);
            }
            wanted.extend(workspace_base_tip(repo, name)?);
        }
        let mut pushed: HashMap<_, Vec<_>> = HashMap::new();
        let main_remotes = default_branch::remotes(repo)?;
        for (remote, branches) in remotes {
            for (name, &tip) in branches {
                if !is_a_base(repo, name)? {
                    pushed
                        .entry(tip)
                        .or_default()
                        .push((remote.clone(), name.clone()));
                    if !local.contains_key(name) && !is_a_copy(name) {
                        tips.insert(tip);
                    }
                } else if main_remotes.contains(remote) {
                    bases.push(tip);
                }
            }
        }
        let unmerged = if bases.is_empty() || wanted.iter().all(|tip| bases.contains(tip)) {
            Rc::default()
        } else if at_hand.covers(&wanted, &bases) {
            at_hand
        } else {
            Rc::new(Unmerged::read(repo, wanted, &bases)?)
        };
        Ok(Self {
            unmerged,
            tips,
            pushed,
        })
    }

    /// A branch's own commits, newest first.
    pub(crate) fn line(
        &self,
        repo: &Repo,
        branch: &BranchName,
        tip: ObjectId,
    ) -> Result<Vec<BranchCommit>> {
        let below = self.unmerged.ancestors(workspace_base_tip(repo, branch)?);
        walk(repo, tip, |id| self.is_own(id, tip) && !below.contains(&id))
    }

    /// Whether a branch has commits of its own, and this author wrote all of them, those that came
    /// with a merge included.
    pub(crate) fn is_all_by(&self, repo: &Repo, tip: ObjectId, author: &str) -> Result<bool> {
        Self::are_all_by(repo, tip, author, |id| self.is_own(id, tip))
    }

    /// Likewise for all that a remote would lose with a branch. A local branch below it keeps nothing there.
    pub(crate) fn loses_only_work_by(
        &self,
        repo: &Repo,
        branch: &BranchName,
        tip: ObjectId,
        author: &str,
    ) -> Result<bool> {
        Self::are_all_by(repo, tip, author, |id| {
            let mut at_it = self.pushed.get(&id).into_iter().flatten();
            self.unmerged.contains(id) && (id == tip || at_it.all(|(_, name)| name == branch))
        })
    }

    fn are_all_by(
        repo: &Repo,
        tip: ObjectId,
        author: &str,
        counts: impl Fn(ObjectId) -> bool,
    ) -> Result<bool> {
        let mut has_work = false;
        let mut seen = HashSet::new();
        let mut waiting = vec![tip];
        while let Some(id) = waiting.pop() {
            if counts(id)
                && seen.insert(id)
                && let Some(commit) = BranchCommit::read(repo, id)?
            {
                let is_foreign =
                    !commit.is_merge() && (commit.author != author || commit.is_second_hand);
                if is_foreign || seen.len() > MOST_COMMITS_BY_ONE {
                    return Ok(false);
                }
                has_work |= !commit.is_merge();
                waiting.extend(commit.parents);
            }
        }
        Ok(has_work)
    }

    /// Whether one of a branch's commits also belongs to a branch that is not stacked on it, as when
    /// the branch below has moved on. The graph must have been read for all branches.
    pub(crate) fn is_shared(&self, commit: ObjectId, tip: ObjectId) -> bool {
        let above = HashSet::<_>::from_iter(self.unmerged.descendants(tip));
        let mut with_it = self.unmerged.descendants(commit).into_iter();
        with_it.any(|id| self.tips.contains(&id) && !above.contains(&id))
    }

    /// A remote's branches that have one of the graph's commits, nearest first.
    pub(crate) fn branches_with(&self, remote: &Remote, commit: ObjectId) -> Vec<&BranchName> {
        let mut found = Vec::new();
        for id in self.unmerged.descendants(commit) {
            let at_it = self.pushed.get(&id).into_iter().flatten();
            found.extend(at_it.filter(|(on, _)| on == remote).map(|(_, name)| name));
        }
        found
    }

    fn is_own(&self, id: ObjectId, tip: ObjectId) -> bool {
        self.unmerged.contains(id) && (id == tip || !self.tips.contains(&id))
    }
}

/// Whether all kinds of work start from a branch, as from `main` or `develop`.
pub(crate) fn is_a_base(repo: &Repo, name: &BranchName) -> Result<bool> {
    let is_allowed = repo.rule().is_ok_and(|rule| rule.allows(name));
    Ok(is_allowed || has_long_lived_name(name) || repo.is_default(name)?)
}

/// The tip of the branch from which Orca made a workspace.
fn workspace_base_tip(repo: &Repo, branch: &BranchName) -> Result<Option<ObjectId>> {
    match repo.workspace_base(branch) {
        Some(base) => repo.tip(&base),
        None => Ok(None),
    }
}
