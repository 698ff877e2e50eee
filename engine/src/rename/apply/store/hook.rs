//! Calling the user's `reference-transaction` hook for the refs that we write, as git would for its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, anyhow};
use gix::bstr::ByteSlice;
use tempfile::NamedTempFile;

use super::refs::LocalRefs;
use crate::files::STAGED_PREFIX;
use crate::hint::WithHint;
use crate::name::RefName;
use crate::platform;
use crate::rename::apply::step::BranchStep;
use crate::repo::{Repo, SKIP_VARIABLE, git_version, run_with_input};
use crate::text::command_line;

const HOOK: &str = "reference-transaction";

/// From these versions on, git can give input to a hook for us, and calls this one before it locks.
const PASSES_INPUT: [u32; 2] = [2, 40];
const SAYS_PREPARING: [u32; 2] = [2, 54];

/// Runs `change` if the hook agrees to the steps, and then tells it how that went.
pub(super) fn guard(
    repo: &Repo,
    steps: &[BranchStep<'_>],
    change: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let Some(hook) = TransactionHook::find(repo, steps)? else {
        return change();
    };
    let changed = hook.prepare().and_then(|()| change());
    hook.end(changed.as_ref().map_or("aborted", |()| "committed"));
    changed
}

/// Fails if the hook refuses the steps. None is taken.
pub(super) fn rehearse(repo: &Repo, steps: &[BranchStep<'_>]) -> Result<()> {
    let Some(hook) = TransactionHook::find(repo, steps)? else {
        return Ok(());
    };
    let agreed = hook.prepare();
    hook.end("aborted");
    agreed
}

struct TransactionHook<'a> {
    repo: &'a Repo,
    file: PathBuf,
    git_version: [u32; 2],
    /// A line of `OLD NEW REF` for each ref.
    input: Vec<u8>,
}

impl<'a> TransactionHook<'a> {
    fn find(repo: &'a Repo, steps: &[BranchStep<'_>]) -> Result<Option<Self>> {
        let mut file = repo.common_dir().join("hooks").join(HOOK);
        if repo.config("core.hooksPath").is_some() {
            let git = repo.git(["rev-parse", "--path-format=absolute", "--git-path"]);
            let path = git.args([format!("hooks/{HOOK}")]).bytes()?;
            file = platform::os_string(path.strip_suffix(b"\n").unwrap_or(&path)).into();
        }
        // A recent git also takes hooks from its config.
        if steps.is_empty() || !(platform::is_executable(&file) || repo.has_config_section("hook"))
        {
            return Ok(None);
        }
        let mut input = Vec::new();
        for (step, tip) in LocalRefs::read(repo)?.unfinished(steps) {
            let none = tip.kind().null();
            for (name, old, new) in [(step.old_name(), tip, none), (step.new_name(), none, tip)] {
                if let Some(name) = name.map(RefName::local) {
                    input.extend(
                        [format!("{old} {new} ").as_bytes(), name.as_ref(), b"\n"].concat(),
                    );
                }
            }
        }
        Ok(Some(Self {
            repo,
            file,
            git_version: git_version(Path::new("git"))?,
            input,
        }))
    }

    fn prepare(&self) -> Result<()> {
        if self.git_version >= SAYS_PREPARING {
            self.call("preparing")?;
        }
        self.call("prepared")
    }

    /// git too goes on, whatever the hook says to this.
    fn end(&self, state: &str) {
        if let Err(error) = self.call(state) {
            log::debug!("{error:#}");
        }
    }

    fn call(&self, state: &str) -> Result<()> {
        let output = if self.git_version >= PASSES_INPUT {
            // The next run clears this away with the staged files, if this one is killed.
            let mut input = NamedTempFile::with_prefix_in(STAGED_PREFIX, self.repo.common_dir())?;
            input
                .write_all(&self.input)
                .context("cannot write the input for a git hook")?;
            let git = self
                .repo
                .git(["hook", "run", "--ignore-missing", "--to-stdin"]);
            let git = git.args([input.path()]).args([HOOK, "--", state]);
            git.env(SKIP_VARIABLE, "1").output()?
        } else if platform::is_executable(&self.file) {
            let mut command = platform::shell(&command_line([self.file.display()]));
            command.arg(state).env(SKIP_VARIABLE, "1");
            command.current_dir(self.repo.work_dir().unwrap_or(self.repo.git_dir()));
            command.stdout(Stdio::piped()).stderr(Stdio::piped());
            run_with_input(&mut command, &self.input).context("cannot run a git hook")?
        } else {
            return Ok(());
        };
        if output.status.success() {
            return Ok(());
        }
        let mut refusal = format!("this repository's {HOOK} hook refused the change");
        let said = [output.stdout, output.stderr].concat();
        if !said.trim().is_empty() {
            refusal = format!("{refusal}: {}", said.trim().as_bstr());
        }
        Err(anyhow!(refusal).with_hint("To rename only some branches, give their names."))
    }
}
