//! What becomes of one branch, apart from its new name.

use crate::name::{BranchName, Remote};
use crate::rename::observe::snapshot::{
    Authors, Candidate, NewName, Protection, Publication, RequestRefs, SelectedBy,
};
use crate::rename::observe::stack_tools::StackTool;
use crate::rename::observe::successor::Successor;
use crate::rename::plan::batch::{Deletion, Route};
use crate::rename::plan::command::rename_command;
use crate::rename::plan::proof::Proof;
use crate::rename::plan::request::{Published, RenameRequest};
use crate::rename::plan::skip::Skip;

pub(super) enum BranchDecision {
    Move(Route),
    /// It takes the name that a remote already has for it.
    Follow(Route, BranchName),
    Delete(Deletion, Proof),
    /// It stays for want of a flag, and is shown with the name that it would get.
    Wait(Skip),
    /// It stays, and is shown with the command by which this tool would rename it.
    LeaveTo(StackTool),
    Skip(Skip),
}

pub(super) fn decide(branch: &Candidate, request: &RenameRequest) -> BranchDecision {
    if let NewName::Former(_, route) = &branch.new_name {
        return decide_undo(branch, route, request);
    }
    let followed = followed_name(branch);
    if !branch.breaks_the_rule && branch.given_name().is_none() && followed.is_none() {
        return BranchDecision::Skip(Skip::Fine);
    }
    if let Some(operation) = branch.busy {
        return BranchDecision::Skip(Skip::Busy(operation));
    }
    if let Some(reason) = not_plainly_the_users(branch) {
        return BranchDecision::Skip(reason);
    }
    if let Some(tool) = guarding_tool(branch) {
        return BranchDecision::LeaveTo(tool);
    }
    if let Some((remote, name)) = followed {
        // It may have been pushed under that name, and then its upstream is right already.
        if branch.upstream == Some((remote.clone(), name.clone())) {
            return BranchDecision::Follow(Route::Local, name.clone());
        }
        return BranchDecision::Follow(Route::Follow(remote.clone()), name.clone());
    }
    let decision = decide_route(branch, request);
    if request.prune
        && let BranchDecision::Move(route) = &decision
        && let Some(deletion) = deletion_instead(branch, route, request)
    {
        return deletion;
    }
    match maybe_renamed(branch) {
        Some(doubt) => BranchDecision::Skip(doubt),
        None => decision,
    }
}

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

/// Why a branch is not taken unless the user asks for it more firmly than they have.
fn not_plainly_the_users(branch: &Candidate) -> Option<Skip> {
    let is_published = branch.publication != Publication::Unpublished;
    if branch.is_named() {
        None
    } else if branch.looks_long_lived {
        Some(Skip::LongLived)
    } else if is_published && !branch.name.is_in_a_folder() {
        Some(Skip::NoFolder)
    } else if branch.selected_by == SelectedBy::FolderGlob || !is_published {
        None
    } else if !branch.is_local && branch.authors != Authors::OnlyTheUser {
        Some(Skip::NotOnlyYours)
    } else if branch.authors == Authors::OnlyOthers {
        Some(Skip::OtherAuthors)
    } else {
        None
    }
}

fn guarding_tool(branch: &Candidate) -> Option<StackTool> {
    let tool = branch.stack_tool?;
    if tool.yields_to_a_name() && branch.is_named() {
        return None;
    }
    Some(tool)
}

fn decide_route(branch: &Candidate, request: &RenameRequest) -> BranchDecision {
    if branch.publication == Publication::Unpublished {
        return BranchDecision::Move(Route::Local);
    }
    if let Some(remote) = branch.only_on()
        && request.published != Published::Both
    {
        return BranchDecision::Wait(Skip::RemoteOnly(remote.clone()));
    }
    match (request.published, branch.is_local) {
        (Published::Leave, true) => BranchDecision::Wait(Skip::Published),
        (Published::Local, true) => BranchDecision::Move(Route::Local),
        (Published::Both, true) => push_or_skip(branch, Route::Both, request),
        (_, false) => push_or_skip(branch, Route::RemoteOnly, request),
    }
}

