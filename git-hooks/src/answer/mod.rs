//! What each git hook decides.

mod call;
mod caller;
mod input;
mod message;
mod on_create;
mod push;
mod push_refusal;
mod rename_race;
mod transaction;

use anyhow::Result;
use branchrule_engine::repo::{Repo, SKIP_VARIABLE, scope};

pub use self::call::{Call, HookReply};
use self::message::HookMessage;
pub use self::message::orca_setting;
use crate::hook::Hook;

/// Answers one call of a hook.
pub fn answer(call: &Call<'_>) -> Result<HookReply> {
    log::debug!(
        "{} {:?}, with {} bytes of input",
        call.hook,
        call.args,
        call.input.len()
    );
    // A server takes no orders from the environment of a push that happens to be local.
    if call.hook != Hook::PreReceive && is_skipped() {
        log::debug!("{SKIP_VARIABLE} is set");
        return Ok(HookReply::default());
    }
    if call.hook == Hook::ReferenceTransaction && !transaction::may_matter(call) {
        log::debug!("no branch is being created or renamed");
        return Ok(HookReply::default());
    }
    // Hooks also run inside `git init` and `git clone`, before there is a repository to open.
    let Some(repo) = Repo::find_here()? else {
        log::debug!("there is no repository yet");
        return Ok(HookReply::default());
    };
    if let Some(exemption) = scope::exemption(&repo, call.scope)? {
        log::debug!("the repository is left alone: {exemption}");
        return Ok(HookReply::default());
    }
    if !call.form.has_the_say(&repo, call.hook)? {
        log::debug!("a call as {:?} has nothing to check here", call.form);
        return Ok(HookReply::default());
    }

    if call.hook == Hook::ReferenceTransaction {
        if repo.work_dir().is_none() {
            log::debug!("a bare repository is guarded by pre-receive alone");
            return Ok(HookReply::default());
        }
        if let Some(refusal) = rename_race::refusal(call, &repo)? {
            return Ok(refusal);
        }
    }
    let mut message = HookMessage::new(call);
    match call.hook {
        Hook::ReferenceTransaction => transaction::prepared(call, &repo, &mut message)?,
        Hook::PrePush => push::pre_push(call, &repo, &mut message)?,
        Hook::PreReceive => push::pre_receive(call, &repo, &mut message)?,
    }
    Ok(message.finish(&repo))
}

fn is_skipped() -> bool {
    std::env::var_os(SKIP_VARIABLE).is_some_and(|value| !value.is_empty() && value != "0")
}
