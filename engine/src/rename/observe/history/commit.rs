//! Commits, read in-process, so that a partial clone fetches nothing.

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;

use crate::name::BranchName;
use crate::repo::Repo;

/// The most commits that are read for one branch, which keeps a whole batch linear.
const LONGEST_LINE: usize = 200;

pub(crate) struct BranchCommit {
    pub(crate) id: ObjectId,
    pub(crate) parents: Vec<ObjectId>,
    /// The author's address, in lower case.
    pub(crate) author: String,
    /// Whether someone other than the author or a forge committed it, as by a cherry-pick.
    pub(crate) is_second_hand: bool,
    pub(super) message: String,
}

impl BranchCommit {
    /// `None` if the repository lacks it, as a shallow clone lacks the oldest.
    pub(crate) fn read(repo: &Repo, id: ObjectId) -> Result<Option<Self>> {
        let Some(object) = repo.objects().try_find_object(id)? else {
            return Ok(None);
        };
        // git accepts a malformed author. Such a commit is nobody's, and so never taken for the user's.
        let commit = object.try_into_commit()?;
        let address = |who: gix::actor::SignatureRef<'_>| who.email.to_string().to_lowercase();
        let author = commit.author().map_or(id.to_string(), address);
        let committer = commit.committer().map_or(id.to_string(), address);
        let (_, message) = commit.data.split_once_str("\n\n").unwrap_or_default();
        Ok(Some(Self {
            id,
            parents: commit.parent_ids().map(gix::Id::detach).collect(),
            is_second_hand: committer != author && !committer.starts_with("noreply@"),
            author,
            message: message.to_str_lossy().into(),
        }))
    }

    pub(crate) fn first_parent(&self) -> Option<ObjectId> {
        self.parents.first().copied()
    }

    pub(crate) fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

/// The user's address, as a commit's `author` has it.
pub(crate) fn user_address(repo: &Repo) -> String {
    repo.email().unwrap_or_default().to_string().to_lowercase()
}

/// A branch's tip here, or else on a remote.
pub(super) fn tip_anywhere(repo: &Repo, branch: &BranchName) -> Result<Option<ObjectId>> {
    let mut refs = repo.refs_named(branch).into_iter();
    refs.find_map(|name| repo.tip(&name).transpose())
        .transpose()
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

/// The newest commit on the line from `tip` that is no merge.
pub(crate) fn last_work(repo: &Repo, tip: ObjectId) -> Result<Option<BranchCommit>> {
    let mut next = Some(tip);
    while let Some(id) = next
        && let Some(commit) = BranchCommit::read(repo, id)?
    {
        if !commit.is_merge() {
            return Ok(Some(commit));
        }
        next = commit.first_parent();
    }
    Ok(None)
}

/// The line from `tip` down to the first of `ends`, without that. `None` if it leads to none.
pub(crate) fn line_down_to(
    repo: &Repo,
    tip: ObjectId,
    ends: &[ObjectId],
) -> Result<Option<Vec<BranchCommit>>> {
    let line = walk(repo, tip, |id| !ends.contains(&id))?;
    let end = line.last().map_or(Some(tip), BranchCommit::first_parent);
    Ok(end.is_some_and(|end| ends.contains(&end)).then_some(line))
}
