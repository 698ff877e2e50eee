//! Bringing the tracking refs up to date.
//!
//! A push does that itself, but not when it goes to a URL, when it is killed, or when the fetch
//! refspec still names the old branch.

use anyhow::{Context, Result};
use gix::ObjectId;

use crate::name::{RefName, Remote};
use crate::rename::apply::step::BranchStep;
use crate::rename::apply::transaction::RefTransaction;
use crate::rename::observe::tracking::is_tracked;
use crate::rename::plan::batch::{Batch, Route};
use crate::repo::{Repo, SKIP_VARIABLE};

/// Records steps that a remote has taken, each with the tip of its new name if that is known.
pub(super) fn record(
    repo: &Repo,
    remote: &Remote,
    steps: &[(BranchStep<'_>, Option<ObjectId>)],
) -> Result<()> {
    repo.refresh()?;
    let old_names = steps.iter().filter_map(|(step, _)| step.old_name());
    RefTransaction::delete_existing(repo, old_names.map(|name| RefName::tracking(remote, name)))?;
    // A second transaction, since a Mac may keep the old and the new name in one file.
    let mut additions = RefTransaction::default();
    for (step, tip) in steps {
        let (Some(new), Some(tip)) = (step.new_name(), tip) else {
            continue;
        };
        let tracking_ref = RefName::tracking(remote, new);
        if (is_tracked(repo, remote, new) || is_tracked(repo, remote, step.branch()))
            && repo.objects().has_object(tip)
            && !repo.has(&tracking_ref)?
        {
            additions.create(&tracking_ref, *tip);
        }
    }
    additions.commit(repo)
}

/// Leaves each branch that follows a teammate's rename with a tracking ref of its new name only.
pub(crate) fn catch_up(repo: &Repo, batch: &Batch) -> Result<()> {
    let (mut stale, mut follows) = (Vec::new(), Vec::new());
    for step in &batch.moves {
        if let Route::Follow(remote) = &step.route {
            stale.push(RefName::tracking(remote, &step.from));
            follows.push((remote, &step.to));
        }
    }
    RefTransaction::delete_existing(repo, stale)?;
    for (remote, new) in follows {
        // Only `--remote` learns of a name that has not been fetched.
        let tracking_ref = RefName::tracking(remote, new);
        if !repo.has(&tracking_ref)? {
            let refspec = [RefName::local(new).as_ref(), b":", tracking_ref.as_ref()].concat();
            let git = repo.git(["fetch", "--no-tags", "--no-recurse-submodules", "--"]);
            let git = git.byte_args([remote]).byte_args([refspec]);
            let output = git.env(SKIP_VARIABLE, "1").bytes();
            output.with_context(|| format!("cannot fetch '{new}' from '{remote}'"))?;
        }
    }
    Ok(())
}
