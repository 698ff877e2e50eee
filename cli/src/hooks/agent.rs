//! `branchrule claude-hook` and `branchrule agent-hook`.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Context, Result};
use branchrule_claude_hook::{Agent, AgentHook, Arguments, failure_answer, respond};
use branchrule_git_hooks::install::{git_that_runs_no_hook, runs_git_hooks};

use crate::output;

pub(super) fn claude_hook(args: &[OsString]) -> Result<ExitCode> {
    run(Agent::Claude, args)
}

pub(super) fn agent_hook(args: &[OsString]) -> Result<ExitCode> {
    let agent = args.first().and_then(|name| Agent::named(name.to_str()?));
    run(
        agent.context("name the agent: codex, cursor, gemini or copilot")?,
        &args[1..],
    )
}

/// Shows a failure to the agent's user, since an entry hides the status and with it stderr.
pub(super) fn show_failure(error: &anyhow::Error) {
    // The same failure goes to stderr next.
    _ = output::raw_stdout(format!("{}\n", failure_answer(error)));
}

fn run(agent: Agent, args: &[OsString]) -> Result<ExitCode> {
    let hook = AgentHook {
        agent,
        arguments: Arguments::parse(args)?,
        runs_git_hooks,
        git_that_runs_no_hook,
    };
    if let Some(answer) = respond(&output::read_stdin()?, &hook)? {
        output::raw_stdout(format!("{answer}\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}
