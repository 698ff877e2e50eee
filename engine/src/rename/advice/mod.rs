//! What to do about a local branch whose push is refused. Every gate gives the same advice.

mod new_name;
mod published_name;
mod taken_name;

use anyhow::Result;

use self::new_name::suggest_unless_known;
pub use self::new_name::{suggest_for, suggest_for_each};
use self::published_name::published_name;
pub use self::taken_name::{free_name, is_someone_elses, was_named_by_us};
use crate::name::{BranchName, RefName, Remote};
use crate::rename::observe::history::Uncommitted;
use crate::rename::observe::successor::{Successor, Successors};
pub use crate::rename::plan::command::{
    git_rename_command, how_to_open_a_request, push_command, rename_command,
};
use crate::repo::Repo;
use crate::suggest::Suggestion;
use crate::text::command_line;
use crate::verdict::Facts;

/// The way to a push that passes.
#[derive(Clone, Debug)]
pub struct PushAdvice {
    /// The name that the branch is to have on the remote.
    pub suggestion: Suggestion,
    /// How it gets that name.
    pub step: NextStep,
    branch: BranchName,
    remote: Remote,
    /// Whether the branch is checked out where the command will run.
    is_current: bool,
    /// The remote lacks the branch, so the rename has to ask it and not believe the tracking ref.
    has_stale_tracking_ref: bool,
}

/// How a branch gets the name under which it may be pushed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NextStep {
    /// It is renamed, to a name that no remote has yet.
    Rename,
    /// This remote has the branch under the new name already.
    Follow(Remote),
    /// This remote has a branch that shares its commits, and may be the same one.
    FollowIfSame(Remote),
    /// A tool will look the branch up by its name, so only the remote's copy gets a good one.
    PushUnderAnotherName,
}

impl PushAdvice {
    /// The advice for a local branch that may not be pushed to `remote` under its name.
    pub fn new(
        repo: &Repo,
        branch: &BranchName,
        remote: &Remote,
        is_current: bool,
    ) -> Result<Self> {
        let successors = Successors::for_refused_push(repo, branch)?;
        let (known_name, step) = if repo.required_rule()?.is_local_only(branch) {
            let name = published_name(repo, branch, &successors)?;
            (name, NextStep::PushUnderAnotherName)
        } else {
            match successors.of(branch)? {
                Some(Successor::Follows { remote, name }) => (Some(name), NextStep::Follow(remote)),
                Some(Successor::Possible { remote, candidates }) => (
                    candidates.into_iter().next(),
                    NextStep::FollowIfSame(remote),
                ),
                None => (None, NextStep::Rename),
            }
        };
        let known_name = |_: &_| Ok(known_name.clone());
        let mut names = suggest_unless_known(repo, &[branch], &Uncommitted::default(), known_name)?;
        Ok(Self {
            suggestion: names.remove(0),
            step,
            branch: branch.clone(),
            remote: remote.clone(),
            is_current,
            has_stale_tracking_ref: repo.is_on_remote(branch, None)?,
        })
    }

    /// What to know before running the command, where the name comes from the remote.
    pub fn note(&self) -> Option<String> {
        let (branch, name) = (&self.branch, self.suggestion.name()?);
        match &self.step {
            NextStep::Follow(remote) => Some(format!("On '{remote}', '{branch}' is now {name}.")),
            NextStep::FollowIfSame(remote) => Some(format!(
                "'{remote}' has no '{branch}', but the branch after --to has some of its commits. \
                 If that is other work, give --to a new name instead."
            )),
            NextStep::Rename | NextStep::PushUnderAnotherName => None,
        }
    }

    /// The command that takes the step, for someone who has `branchrule` on `PATH`.
    pub fn command(&self, new: &BranchName) -> String {
        if self.step == NextStep::PushUnderAnotherName {
            return self.push_as(new);
        }
        let new = new.to_string();
        let mut options = Vec::new();
        if self.has_stale_tracking_ref {
            options.push("--remote");
        }
        // In both cases `rename` would not choose the name by itself.
        if matches!(self.step, NextStep::FollowIfSame(_)) || self.suggestion.name().is_none() {
            options.extend(["--to", &new]);
        }
        rename_command(&self.branch, &options)
    }

    /// What an agent is to do, in sentences.
    pub fn steps_for_agent(&self) -> String {
        let keeps_its_name = self.step == NextStep::PushUnderAnotherName;
        let step = match self.suggestion.name() {
            Some(new) if keeps_its_name => format!(
                "It keeps its name here, so push it with `{}`. {}",
                self.push_as(new),
                how_to_open_a_request(new)
            ),
            Some(new) => format!(
                "Rename it before the push, with `{}`.",
                self.command_for_agent(new)
            ),
            None if keeps_its_name => {
                "The branch keeps its name here, so push it to a good one.".into()
            }
            None => "Then rename the branch with `git branch -m`.".into(),
        };
        match self.note() {
            Some(note) => format!("{note} {step}"),
            None => step,
        }
    }

    /// Like [`Self::command`], for a shell that may know only git.
    fn command_for_agent(&self, new: &BranchName) -> String {
        let rename = git_rename_command(&self.branch, new);
        match &self.step {
            NextStep::Rename => rename,
            NextStep::Follow(remote) => {
                let upstream = format!("{remote}/{new}");
                let follow = command_line(["git", "branch", "-u", &upstream, &new.to_string()]);
                format!("{rename} && {follow}")
            }
            NextStep::FollowIfSame(_) | NextStep::PushUnderAnotherName => self.command(new),
        }
    }

    /// The push that gives only the remote's copy the new name.
    pub fn push_as(&self, new: &BranchName) -> String {
        // A short name could be taken for an option, for a tag, or with a `+` for a forced push.
        let source = if self.is_current {
            "HEAD".into()
        } else {
            RefName::local(&self.branch).to_string()
        };
        push_command(&self.remote, &["-u"], &format!("{source}:{new}"))
    }
}
