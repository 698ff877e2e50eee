//! The graph of the commits that some branches have and the default branch lacks.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use anyhow::{Context, Result};
use gix::ObjectId;

use crate::repo::Repo;

struct UnmergedCommit {
    /// Lower for a commit than for its parents.
    rank: usize,
    parents: Vec<ObjectId>,
    children: Vec<ObjectId>,
}

pub(crate) struct Unmerged {
    commits: HashMap<ObjectId, UnmergedCommit>,
    tips: HashSet<ObjectId>,
    bases: HashSet<ObjectId>,
}

impl Unmerged {
    /// The commits that `tips` reach and `bases` do not. Ids that name nothing here are passed over.
    pub(crate) fn read(
        repo: &Repo,
        tips: impl IntoIterator<Item = ObjectId>,
        bases: &[ObjectId],
    ) -> Result<Self> {
        let tips = HashSet::from_iter(tips);
        let mut range = String::new();
        for tip in BTreeSet::from_iter(&tips) {
            writeln!(range, "{tip}")?;
        }
        for base in bases {
            writeln!(range, "^{base}")?;
        }
        let git = repo.git(["--no-replace-objects", "rev-list", "--ignore-missing"]);
        let git = git.args(["--parents", "--topo-order", "--stdin"]);
        let listing = git.offline().input(range).text()?;

        // git lists children first.
        let mut commits = HashMap::new();
        let mut children: HashMap<ObjectId, Vec<ObjectId>> = HashMap::new();
        for (rank, line) in listing.lines().enumerate() {
            let (id, parents) = parse_parents(line)?;
            for &parent in &parents {
                children.entry(parent).or_default().push(id);
            }
            let commit = UnmergedCommit {
                rank,
                parents,
                children: children.remove(&id).unwrap_or_default(),
            };
            commits.insert(id, commit);
        }
        let bases = bases.iter().copied().collect();
        Ok(Self {
            commits,
            tips,
            bases,
        })
    }

    /// Whether it has all that reading it for these tips and bases would give.
    pub(crate) fn covers(&self, tips: &[ObjectId], bases: &[ObjectId]) -> bool {
        let is_known = |tip| self.tips.contains(tip) || self.bases.contains(tip);
        self.bases == bases.iter().copied().collect() && tips.iter().all(is_known)
    }

    pub(crate) fn contains(&self, id: ObjectId) -> bool {
        self.commits.contains_key(&id)
    }

    /// Every commit, after its parents.
    pub(crate) fn oldest_first(&self) -> Vec<ObjectId> {
        let mut ids: Vec<ObjectId> = self.commits.keys().copied().collect();
        ids.sort_by_cached_key(|id| Reverse(self.commits[id].rank));
        ids
    }

    /// The parents of an unmerged commit.
    pub(crate) fn parents(&self, id: ObjectId) -> &[ObjectId] {
        self.commits.get(&id).map_or(&[], |commit| &commit.parents)
    }

    /// The unmerged commits that `tips` reach.
    pub(crate) fn ancestors(&self, tips: impl IntoIterator<Item = ObjectId>) -> HashSet<ObjectId> {
        let mut found = HashSet::new();
        let mut waiting: Vec<ObjectId> = tips.into_iter().collect();
        while let Some(id) = waiting.pop() {
            if self.contains(id) && found.insert(id) {
                waiting.extend(self.parents(id));
            }
        }
        found
    }

    /// An unmerged commit and those that reach it, nearest first.
    pub(crate) fn descendants(&self, id: ObjectId) -> Vec<ObjectId> {
        let mut found = vec![id];
        let mut seen = HashSet::new();
        let mut next = 0;
        while let Some(commit) = found.get(next).and_then(|id| self.commits.get(id)) {
            found.extend(commit.children.iter().filter(|&&child| seen.insert(child)));
            next += 1;
        }
        found
    }
}

/// Reads `COMMIT PARENT...`, as `git rev-list --parents` prints it.
pub(crate) fn parse_parents(line: &str) -> Result<(ObjectId, Vec<ObjectId>)> {
    let mut ids = Vec::new();
    for word in line.split_whitespace() {
        ids.push(ObjectId::from_hex(word.as_bytes())?);
    }
    let (&id, parents) = ids.split_first().context("git listed an empty line")?;
    Ok((id, parents.to_vec()))
}
