//! The default branch's recent commits, those that came with a merge included.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use gix::ObjectId;

/// How much older than its parent a commit may seem, by a clock that is wrong.
const CLOCK_SKEW_SECONDS: i64 = 24 * 60 * 60;

pub(super) struct Commit {
    pub(super) tree: ObjectId,
    pub(super) parents: Vec<ObjectId>,
    /// When it was committed, in seconds. It is 0 for a malformed date, which git accepts.
    pub(super) time: i64,
}

impl Commit {
    /// `None` if the repository lacks it, as a shallow clone lacks the oldest.
    pub(super) fn read(objects: &gix::Repository, id: ObjectId) -> Result<Option<Self>> {
        let Some(object) = objects.try_find_object(id)? else {
            return Ok(None);
        };
        let commit = object.try_into_commit()?;
        Ok(Some(Self {
            tree: commit.tree_id()?.detach(),
            parents: commit.parent_ids().map(gix::Id::detach).collect(),
            time: commit.time().map_or(0, |time| time.seconds),
        }))
    }
}

pub(super) struct Mainline<'a> {
    pub(super) objects: &'a gix::Repository,
    /// git's own index of the commits, which saves unpacking them.
    graph: Option<gix::commitgraph::Graph>,
    /// In the order in which they arrived, so each comes after its parents.
    pub(super) commits: Vec<Commit>,
    positions: HashMap<ObjectId, usize>,
    /// No search goes on past a commit that is older than this.
    cutoff: i64,
}

impl<'a> Mainline<'a> {
    /// Reads the commits below `tips`, back to those of the time `since`.
    pub(super) fn read(
        objects: &'a gix::Repository,
        tips: &[ObjectId],
        since: i64,
    ) -> Result<Self> {
        let mut mainline = Self {
            cutoff: since - CLOCK_SKEW_SECONDS,
            objects,
            graph: objects.commit_graph_if_enabled().ok().flatten(),
            commits: Vec::new(),
            positions: HashMap::new(),
        };
        let mut seen = HashSet::new();
        // A commit is put back once it is read, to get its position after its parents have theirs.
        let mut waiting = Vec::from_iter(tips.iter().map(|&tip| (tip, None)));
        while let Some((id, read)) = waiting.pop() {
            if let Some(commit) = read {
                mainline.positions.insert(id, mainline.commits.len());
                mainline.commits.push(commit);
            } else if seen.insert(id)
                && let Some(commit) = mainline.read_if_recent(id)?
            {
                let parents = commit.parents.clone();
                waiting.push((id, Some(commit)));
                waiting.extend(parents.into_iter().rev().map(|parent| (parent, None)));
            }
        }
        Ok(mainline)
    }

    pub(super) fn first_parent_of(&self, commit: &Commit) -> Option<&Commit> {
        let position = self.positions.get(commit.parents.first()?)?;
        Some(&self.commits[*position])
    }

    /// Where a commit leaves the default branch: the position of the last one that it reaches.
    pub(super) fn fork_of(&self, id: ObjectId) -> Result<Option<usize>> {
        let mut fork = None;
        let (mut seen, mut waiting) = (HashSet::new(), vec![id]);
        while let Some(id) = waiting.pop() {
            if let Some(&position) = self.positions.get(&id) {
                fork = fork.max(Some(position));
            } else if seen.insert(id)
                && let Some(commit) = self.read_if_recent(id)?
            {
                waiting.extend(commit.parents);
            }
        }
        Ok(fork)
    }

    fn read_if_recent(&self, id: ObjectId) -> Result<Option<Commit>> {
        let commit = if let Some(graph) = &self.graph
            && let Some(found) = graph.commit_by_id(id)
        {
            let parents = found.iter_parents().flatten();
            Some(Commit {
                tree: found.root_tree_id().into(),
                parents: parents.map(|at| graph.id_at(at).into()).collect(),
                time: found.committer_timestamp().cast_signed(),
            })
        } else {
            Commit::read(self.objects, id)?
        };
        Ok(commit.filter(|commit| commit.time >= self.cutoff))
    }
}

/// Those of the `sought` commits that are on the line of first parents from one of `tips`. A branch
/// at such a commit was never merged by a merge commit: it is new, is behind, or was fast-forwarded.
///
/// Unless it `must_be_exact`, the search ends at a commit that is older than all of them.
pub(crate) fn on_first_parent_line(
    objects: &gix::Repository,
    tips: &[ObjectId],
    mut sought: HashSet<ObjectId>,
    must_be_exact: bool,
) -> Result<HashSet<ObjectId>> {
    let mut oldest = if must_be_exact { i64::MIN } else { i64::MAX };
    for &id in &sought {
        oldest = oldest.min(Commit::read(objects, id)?.map_or(0, |commit| commit.time));
    }
    let (mut found, mut seen) = (HashSet::new(), HashSet::new());
    for &tip in tips {
        let mut next = Some(tip);
        while let Some(id) = next
            && !sought.is_empty()
            && seen.insert(id)
            && let Some(commit) = Commit::read(objects, id)?
            && commit.time >= oldest.saturating_sub(CLOCK_SKEW_SECONDS)
        {
            found.extend(sought.take(&id));
            next = commit.parents.first().copied();
        }
    }
    Ok(found)
}
