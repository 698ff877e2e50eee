//! What the commits at a candidate's tips say to someone who has to decide about it.

use anyhow::Result;
use gix::date::Time;

use super::history::{BranchGraph, user_address};
use super::snapshot::{Authors, Candidate};
use crate::rename::plan::{LastCommit, Proof};
use crate::repo::Repo;

const SECONDS_IN_A_DAY: i64 = 24 * 60 * 60;

/// The commit at the local tip, or else at the remote's, if the repository has it.
pub(super) fn last_commit(repo: &Repo, branch: &Candidate) -> Option<LastCommit> {
    let tip = branch.tip_here.or(branch.tip_there)?;
    let commit = repo.objects().find_commit(tip.0).ok()?;
    let age = Time::now_utc()
        .seconds
        .saturating_sub(commit.time().ok()?.seconds);
    Some(LastCommit {
        age_days: age.max(0) / SECONDS_IN_A_DAY,
        subject: commit.message().ok()?.summary().to_string(),
    })
}

/// Whether the user wrote all that would go with a branch, on either side.
pub(super) fn authors_of_abandoned(
    repo: &Repo,
    graph: &BranchGraph,
    branch: &Candidate,
) -> Result<Authors> {
    let user = user_address(repo);
    for (tip, finished) in [
        (branch.tip_here, branch.finished_here),
        (branch.tip_there, branch.finished_there),
    ] {
        let is_merged = matches!(finished, Some((_, Proof::Ancestry | Proof::NoCommits)));
        if let Some(tip) = tip
            && !is_merged
            && !graph.loses_only_work_by(repo, &branch.name, tip.0, &user)?
        {
            return Ok(Authors::Mixed);
        }
    }
    Ok(Authors::OnlyTheUser)
}
