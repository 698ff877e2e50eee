//! Taking the snapshot: reading the repository, and asking the remotes if the request needs that.

mod authors;
mod branches;
pub(super) mod busy;
mod commits;
pub(super) mod finished;
pub(super) mod forge;
pub mod history;
pub(super) mod identity;
pub(super) mod long_lived;
pub(super) mod push_url;
pub(super) mod ref_store;
mod remotes;
mod request_refs;
pub(super) mod same_work;
mod select;
pub(super) mod snapshot;
pub(super) mod stack_tools;
pub(super) mod successor;
mod tip_commits;
pub(super) mod tips;
pub(super) mod tracking;
mod trees;
pub(super) mod unmerged;
pub(super) mod whole;

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use self::branches::Branches;
use self::commits::CommitReader;
use self::snapshot::{Candidate, Publication, Snapshot};
use self::successor::{Successor, Successors};
use crate::name::{BranchName, Remote};
use crate::rename::plan::Proof;
use crate::rename::plan::batch::{Batch, Premises};
use crate::rename::plan::progress::Progress;
use crate::rename::plan::request::{BranchChoice, Published, RenameRequest};
use crate::repo::{Repo, spelling};
use crate::verdict::fault_of;

/// `back` is the batch that an undo would make, and is empty otherwise.
pub(crate) fn snapshot(
    repo: &Repo,
    request: &RenameRequest,
    back: &Batch,
    progress: &dyn Progress,
) -> Result<Snapshot> {
    repo.refresh()?;
    let mut branches = Branches::read(repo)?;
    // The selection says which remotes to ask, and their answers may add to it.
    let mut mistakes = Vec::new();
    let mut candidates = select::at_first(&branches, &request.selection, back, &mut mistakes)?;
    for remote in remotes_to_ask(&branches, request, &candidates, back) {
        branches.remotes.ask(&remote, progress)?;
    }
    let unmatched = select::by_the_remotes(&branches, &request.selection, &mut candidates)?;
    branches.locate(&mut candidates)?;
    for missing in candidates.extract_if(.., |it| it.is_missing()) {
        mistakes.push(select::no_such_branch(&missing.name, &request.selection));
    }
    for branch in &mut candidates {
        let (remotes, local) = (&branches.remotes, &branches.local);
        identity::hide_stranger(repo, remotes, local, &back.premises, branch)?;
    }
    read_commits(&branches, request, &mut candidates, back, progress)?;
    if request.prune {
        whole::mark_incomplete(repo, &mut candidates)?;
    }
    if request.with_last_commits {
        for branch in &mut candidates {
            branch.last_commit = tip_commits::last_commit(repo, branch);
        }
    }

    Ok(Snapshot {
        premises: Premises {
            newest_requests: branches.remotes.newest_requests(),
            tips: identity::present_tips(&branches.remotes, &candidates),
            without_forge: request.without_forge,
        },
        candidates,
        mistakes,
        unmatched,
        deleted: back.restorations.clone(),
        remote_names: branches.remotes.names(),
        local_names: branches.local_names.into_iter().collect(),
        ignores_case: spelling::ignores_case(repo),
    })
}

fn remotes_to_ask(
    branches: &Branches<'_>,
    request: &RenameRequest,
    candidates: &[Candidate],
    back: &Batch,
) -> BTreeSet<Remote> {
    let holders = candidates
        .iter()
        .flat_map(|branch| branches.remotes.holders(&branch.name));
    let mut remotes = BTreeSet::new();
    match request.published {
        Published::Both => {
            remotes.extend(holders);
            remotes.insert(branches.repo.push_remote(None));
        }
        // No branch with an open request is pruned, not even here only.
        Published::Local if request.prune => return holders.collect(),
        Published::Local => return remotes,
        Published::Leave => {}
    }
    let moved_on = back.moves.iter().filter_map(|step| step.route.pushes_to());
    remotes.extend(moved_on.cloned());
    let deleted_on = back.restorations.iter().filter_map(|it| it.remote.clone());
    remotes.extend(deleted_on.map(|(remote, _)| remote));
    remotes
}

/// Fills in what depends on the candidates' commits. An undo chooses no name, and needs little.
fn read_commits(
    branches: &Branches<'_>,
    request: &RenameRequest,
    candidates: &mut Vec<Candidate>,
    back: &Batch,
    progress: &dyn Progress,
) -> Result<()> {
    let is_undo = matches!(request.selection, BranchChoice::Undo(_));
    let needs_request_refs =
        (is_undo || request.without_forge) && candidates.iter().any(Candidate::lacks_forge_answer);
    if is_undo && !needs_request_refs {
        return Ok(());
    }
    download_commits(branches, candidates)?;
    if !is_undo {
        find_successors(branches, candidates)?;
        authors::mark_strangers(branches.repo, candidates)?;
    }
    progress.doing("Reading the branches' commits");
    let mut reader = CommitReader::new(
        branches.repo,
        &branches.local,
        &branches.remotes,
        candidates,
    )?;
    reader.judge_finished(candidates)?;
    if !is_undo {
        let prunes_remotes = request.prune && request.published == Published::Both;
        reader.describe(candidates, prunes_remotes)?;
    }
    for branch in candidates.iter_mut() {
        if branch.finished_here.is_some() {
            branch.successor = branch
                .successor
                .take()
                .and_then(Successor::of_finished_branch);
            branch.has_unsaved_work = branch.is_workspace
                && !matches!(branch.finished_here, Some((_, Proof::NoCommits)))
                && !history::uncommitted_files(branches.repo, &branch.name)?.is_empty();
        }
        if branch.is_abandoned && branch.tip_there.is_some() {
            branch.authors =
                tip_commits::authors_of_abandoned(branches.repo, reader.graph()?, branch)?;
        }
    }
    if needs_request_refs {
        request_refs::check(branches.repo, &branches.remotes, &reader, back, candidates)?;
    }
    // A good name, and with `--follow` any name, was selected only in case it has a successor.
    let only_follows = matches!(request.selection, BranchChoice::Following(_));
    candidates.retain(|branch| {
        let follows = matches!(branch.successor, Some(Successor::Follows { .. }));
        let is_wanted = branch.breaks_the_rule && (!only_follows || branch.successor.is_some());
        branch.is_named() || is_wanted || follows
    });
    Ok(())
}

/// Gets the commits by which the selected branches are judged, if a remote has newer ones.
fn download_commits(branches: &Branches<'_>, candidates: &[Candidate]) -> Result<()> {
    let defaults = branches.remotes.default_branches()?;
    let mut wanted: HashSet<&BranchName> = candidates.iter().map(|it| &it.name).collect();
    wanted.extend(defaults.iter().map(|(_, name)| name));
    // Any branch may be the successor of one that has vanished.
    let wants_all = candidates.iter().any(|it| branches.has_vanished(&it.name));
    branches
        .remotes
        .download(|name| wants_all || wanted.contains(name))
}

/// Notes which names break the rule, and which have a successor on a remote.
fn find_successors(branches: &Branches<'_>, candidates: &mut [Candidate]) -> Result<()> {
    let mut unpublished = Vec::new();
    for branch in candidates {
        branch.breaks_the_rule = fault_of(&branch.name, branches.repo)?.is_some();
        if branch.is_local && branch.publication == Publication::Unpublished {
            unpublished.push(branch);
        }
    }
    if !unpublished.is_empty() {
        let successors = Successors::new(branches.repo, branches.remotes.as_fetched())?;
        for branch in unpublished {
            branch.successor =
                successors.of_unfinished(&branch.name, branches.local[&branch.name])?;
        }
    }
    Ok(())
}
