//! Running a forge's command-line tool.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;

/// The most characters of a tool's complaint that are passed on.
const LONGEST_COMPLAINT: usize = 200;

/// The tool, set to ask nothing, to print plain text, and to talk to nobody but the forge.
pub(super) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    // Inside a repository, the tools prefer its remotes to the host that they are given.
    command.current_dir(std::env::temp_dir());
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GH_FORCE_TTY", "CLICOLOR_FORCE"] {
        command.env_remove(variable);
    }
    command.stdin(Stdio::null()).envs([
        ("NO_COLOR", "1"),
        ("GH_NO_UPDATE_NOTIFIER", "1"),
        ("GH_TELEMETRY", "false"),
        ("GLAB_CHECK_UPDATE", "false"),
        ("GLAB_SEND_TELEMETRY", "false"),
    ]);
    command
}

/// The JSON values that a command prints, one for each page.
pub(super) fn pages<T: DeserializeOwned>(command: &mut Command) -> Result<Vec<T>> {
    let output = match command.output() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!("it is not installed"),
        outcome => outcome.context("it cannot be run")?,
    };
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let words: Vec<&str> = complaint.split_whitespace().collect();
        if words.is_empty() {
            bail!("{}", output.status);
        }
        bail!("{:.LONGEST_COMPLAINT$}", words.join(" "));
    }
    let values = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let pages: Vec<T> = values
        .collect::<Result<_, _>>()
        .context("its answer cannot be read")?;
    if pages.is_empty() {
        bail!("it printed nothing");
    }
    Ok(pages)
}

/// The one JSON value that a command prints.
pub(super) fn json<T: DeserializeOwned>(command: &mut Command) -> Result<T> {
    Ok(pages(command)?.swap_remove(0))
}

/// Whether a command that looks up a stored login finds one. A tool that is not installed has none.
pub(super) fn finds_a_login(command: &mut Command) -> bool {
    let output = command.output();
    output.is_ok_and(|output| output.status.success() && !output.stdout.trim_ascii().is_empty())
}

/// The host in the first of these variables that is set, without any scheme, port or path.
pub(super) fn host_from_environment(variables: &[&str]) -> Option<String> {
    let mut values = variables.iter().flat_map(std::env::var);
    let value = values.find(|value| !value.is_empty())?;
    let (_, authority) = value.split_once("://").unwrap_or(("", &value));
    Some(authority.split([':', '/']).next()?.to_lowercase())
}
