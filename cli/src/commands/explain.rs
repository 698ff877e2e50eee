//! `branchrule explain`.

use anstyle::Style;
use anyhow::Result;
use branchrule_claude_hook::answer::command::{self, JudgedBranch};
use branchrule_claude_hook::shell::Dialect;
use branchrule_engine::repo::Scope;
use branchrule_engine::suggest::Suggestion;
use branchrule_git_hooks::install::runs_git_hooks;

use crate::output::{self, BAD, FAINT, GOOD, NOTE, PLAIN, STRONG, stdout};
use crate::status::Status;

/// Show the branches that a shell command would create, and the verdict on each
#[derive(clap::Args)]
pub(super) struct ExplainArgs {
    /// Read the command as PowerShell
    #[arg(long)]
    powershell: bool,
    /// The command. It is read, and never run
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

impl ExplainArgs {
    pub(super) fn run(self) -> Result<Status> {
        let dialect = if self.powershell {
            Dialect::PowerShell
        } else {
            Dialect::Bash
        };
        let cwd = std::env::current_dir()?;
        let text = self.command.join(" ");
        let reading = command::read(&text, dialect, &cwd, Scope::Repository, runs_git_hooks)?;

        let rows: Vec<_> = reading.branches.iter().map(row).collect();
        if !rows.is_empty() {
            stdout(output::table(&rows))?;
        } else if reading.renames.is_empty() {
            stdout("The command names no new branch.")?;
        }
        for rename in &reading.renames {
            let (from, to) = (rename.from(), &rename.to);
            stdout(format_args!(
                "Before an agent's push, '{from}' would be renamed to {GOOD}{to}{GOOD:#}."
            ))?;
        }
        if let Some(reason) = &reading.protected_file {
            stdout(format_args!("{BAD}It would be denied:{BAD:#} {reason}"))?;
        } else if let Some(reason) = &reading.question {
            stdout(format_args!(
                "{NOTE}The user would be asked:{NOTE:#} {reason}"
            ))?;
        }
        Ok(Status::fine_if(!reading.is_denied()))
    }
}

fn row(branch: &JudgedBranch) -> [(Style, String); 4] {
    let decision = if branch.verdict.passes() {
        (GOOD, "pass".into())
    } else {
        (BAD, "deny".into())
    };
    let place = match (&branch.worktree, branch.is_push) {
        (Some(worktree), true) => format!("pushed from {}", output::path(worktree)),
        (Some(worktree), false) => format!("in {}", output::path(worktree)),
        (None, true) => "on the remote".into(),
        (None, false) => "in a computed folder".into(),
    };
    let verdict = &branch.verdict;
    let reason = match &branch.suggestion {
        Some(Suggestion::Name(name)) => format!("{verdict} Use {name}."),
        Some(Suggestion::Incomplete(name)) => format!("{verdict} {}", name.advice()),
        Some(Suggestion::NoneFree) | None => verdict.to_string(),
    };
    [
        decision,
        (STRONG, branch.name.to_string()),
        (FAINT, place),
        (PLAIN, reason),
    ]
}
