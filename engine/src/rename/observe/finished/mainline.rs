//! The default branch's history, as the line of its first parents.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use gix::ObjectId;
use gix::bstr::{BStr, BString};

use super::objects::ObjectReader;
use crate::rename::observe::unmerged::parse_parents;
use crate::repo::Repo;

pub(super) struct Mainline {
    /// Oldest first.
    commits: Vec<ObjectId>,
    /// For every commit in the history, the position in `commits` of the first that reaches it.
    arrivals: HashMap<ObjectId, usize>,
    /// For each file, the positions at which a revert changed it, in order.
    reverts: HashMap<BString, Vec<usize>>,
}

impl Mainline {
    pub(super) fn read(repo: &Repo, objects: &ObjectReader, tip: ObjectId) -> Result<Self> {
        let git = repo.git(["--no-replace-objects", "rev-list", "--no-commit-header"]);
        let git = git.args(["--format=%H %P:%s", &tip.to_string(), "--"]);
        let mut parents = HashMap::new();
        let mut reverts = Vec::new();
        for line in git.offline().text()?.lines() {
            let (ids, subject) = line.split_once(':').context("git listed no subject")?;
            let (id, own_parents) = parse_parents(ids)?;
            parents.insert(id, own_parents);
            if subject.to_lowercase().contains("revert") {
                reverts.push(id);
            }
        }
        let mut mainline = Self::from_graph(tip, &parents);
        let positions: BTreeSet<usize> = reverts.iter().map(|id| mainline.arrivals[id]).collect();
        for &position in positions.range(1..) {
            let (before, after) = (mainline.commits[position - 1], mainline.commits[position]);
            for difference in objects.differences(before, after)?.unwrap_or_default() {
                let of_file = mainline.reverts.entry(difference.path).or_default();
                of_file.push(position);
            }
        }
        Ok(mainline)
    }

    fn from_graph(tip: ObjectId, parents: &HashMap<ObjectId, Vec<ObjectId>>) -> Self {
        let first_parent = |id: &ObjectId| parents.get(id)?.first().copied();
        let mut commits: Vec<ObjectId> = std::iter::successors(Some(tip), first_parent).collect();
        commits.reverse();
        let mut arrivals = HashMap::with_capacity(parents.len());
        let mut waiting = Vec::new();
        for (position, &commit) in commits.iter().enumerate() {
            waiting.push(commit);
            while let Some(id) = waiting.pop() {
                if let Entry::Vacant(entry) = arrivals.entry(id) {
                    entry.insert(position);
                    waiting.extend(parents.get(&id).into_iter().flatten());
                }
            }
        }
        Self {
            commits,
            arrivals,
            reverts: HashMap::new(),
        }
    }

    pub(super) fn commits(&self) -> &[ObjectId] {
        &self.commits
    }

    pub(super) fn arrival(&self, commit: ObjectId) -> Option<usize> {
        self.arrivals.get(&commit).copied()
    }

    pub(super) fn is_first_parent(&self, commit: ObjectId) -> bool {
        self.arrival(commit)
            .is_some_and(|position| self.commits[position] == commit)
    }

    /// The positions after this one at which a revert changed a file.
    pub(super) fn reverts_after(&self, position: usize, path: &BStr) -> &[usize] {
        let all = self.reverts.get(path).map_or(&[][..], Vec::as_slice);
        &all[all.partition_point(|&revert| revert <= position)..]
    }
}
