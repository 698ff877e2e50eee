//! Refusing one pushed name, and finding the way to a push that passes.

use anyhow::Result;
use branchrule_engine::args::Action;
use branchrule_engine::hint;
use branchrule_engine::name::{BranchName, RefName, Remote};
use branchrule_engine::rename::advice::{self, Audience, push_command};
use branchrule_engine::rename::workspace::DueRename;
use branchrule_engine::repo::Repo;
use branchrule_engine::suggest::Suggestion;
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
        advice = advise(repo, remote, push).unwrap_or_else(|error| NameAdvice {
            note: Some(format!(
                "No other name can be offered: {}",
                hint::describe(&error)
            )),
            ..NameAdvice::default()
        });
    }
    message.refuse(&push.name, verdict, advice);
}

fn advise(repo: &Repo, remote: &Remote, push: &FirstPush<'_>) -> Result<NameAdvice> {
    let branch = &push.name;
    let is_current = repo.current_branch()?.as_ref() == Some(branch);
    let is_own_name =
        push.source == RefName::local(branch).as_bstr() || push.source == "HEAD" && is_current;
    if !is_own_name {
        return Ok(
            match repo.suggestion(&branch.to_str_lossy(), Some(branch))? {
                Suggestion::Name(new) => {
                    let refspec = format!("{}:{}", push.source, RefName::local(&new));
                    NameAdvice::to_run(push_command(remote, &[], &refspec))
                }
                no_whole_name => NameAdvice::to_use(no_whole_name),
            },
        );
    }
    if !is_current {
        return advise_on_branch(repo, remote, branch, CheckedOut::NotHere);
    }
    match DueRename::at_push(repo)? {
        Some(due) => rename_or_advise(repo, remote, &due),
        None if repo.is_linked_worktree() => {
            advise_on_branch(repo, remote, branch, CheckedOut::PerhapsByAnApp)
        }
        None => advise_on_branch(repo, remote, branch, CheckedOut::Here),
    }
}

/// git has read the old name already, so even after the rename the push has to be repeated.
fn rename_or_advise(repo: &Repo, remote: &Remote, due: &DueRename<'_>) -> Result<NameAdvice> {
    let by_hand = || advise_on_branch(repo, remote, due.branch(), CheckedOut::Here);
    // git runs the hook for `--dry-run` too, which has no action. Only its command line tells.
    let action = Caller::find().and_then(|caller| caller.nearest.action());
    if !matches!(action, Some(Action::Push { .. })) {
        return by_hand();
    }
    match due.rename(&[]) {
        Ok(Some(renamed)) => Ok(NameAdvice {
            note: Some(renamed.to_string()),
            ..NameAdvice::to_run(push_command(remote, &["-u"], "HEAD"))
        }),
        Ok(None) => by_hand(),
        Err(error) => Ok(NameAdvice {
            note: Some(format!(
                "It could not be renamed: {}",
                hint::describe(&error)
            )),
            ..by_hand()?
        }),
    }
}

/// Where the pushed branch is checked out, seen from the worktree that pushes it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CheckedOut {
    NotHere,
    Here,
    /// Here, in a linked worktree. Any app may have made it, and may look the branch up later.
    PerhapsByAnApp,
}

fn advise_on_branch(
    repo: &Repo,
    remote: &Remote,
    branch: &BranchName,
    checked_out: CheckedOut,
) -> Result<NameAdvice> {
    let advice = match advice::for_refused_push(repo, branch)? {
        Suggestion::Name(advice) => advice,
        Suggestion::Incomplete(name) => {
            return Ok(NameAdvice::to_use(Suggestion::Incomplete(name)));
        }
        Suggestion::NoneFree => return Ok(NameAdvice::to_use(Suggestion::NoneFree)),
    };
    let is_current = checked_out != CheckedOut::NotHere;
    let command = advice.command(remote, is_current, Audience::Person);
    if !advice.is_a_fresh_rename() {
        return Ok(NameAdvice {
            note: advice.note(),
            ..NameAdvice::to_run(command)
        });
    }
    if checked_out == CheckedOut::PerhapsByAnApp {
        return Ok(NameAdvice {
            rename_instead: Some(command),
            ..NameAdvice::to_run(advice.push_under_new_name(remote, is_current))
        });
    }
    Ok(NameAdvice {
        command: Some(command),
        ..NameAdvice::to_use(Suggestion::Name(advice.name().clone()))
    })
}
