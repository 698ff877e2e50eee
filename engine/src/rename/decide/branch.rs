//! What becomes of one branch, apart from its new name.

use crate::name::{BranchName, Remote};
use crate::rename::observe::long_lived::is_long_lived;
use crate::rename::observe::snapshot::{
    Authors, Candidate, Protection, Publication, Snapshot, Wish,
};
use crate::rename::observe::stack_tools::StackTool;
use crate::rename::observe::successor::Successor;
use crate::rename::plan::batch::{Deletion, Route};
use crate::rename::plan::proof::Proof;
use crate::rename::plan::request::{Published, Request};
use crate::rename::plan::skip::Skip;
use crate::text::command_line;

pub(super) enum Decision {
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

pub(super) fn decide(branch: &Candidate, request: &Request, snapshot: &Snapshot) -> Decision {
    if let Wish::Back { route, .. } = &branch.wish {
        return decide_undo(branch, route, request.published);
    }
    let followed = followed_name(branch, snapshot);
    if !branch.breaks_the_rule && branch.wish.given_name().is_none() && followed.is_none() {
        return Decision::Skip(Skip::Fine);
    }
    if let Some(operation) = branch.busy {
        return Decision::Skip(Skip::Busy(operation));
    }
    if !branch.wish.is_named() && is_long_lived(&branch.name) {
        return Decision::Skip(Skip::LongLived);
    }
    if let Some(tool) = branch.stack_tool {
        return Decision::LeaveTo(tool);
    }
    if let Some((remote, name)) = followed {
        // It may have been pushed under that name, and then its upstream is right already.
        if branch.upstream == Some((remote.clone(), name.clone())) {
            return Decision::Follow(Route::Local, name.clone());
        }
        return Decision::Follow(Route::Follow(remote.clone()), name.clone());
    }
    if let Some(doubt) = maybe_renamed(branch) {
        return Decision::Skip(doubt);
    }
    let decision = decide_route(branch, request.published);
    if request.prune
        && let Decision::Move(route) = &decision
        && let Some(deletion) = deletion_instead(branch, route)
    {
        return deletion;
    }
    decision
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

fn decide_route(branch: &Candidate, published: Published) -> Decision {
    if branch.publication == Publication::Unpublished {
        return Decision::Move(Route::Local);
    }
    let is_named = branch.wish.is_named();
    if let Some(remote) = branch.only_on() {
        if !is_named && branch.authors != Authors::OnlyTheUser {
            return Decision::Skip(Skip::NotOnlyYours);
        }
        if published != Published::Both {
            return Decision::Wait(Skip::RemoteOnly(remote.clone()));
        }
    }
    if !is_named && branch.authors == Authors::OnlyOthers {
        return Decision::Skip(Skip::OtherAuthors);
    }
    match (published, branch.is_local) {
        (Published::Leave, true) => Decision::Wait(Skip::Published),
        (Published::Local, true) => Decision::Move(Route::Local),
        (Published::Both, true) => push_or_skip(branch, Route::Both),
        (_, false) => push_or_skip(branch, Route::RemoteOnly),
    }
}

/// Moves a branch on its remote, unless something protects its name there.
fn push_or_skip(branch: &Candidate, route: fn(Remote) -> Route) -> Decision {
    let (remote, protection) = match &branch.publication {
        Publication::On(remote, protection) => (remote.clone(), protection),
        Publication::NotAtPushUrl(remote) => {
            return Decision::Skip(Skip::NotAtPushUrl(remote.clone()));
        }
        Publication::Unclear => return Decision::Skip(Skip::UnclearRemote),
        Publication::Unpublished => return Decision::Skip(Skip::Gone),
    };
    match (protection, branch.wish.is_named()) {
        (Protection::None, _) | (Protection::NoAnswer(_), true) => Decision::Move(route(remote)),
        (Protection::NoAnswer(why), false) => Decision::Skip(Skip::ForgeUnanswered(why.clone())),
        (Protection::OpenRequest, _) => Decision::Skip(Skip::PullRequest),
        (Protection::DefaultBranch, _) => Decision::Skip(Skip::RemoteDefault),
        (Protection::Unknown, _) => Decision::Skip(Skip::OtherRemote(remote)),
    }
}

/// A branch goes back by the route that it came, unless it has been published since.
fn decide_undo(branch: &Candidate, came_by: &Route, published: Published) -> Decision {
    if let Route::RemoteOnly(remote) = came_by {
        if published == Published::Local {
            return Decision::Wait(Skip::RemoteOnly(remote.clone()));
        }
        return push_or_skip(branch, Route::RemoteOnly);
    }
    if !branch.is_local {
        return Decision::Skip(Skip::Gone);
    }
    if let Some(operation) = branch.busy {
        return Decision::Skip(Skip::Busy(operation));
    }
    if let Some(tool) = branch.stack_tool {
        return Decision::LeaveTo(tool);
    }
    let was_pushed = came_by.pushes_to().is_some();
    if matches!(came_by, Route::Follow(_)) {
        Decision::Move(came_by.clone())
    } else if branch.publication == Publication::Unpublished || published == Published::Local {
        Decision::Move(Route::Local)
    } else if was_pushed || published == Published::Both {
        push_or_skip(branch, Route::Both)
    } else {
        Decision::Wait(Skip::Published)
    }
}

/// The name that a remote already has for a branch, if that is certain or the user has chosen it.
fn followed_name<'a>(
    branch: &'a Candidate,
    snapshot: &Snapshot,
) -> Option<(&'a Remote, &'a BranchName)> {
    let (remote, fitting) = match (&branch.successor, &branch.wish) {
        (Some(Successor::Follows { remote, name }), Wish::Unasked | Wish::Named) => {
            return Some((remote, name));
        }
        (Some(Successor::Follows { remote, name }), _) => (remote, std::slice::from_ref(name)),
        (Some(Successor::HistoryFits { remote, candidates }), _) => (remote, &candidates[..]),
        (None, _) => (lost_upstream(branch)?, &[][..]),
    };
    let chosen = branch.wish.given_name()?;
    // A successor that has been rebased since has only its slug left to show.
    let fits = fitting.contains(chosen) || slug(chosen).folded() == slug(&branch.name).folded();
    let is_there = snapshot.remote_names.get(remote)?.contains(chosen);
    if fits && is_there {
        return Some((remote, chosen));
    }
    None
}

/// The remote on which a branch followed one of its own name, which is no longer there.
fn lost_upstream(branch: &Candidate) -> Option<&Remote> {
    let (remote, name) = branch.upstream.as_ref()?;
    if *name == branch.name && branch.publication == Publication::Unpublished {
        return Some(remote);
    }
    None
}

/// The last part of a name.
pub(super) fn slug(name: &BranchName) -> BranchName {
    let mut parts = name.as_bstr().rsplit(|&byte| byte == b'/');
    BranchName::new(parts.next().unwrap_or_default())
}

/// A stack's next branch has a deleted one's history too, so history alone is left to the user.
fn maybe_renamed(branch: &Candidate) -> Option<Skip> {
    let successor = branch.successor.as_ref()?;
    let Successor::HistoryFits { remote, .. } = successor else {
        return None;
    };
    // Every later branch has the history of one that was merged.
    if branch.wish.given_name().is_some() || branch.finished_here.is_some() {
        return None;
    }
    let (old, new) = (branch.name.to_string(), successor.likeliest().to_string());
    Some(Skip::MaybeRenamed {
        remote: remote.clone(),
        command: command_line(["branchrule", "rename", &old, "--to", &new]),
    })
}

/// Deletes a branch on just those sides on which it would have moved.
fn deletion_instead(branch: &Candidate, route: &Route) -> Option<Decision> {
    let published = match route {
        Route::Local => Published::Local,
        _ => Published::Both,
    };
    let proof = finished(branch, published)?;
    let may_have_a_request = match &branch.publication {
        Publication::Unpublished | Publication::On(_, Protection::None) => false,
        Publication::On(_, Protection::NoAnswer(_)) => !branch.wish.is_named(),
        _ => true,
    };
    if may_have_a_request {
        return None;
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
        deletion.remote = Some((remote.clone(), branch.finished_there?.0));
    }
    Some(Decision::Delete(deletion, proof))
}
