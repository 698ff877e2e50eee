//! Renaming an Orca workspace just before an agent pushes it.
//!
//! The hook runs outside the agent's sandbox, in which `pre-push` could not write git's config.

use std::path::PathBuf;

use anyhow::Result;
use branchrule_engine::name::{BranchName, Remote};
use branchrule_engine::rename::advice;
use branchrule_engine::rename::history::Uncommitted;
use branchrule_engine::rename::workspace::{AutoRenamed, DueRename};
use branchrule_engine::repo::Repo;

/// Whether git runs branchrule's hooks in a repository. Nothing is renamed where it does not.
pub type RunsGitHooks = fn(&Repo) -> Result<bool>;

/// A command would push a worktree's own branch, which is due for a rename.
#[derive(Clone, Debug)]
pub(super) struct DuePush {
    /// The top of the worktree.
    pub(super) top: PathBuf,
    pub(super) branch: BranchName,
    pub(super) remote: Remote,
    /// Whether the push finds the branch through `HEAD`, and so would work under any name.
    pub(super) is_through_head: bool,
    /// The messages of the commits that the command makes there first.
    pub(super) messages: Vec<String>,
}

/// A rename that the hook makes if it lets the command run.
#[derive(Debug)]
pub struct RenameBeforePush {
    pub(super) push: DuePush,
    work: Uncommitted,
    /// The name that the branch would get.
    pub to: BranchName,
}

impl DuePush {
    /// The rename, if the hook may make it and the evidence gives a whole name.
    pub(super) fn plan(self, runs_git_hooks: RunsGitHooks) -> Result<Option<RenameBeforePush>> {
        let Some(repo) = Repo::holding(&self.top)? else {
            return Ok(None);
        };
        let Some(due) = due_at_push(&repo, runs_git_hooks)? else {
            return Ok(None);
        };
        let work = Uncommitted {
            subjects: self.messages.clone(),
            ..due.uncommitted()?
        };
        let to = due.new_name(&work)?.into_name();
        Ok(to.map(|to| RenameBeforePush {
            push: self,
            work,
            to,
        }))
    }

    /// Whether the command would still work after a rename, which comes before all its steps.
    pub(super) fn survives_rename(&self, command: &str) -> bool {
        let name = self.branch.to_string();
        let spellings = [
            format!("{}/{name}", self.remote),
            format!("refs/heads/{name}"),
            name,
        ];
        // A commit's message may mention it.
        let mut command = command.to_owned();
        for message in &self.messages {
            command = command.replacen(message, " ", 1);
        }
        let is_separator = |c: char| c.is_whitespace() || "'\"`;&|()<>=:^~@".contains(c);
        let mut words = command.split(is_separator).flat_map(|it| it.split(".."));
        let names_it = words.any(|word| {
            let word = word.trim_start_matches(['.', '+']);
            spellings.iter().any(|spelling| spelling == word)
        });
        self.is_through_head && !names_it
    }
}

impl RenameBeforePush {
    /// The branch's present name.
    pub fn from(&self) -> &BranchName {
        &self.push.branch
    }

    pub(super) fn carry_out(&self) -> Result<Option<AutoRenamed>> {
        let Some(repo) = Repo::holding(&self.push.top)? else {
            return Ok(None);
        };
        let Some(due) = DueRename::at_push(&repo)? else {
            return Ok(None);
        };
        due.rename(&self.work)
    }
}

/// The rename that the hook would make before this worktree's branch is pushed.
pub(super) fn due_at_push(
    repo: &Repo,
    runs_git_hooks: RunsGitHooks,
) -> Result<Option<DueRename<'_>>> {
    match DueRename::at_push(repo)? {
        Some(due) if runs_git_hooks(repo)? => Ok(Some(due)),
        _ => Ok(None),
    }
}

/// The push that works whatever the branch is called by then.
pub(super) fn push_of_head(remote: &Remote) -> String {
    advice::push_command(remote, &["-u"], "HEAD")
}
