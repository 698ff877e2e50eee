//! `branchrule git-hook [--script HOOKS] [--global] NAME [ARG]...`
//!
//! Our scripts pass `--script` with their folder. A hook manager does not, and takes
//! status 1 for a refusal.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use branchrule_engine::repo::{Repo, Scope};
use branchrule_git_hooks::Hook;
use branchrule_git_hooks::answer::{Call, answer};
use branchrule_git_hooks::install::{self, Maintenance};

use crate::output;

pub(super) fn git_hook(args: &[OsString]) -> Result<ExitCode> {
    let (scripts, args) = match args {
        [flag, folder, rest @ ..] if flag == "--script" => (Some(Path::new(folder)), rest),
        _ => (None, args),
    };
    let (scope, args) = match args {
        [flag, rest @ ..] if flag == "--global" => (Scope::Global, rest),
        _ => (Scope::Repository, args),
    };
    let (name, args) = args.split_first().context("no hook was named")?;
    let refusal = match scripts {
        Some(_) => ExitCode::from(install::REFUSED),
        None => ExitCode::FAILURE,
    };

    let name = name.to_string_lossy();
    if let (Some(folder), Some(job)) = (scripts, Maintenance::named(&name)) {
        job.run(folder, scope, &output::read_stdin()?)?;
        return Ok(ExitCode::SUCCESS);
    }
    // git's config calls the backstop before each push, in case a tool has displaced our script.
    let hook = if name == "backstop" && !install::runs_our_pre_push(&Repo::here()?)? {
        Some(Hook::PrePush)
    } else {
        Hook::named(&name)
    };
    // A hook manager, or a script of an earlier release, may call for a hook that judges nothing.
    let Some(hook) = hook else {
        return Ok(ExitCode::SUCCESS);
    };

    let input = output::read_stdin()?;
    let reply = answer(&Call {
        hook,
        args,
        input: &input,
        scope,
        on_terminal: std::io::stderr().is_terminal(),
    })?;
    output::raw_stderr(&reply.message);
    Ok(if reply.refused {
        refusal
    } else {
        ExitCode::SUCCESS
    })
}
