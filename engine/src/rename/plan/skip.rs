//! Why a branch stays as it is.

use strum::{Display, EnumDiscriminants, IntoStaticStr};

use crate::name::{BranchName, Remote};
use crate::repo::Operation;
use crate::suggest::IncompleteName;

/// Why a branch stays. It displays as the cause, and after a semicolon what the user can do.
///
/// Each variant's name is also its [code](Self::code), so it must not change.
#[derive(Clone, Debug, PartialEq, Eq, Display, EnumDiscriminants)]
#[strum_discriminants(name(SkipCode), vis(pub(crate)), derive(IntoStaticStr))]
#[strum_discriminants(strum(serialize_all = "kebab-case"))]
#[expect(missing_docs, reason = "its message says what each means")]
pub enum Skip {
    #[strum(to_string = "its name is fine; to give it another, use --to")]
    Fine,
    #[strum(to_string = "it is in a {0}; finish that first")]
    Busy(Operation),
    #[strum(to_string = "it looks long-lived; \
        add it to `allow` in .branchrule.toml, or give its exact name to rename it")]
    LongLived,
    #[strum(
        to_string = "it is published and has no / in its name, so others may rely on it; \
        to take it anyway, give its exact name"
    )]
    NoFolder,
    #[strum(to_string = "it has no commits of its own, so it may be new; \
        to take it anyway, give its name or a glob like 'FOLDER/*'")]
    NoCommits,
    #[strum(
        to_string = "its work has landed, and Orca finds the pull request by this name; \
        to take it anyway, give its exact name"
    )]
    LandedWorkspace,
    #[strum(to_string = "it is checked out; to delete it, leave it first")]
    CheckedOut,
    #[strum(to_string = "it is checked out in another worktree, \
        and in this repository a commit made during the move could be lost; \
        stop the work there, and then give its exact name")]
    InAnotherWorktree,
    #[strum(to_string = "it is not whole in this shallow or partial clone, \
        so its deletion could not be undone; \
        delete it from a full clone, or leave out --prune to rename it")]
    Incomplete,
    #[strum(to_string = "it has work that the default branch lacks")]
    Unfinished,
    #[strum(to_string = "{0}")]
    StackTool(String),
    #[strum(to_string = "it may have been renamed on {remote}; to follow, run: {command}")]
    MaybeRenamed { remote: Remote, command: String },
    #[strum(to_string = "it is published; add --remote to change it on the remote too")]
    Published,
    #[strum(to_string = "only {0} has it; add --remote to change it there")]
    RemoteOnly(Remote),
    #[strum(to_string = "it is published, and its commits are all by others; \
        to take it anyway, give its name or a glob like 'FOLDER/*'")]
    OtherAuthors,
    #[strum(to_string = "it has commits by others, or none of its own; \
        to take it anyway, give its name or a glob like 'FOLDER/*'")]
    NotOnlyYours,
    #[strum(to_string = "{0} is not where you push; to take it anyway, give its exact name")]
    OtherRemote(Remote),
    #[strum(to_string = "it is the head or base of an open pull request, \
        which renaming would close; merge or close the request first")]
    PullRequest,
    #[strum(to_string = "a pull request has its commits, \
        and the forge did not say whether that is open")]
    RequestRef,
    #[strum(to_string = "it may have an open pull request, and {0}; \
        to risk closing one, add --without-forge")]
    ForgeUnanswered(String),
    #[strum(to_string = "it is the remote's default branch")]
    RemoteDefault,
    #[strum(to_string = "it is published, but follows no single one of this repository's remotes")]
    UnclearRemote,
    #[strum(to_string = "it was fetched from {0}, but is not at its push URL; \
        add --local to change it only here")]
    NotAtPushUrl(Remote),
    #[strum(to_string = "the rule wants a part that nothing supplies; \
        give it a name like {0} with --to")]
    NeedsAName(IncompleteName),
    #[strum(to_string = "the rule leaves no free name for it; choose one with --to")]
    NoFreeName,
    #[strum(to_string = "it no longer exists")]
    Gone,
    #[strum(to_string = "it seems to be another branch, which has taken the name since")]
    Reused,
    #[strum(to_string = "it seems to be another branch on {0}, which has taken the name since")]
    #[strum_discriminants(strum(serialize = "reused"))]
    ReusedOn(Remote),
    #[strum(to_string = "another branch is in the way of '{0}'")]
    Taken(BranchName),
}

impl Skip {
    /// The word that scripts may rely on. The sentence may change.
    pub fn code(&self) -> &'static str {
        SkipCode::from(self).into()
    }
}
