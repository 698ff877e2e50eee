//! `pre-push` and `pre-receive`: refusing a bad name that is new on the remote, and a good one
//! that is someone else's there.

use std::collections::HashMap;
use std::ffi::OsString;

use anyhow::Result;
use branchrule_engine::args::{Action, Pushed};
use branchrule_engine::bstr::{BString, ByteSlice};
use branchrule_engine::hint;
use branchrule_engine::name::{BranchName, RefName, Remote};
use branchrule_engine::rename::advice::{
    free_name, git_rename_command, is_someone_elses, was_named_by_us,
};
use branchrule_engine::repo::Repo;
use branchrule_engine::text::is_true;
use branchrule_engine::verdict::{Gate, Verdict, judge};
use gix::ObjectId;

use super::call::Call;
use super::caller::Caller;
use super::input::{BranchPush, branch_pushes, creations};
use super::message::{HookMessage, NameAdvice};
use super::push_refusal::rename_or_advise;

/// Where a push goes.
struct PushDestination {
    remote: Remote,
    url: OsString,
}

pub(super) fn pre_push(call: &Call<'_>, repo: &Repo, message: &mut HookMessage<'_>) -> Result<()> {
    if let [remote, url, ..] = call.args {
        let remote = Remote::new(remote.as_encoded_bytes());
        let destination = PushDestination {
            remote,
            url: url.clone(),
        };
        return destination.judge(branch_pushes(call.input).collect(), repo, message);
    }
    // The pre-commit framework keeps a hook's arguments and input, and names one ref in variables.
    let variable = |name: &str| std::env::var_os(format!("PRE_COMMIT_{name}")).unwrap_or_default();
    let source = BString::from(variable("LOCAL_BRANCH").into_encoded_bytes());
    let destination = PushDestination {
        remote: Remote::new(variable("REMOTE_NAME").into_encoded_bytes()),
        url: variable("REMOTE_URL"),
    };
    let mut pushes: Vec<_> = branch_pushes(call.input).collect();
    if let Some(name) = BranchName::from_ref(variable("REMOTE_BRANCH").as_encoded_bytes()) {
        let mut remote_tip = repo.tip(&RefName::tracking(&destination.remote, &name))?;
        // A teammate's branch of that name may not have been fetched.
        if remote_tip.is_none() && was_named_by_us(repo, &name)? {
            remote_tip = destination
                .branches(repo)?
                .and_then(|mut all| all.remove(&name));
        }
        pushes.push(BranchPush {
            source: source.as_bstr(),
            remote_tip,
            name,
        });
    }
    destination.judge(pushes, repo, message)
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
        let push = BranchPush {
            source: source.as_str().into(),
            name: creation.name,
            remote_tip: None,
        };
        let origin = Remote::new("origin");
        refuse(&push.name, verdict, message, || {
            rename_or_advise(repo, &origin, &push)
        });
    }
    Ok(())
}

/// The refusal stands even if there is no telling what to do instead.
fn refuse(
    name: &BranchName,
    verdict: Verdict,
    message: &mut HookMessage<'_>,
    find_advice: impl FnOnce() -> Result<NameAdvice>,
) {
    let mut advice = NameAdvice::default();
    if message.wants_advice(&verdict) {
        match find_advice() {
            Ok(found) => advice = found,
            Err(error) => {
                let cause = hint::describe(&error);
                advice.notes = vec![format!("No other name can be offered: {cause}")];
            }
        }
    }
    message.refuse(name, verdict, advice);
}

impl PushDestination {
    fn judge(
        &self,
        pushes: Vec<BranchPush<'_>>,
        repo: &Repo,
        message: &mut HookMessage<'_>,
    ) -> Result<()> {
        let mut at_fault = Vec::new();
        for push in &pushes {
            let verdict = match push.remote_tip {
                None => judge(&push.name, Gate::Pushed(&self.remote), repo)?,
                Some(tip) if is_someone_elses(repo, &push.name, &self.remote, tip)? => {
                    Verdict::Taken(self.remote.clone())
                }
                Some(_) => continue,
            };
            if !verdict.passes() {
                at_fault.push((push, verdict));
            }
        }
        if at_fault.is_empty()
            || self.is_a_mirror(repo)
            || repo.is_first_push(|| Ok(self.branches(repo)?.is_none_or(|it| !it.is_empty())))?
        {
            return Ok(());
        }
        for (push, verdict) in at_fault {
            if let Verdict::Taken(_) = verdict {
                refuse(&push.name, verdict, message, || {
                    self.advise_free_name(repo, &push.name)
                });
            } else {
                refuse(&push.name, verdict, message, || {
                    rename_or_advise(repo, &self.remote, push)
                });
            }
        }
        Ok(())
    }

    fn advise_free_name(&self, repo: &Repo, taken: &BranchName) -> Result<NameAdvice> {
        let on_remote = Vec::from_iter(self.branches(repo)?.unwrap_or_default().into_keys());
        let free = free_name(repo, taken, &on_remote)?;
        Ok(NameAdvice::to_run(&free, |new| {
            git_rename_command(taken, new)
        }))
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
    /// `None` if it gives no answer.
    fn branches(&self, repo: &Repo) -> Result<Option<HashMap<BranchName, ObjectId>>> {
        let git = repo.git(["ls-remote", "--heads", "--"]).args([&self.url]);
        let answer = git.env("GIT_TERMINAL_PROMPT", "0").output()?;
        let mut tips = HashMap::new();
        for line in answer.stdout.lines() {
            if let Some((id, name)) = line.split_once_str("\t")
                && let Some(name) = BranchName::from_ref(name)
            {
                tips.insert(name, ObjectId::from_hex(id)?);
            }
        }
        Ok(answer.status.success().then_some(tips))
    }
}
