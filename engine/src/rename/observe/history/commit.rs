//! Commits, read in-process, so that a partial clone fetches nothing.

use anyhow::Result;
use gix::ObjectId;

use crate::repo::Repo;

/// The most commits that are read for one branch, which keeps a whole batch linear.
const LONGEST_LINE: usize = 200;

pub(in crate::rename) struct BranchCommit {
    pub(in crate::rename) id: ObjectId,
    pub(in crate::rename) parents: Vec<ObjectId>,
    /// The author's address, in lower case.
    pub(in crate::rename) author: String,
    pub(super) message: String,
}

impl BranchCommit {
    /// `None` if the repository lacks it, as a shallow clone lacks the oldest.
    pub(in crate::rename) fn read(repo: &Repo, id: ObjectId) -> Result<Option<Self>> {
        let Some(object) = repo.objects().try_find_object(id)? else {
            return Ok(None);
        };
        let commit = object.try_to_commit_ref()?;
        Ok(Some(Self {
            id,
            parents: commit.parents().collect(),
            author: commit.author()?.email.to_string().to_lowercase(),
            message: commit.message.to_string(),
        }))
    }

    pub(in crate::rename) fn first_parent(&self) -> Option<ObjectId> {
        self.parents.first().copied()
    }

    pub(in crate::rename) fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

/// The line of first parents from `tip`, newest first, for as long as the commits are the branch's.
pub(super) fn walk(
    repo: &Repo,
    tip: ObjectId,
    is_own: impl Fn(ObjectId) -> bool,
) -> Result<Vec<BranchCommit>> {
    let mut line = Vec::new();
    let mut next = Some(tip);
    while let Some(id) = next
        && is_own(id)
        && line.len() < LONGEST_LINE
        && let Some(commit) = BranchCommit::read(repo, id)?
    {
        next = commit.first_parent();
        line.push(commit);
    }
    Ok(line)
}

/// The line from `tip` down to the first of `ends`, without that. `None` if it leads to none.
pub(in crate::rename) fn line_down_to(
    repo: &Repo,
    tip: ObjectId,
    ends: &[ObjectId],
) -> Result<Option<Vec<BranchCommit>>> {
    let line = walk(repo, tip, |id| !ends.contains(&id))?;
    let end = line.last().map_or(Some(tip), BranchCommit::first_parent);
    Ok(end.is_some_and(|end| ends.contains(&end)).then_some(line))
}
