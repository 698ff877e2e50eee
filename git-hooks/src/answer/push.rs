//! `pre-push` and `pre-receive`: refusing a name that is new on the remote.

use std::ffi::OsString;

use anyhow::Result;
use branchrule_engine::args::{Action, Pushed};
use branchrule_engine::bstr::{BString, ByteSlice};
use branchrule_engine::name::{BranchName, Remote};
use branchrule_engine::repo::Repo;
use branchrule_engine::text::is_true;
use branchrule_engine::verdict::{Gate, judge};

use super::call::Call;
use super::caller::Caller;
use super::input::{FirstPush, creations, first_pushes};
use super::message::HookMessage;
use super::push_refusal::refuse;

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
        let verdict = judge(&creation.name, Gate::Received, repo)?;
        if verdict.passes() {
            continue;
        }
        let source = creation.tip.to_string();
        let push = FirstPush {
            source: source.as_str().into(),
            name: creation.name,
        };
        refuse(repo, &Remote::new("origin"), &push, verdict, message);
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
            let verdict = judge(&push.name, self.gate(), repo)?;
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
            refuse(repo, &self.remote, push, verdict, message);
        }
        Ok(())
    }

    fn gate(&self) -> Gate<'_> {
        Gate::Pushed(self.lacks_the_names.then_some(&self.remote))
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
