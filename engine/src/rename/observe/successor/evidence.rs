//! What this clone remembers of a local branch and its copy on one remote.

use std::collections::HashSet;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::BString;

use crate::name::{BranchName, REMOTES, RefName, Remote};
use crate::repo::{ReflogEntry, Repo};

/// How `git clone` starts the reflog of the branch that it checks out.
const CLONED: &[u8] = b"clone: from ";

pub(super) struct Evidence {
    pub(super) tip: ObjectId,
    /// Whether the remote once had a branch of this name.
    pub(super) was_published: bool,
    /// The latest commit at which the remote's branch is known to have been.
    pub(super) published_tip: Option<ObjectId>,
    /// The commits that were made on this branch, even those that an amend or a rebase has replaced.
    pub(super) made_here: HashSet<ObjectId>,
    /// What `git branch` was told to start it from.
    start_point: BString,
    /// Every commit at which it has been.
    pub(super) former_tips: Vec<ObjectId>,
}

impl Evidence {
    pub(super) fn read(
        repo: &Repo,
        remote: &Remote,
        branch: &BranchName,
        tip: ObjectId,
    ) -> Result<Self> {
        let reflog = repo.reflog(&RefName::local(branch))?;
        let tracking = RefName::tracking(remote, branch);
        // `git fetch --prune` takes the tracking ref and its reflog, but not the branch's own.
        let start = reflog.first().filter(|first| is_copy_of(first, &tracking));
        let published_tip = repo.tip(&tracking)?.or(start.map(|first| first.id));
        let mut made_here = HashSet::new();
        for entry in &reflog {
            if entry.message.starts_with(b"commit") || entry.message.starts_with(b"cherry-pick") {
                made_here.insert(entry.id);
            }
        }
        let is_from_clone = start.is_some_and(|first| first.message.starts_with(CLONED));
        Ok(Self {
            tip,
            // A clone's entry does not say which remote it came from.
            was_published: has_trace_of_a_push(repo, remote, branch)?
                || (start.is_some() && !is_from_clone),
            published_tip,
            made_here,
            start_point: reflog
                .first()
                .and_then(start_point)
                .unwrap_or_default()
                .into(),
            former_tips: reflog.iter().map(|entry| entry.id).collect(),
        })
    }

    /// Whether it means anything that the remote has this commit of the branch. A branch that was
    /// never there may just have been started from one that is.
    pub(super) fn can_vouch_for(&self, id: ObjectId) -> bool {
        self.was_published || self.made_here.contains(&id)
    }

    /// Whether one of the latest commits at `tip` was made on this branch.
    pub(super) fn made_a_recent_commit_of(&self, repo: &Repo, tip: ObjectId) -> Result<bool> {
        const RECENT_COMMITS: usize = 100;
        if self.made_here.is_empty() || !repo.objects().has_object(tip) {
            return Ok(false);
        }
        for commit in repo.objects().rev_walk([tip]).all()?.take(RECENT_COMMITS) {
            if self.made_here.contains(&commit?.id) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the branch was made from another, which was thus there before it.
    pub(super) fn was_started_from(&self, other: &BranchName) -> bool {
        let folder = self.start_point.strip_suffix(other.as_ref());
        folder.is_some_and(|folder| folder.is_empty() || folder.ends_with(b"/"))
    }

    /// Whether a commit is where the branch is, or where its copy was.
    pub(super) fn is_a_tip(&self, id: ObjectId) -> bool {
        id == self.tip || Some(id) == self.published_tip
    }
}

/// Whether a branch has an upstream of its own name on a remote, or a tracking ref.
pub(super) fn has_trace_of_a_push(
    repo: &Repo,
    remote: &Remote,
    branch: &BranchName,
) -> Result<bool> {
    Ok(repo.upstream_remote(branch).as_ref() == Some(remote)
        || repo.has(&RefName::tracking(remote, branch))?)
}

fn start_point(first: &ReflogEntry) -> Option<&[u8]> {
    first.message.strip_prefix(b"branch: Created from ")
}

/// Whether a reflog's first entry says that the branch began as a copy of the remote's.
fn is_copy_of(first: &ReflogEntry, tracking: &RefName) -> bool {
    let full: &[u8] = tracking.as_ref();
    match start_point(first) {
        Some(start) => start == full || start == &full[REMOTES.len()..],
        None => first.message.starts_with(CLONED),
    }
}
