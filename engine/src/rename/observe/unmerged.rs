//! The graph of the commits that some branches have and the default branch lacks.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use gix::ObjectId;

use crate::repo::Repo;

struct UnmergedCommit {
    parents: Vec<ObjectId>,
    children: Vec<ObjectId>,
    /// Whether it has any history in common with the bases.
    is_related: bool,
}

#[derive(Default)]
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
        let range = range(BTreeSet::from_iter(&tips), bases);
        let git = repo.git(["--no-replace-objects", "rev-list", "--ignore-missing"]);
        let git = git.args(["--parents", "--topo-order", "--stdin"]);
        let listing = git.offline().input(range).text()?;

        let mut commits: HashMap<ObjectId, UnmergedCommit> = HashMap::new();
        // git lists children first.
        for line in listing.lines().rev() {
            let ids = line.split(' ').map(|id| ObjectId::from_hex(id.as_bytes()));
            let mut parents = ids.collect::<Result<Vec<_>, _>>()?;
            let id = parents.remove(0);
            let mut is_related = false;
            for parent in &parents {
                is_related |= commits.get(parent).is_none_or(|parent| parent.is_related);
                commits.entry(*parent).and_modify(|it| it.children.push(id));
            }
            let commit = UnmergedCommit {
                parents,
                children: Vec::new(),
                is_related,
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

    /// Whether one of the tips has no history in common with the bases.
    pub(crate) fn is_unrelated(&self, tip: ObjectId) -> bool {
        self.commits.get(&tip).is_some_and(|it| !it.is_related)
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

    /// A commit and those that reach it, nearest first; none if it is merged.
    pub(crate) fn descendants(&self, id: ObjectId) -> Vec<ObjectId> {
        let mut found = Vec::from_iter(self.contains(id).then_some(id));
        let mut seen = HashSet::new();
        let mut next = 0;
        while let Some(commit) = found.get(next).and_then(|id| self.commits.get(id)) {
            found.extend(commit.children.iter().filter(|&&child| seen.insert(child)));
            next += 1;
        }
        found
    }
}

/// What `tips` reach and `bases` do not, as git reads it on stdin.
pub(crate) fn range<'a>(
    tips: impl IntoIterator<Item = &'a ObjectId>,
    bases: &[ObjectId],
) -> String {
    let tips = tips.into_iter().map(|tip| format!("{tip}\n"));
    tips.chain(bases.iter().map(|base| format!("^{base}\n")))
        .collect()
}
