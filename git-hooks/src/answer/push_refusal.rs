//! Refusing one pushed name, and finding the way to a push that passes.

use anyhow::Result;
use branchrule_engine::args::Action;
use branchrule_engine::hint;
use branchrule_engine::name::{RefName, Remote};
use branchrule_engine::rename::advice::{NextStep, PushAdvice, push_command};
use branchrule_engine::rename::workspace::DueRename;
use branchrule_engine::repo::Repo;
use branchrule_engine::verdict::{Facts, Verdict};

use super::caller::Caller;
use super::input::FirstPush;
use super::message::{HookMessage, NameAdvice};

/// Refuses a name. The refusal stands even if there is no telling what to do instead.
pub(super) fn refuse(
    repo: &Repo,
    remote: &Remote,
    push: &FirstPush<'_>,
    verdict: Verdict,
    message: &mut HookMessage<'_>,
) {
    let mut advice = NameAdvice::default();
    if message.wants_advice(&verdict) {
        match advise(repo, remote, push) {
            Ok(found) => advice = found,
            Err(error) => {
                let cause = hint::describe(&error);
                advice.notes = vec![format!("No other name can be offered: {cause}")];
            }
        }
    }
    message.refuse(&push.name, verdict, advice);
}

fn advise(repo: &Repo, remote: &Remote, push: &FirstPush<'_>) -> Result<NameAdvice> {
    let branch = &push.name;
    let is_current = repo.current_branch()?.as_ref() == Some(branch);
    let is_own_name =
        push.source == RefName::local(branch).as_bstr() || push.source == "HEAD" && is_current;
    if !is_own_name {
        let suggestion = repo.suggestion(&branch.to_str_lossy(), Some(branch))?;
        return Ok(NameAdvice::to_run(&suggestion, |new| {
            let refspec = format!("{}:{}", push.source, RefName::local(new));
            push_command(remote, &[], &refspec)
        }));
    }
    if is_current && let Some(due) = DueRename::at_push(repo)? {
        return rename_or_advise(remote, &due);
    }

    let way = PushAdvice::new(repo, branch, remote, is_current)?;
    let mut advice = NameAdvice::to_run(&way.suggestion, |new| way.command(new));
    advice.notes.extend(way.note());
    if way.step != NextStep::Rename {
        return Ok(advice);
    }
    // Any app may have made a linked worktree, and may look its branch up later.
    if is_current && repo.is_linked_worktree() {
        return Ok(NameAdvice {
            rename_instead: advice.command,
            ..NameAdvice::to_run(&way.suggestion, |new| way.push_as(new))
        });
    }
    Ok(advice.saying(way.suggestion))
}

/// git has read the old name already, so even after the rename the push has to be repeated.
fn rename_or_advise(remote: &Remote, due: &DueRename<'_>) -> Result<NameAdvice> {
    let mut failure = None;
    // git runs the hook for `--dry-run` too, which has no action. Only its command line tells.
    let action = Caller::find().and_then(|caller| caller.nearest.action());
    if matches!(action, Some(Action::Push { .. })) {
        match due.rename(&[]) {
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
    let mut advice = NameAdvice::to_rename(due.branch(), &due.new_name(&[])?);
    let note = failure.map(|cause| format!("It could not be renamed: {cause}"));
    advice.notes.extend(note);
    Ok(advice)
}
