//! `pre-push` and `pre-receive`: refusing a name that is new on the remote.

use std::ffi::OsString;

use anyhow::Result;
use branchrule_engine::args::{Action, Pushed};
use branchrule_engine::bstr::{BString, ByteSlice};
use branchrule_engine::hint;
use branchrule_engine::name::{BranchName, RefName, Remote};
use branchrule_engine::rename::advice::{self, Audience, push_command};
use branchrule_engine::rename::workspace::DueRename;
use branchrule_engine::repo::Repo;
use branchrule_engine::suggest::Suggestion;
use branchrule_engine::text::is_true;
use branchrule_engine::verdict::{Facts, Gate, Verdict, judge_without_suggestion};

use super::call::Call;
use super::caller::Caller;
use super::input::{FirstPush, creations, first_pushes};
use super::message::HookMessage;

/// Where a push goes.
struct PushDestination {
    remote: Remote,
    url: OsString,
    /// Whether git has said that the names are new there.
    lacks_the_names: bool,
}

pub(super) fn pre_push(call: &Call<'_>, repo: &Repo, message: &mut HookMessage<'_>) -> Result<()> {
    if let [remote, url, ..] = call.args {
        let remote = Remote::new(remote.as_encoded_bytes());
        let destination = PushDestination {
            remote,
            url: url.clone(),
            lacks_the_names: true,
        };
        return destination.judge(first_pushes(call.input).collect(), repo, message);
    }
    // The pre-commit framework keeps a hook's arguments and input, and names one ref in variables.
    let variable = |name: &str| std::env::var_os(format!("PRE_COMMIT_{name}")).unwrap_or_default();
    let source = BString::from(variable("LOCAL_BRANCH").into_encoded_bytes());
    let mut pushes: Vec<_> = first_pushes(call.input).collect();
    if let Some(name) = BranchName::from_ref(variable("REMOTE_BRANCH").as_encoded_bytes()) {
        pushes.push(FirstPush {
            source: source.as_bstr(),
            name,
        });
    }
    let remote = Remote::new(variable("REMOTE_NAME").into_encoded_bytes());
    PushDestination {
        remote,
        url: variable("REMOTE_URL"),
        lacks_the_names: false,
    }
    .judge(pushes, repo, message)
}

pub(super) fn pre_receive(
    call: &Call<'_>,
    repo: &Repo,
    message: &mut HookMessage<'_>,
) -> Result<()> {
    if repo.work_dir().is_some() {
        log::debug!("only a bare repository is a server");
        return Ok(());
    }
    for creation in creations(call.input) {
        let verdict = judge_without_suggestion(&creation.name, Gate::Received, repo)?;
        if verdict.passes() {
            continue;
        }
        let source = creation.tip.to_string();
        let push = FirstPush {
            source: source.as_str().into(),
            name: creation.name,
        };
        refuse_for_another_name(&push, verdict, &Remote::new("origin"), repo, message)?;
    }
    Ok(())
}

impl PushDestination {
    fn judge(
        &self,
        pushes: Vec<FirstPush<'_>>,
        repo: &Repo,
        message: &mut HookMessage<'_>,
    ) -> Result<()> {
        let mut at_fault = Vec::new();
        for push in &pushes {
            let verdict = judge_without_suggestion(&push.name, self.gate(), repo)?;
            if !verdict.passes() {
                at_fault.push((push, verdict));
            }
        }
        if at_fault.is_empty()
            || self.is_a_mirror(repo)
            || repo.is_first_push(|| self.has_branches(repo))?
        {
            return Ok(());
        }
        for (push, verdict) in at_fault {
            // The refusal stands, even if there is no telling what to do instead.
            if let Err(error) = self.refuse(push, verdict.clone(), repo, message) {
                message.refuse(&push.name, &verdict);
                message.add_line(format!("No other name can be offered: {error:#}."));
            }
        }
        Ok(())
    }