/// Moves a branch on its remote, unless something protects its name there.
fn push_or_skip(
    branch: &Candidate,
    route: fn(Remote) -> Route,
    request: &RenameRequest,
) -> BranchDecision {
    let reason = match &branch.publication {
        Publication::On(remote, protection) => match protected(branch, remote, protection, request)
        {
            Some(reason) => reason,
            None => return BranchDecision::Move(route(remote.clone())),
        },
        Publication::NotAtPushUrl(remote) => Skip::NotAtPushUrl(remote.clone()),
        Publication::Unclear => Skip::UnclearRemote,
        Publication::Unpublished => Skip::Gone,
    };
    BranchDecision::Skip(reason)
}

/// Why a branch's name must not be deleted on its remote. How the branch was selected does not count.
fn protected(
    branch: &Candidate,
    remote: &Remote,
    protection: &Protection,
    request: &RenameRequest,
) -> Option<Skip> {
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

/// A branch goes back by the route that it came, unless it has been published since.
fn decide_undo(branch: &Candidate, came_by: &Route, request: &RenameRequest) -> BranchDecision {
    let published = request.published;
    if let Route::RemoteOnly(remote) = came_by {
        if published == Published::Local {
            return BranchDecision::Wait(Skip::RemoteOnly(remote.clone()));
        }
        return push_or_skip(branch, Route::RemoteOnly, request);
    }
    if !branch.is_local {
        return BranchDecision::Skip(Skip::Gone);
    }
    if let Some(operation) = branch.busy {
        return BranchDecision::Skip(Skip::Busy(operation));
    }
    // The user has had this very branch renamed before, which is as good as giving its name.
    if let Some(tool) = branch.stack_tool.filter(|tool| !tool.yields_to_a_name()) {
        return BranchDecision::LeaveTo(tool);
    }
    let was_pushed = came_by.pushes_to().is_some();
    if matches!(came_by, Route::Follow(_)) {
        BranchDecision::Move(came_by.clone())
    } else if branch.publication == Publication::Unpublished || published == Published::Local {
        BranchDecision::Move(Route::Local)
    } else if was_pushed || published == Published::Both {
        push_or_skip(branch, Route::Both, request)
    } else {
        BranchDecision::Wait(Skip::Published)
    }
}

/// The name that a remote already has for a branch, if that is certain or the user has chosen it.
fn followed_name(branch: &Candidate) -> Option<(&Remote, &BranchName)> {
    match (branch.successor.as_ref()?, branch.given_name()) {
        (Successor::Follows { remote, name }, given) if given.is_none_or(|it| it == name) => {
            Some((remote, name))
        }
        (Successor::Possible { remote, candidates }, Some(given)) if candidates.contains(given) => {
            Some((remote, given))
        }
        _ => None,
    }
}

fn maybe_renamed(branch: &Candidate) -> Option<Skip> {
    let Some(Successor::Possible { remote, candidates }) = &branch.successor else {
        return None;
    };
    let likeliest = candidates
        .first()
        .filter(|_| branch.given_name().is_none())?;
    Some(Skip::MaybeRenamed {
        remote: remote.clone(),
        command: rename_command(&branch.name, &["--to", &likeliest.to_string()]),
    })
}

/// Deletes a finished branch on just those sides on which it would have moved.
fn deletion_instead(
    branch: &Candidate,
    route: &Route,
    request: &RenameRequest,
) -> Option<BranchDecision> {
    let published = match route {
        Route::Local => Published::Local,
        _ => Published::Both,
    };
    let proof = finished(branch, published)?;
    match &branch.publication {
        Publication::Unpublished => {}
        Publication::On(remote, it) if protected(branch, remote, it, request).is_none() => {}
        _ => return None,
    }
    let mut deletion = Deletion {
        branch: branch.name.clone(),
        local: None,
        remote: None,
        records: Vec::new(),
    };
    if route.moves_here() {
        deletion.local = Some(branch.finished_here?.0);
    }
    if let Some(remote) = route.pushes_to() {
        let (tip, proof) = branch.finished_there?;
        if proof == Proof::NoCommits && branch.selected_by == SelectedBy::Default {
            return Some(BranchDecision::Skip(Skip::NoCommits));
        }
        deletion.remote = Some((remote.clone(), tip));
    }
    Some(BranchDecision::Delete(deletion, proof))
}
