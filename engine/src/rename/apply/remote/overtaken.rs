//! What has happened on the remotes since a run was cut short.

use std::collections::HashSet;

use anyhow::Result;
use gix::ObjectId;

use crate::name::BranchName;
use crate::rename::apply::journal::{Journal, RunKind};
use crate::rename::apply::step::BranchStep;
use crate::rename::observe::push_url::{Listing, PushUrl};
use crate::rename::observe::same_work::continues;
use crate::rename::observe::unmerged::Unmerged;
use crate::rename::observe::whole::lasting_tips;
use crate::repo::Repo;

/// The branches that no remote has changed yet, and that must now stay: a request may have been
/// opened since, another branch has the name, their remote has been removed, or they are `in_use`.
pub(crate) fn find(
    repo: &Repo,
    journal: &Journal,
    in_use: &HashSet<BranchName>,
) -> Result<HashSet<BranchName>> {
    let premises = &journal.batch.premises;
    let (mut overtaken, mut begun) = (HashSet::new(), HashSet::new());
    for (remote, steps) in BranchStep::by_remote(&journal.batch) {
        if !repo.remotes().contains(remote) {
            overtaken.extend(steps.iter().map(|step| step.branch().clone()));
            continue;
        }
        for url in PushUrl::all_of(repo, remote)? {
            let listing = url.list(repo)?;
            let mut waiting = Vec::new();
            for old in steps.iter().filter_map(|step| step.old_name()) {
                match listing.branches.get_key_value(old) {
                    Some(branch) => waiting.push(branch),
                    None => _ = begun.insert(old.clone()),
                }
            }
            url.download(repo, &listing.branches)?;
            let tips = waiting.iter().map(|(_, tip)| **tip).collect();
            let mut requested = HashSet::new();
            let open = url.open_requests(repo, &listing);
            if open.is_err() {
                requested = perhaps_requested(repo, journal, &url, &listing, tips)?;
            }
            for (old, &tip) in waiting {
                let is_another = match premises.tips.get(old) {
                    Some(known) => !continues(repo, old, &listing.branches, known)?,
                    None => false,
                };
                let is_open = open.as_ref().is_ok_and(|open| open.contains(old));
                if is_another || is_open || requested.contains(&tip) || in_use.contains(old) {
                    overtaken.insert(old.clone());
                }
            }
        }
    }
    Ok(&overtaken - &begun)
}

/// Those of some branches' tips that may be in an open request, where the forge gives no answer.
/// The plan has weighed the requests that there were, if it was allowed to do without an answer.
fn perhaps_requested(
    repo: &Repo,
    journal: &Journal,
    url: &PushUrl,
    listing: &Listing,
    mut tips: HashSet<ObjectId>,
) -> Result<HashSet<ObjectId>> {
    let premises = &journal.batch.premises;
    let newest = premises.newest_requests.get(&url.remote).copied();
    let new_refs = listing.requests_after(newest);
    if !premises.without_forge {
        // An undo needs no flag while the request refs are those that it has seen.
        if journal.kind == RunKind::Undo && newest.is_some() && new_refs.is_empty() {
            tips.clear();
        }
        return Ok(tips);
    }
    let heads: Vec<_> = new_refs.iter().map(|(_, id)| *id).collect();
    url.download_refs(repo, new_refs)?;
    let all = tips.iter().chain(&heads).copied();
    let unmerged = Unmerged::read(repo, all, &lasting_tips(repo)?)?;
    let in_requests = unmerged.ancestors(heads.iter().copied());
    tips.retain(|&tip| {
        heads.contains(&tip) || !unmerged.ancestors([tip]).is_disjoint(&in_requests)
    });
    Ok(tips)
}
