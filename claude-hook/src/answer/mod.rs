//! From an event to a decision, and to the agent's own words for it.

mod auto_rename;
pub mod command;
mod denial;
mod formatter;
mod guard;
mod guarded_config;
mod guarded_files;
mod protected_files;
mod resolver;
mod session;
mod simulation;

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::hint;
use branchrule_engine::repo::Repo;
use serde_json::{Value, json};

pub use self::auto_rename::{RenameBeforePush, RunsGitHooks};
use crate::agent::input::fields::{Fields, path_from};
use crate::agent::{Agent, Arguments};
use crate::decision::Decision;
use crate::event::{Event, ToolCall, TurnEnd};

/// How the hook was started.
pub struct AgentHook {
    /// Whose entry started it.
    pub agent: Agent,
    /// What the entry passed.
    pub arguments: Arguments,
    /// The git hooks' side of the program answers this.
    pub runs_git_hooks: RunsGitHooks,
}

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
    let cwd = absolute_cwd(format.cwd(&fields))?;
    let event = format.event(&fields, &cwd)?;
    log::debug!("{} in {}: {event}", sender.title(), cwd.display());

    let decision = match decide(&event, &cwd, sender, hook) {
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
    log_decision(&decision);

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

fn absolute_cwd(reported: Option<String>) -> Result<PathBuf> {
    let cwd = path_from(Path::new("."), &reported.unwrap_or_default());
    Ok(std::path::absolute(cwd)?)
}

fn decide(event: &Event, cwd: &Path, sender: Agent, hook: &AgentHook) -> Result<Option<Decision>> {
    let dir = match event {
        Event::BeforeTool(call) | Event::BeforeSkillCommand(call) => {
            return judge_call(call, cwd, hook);
        }
        Event::AfterTool(ToolCall::Edit(edits)) => {
            let command = hook.arguments.formatter.as_ref();
            return Ok(command.and_then(|command| formatter::run(command, edits, cwd)));
        }
        Event::AfterTool(_) | Event::Other => return Ok(None),
        Event::EnteredWorktree(dir) => dir,
        Event::SessionStart { .. } | Event::SubagentStart | Event::Stop(_) => cwd,
    };
    let Some(repo) = Repo::guarded(dir, hook.arguments.scope)? else {
        return Ok(None);
    };
    match event {
        Event::Stop(turn) => end_turn(&repo, turn, sender, hook),
        Event::EnteredWorktree(_) => session::entered_worktree(&repo, hook.runs_git_hooks),
        // Only Claude Code's entries call the hook at a stop.
        Event::SessionStart { session } if hook.agent == Agent::Claude => {
            session::remember_branches(&repo, session);
            session::start(&repo, hook.runs_git_hooks).map(Some)
        }
        _ => session::start(&repo, hook.runs_git_hooks).map(Some),
    }
}

fn end_turn(
    repo: &Repo,
    turn: &TurnEnd,
    sender: Agent,
    hook: &AgentHook,
) -> Result<Option<Decision>> {
    if auto_rename::due_at_push(repo, hook.runs_git_hooks)?.is_none() {
        return session::stop(repo, turn);
    }
    // Orca has Claude Code choose its slug in plan mode, and a task may be using the name. The
    // other agents report neither.
    if sender != Agent::Claude || turn.is_planning || turn.has_background_tasks {
        log::debug!("the branch's name may be in use, so it stays for now");
        return Ok(None);
    }
    auto_rename::at_end_of_turn(repo)
}

fn judge_call(call: &ToolCall, cwd: &Path, hook: &AgentHook) -> Result<Option<Decision>> {
    let scope = hook.arguments.scope;
    match call {
        ToolCall::Shell {
            command,
            dialect,
            cwd,
        } => command::read(command, *dialect, cwd, scope, hook.runs_git_hooks)?.act(),
        ToolCall::Edit(edits) => guard::judge_edits(edits, cwd, scope),
        ToolCall::NewBranch { name, repo } => {
            command::judge_new_branch(name, repo.as_deref(), cwd, scope)
        }
        ToolCall::Other => Ok(None),
    }
}

fn log_decision(decision: &Decision) {
    match decision {
        Decision::Deny(reason) => log::debug!("denied: {reason}"),
        Decision::Ask(reason) => log::debug!("put to the user: {reason}"),
        Decision::Inform(text) => log::debug!("told the agent: {text}"),
        Decision::Announce(text) => log::debug!("told both: {text}"),
        Decision::KeepGoing(reason) => log::debug!("kept the agent going: {reason}"),
        // A formatter's output may quote a file.
        Decision::Warn(_) => log::debug!("warned the user"),
    }
}
