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
    Taken(BranchName),
}

impl Skip {
    /// The word that scripts may rely on. The sentence may change.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Fine => "fine",
            Self::Busy(_) => "busy",
            Self::LongLived => "long-lived",
            Self::NoFolder => "no-folder",
            Self::NoCommits => "no-commits",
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
            Self::Taken(_) => "taken",
        }
    }
}

const BY_NAME: &str = "give its exact name";
const BY_GLOB: &str = "give its name, or a glob like 'FOLDER/*'";

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fine => write!(f, "its name is fine"),
            Self::Busy(operation) => write!(f, "it is in a {operation}"),
            Self::LongLived => write!(
                f,
                "it looks long-lived; add it to `allow` in the rule file, or {BY_NAME}"
            ),
            Self::NoFolder => write!(
                f,
                "it is published and has no / in its name, so others may rely on it; {BY_NAME}"
            ),
            Self::NoCommits => write!(
                f,
                "it has no commits of its own, so it may be new; to delete it, {BY_GLOB}"
            ),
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
                "it is published; --remote renames it on both sides, --local only here"
            ),
            Self::RemoteOnly(remote) => {
                write!(f, "only {remote} has it; --remote renames it there")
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
                "it is the head or base of an open pull request, which renaming would close"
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
            Self::NoFreeName => write!(f, "the rule leaves no free name for it"),
            Self::Gone => write!(f, "it no longer exists"),
            Self::Taken(name) => write!(f, "another branch is in the way of '{name}'"),
        }
    }
}
