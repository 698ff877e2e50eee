//! The `branchrule` command: its arguments, and all that it prints.

mod ci;
mod commands;
mod debug;
mod hooks;
mod output;
mod progress;
mod status;

use std::ffi::OsString;
use std::process::ExitCode;

use crate::commands::Cli;
use crate::status::Status;

/// musl's own allocator maps and unmaps memory some thirty times in one denial.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

fn main() -> ExitCode {
    debug::start_if_asked();
    let args: Vec<OsString> = std::env::args_os().collect();
    if let Some(code) = hooks::run(args.get(1..).unwrap_or_default()) {
        return code;
    }
    match Cli::read(args).run() {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Fault) => ExitCode::from(1),
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}
