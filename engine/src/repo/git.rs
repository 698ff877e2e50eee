//! Running git, for what gix cannot do.

use std::ffi::OsStr;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::{ChildStdin, Command, Output, Stdio};

use anyhow::{Context, Result, bail};

use crate::platform;

/// The variable that lets a person, or a git that we run, past the git hooks.
pub const SKIP_VARIABLE: &str = "BRANCHRULE_SKIP";

/// Every pipe holds this many bytes, whether or not anyone reads it.
const PIPE_CAPACITY: usize = 4096;

/// One run of git.
pub struct Git {
    command: Command,
    input: Vec<u8>,
}

impl Git {
    /// git in the current folder, with these arguments.
    pub fn new(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        Self {
            command: Command::new("git"),
            input: Vec::new(),
        }
        .args(args)
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    /// Adds arguments that are git's bytes, such as the names of branches, refs and remotes.
    pub fn byte_args(self, args: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        self.args(args.into_iter().map(platform::os_string))
    }

    /// Sets an environment variable.
    pub fn env(mut self, key: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(key, value);
        self
    }

    /// Sets the folder in which git starts.
    pub fn inside(mut self, dir: &Path) -> Self {
        self.command.current_dir(dir);
        self
    }

    /// Sets what git reads on stdin.
    pub fn input(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.input = input.into();
        self
    }

    /// Keeps a partial clone from fetching what it lacks. The first variable is for git 2.45 and later.
    pub fn offline(self) -> Self {
        self.env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "")
    }

    /// Runs git, whatever its exit status.
    pub fn output(mut self) -> Result<Output> {
        log::debug!(
            "running git {:?}",
            self.command.get_args().collect::<Vec<_>>()
        );
        self.command.stdout(Stdio::piped()).stderr(Stdio::piped());
        run_with_input(&mut self.command, &self.input).context("cannot run git")
    }

    /// What git prints. A failure is an error with git's own words.
    pub fn bytes(self) -> Result<Vec<u8>> {
        stdout_of(self.output()?)
    }

    /// Like [`Self::bytes`], for a question to which git answers "there is none" with status 1.
    pub fn bytes_if_found(self) -> Result<Option<Vec<u8>>> {
        let output = self.output()?;
        if output.status.code() == Some(1) {
            return Ok(None);
        }
        stdout_of(output).map(Some)
    }

    /// Like [`Self::bytes`], for output that holds no names or paths. It has no final newline.
    pub fn text(self) -> Result<String> {
        let bytes = self.bytes()?;
        Ok(String::from_utf8_lossy(&bytes)
            .trim_end_matches(['\r', '\n'])
            .into())
    }
}

/// What `git -c` has handed to a hook, in lower case. It is in a variable that gix does not read.
pub fn command_line_config() -> Vec<u8> {
    let settings = std::env::var_os("GIT_CONFIG_PARAMETERS").unwrap_or_default();
    settings.as_encoded_bytes().to_ascii_lowercase()
}

/// The first two numbers of what a git calls itself, as in `git version 2.50.1 (Apple Git-155)`.
pub fn git_version(git: &Path) -> Result<[u32; 2]> {
    let output = Command::new(git).arg("version").output();
    let line = stdout_of(output.context("cannot run git")?)?;
    let line = String::from_utf8_lossy(&line);
    let mut numbers = line
        .split([' ', '.', '\n'])
        .filter_map(|word| word.parse().ok());
    let version = numbers.next().zip(numbers.next());
    Ok(version
        .with_context(|| format!("cannot read '{}'", line.trim()))?
        .into())
}

fn stdout_of(output: Output) -> Result<Vec<u8>> {
    if !output.status.success() {
        bail!(
            "git failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
    }
    Ok(output.stdout)
}

/// Runs a program to its end with this input, which it need not read.
pub fn run_with_input(command: &mut Command, input: &[u8]) -> std::io::Result<Output> {
    let mut child = command.stdin(Stdio::piped()).spawn()?;
    let stdin = child.stdin.take().expect("stdin is piped");
    if input.len() <= PIPE_CAPACITY {
        write_and_close(stdin, input)?;
        return child.wait_with_output();
    }
    // More input could block on a program that is itself waiting for its output to be read.
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| write_and_close(stdin, input));
        let output = child.wait_with_output()?;
        writer.join().expect("writing does not panic")?;
        Ok(output)
    })
}

fn write_and_close(mut stdin: ChildStdin, input: &[u8]) -> std::io::Result<()> {
    match stdin.write_all(input) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
