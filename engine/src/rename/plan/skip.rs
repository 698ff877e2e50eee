//! Why a branch stays as it is.

use std::fmt;

use crate::name::{BranchName, Remote};
use crate::repo::Operation;
use crate::suggest::IncompleteName;

/// Why a branch stays.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Display` says what each means")]
pub enum Skip {
    Fine,
    Busy(Operation),
    LongLived,
    NoFolder,
    NoCommits,
    LandedWorkspace,
    CheckedOut,
    InAnotherWorktree,
    Incomplete,
    Unfinished,
    StackTool(String),
    MaybeRenamed { remote: Remote, command: String },
    Published,
    RemoteOnly(Remote),
    OtherAuthors,
    NotOnlyYours,
    OtherRemote(Remote),
    PullRequest,
    RequestRef,
    ForgeUnanswered(String),
    RemoteDefault,
    UnclearRemote,
    NotAtPushUrl(Remote),
    NeedsAName(IncompleteName),
    NoFreeName,
    Gone,
    Reused,
    ReusedOn(Remote),
    Taken(BranchName),
}

impl Skip {
    /// Why the branch stays, and a sentence on what the user can do, which may be empty.
    pub fn cause_and_remedy(&self) -> (String, String) {
        let text = self.to_string();
        let (cause, remedy) = text.split_once("; ").unwrap_or((&text, ""));
        let mut remedy = remedy.to_owned();
        if let Some(initial) = remedy.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        (cause.into(), remedy)
    }

    /// The word that scripts may rely on. The sentence may change.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Fine => "fine",
            Self::Busy(_) => "busy",
            Self::LongLived => "long-lived",
            Self::NoFolder => "no-folder",
            Self::NoCommits => "no-commits",
            Self::LandedWorkspace => "landed-workspace",
            Self::CheckedOut => "checked-out",
            Self::InAnotherWorktree => "in-another-worktree",
            Self::Incomplete => "incomplete",
            Self::Unfinished => "unfinished",
            Self::StackTool(_) => "stack-tool",
            Self::MaybeRenamed { .. } => "maybe-renamed",
            Self::Published => "published",
            Self::RemoteOnly(_) => "remote-only",
            Self::OtherAuthors => "other-authors",
            Self::NotOnlyYours => "not-only-yours",
            Self::OtherRemote(_) => "other-remote",
            Self::PullRequest => "pull-request",
            Self::RequestRef => "request-ref",
            Self::ForgeUnanswered(_) => "forge-unanswered",
            Self::RemoteDefault => "remote-default",
            Self::UnclearRemote => "unclear-remote",
            Self::NotAtPushUrl(_) => "not-at-push-url",
            Self::NeedsAName(_) => "needs-a-name",
            Self::NoFreeName => "no-free-name",
            Self::Gone => "gone",
            Self::Reused | Self::ReusedOn(_) => "reused",
            Self::Taken(_) => "taken",
        }
    }
}

const BY_NAME: &str = "to take it anyway, give its exact name";
const BY_GLOB: &str = "to take it anyway, give its name or a glob like 'FOLDER/*'";

/// Says why, and after a semicolon what the user can do.
impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fine => write!(f, "its name is fine; --to gives it another"),
            Self::Busy(operation) => write!(f, "it is in a {operation}; finish that first"),
            Self::LongLived => write!(
                f,
                "it looks long-lived; add it to `allow` in .branchrule.toml, or give its exact name to rename it"
            ),
            Self::NoFolder => write!(
                f,
                "it is published and has no / in its name, so others may rely on it; {BY_NAME}"
            ),
            Self::NoCommits => write!(
                f,
                "it has no commits of its own, so it may be new; {BY_GLOB}"
            ),
            Self::LandedWorkspace => write!(
                f,
                "its work has landed, and Orca finds the merged pull request by this name; {BY_NAME}"
            ),
            Self::CheckedOut => write!(f, "it is checked out; to delete it, leave it first"),
            Self::Unfinished => write!(f, "it has work that the default branch lacks"),
            Self::RequestRef => write!(
                f,
                "a pull request has its commits, and the forge did not say whether that is open"
            ),
            Self::StackTool(advice) => f.write_str(advice),
            Self::MaybeRenamed { remote, command } => write!(
                f,
                "it may have been renamed on {remote}; to follow, run: {command}"
            ),
            Self::Published => write!(
                f,
                "it is published; add --remote to change it on the remote too"
            ),
            Self::RemoteOnly(remote) => {
                write!(f, "only {remote} has it; add --remote to change it there")
            }
            Self::OtherAuthors => write!(
                f,
                "it is published, and its commits are all by others; {BY_GLOB}"
            ),
            Self::NotOnlyYours => {
                write!(f, "it has commits by others, or none of its own; {BY_GLOB}")
            }
            Self::OtherRemote(remote) => {
                write!(f, "{remote} is not where you push; {BY_NAME}")
            }
            Self::PullRequest => write!(
                f,
                "it is the head or base of an open pull request, which renaming would close; merge or close the request first"
            ),
            Self::ForgeUnanswered(why) => write!(
                f,
                "it may have an open pull request: {why}; --without-forge takes the risk"
            ),
            Self::RemoteDefault => write!(f, "it is the remote's default branch"),
            Self::UnclearRemote => write!(
                f,
                "it is published, but follows no single one of this repository's remotes"
            ),
            Self::NotAtPushUrl(remote) => write!(
                f,
                "it was fetched from {remote}, but is not at its push URL; --local renames it here"
            ),
            Self::NeedsAName(name) => write!(
                f,
                "the rule wants its {}, which nothing supplies; give it a name like {name} with --to",
                name.missing().join(" and its ")
            ),
            Self::NoFreeName => write!(
                f,
                "the rule leaves no free name for it; choose one with --to"
            ),
            Self::InAnotherWorktree => write!(
                f,
                "it is checked out in another worktree, and in this repository a commit made during \
                 the move could be lost; stop the work there, and then give its exact name"
            ),
            Self::Incomplete => write!(
                f,
                "it is not whole in this shallow or partial clone, so its deletion could not be \
                 undone; delete it from a full clone, or leave out --prune to rename it"
            ),
            Self::Reused => write!(
                f,
                "it seems to be another branch, which has taken the name since"
            ),
            Self::ReusedOn(remote) => write!(
                f,
                "it seems to be another branch on {remote}, which has taken the name since"
            ),
            Self::Gone => write!(f, "it no longer exists"),
            Self::Taken(name) => write!(f, "another branch is in the way of '{name}'"),
        }
    }
}
