//! Whether a branch is done with, and whether its name may go.

use crate::rename::observe::snapshot::{
    Authors, Candidate, NewName, Protection, Publication, RequestRefs,
};
use crate::rename::plan::Proof;
use crate::rename::plan::batch::{Deletion, Route};
use crate::rename::plan::request::{Published, RenameRequest};
use crate::rename::plan::skip::Skip;
use crate::rule::Rule;

/// How it is known that a branch is finished on each side that has it, if `--prune` could take it.
pub(super) fn finished(branch: &Candidate, published: Published) -> Option<Proof> {
    if branch.is_checked_out || !branch.breaks_the_rule {
        return None;
    }
    let here = branch.finished_here.map(|(_, proof)| proof);
    let there = branch.finished_there.map(|(_, proof)| proof);
    if !branch.is_local {
        return there;
    }
    let is_published = branch.publication != Publication::Unpublished;
    if is_published && published != Published::Local && there.is_none() {
        return None;
    }
    here
}

/// Whether the default branch has commits of a branch's own, or their changes. More may have followed.
pub(super) fn has_landed(branch: &Candidate) -> bool {
    match branch.finished_here.or(branch.finished_there) {
        Some((_, proof)) => proof != Proof::NoCommits,
        None => false,
    }
}

/// Whether a workspace's work has landed, and none is left on any side.
pub(super) fn is_a_finished_workspace(branch: &Candidate) -> bool {
    let is_done_there = branch.tip_there.is_none() || branch.finished_there.is_some();
    let is_done_here = branch.finished_here.is_some() && !branch.has_unsaved_work;
    branch.is_workspace && has_landed(branch) && is_done_here && is_done_there
}

/// Why a plan must not ask for a branch's deletion, if it does.
pub(super) fn objection(
    branch: &Candidate,
    request: &RenameRequest,
    rule: &Rule,
) -> Option<&'static str> {
    let leaves_a_remote = request.published == Published::Both && branch.tip_there.is_some();
    if !branch.is_abandoned {
        None
    } else if !request.prune {
        Some("`:delete` needs --prune")
    } else if branch.looks_long_lived {
        Some("it looks long-lived")
    } else if rule.allows(&branch.name) {
        Some("the rule has it in `allow`")
    } else if leaves_a_remote && branch.authors != Authors::OnlyTheUser {
        Some("it is published, and not all of its commits are yours")
    } else {
        None
    }
}

/// Deletes a branch on just those sides on which it would have moved. One that may have an open
/// request is not deleted even here only.
pub(super) fn along(
    route: &Route,
    branch: &Candidate,
    request: &RenameRequest,
) -> Result<Deletion, Skip> {
    if branch.is_checked_out {
        return Err(Skip::CheckedOut);
    }
    if let Some(reason) = protected(branch, request) {
        return Err(reason);
    }
    if branch.is_incomplete {
        return Err(Skip::Incomplete);
    }
    let mut deletion = Deletion {
        branch: branch.name.clone(),
        local: branch.tip_here.filter(|_| route.moves_here()),
        remote: None,
        records: Vec::new(),
    };
    if let Some(remote) = route.pushes_to() {
        deletion.remote = Some((remote.clone(), branch.tip_there.ok_or(Skip::UnclearRemote)?));
    }
    Ok(deletion)
}

/// Why a branch's name must not be deleted on its remote. How the branch was selected does not count.
pub(super) fn protected(branch: &Candidate, request: &RenameRequest) -> Option<Skip> {
    let (remote, protection) = match &branch.publication {
        Publication::On(remote, protection) => (remote, protection),
        Publication::NotAtPushUrl(remote) => return Some(Skip::NotAtPushUrl(remote.clone())),
        Publication::Unclear => return Some(Skip::UnclearRemote),
        Publication::Unpublished => return None,
    };
    let why = match protection {
        Protection::None => return None,
        Protection::OpenRequest => return Some(Skip::PullRequest),
        Protection::DefaultBranch => return Some(Skip::RemoteDefault),
        Protection::Unknown => return Some(Skip::OtherRemote(remote.clone())),
        Protection::NoAnswer(why) => why,
    };
    let is_undo = matches!(branch.new_name, NewName::Former(..));
    match branch.request_refs {
        RequestRefs::OnTheBranch if branch.finished_there.is_none() => Some(Skip::RequestRef),
        RequestRefs::Elsewhere if is_undo => None,
        _ if request.without_forge => None,
        _ => Some(Skip::ForgeUnanswered(why.clone())),
    }
}
