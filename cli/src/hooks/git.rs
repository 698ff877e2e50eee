//! `branchrule git-hook [--script HOOKS | --config LINE] [--global] NAME [ARG]...`
//!
//! Our scripts pass `--script` with their folder. Our sections of git's config pass `--config` with
//! the line of input that they have read. A hook manager passes neither, and takes status 1 for a refusal.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use branchrule_engine::repo::Scope;
use branchrule_git_hooks::Hook;
use branchrule_git_hooks::answer::{Call, answer};
use branchrule_git_hooks::install::{self, Form, Maintenance};

use crate::output;

pub(super) fn git_hook(args: &[OsString]) -> Result<ExitCode> {
    let (form, given, args) = match args {
        [flag, folder, rest @ ..] if flag == "--script" => (Form::Script, folder.as_os_str(), rest),
        [flag, line, rest @ ..] if flag == "--config" => (Form::Section, line.as_os_str(), rest),
        _ => (Form::OwnLine, "".as_ref(), args),
    };
    let (scope, args) = match args {
        [flag, rest @ ..] if flag == "--global" => (Scope::Global, rest),
        _ => (Scope::Repository, args),
    };
    let (name, args) = args.split_first().context("no hook was named")?;
    let name = name.to_string_lossy();
    if let (Form::Script, Some(job)) = (form, Maintenance::named(&name)) {
        job.run(Path::new(given), scope, &output::read_stdin()?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let (hook, judged_as) = match Hook::named(&name) {
        Some(hook) => (hook, form),
        // The section that release 0.3.0 wrote goes through a script.
        None if name == "backstop" => (Hook::PrePush, Form::Section),
        // A hook manager, or a script of an earlier release, may call for a hook that judges nothing.
        None => return Ok(ExitCode::SUCCESS),
    };

    let mut input = output::read_stdin()?;
    if form == Form::Section {
        input = [given.as_encoded_bytes(), b"\n", &input].concat();
    }
    let reply = answer(&Call {
        hook,
        args,
        input: &input,
        form: judged_as,
        scope,
        on_terminal: std::io::stderr().is_terminal(),
    })?;
    output::raw_stderr(&reply.message);
    Ok(match form {
        _ if !reply.refused => ExitCode::SUCCESS,
        Form::OwnLine => ExitCode::FAILURE,
        Form::Script | Form::Section => ExitCode::from(install::REFUSED),
    })
}
