//! The three commands that other programs start.
//!
//! They are picked out before clap sees the command line: building its parser would be a large part
//! of their run, and it exits with 2 on a mistake, which to an agent means "block every tool call".

mod agent;
mod git;

use std::any::Any;
use std::ffi::OsString;
use std::panic;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use branchrule_engine::hint;

use crate::output;

/// Runs a hook, if that is what the arguments ask for.
pub(crate) fn run(mut args: &[OsString]) -> Option<ExitCode> {
    let mut dirs = Vec::new();
    while let [option, dir, rest @ ..] = args
        && option == "-C"
    {
        dirs.push(dir);
        args = rest;
    }
    let (command, args) = args.split_first()?;
    if matches!(args, [flag] if flag == "--help" || flag == "-h") {
        return None;
    }
    let is_git_hook = command == "git-hook";
    let hook = match command.to_str()? {
        "claude-hook" => agent::claude_hook,
        "agent-hook" => agent::agent_hook,
        "git-hook" if !args.is_empty() => git::git_hook,
        _ => return None,
    };

    let outcome = catching_panics(|| {
        for dir in dirs {
            std::env::set_current_dir(dir)
                .with_context(|| format!("cannot enter {}", dir.display()))?;
        }
        hook(args)
    });
    // A failure of ours is one line, and the status that stops neither git nor an agent.
    Some(outcome.unwrap_or_else(|error| {
        let cause = hint::describe(&error).replace('\n', "; ");
        if is_git_hook {
            output::stderr(format_args!("branchrule: {cause}; git goes on"));
            ExitCode::SUCCESS
        } else {
            agent::show_failure(&error);
            output::stderr(format_args!("branchrule: {cause}"));
            ExitCode::FAILURE
        }
    }))
}

fn catching_panics(
    hook: impl FnOnce() -> Result<ExitCode> + panic::UnwindSafe,
) -> Result<ExitCode> {
    panic::set_hook(Box::new(|info| log::debug!("{info}")));
    panic::catch_unwind(hook)
        .unwrap_or_else(|payload| Err(anyhow!("internal error: {}", message(&*payload))))
}

fn message(panic: &dyn Any) -> &str {
    if let Some(text) = panic.downcast_ref::<String>() {
        return text;
    }
    panic.downcast_ref::<&str>().copied().unwrap_or("unknown")
}
