//! What becomes of one branch, apart from its new name.

use super::deletion::{self, finished, has_landed, protected};
use crate::name::{BranchName, Remote};
use crate::rename::observe::snapshot::{Authors, Candidate, NewName, Publication, SelectedBy};
use crate::rename::observe::stack_tools::StackTool;
use crate::rename::observe::successor::Successor;
use crate::rename::plan::Proof;
use crate::rename::plan::batch::{Deletion, Route};
use crate::rename::plan::command::rename_command;
use crate::rename::plan::request::{BranchChoice, Published, RenameRequest};
use crate::rename::plan::skip::Skip;

pub(super) enum BranchDecision {
    Move(Route),
    /// It takes the name that a remote already has for it.
    Follow(Route, BranchName),
    /// With no proof, the user has given it up.
    Delete(Deletion, Option<Proof>),
    /// It stays for want of a flag, and is shown with the name that it would get.
    Wait(Skip),
    /// It stays, and is shown with the command by which this tool would rename it.
    LeaveTo(StackTool),
    Skip(Skip),
}

pub(super) fn decide(branch: &Candidate, request: &RenameRequest) -> BranchDecision {
    match decide_if_safe(branch, request) {
        BranchDecision::Move(route) | BranchDecision::Follow(route, _)
            if route.moves_here() && branch.is_unsafe_to_move && !branch.is_named() =>
        {
            BranchDecision::Skip(Skip::InAnotherWorktree)
        }
        decision => decision,
    }
}

fn decide_if_safe(branch: &Candidate, request: &RenameRequest) -> BranchDecision {
    if let NewName::Former(_, route) = &branch.new_name {
        return decide_undo(branch, route, request);
    }
    let followed = followed_name(branch);
    let has_a_line = branch.given_name().is_some() || branch.is_abandoned;
    if !branch.breaks_the_rule && !has_a_line && followed.is_none() {
        return BranchDecision::Skip(Skip::Fine);
    }
    if let Some(operation) = branch.busy {
        return BranchDecision::Skip(Skip::Busy(operation));
    }
    if let Some(reason) = not_plainly_the_users(branch) {
        return BranchDecision::Skip(reason);
    }
    if branch.is_abandoned {
        return decide_abandoned(branch, request);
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
    if matches!(request.selection, BranchChoice::Following(_)) {
        return decide_left_behind(branch, request);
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

/// Why a branch is not taken unless the user asks for it more firmly than they have.
fn not_plainly_the_users(branch: &Candidate) -> Option<Skip> {
    let is_published = branch.publication != Publication::Unpublished;
    // A forge may delete a branch as it merges the request.
    let follows_its_name = matches!(&branch.upstream, Some((_, name)) if *name == branch.name);
    if branch.is_named() {
        None
    } else if branch.looks_long_lived {
        Some(Skip::LongLived)
    } else if branch.is_workspace && (is_published || follows_its_name) && has_landed(branch) {
        Some(Skip::LandedWorkspace)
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
    match (protected(branch, request), &branch.publication) {
        (Some(reason), _) => BranchDecision::Skip(reason),
        (None, Publication::On(remote, _)) => BranchDecision::Move(route(remote.clone())),
        (None, _) => BranchDecision::Skip(Skip::Gone),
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

/// Deletes a finished branch that would have moved by this route.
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
    let deletion = match deletion::along(route, branch, request) {
        Err(Skip::Incomplete) => return Some(BranchDecision::Skip(Skip::Incomplete)),
        outcome => outcome.ok()?,
    };
    let may_be_new = matches!(branch.finished_there, Some((_, Proof::NoCommits)));
    if deletion.remote.is_some() && may_be_new && branch.selected_by == SelectedBy::Default {
        return Some(BranchDecision::Skip(Skip::NoCommits));
    }
    Some(BranchDecision::Delete(deletion, Some(proof)))
}

/// A plan's `:delete` lifts no check but that the branch is finished.
fn decide_abandoned(branch: &Candidate, request: &RenameRequest) -> BranchDecision {
    if guarding_tool(branch).is_some() {
        let advice = "a tool for stacked branches tracks it; delete it with that tool";
        return BranchDecision::Skip(Skip::StackTool(advice.into()));
    }
    match decide_route(branch, request) {
        BranchDecision::Move(route) => match deletion::along(&route, branch, request) {
            Ok(deletion) => BranchDecision::Delete(deletion, finished(branch, request.published)),
            Err(reason) => BranchDecision::Skip(reason),
        },
        BranchDecision::Wait(reason) => BranchDecision::Skip(reason),
        decision => decision,
    }
}

/// With `--follow`, a branch that has no certain successor is deleted if it was named, or stays.
fn decide_left_behind(branch: &Candidate, request: &RenameRequest) -> BranchDecision {
    // The name is the sender's choice, and lifts no mark of this clone's.
    if branch.looks_long_lived {
        return BranchDecision::Skip(Skip::LongLived);
    }
    if branch.is_named()
        && let Some(deletion) = deletion_instead(branch, &Route::Local, request)
    {
        return deletion;
    }
    BranchDecision::Skip(match maybe_renamed(branch) {
        Some(doubt) => doubt,
        None if branch.is_checked_out => Skip::CheckedOut,
        None => Skip::Unfinished,
    })
}
