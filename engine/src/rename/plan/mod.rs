//! A rename before it happens, as plain data.

pub(super) mod batch;
pub(super) mod command;
pub mod file;
pub(super) mod progress;
pub(super) mod record;
pub(super) mod request;
pub(super) mod skip;

use std::collections::HashSet;
use std::fmt;

use serde::{Serialize, Serializer};

use self::batch::{Batch, Deletion, Move, Premises, Undoing};
use self::command::as_argument;
use self::request::Pattern;
use self::skip::Skip;
use crate::name::{BranchName, Remote};
use crate::suggest::Basis;
use crate::text::{command_line, printable};

/// What would change, and what would not. As JSON, it is the output of `--json`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Plan {
    /// The branches that move.
    pub renames: Vec<Rename>,
    /// The branches that are deleted.
    pub pruned: Vec<Pruned>,
    /// The deleted branches that come back.
    #[serde(serialize_with = "as_sides")]
    pub restored: Vec<Deletion>,
    /// The branches that were selected, but stay.
    pub skipped: Vec<Skipped>,
    /// The branches that change on a remote although its forge did not say which pull requests are open.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without_forge: Vec<BranchName>,
    /// The Orca workspaces whose base loses its name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stacked_workspaces: Vec<StackedWorkspace>,
    /// The branches that are finished, but that an Orca workspace still has checked out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub finished_workspaces: Vec<BranchName>,
    /// The globs that match no branch at all.
    #[serde(skip)]
    pub unmatched: Vec<Pattern>,
    #[serde(skip)]
    pub(crate) premises: Premises,
    #[serde(skip)]
    pub(crate) undoing: Option<Undoing>,
}

/// An Orca workspace that was made from another branch.
#[derive(Clone, Debug, Serialize)]
pub struct StackedWorkspace {
    /// The workspace's branch.
    pub branch: BranchName,
    /// The branch that it was made from.
    pub base: BranchName,
}

/// One branch that moves.
#[derive(Clone, Debug, Serialize)]
pub struct Rename {
    /// The names, and where they change.
    #[serde(flatten)]
    pub step: Move,
    /// Where the new name's type came from.
    pub basis: Basis,
    /// Whether that type is only a guess.
    pub guessed: bool,
    /// Whether a worktree is on it.
    pub checked_out: bool,
    /// Whether a remote has it.
    pub published: bool,
    /// Whether it has commits of its own, and the default branch has those very commits.
    pub merged: bool,
    /// How it is known that the default branch has its work, if `--prune` could delete it.
    pub finished: Option<Proof>,
    /// Its last commit, if that was asked for.
    #[serde(flatten)]
    pub last_commit: Option<LastCommit>,
}

/// One branch that is deleted.
#[derive(Clone, Debug, Serialize)]
pub struct Pruned {
    /// Its name, and where it is deleted.
    #[serde(flatten, serialize_with = "as_side")]
    pub deletion: Deletion,
    /// How it is known that the default branch has its work. `None` if the user has given it up.
    pub finished: Option<Proof>,
    /// As for a [`Rename`].
    #[serde(flatten)]
    pub last_commit: Option<LastCommit>,
    /// The name that it would get instead, if the rule leaves it one.
    #[serde(skip)]
    pub otherwise: Option<BranchName>,
}

/// One branch that stays.
#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    /// Its name.
    pub branch: BranchName,
    /// Why it stays.
    #[serde(flatten, serialize_with = "as_code_and_sentence")]
    pub reason: Skip,
    /// The name that it would get, if only a flag is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<BranchName>,
    /// Whether the type in that name is only a guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guessed: Option<bool>,
    /// The remote that has it, if no local branch does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_on: Option<Remote>,
    /// As for a [`Rename`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished: Option<Proof>,
    /// As for a [`Rename`].
    #[serde(flatten)]
    pub last_commit: Option<LastCommit>,
    /// Whether the user gave its exact name.
    #[serde(skip)]
    pub is_named: bool,
}

/// How it is known that the default branch has a branch's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    /// The branch has no commits of its own: it is new, or its tip is on the default branch's line
    /// of first parents.
    NoCommits,
    /// It has the very commits.
    Ancestry,
    /// It has the same changes, from a squash or a rebase.
    Content,
}

/// The commit at a branch's tip.
#[derive(Clone, Debug, Serialize)]
pub struct LastCommit {
    /// The whole days since it was committed.
    pub age_days: i64,
    /// Its subject, as the author wrote it.
    pub subject: String,
}

impl fmt::Display for LastCommit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let age = match self.age_days {
            ..1 => "today".into(),
            1 => "1 day ago".into(),
            days @ ..61 => format!("{days} days ago"),
            days @ ..730 => format!("{} months ago", days * 12 / 365),
            days => format!("{} years ago", days / 365),
        };
        write!(f, "{age}: {}", printable(&self.subject))
    }
}

impl Skipped {
    pub(crate) fn new(branch: BranchName, reason: Skip) -> Self {
        Self {
            branch,
            reason,
            to: None,
            guessed: None,
            last_commit: None,
            only_on: None,
            finished: None,
            is_named: false,
        }
    }
}

impl Plan {
    /// Whether every branch stays as it is.
    pub fn changes_nothing(&self) -> bool {
        self.renames.is_empty() && self.pruned.is_empty() && self.restored.is_empty()
    }

    /// The command by which another clone does what this plan does on the remotes, and no more.
    pub fn command_for_teammates(&self) -> Option<String> {
        let mut deleted = Vec::new();
        for pruned in &self.pruned {
            if pruned.deletion.remote.is_some() && pruned.finished.is_some() {
                deleted.push(as_argument(&pruned.deletion.branch));
            }
        }
        let mut routes = self.renames.iter().map(|it| &it.step.route);
        if deleted.is_empty() && routes.all(|route| route.pushes_to().is_none()) {
            return None;
        }
        let follow = ["branchrule", "rename", "--follow"].map(String::from);
        let follow = command_line(follow.iter().chain(&deleted));
        Some(format!("git fetch --prune && {follow}"))
    }

    pub(crate) fn batch(&self) -> Batch {
        let deletions = self.pruned.iter().map(|pruned| pruned.deletion.clone());
        let mut batch = Batch {
            moves: self.renames.iter().map(|it| it.step.clone()).collect(),
            deletions: deletions.collect(),
            restorations: self.restored.clone(),
            premises: self.premises.clone(),
        };
        let changing: HashSet<_> = batch.branches().cloned().collect();
        batch
            .premises
            .tips
            .retain(|name, _| changing.contains(name));
        batch
    }
}

/// A deletion without the config that it keeps, which is nobody else's business.
#[derive(Serialize)]
struct DeletionAsJson<'a> {
    branch: &'a BranchName,
    local: bool,
    remote: Option<&'a Remote>,
}

fn sides(deletion: &Deletion) -> DeletionAsJson<'_> {
    DeletionAsJson {
        branch: &deletion.branch,
        local: deletion.local.is_some(),
        remote: deletion.remote.as_ref().map(|(remote, _)| remote),
    }
}

fn as_side<S: Serializer>(deletion: &Deletion, serializer: S) -> Result<S::Ok, S::Error> {
    sides(deletion).serialize(serializer)
}

fn as_sides<S: Serializer>(deletions: &[Deletion], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(deletions.iter().map(sides))
}

fn as_code_and_sentence<S: Serializer>(skip: &Skip, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("code", skip.code()), ("reason", &skip.to_string())])
}
