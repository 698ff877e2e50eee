//! The way from a refused push to one that passes.

use anyhow::Result;
use branchrule_engine::args::Action;
use branchrule_engine::hint;
use branchrule_engine::name::{BranchName, RefName, Remote};
use branchrule_engine::rename::advice::{NextStep, PushAdvice, push_command};
use branchrule_engine::rename::workspace::DueRename;
use branchrule_engine::repo::Repo;
use branchrule_engine::verdict::Facts;

use super::caller::Caller;
use super::input::BranchPush;
use super::message::NameAdvice;

/// What to do about a bad name. A workspace that is due for its rename gets it now.
pub(super) fn rename_or_advise(
    repo: &Repo,
    remote: &Remote,
    push: &BranchPush<'_>,
) -> Result<NameAdvice> {
    let branch = &push.name;
    let is_current = repo.current_branch()?.as_ref() == Some(branch);
    let is_own_name =
        push.source == RefName::local(branch).as_bstr() || push.source == "HEAD" && is_current;
    if !is_own_name {
        return advise_on_refspec(repo, remote, push);
    }
    if is_current && let Some(due) = DueRename::at_push(repo)? {
        return rename_unless_dry_run(remote, &due);
    }
    advise_on_branch(repo, remote, branch, is_current)
}

fn advise_on_refspec(repo: &Repo, remote: &Remote, push: &BranchPush<'_>) -> Result<NameAdvice> {
    let suggestion = repo.suggestion(&push.name.to_str_lossy(), Some(&push.name))?;
    let advice = NameAdvice::to_run(&suggestion, |new| {
        let refspec = format!("{}:{}", push.source, RefName::local(new));
        push_command(remote, &[], &refspec)
    });
    // A server that runs our hook has no pull requests.
    Ok(match repo.work_dir() {
        Some(_) => advice.with_request_for(&suggestion),
        None => advice,
    })
}

fn advise_on_branch(
    repo: &Repo,
    remote: &Remote,
    branch: &BranchName,
    is_current: bool,
) -> Result<NameAdvice> {
    let way = PushAdvice::new(repo, branch, remote, is_current)?;
    let mut advice = NameAdvice::to_run(&way.suggestion, |new| way.command(new));
    advice.notes.extend(way.note());
    Ok(match way.step {
        NextStep::Follow(_) | NextStep::FollowIfSame(_) => advice,
        NextStep::PushUnderAnotherName => advice.with_request_for(&way.suggestion),
        // Any app may have made a linked worktree, and may look its branch up later.
        NextStep::Rename if is_current && repo.is_linked_worktree() => {
            let push = NameAdvice::to_run(&way.suggestion, |new| way.push_as(new));
            NameAdvice {
                rename_instead: advice.command,
                ..push.with_request_for(&way.suggestion)
            }
        }
        NextStep::Rename => advice.saying(way.suggestion),
    })
}

/// git has read the old name already, so even after the rename the push has to be repeated.
fn rename_unless_dry_run(remote: &Remote, due: &DueRename<'_>) -> Result<NameAdvice> {
    let work = due.uncommitted()?;
    let mut failure = None;
    // git runs the hook for `--dry-run` too, which has no action. Only its command line tells.
    let action = Caller::find().and_then(|caller| caller.nearest.action());
    if matches!(action, Some(Action::Push { .. })) {
        match due.rename(&work) {
            Ok(Some(renamed)) => {
                return Ok(NameAdvice {
                    notes: vec![renamed.to_string()],
                    command: Some(push_command(remote, &["-u"], "HEAD")),
                    ..NameAdvice::default()
                });
            }
            Ok(None) => {}
            Err(error) => failure = Some(hint::describe(&error)),
        }
    }
    let mut advice = NameAdvice::to_rename(due.branch(), &due.new_name(&work)?);
    let note = failure.map(|cause| format!("branchrule: {cause}"));
    advice.notes.extend(note);
    Ok(advice)
}
