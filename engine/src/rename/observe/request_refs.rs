//! What a remote's refs for pull requests tell, where its forge gives no answer.
//!
//! Such a ref shows a request's head commit, but not its branches, and not whether it is open.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::commits::CommitReader;
use super::history::{former_tips, is_a_base};
use super::remotes::Remotes;
use super::snapshot::{Candidate, Publication, RequestRefs};
use super::unmerged::Unmerged;
use crate::rename::plan::batch::Batch;
use crate::repo::Repo;

/// Fills in, for each candidate about which the forge gave no answer, whether a request's ref
/// points at it or builds on one of its own commits. The requests' commits are downloaded.
/// `back` is the batch that an undo would make.
pub(super) fn check(
    repo: &Repo,
    remotes: &Remotes<'_>,
    reader: &CommitReader<'_>,
    back: &Batch,
    candidates: &mut [Candidate],
) -> Result<()> {
    let remote_of = |branch: &Candidate| match &branch.publication {
        Publication::On(remote, _) if branch.lacks_forge_answer() => Some(remote.clone()),
        _ => None,
    };
    let newest_requests = remotes.newest_requests();
    for remote in candidates
        .iter()
        .filter_map(remote_of)
        .collect::<BTreeSet<_>>()
    {
        let unanswered = remotes.unanswered(&remote);
        let mut heads = HashSet::new();
        for (url, listing) in &unanswered {
            url.download_refs(repo, listing.request_refs.iter().cloned())?;
            heads.extend(listing.request_refs.iter().map(|(_, id)| *id));
        }
        if heads.is_empty() {
            continue;
        }
        let all_have_refs = unanswered.iter().all(|(_, it)| !it.request_refs.is_empty());
        let has_new_requests =
            newest_requests.get(&remote) > back.premises.newest_requests.get(&remote);
        let branch_tips = unanswered.iter().flat_map(|(_, it)| it.branches.values());
        let tips = heads.iter().chain(branch_tips).copied();
        let unmerged = Unmerged::read(repo, tips, &reader.pushed_defaults)?;
        let in_requests = unmerged.ancestors(heads.iter().copied());

        for branch in candidates.iter_mut() {
            if remote_of(branch).as_ref() != Some(&remote) {
                continue;
            }
            let mut own = HashSet::new();
            for &tip in unanswered
                .iter()
                .filter_map(|(_, it)| it.branches.get(&branch.name))
            {
                // A request's base may have moved on or been rebased since, and so may its head.
                own.insert(tip);
                if branch.is_local {
                    own.extend(former_tips(repo, &branch.name, tip)?);
                }
                if is_a_base(repo, &branch.name)? {
                    own.extend(unmerged.ancestors([tip]));
                } else {
                    let line = reader.graph()?.line(repo, &branch.name, tip)?;
                    own.extend(line.iter().map(|commit| commit.id));
                }
            }
            // A base with no commits of its own leaves no trace in a request. But only a request
            // that came after the batch can have the new name as its base.
            let may_be_a_base = has_new_requests && !own.iter().any(|&id| unmerged.contains(id));
            if !own.is_disjoint(&heads) || !own.is_disjoint(&in_requests) {
                branch.request_refs = RequestRefs::OnTheBranch;
            } else if all_have_refs && !may_be_a_base {
                branch.request_refs = RequestRefs::Elsewhere;
            }
        }
    }
    Ok(())
}
