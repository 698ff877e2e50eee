//! The commands that are running, read from the process table.
//!
//! A sandbox may hide the table. It then looks empty, and every caller takes that as "unknown".

use std::ffi::OsString;
use std::path::PathBuf;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::args::Invocation;
use crate::word::Word;

/// More wrappers than any hook manager puts between git and a hook.
const MOST_ANCESTORS: usize = 16;

/// One running program.
pub struct RunningProgram {
    /// Its command line. Empty arguments are missing, except from git's on Linux.
    pub argv: Vec<Word>,
    /// What it asks of git, if it is git. An alias runs as a second git, under its expansion.
    pub git: Option<Invocation>,
    /// Its working directory, which git changes to the top of the worktree.
    pub dir: Option<PathBuf>,
    pid: Pid,
    parent: Option<Pid>,
}

/// This process, its parent, and so on. Each is read only when it is asked for.
pub fn ancestors() -> impl Iterator<Item = RunningProgram> {
    let mut table = open_table();
    let mut next = Some(Pid::from_u32(std::process::id()));
    let ancestors = std::iter::from_fn(move || {
        let process = look_up(table.as_mut()?, next?)?;
        next = process.parent;
        Some(process)
    });
    ancestors.take(MOST_ANCESTORS)
}

/// Every git but those that started this process and wait for it.
pub fn other_gits() -> Vec<RunningProgram> {
    let Some(mut table) = open_table() else {
        return Vec::new();
    };
    let names_only = ProcessRefreshKind::nothing().without_tasks();
    table.refresh_processes_specifics(ProcessesToUpdate::All, true, names_only);
    let mut pids: Vec<Pid> = table
        .processes_by_name("git".as_ref())
        .map(Process::pid)
        .collect();
    for ancestor in ancestors() {
        pids.retain(|pid| *pid != ancestor.pid);
    }
    pids.into_iter()
        .filter_map(|pid| look_up(&mut table, pid))
        .collect()
}

fn open_table() -> Option<System> {
    System::new()
        .inspect_err(|error| log::debug!("cannot read the process table: {error}"))
        .ok()
}

fn look_up(table: &mut System, pid: Pid) -> Option<RunningProgram> {
    let wanted = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_cmd(UpdateKind::Always)
        .with_cwd(UpdateKind::Always);
    table.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
    let process = table.process(pid)?;
    let mut args = process.cmd();
    if cfg!(target_os = "macos") {
        args = without_environment(args);
    }
    let mut argv: Vec<Word> = args.iter().map(|arg| Word::from(arg.as_os_str())).collect();
    // sysinfo drops an empty argument, after which `git -C "" branch` would read as another command.
    if cfg!(target_os = "linux") && process.name() == "git" {
        let line = std::fs::read(format!("/proc/{pid}/cmdline")).ok()?;
        let args = line.strip_suffix(b"\0")?.split(|byte| *byte == 0);
        argv = args.map(Word::from).collect();
    }
    Some(RunningProgram {
        pid,
        git: Invocation::read(&argv),
        argv,
        dir: process.cwd().map(PathBuf::from),
        parent: process.parent(),
    })
}

/// For each empty argument, sysinfo on macOS reads one entry too far, into the environment. That may
/// hold a secret, and a refusal repeats the command.
fn without_environment(mut args: &[OsString]) -> &[OsString] {
    while let [earlier @ .., last] = args
        && last.as_encoded_bytes().contains(&b'=')
        && !last.as_encoded_bytes().starts_with(b"-")
    {
        args = earlier;
    }
    args
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_may_be_the_environment_is_never_taken_for_an_argument() {
        for (read, expected) in [
            ("git update-ref refs/heads/Bad HEAD TOKEN=secret", 4),
            ("git branch Bad A= npm_config_b-c=d=e", 3),
            ("git -c a.b=c switch --create=Bad", 5),
        ] {
            let read: Vec<OsString> = read.split(' ').map(OsString::from).collect();
            assert_eq!(without_environment(&read), &read[..expected]);
        }
    }
}
