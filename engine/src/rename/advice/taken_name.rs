//! Whether a name that branchrule gave belongs to someone else on a remote.
//!
//! `sam/fix-lint` and `kim/fix-lint` both become `fix/lint`. Neither author chose that name, so the
//! second takes the remote's branch for an earlier push of their own, and forces or pulls it.

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;

use crate::name::{BranchName, HEADS, Namespace, RefName, Remote};
use crate::rename::observe::history;
use crate::repo::{Repo, reflog};
use crate::suggest::{Evidence, Suggestion, suggestion_for};
use crate::verdict::{Facts, fault_of};

/// Whether a push of this name would land on someone else's branch, which is at `remote_tip`.
pub fn is_someone_elses(
    repo: &Repo,
    branch: &BranchName,
    remote: &Remote,
    remote_tip: ObjectId,
) -> Result<bool> {
    if repo.upstream_remote(branch).is_some() || !was_named_by_us(repo, branch)? {
        return Ok(false);
    }
    let updates = reflog::read(repo, &RefName::tracking(remote, branch))?;
    let has_pushed = updates.iter().any(|it| it.is_a_push());
    // A push to a URL, or from a clone of one branch, leaves no tracking ref to show it.
    let own_commits = history::commits_made_on(repo, branch)?;
    if has_pushed || history::line_down_to(repo, remote_tip, &own_commits)?.is_some() {
        return Ok(false);
    }
    // Whoever starts from the remote's branch means to add to it.
    let start = format!("Created from {remote}/{branch}");
    let reflog = reflog::read(repo, &RefName::local(branch))?;
    if reflog
        .first()
        .is_some_and(|it| it.message.ends_with_str(&start))
    {
        return Ok(false);
    }
    // An undo gives a branch its owner's name back.
    Ok(repo.rule().is_err() || fault_of(branch, repo)?.is_none())
}

/// The name to use in place of such a one. `on_remote` are branches that may not be fetched yet.
pub fn free_name(repo: &Repo, taken: &BranchName, on_remote: &[BranchName]) -> Result<Suggestion> {
    let evidence = Evidence {
        text: &taken.to_str_lossy(),
        ..Evidence::default()
    };
    suggestion_for(repo.required_rule()?, &evidence, |name| {
        let near = repo.branches_near(name)?;
        Ok(Namespace::new(near.iter().chain(on_remote)).availability(name))
    })
}

/// Whether a rename of ours gave a branch its name. A number after the name keeps it ours, since
/// that is what a refusal offers.
pub fn was_named_by_us(repo: &Repo, branch: &BranchName) -> Result<bool> {
    // In a reftable git makes our renames, and writes its own words for them.
    let renamed = if repo.uses_reftable() {
        "Branch: renamed "
    } else {
        "branchrule: renamed "
    };
    for entry in reflog::read(repo, &RefName::local(branch))? {
        if entry.message.starts_with_str(renamed)
            && let Some((_, given)) = entry.message.rsplit_once_str(&format!(" to {HEADS}"))
            && let Some(rest) = branch.as_bstr().strip_prefix(given)
            && rest
                .iter()
                .all(|&byte| byte == b'-' || byte.is_ascii_digit())
        {
            return Ok(true);
        }
    }
    Ok(false)
}
