//! What to do about a local branch whose push is refused. Every gate gives the same advice.

mod published_name;

use anyhow::Result;

use self::published_name::published_name;
use crate::name::{BranchName, Remote};
use crate::rename::observe::history;
use crate::rename::observe::successor::{Successor, Successors};
use crate::repo::Repo;
use crate::text::command_line;
use crate::verdict::Facts;

/// The way to a push that passes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    branch: BranchName,
    name: BranchName,
    way: Way,
    /// The remote lacks the branch, so the rename has to ask it and not believe the tracking ref.
    has_stale_tracking_ref: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Way {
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

/// The advice for a local branch whose name may not be pushed. `None` if no name is free.
pub fn for_push(repo: &Repo, branch: &BranchName) -> Result<Option<Advice>> {
    let successors = Successors::for_refused_push(repo, branch)?;
    let fresh_name = || history::name_for(repo, branch, &branch.to_str_lossy());
    let (name, way) = if repo.required_rule()?.is_local_only(branch) {
        let name = match published_name(repo, branch, &successors)? {
            Some(name) => Some(name),
            None => fresh_name()?,
        };
        (name, Way::PushUnderAnotherName)
    } else {
        match successors.of(branch)? {
            Some(Successor::Follows { remote, name }) => (Some(name), Way::Follow(remote)),
            Some(Successor::HistoryFits { remote, candidates }) => {
                (candidates.into_iter().next(), Way::FollowIfSame(remote))
            }
            None => (fresh_name()?, Way::Rename),
        }
    };
    let has_stale_tracking_ref = repo.is_on_remote(branch, None)?;
    Ok(name.map(|name| Advice {
        branch: branch.clone(),
        name,
        way,
        has_stale_tracking_ref,
    }))
}

impl Advice {
    /// The name that the branch is to have on the remote.
    pub fn name(&self) -> &BranchName {
        &self.name
    }

    /// Whether [`Self::command`] is itself the push, rather than a step before it.
    pub fn is_a_push(&self) -> bool {
        self.way == Way::PushUnderAnotherName
    }

    /// What to know before running [`Self::command`], where the name comes from the remote.
    pub fn note(&self) -> Option<String> {
        let Self { branch, name, .. } = self;
        match &self.way {
            Way::Follow(remote) => Some(format!("On '{remote}', '{branch}' is now {name}.")),
            Way::FollowIfSame(remote) => Some(format!(
                "'{remote}' has no '{branch}', but {name} there has some of its commits. \
                 If that is another branch, give --to a new name instead."
            )),
            Way::Rename | Way::PushUnderAnotherName => None,
        }
    }

    /// The command to paste. `is_current` says that the branch is checked out where it will run.
    pub fn command(&self, remote: &Remote, is_current: bool, audience: Audience) -> String {
        let (old, new) = (self.branch.to_string(), self.name.to_string());
        let mut rename = vec!["branchrule", "rename"];
        if self.has_stale_tracking_ref {
            rename.push("--remote");
        }
        rename.push(&old);
        let git_rename = command_line(["git", "branch", "-m", &old, &new]);
        match (&self.way, audience) {
            (Way::PushUnderAnotherName, _) => {
                let source = if is_current { "HEAD" } else { &old };
                let refspec = format!("{source}:{new}");
                command_line(["git", "push", "-u", &remote.to_string(), &refspec])
            }
            (Way::FollowIfSame(_), _) => command_line(rename.into_iter().chain(["--to", &new])),
            (Way::Rename | Way::Follow(_), Audience::Person) => command_line(rename),
            (Way::Rename, Audience::Agent) => git_rename,
            (Way::Follow(remote), Audience::Agent) => {
                let upstream = format!("{remote}/{new}");
                let follow = command_line(["git", "branch", "-u", &upstream, &new]);
                format!("{git_rename} && {follow}")
            }
        }
    }
}