    fn gate(&self) -> Gate<'_> {
        Gate::Pushed(self.lacks_the_names.then_some(&self.remote))
    }

    /// Refuses one name, and says what to do instead. After an error, nothing has been said.
    fn refuse(
        &self,
        push: &FirstPush<'_>,
        verdict: Verdict,
        repo: &Repo,
        message: &mut HookMessage<'_>,
    ) -> Result<()> {
        let branch = &push.name;
        let is_current = repo.current_branch()?.as_ref() == Some(branch);
        let is_own_name =
            push.source == RefName::local(branch).as_bstr() || push.source == "HEAD" && is_current;
        if !is_own_name || !wants_advice(&verdict, message) {
            return refuse_for_another_name(push, verdict, &self.remote, repo, message);
        }
        let advice = match advice::for_refused_push(repo, branch)? {
            Suggestion::Name(advice) => advice,
            no_whole_name => {
                let suggestion = no_whole_name.map(|advice| advice.name().clone());
                message.refuse(branch, &verdict.suggesting(suggestion));
                return Ok(());
            }
        };
        let mut due = None;
        if is_current && advice.is_a_fresh_rename() {
            due = DueRename::at_push(repo)?;
        }
        let mut failure = None;
        if let Some(due) = &due
            && is_known_to_be_no_dry_run()
        {
            match due.rename(&[]) {
                Ok(Some(renamed)) => {
                    message.refuse(branch, &verdict);
                    message.add_line(renamed.to_string());
                    message.offer(&push_command(&self.remote, &["-u"], "HEAD"));
                    return Ok(());
                }
                Ok(None) => {}
                Err(error) => failure = Some(error),
            }
        }

        let command = advice.command(&self.remote, is_current, Audience::Person);
        // Any app may have made a linked worktree, and may look its branch up by name later.
        if due.is_none() && is_current && repo.is_linked_worktree() && advice.is_a_fresh_rename() {
            message.refuse(branch, &verdict);
            message.offer(&advice.push_under_new_name(&self.remote, is_current));
            message.offer_instead(
                "if no app knows the branch by its name, rename it",
                &command,
            );
            return Ok(());
        }
        // Other advice has the name in its note or its command.
        if advice.is_a_fresh_rename() {
            message.refuse(
                branch,
                &verdict.suggesting(Suggestion::Name(advice.name().clone())),
            );
        } else {
            message.refuse(branch, &verdict);
        }
        if let Some(note) = advice.note() {
            message.add_line(note);
        }
        if let Some(error) = failure {
            message.add_line(format!(
                "It could not be renamed: {}",
                hint::describe(&error)
            ));
        }
        message.offer(&command);
        Ok(())
    }

    fn is_a_mirror(&self, repo: &Repo) -> bool {
        if repo.work_dir().is_none()
            || repo
                .remote_config(&self.remote, "mirror")
                .last()
                .is_some_and(is_true)
        {
            return true;
        }
        let action = Caller::find().and_then(|caller| caller.nearest.action());
        matches!(
            action,
            Some(Action::Push {
                what: Pushed::Mirror,
                ..
            })
        )
    }

    /// The hook's input lists only the refs being pushed, so the remote has to be asked about others.
    fn has_branches(&self, repo: &Repo) -> Result<bool> {
        let git = repo.git(["ls-remote", "--heads", "--"]).args([&self.url]);
        let answer = git.env("GIT_TERMINAL_PROMPT", "0").output()?;
        // A remote that gives no answer is not known to be empty.
        Ok(!answer.status.success() || !answer.stdout.is_empty())
    }
}

/// Refuses a name that is not the pushed branch's own, and offers the same push under a good one.
fn refuse_for_another_name(
    push: &FirstPush<'_>,
    verdict: Verdict,
    remote: &Remote,
    repo: &Repo,
    message: &mut HookMessage<'_>,
) -> Result<()> {
    if !wants_advice(&verdict, message) {
        message.refuse(&push.name, &verdict);
        return Ok(());
    }
    match repo.suggestion(&push.name.to_str_lossy(), Some(&push.name))? {
        Suggestion::Name(new) => {
            message.refuse(&push.name, &verdict);
            let refspec = format!("{}:{}", push.source, RefName::local(&new));
            message.offer(&push_command(remote, &[], &refspec));
        }
        no_whole_name => message.refuse(&push.name, &verdict.suggesting(no_whole_name)),
    }
    Ok(())
}

/// A broken rule gives no name, and one that is only counted needs none.
fn wants_advice(verdict: &Verdict, message: &HookMessage<'_>) -> bool {
    message.has_room() && matches!(verdict, Verdict::Fail(_))
}

/// git runs `pre-push` for `--dry-run` too, and only its command line tells.
fn is_known_to_be_no_dry_run() -> bool {
    let action = Caller::find().and_then(|caller| caller.nearest.action());
    matches!(action, Some(Action::Push { .. }))
}
