//! From an event to a decision, and to the agent's own words for it.

mod branch_line;
pub mod command;
mod denial;
mod formatter;
mod guard;
mod guarded_config;
mod guarded_files;
mod origin;
mod protected_files;
mod push_rename;
mod resolver;
mod session;
mod session_files;
mod simulation;
mod workspace;

use std::path::Path;

use anyhow::Result;
use branchrule_engine::hint;
use serde_json::{Value, json};

pub use self::origin::AgentHook;
use self::origin::Origin;
pub use self::push_rename::{RenameBeforePush, RunsGitHooks};
use crate::agent::Agent;
use crate::agent::input::fields::{Fields, path_from};
use crate::decision::Decision;

/// The answer to one event, or `None` if there is nothing to say.
pub fn respond(input: &[u8], hook: &AgentHook) -> Result<Option<Value>> {
    // Cursor can hand its event to the `exit` at the end of Claude Code's entry. It has entries of
    // its own, and an error at each call would help nobody.
    if input.is_empty() && std::env::var_os("CURSOR_PROJECT_DIR").is_some() {
        return Ok(Agent::Cursor.format().empty_answer());
    }
    let fields = Fields::parse(input)?;
    let sender = sender(hook.agent, &fields);
    let format = sender.format();
    let reported_cwd = format.cwd(&fields).unwrap_or_default();
    let cwd = std::path::absolute(path_from(Path::new("."), &reported_cwd))?;
    let event = format.event(&fields, &cwd)?;
    // The log quotes neither a command nor a file's content, since either may hold a secret.
    let names = ["hook_event_name", "tool_name", "toolName"]
        .iter()
        .filter_map(|key| fields.text(key));
    log::debug!(
        "{} in {}: {}",
        sender.title(),
        cwd.display(),
        Vec::from_iter(names).join(" ")
    );

    let origin = Origin {
        hook,
        sender,
        session: format.session(&fields),
        cwd: &cwd,
    };
    let decision = match origin.decide(&event) {
        Ok(Some(Decision::Ask(reason))) if !format.can_ask(&fields) => {
            Decision::Deny(format!("{reason} Ask the user to do it."))
        }
        Ok(Some(decision)) => decision,
        Ok(None) => {
            log::debug!("nothing to say");
            return Ok(format.empty_answer());
        }
        // Not every entry for Claude Code hides the status.
        Err(error) if format.denies_on_failure() => return Ok(Some(failure_answer(&error))),
        Err(error) => return Err(error),
    };
    match &decision {
        // A formatter's output may quote a file.
        Decision::Warn(_) => log::debug!("warned the user"),
        other => log::debug!("{other:?}"),
    }

    // An agent that runs Claude Code's entries gets its own fields beside Claude Code's.
    let mut answer = hook.agent.format().answer(&event, &decision);
    if sender != hook.agent
        && let (Value::Object(answer), Value::Object(own)) =
            (&mut answer, format.answer(&event, &decision))
    {
        answer.extend(own);
    }
    Ok(Some(answer))
}

/// The answer that shows a failure of ours to the user, and stops nothing.
pub fn failure_answer(error: &anyhow::Error) -> Value {
    json!({"systemMessage": format!("branchrule: {}", hint::describe(error))})
}

fn sender(owner_of_entry: Agent, fields: &Fields) -> Agent {
    if owner_of_entry != Agent::Claude {
        return owner_of_entry;
    }
    let guest = Agent::ALL
        .into_iter()
        .find(|agent| agent.format().is_sender(fields));
    guest.unwrap_or(Agent::Claude)
}
