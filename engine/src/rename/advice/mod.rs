//! What to do about a local branch whose push is refused. Every gate gives the same advice.

mod commands;
mod published_name;

use anyhow::Result;

pub use self::commands::{git_rename_command, push_command};
use self::published_name::published_name;
use crate::name::{BranchName, RefName, Remote};
use crate::rename::observe::history::{self, Uncommitted};
use crate::rename::observe::successor::{Successor, Successors};
pub use crate::rename::plan::command::rename_command;
use crate::repo::Repo;
use crate::suggest::Suggestion;
use crate::text::command_line;
use crate::verdict::Facts;

/// The way to a push that passes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PushAdvice {
    branch: BranchName,
    name: BranchName,
    step: NextStep,
    /// The remote lacks the branch, so the rename has to ask it and not believe the tracking ref.
    has_stale_tracking_ref: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum NextStep {
    Rename,
    /// The remote has the branch under the new name already.
    Follow(Remote),
    /// It has a branch that shares this one's commits, and may be the same one.
    FollowIfSame(Remote),
    /// A tool will look the branch up by its name, so only the remote's copy gets a good one.
    PushUnderAnotherName,
}

/// Who is to run a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Someone at a shell, where `branchrule` is on `PATH`.
    Person,
    /// An agent, whose shell may know only git.
    Agent,
}

/// The advice for a local branch whose name may not be pushed, if there is a whole name for it.
pub fn for_refused_push(repo: &Repo, branch: &BranchName) -> Result<Suggestion<PushAdvice>> {
    let successors = Successors::for_refused_push(repo, branch)?;
    let (known_name, step) = if repo.required_rule()?.is_local_only(branch) {
        let name = published_name(repo, branch, &successors)?;
        (name, NextStep::PushUnderAnotherName)
    } else {
        match successors.of(branch)? {
            Some(Successor::Follows { remote, name }) => (Some(name), NextStep::Follow(remote)),
            Some(Successor::HistoryFits { remote, candidates }) => (
                candidates.into_iter().next(),
                NextStep::FollowIfSame(remote),
            ),
            None => (None, NextStep::Rename),
        }
    };
    let suggestion = match known_name {
        Some(name) => Suggestion::Name(name),
        None => history::suggest_for(repo, branch, &Uncommitted::default())?,
    };
    let has_stale_tracking_ref = repo.is_on_remote(branch, None)?;
    Ok(suggestion.map(|name| PushAdvice {
        branch: branch.clone(),
        name,
        step,
        has_stale_tracking_ref,
    }))
}

impl PushAdvice {
    /// The name that the branch is to have on the remote.
    pub fn name(&self) -> &BranchName {
        &self.name
    }

    /// Whether [`Self::command`] is itself the push, rather than a step before it.
    pub fn is_a_push(&self) -> bool {
        self.step == NextStep::PushUnderAnotherName
    }

    /// Whether the branch is to get a name that no remote has yet.
    pub fn is_a_fresh_rename(&self) -> bool {
        self.step == NextStep::Rename
    }

    /// What to know before running [`Self::command`], where the name comes from the remote.
    pub fn note(&self) -> Option<String> {
        let Self { branch, name, .. } = self;
        match &self.step {
            NextStep::Follow(remote) => Some(format!("On '{remote}', '{branch}' is now {name}.")),
            NextStep::FollowIfSame(remote) => Some(format!(
                "'{remote}' has no '{branch}', but the branch after --to has some of its commits. \
                 If that is other work, give --to a new name instead."
            )),
            NextStep::Rename | NextStep::PushUnderAnotherName => None,
        }
    }

    /// The command to paste. `is_current` says that the branch is checked out where it will run.
    pub fn command(&self, remote: &Remote, is_current: bool, audience: Audience) -> String {
        let new = self.name.to_string();
        let mut options = Vec::new();
        if self.has_stale_tracking_ref {
            options.push("--remote");
        }
        let git_rename = git_rename_command(&self.branch, &self.name);
        match (&self.step, audience) {
            (NextStep::PushUnderAnotherName, _) => self.push_under_new_name(remote, is_current),
            (NextStep::FollowIfSame(_), _) => {
                options.extend(["--to", &new]);
                rename_command(&self.branch, &options)
            }
            (_, Audience::Person) => rename_command(&self.branch, &options),
            (NextStep::Rename, Audience::Agent) => git_rename,
            (NextStep::Follow(remote), Audience::Agent) => {
                let upstream = format!("{remote}/{new}");
                let follow = command_line(["git", "branch", "-u", &upstream, &new]);
                format!("{git_rename} && {follow}")
            }
        }
    }

    /// The push that gives only the remote's copy the new name.
    pub fn push_under_new_name(&self, remote: &Remote, is_current: bool) -> String {
        // A short name could be taken for an option, for a tag, or with a `+` for a forced push.
        let source = if is_current {
            "HEAD".into()
        } else {
            RefName::local(&self.branch).to_string()
        };
        push_command(remote, &["-u"], &format!("{source}:{}", self.name))
    }
}
