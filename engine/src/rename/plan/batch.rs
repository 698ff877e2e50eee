//! The changes that one run makes to branches. The plan proposes them, and the journal keeps them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use gix::ObjectId;
use serde::{Deserialize, Serialize};

use crate::name::{BranchName, Remote};
use crate::rename::plan::record::Record;

/// Changes that are made together or not at all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Batch {
    pub(crate) moves: Vec<Move>,
    #[serde(default)]
    pub(crate) deletions: Vec<Deletion>,
    /// The deletions of an earlier batch that this one takes back.
    #[serde(default)]
    pub(crate) restorations: Vec<Deletion>,
    #[serde(flatten)]
    pub(crate) premises: Premises,
}

/// How things stood when a batch was planned. An undo, or a run that finishes it, goes by this.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Premises {
    /// The number of each remote's newest pull request.
    pub(crate) newest_requests: BTreeMap<Remote, u64>,
    /// By the name that it had then, the commits that a branch was at, here and on its remote.
    pub(crate) tips: BTreeMap<BranchName, Vec<Tip>>,
    /// Whether the user gave `--without-forge`.
    pub(crate) without_forge: bool,
}

/// Which batch an undo takes back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Undoing {
    pub(crate) number: u64,
    /// Its branches that have been deleted since, and so no longer wait to be undone.
    pub(crate) gone: BTreeSet<BranchName>,
}

/// One branch's change of name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "MoveAsJson", into = "MoveAsJson")]
pub struct Move {
    /// The old name.
    pub from: BranchName,
    /// The new name.
    pub to: BranchName,
    /// Where the name changes.
    pub route: Route,
}

/// Where a branch's name changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
    /// In this repository only.
    Local,
    /// Here and on a remote.
    Both(Remote),
    /// On a remote only.
    RemoteOnly(Remote),
    /// Here, along with its upstream, since someone else has changed it on this remote.
    Follow(Remote),
}

/// A finished branch's deletion, with all that it takes to bring the branch back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deletion {
    /// Its name.
    pub branch: BranchName,
    /// The local branch's tip, if that is deleted.
    pub local: Option<Tip>,
    /// The remote on which it is deleted, and its tip there.
    pub remote: Option<(Remote, Tip)>,
    /// Its config, and whatever else goes with it.
    pub(crate) records: Vec<Record>,
}

/// The commit that a branch points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Tip(pub ObjectId);

impl Batch {
    pub(crate) fn is_empty(&self) -> bool {
        self.branches().next().is_none()
    }

    /// The batch that takes this one back.
    pub(crate) fn reversed(&self) -> Self {
        Self {
            moves: self.moves.iter().map(Move::reversed).collect(),
            deletions: self.restorations.clone(),
            restorations: self.deletions.clone(),
            premises: self.premises.clone(),
        }
    }

    /// Each branch, under the name that it has before the batch.
    pub(crate) fn branches(&self) -> impl Iterator<Item = &BranchName> {
        let deleted = self.deletions.iter().chain(&self.restorations);
        let moved = self.moves.iter().map(|step| &step.from);
        moved.chain(deleted.map(|deletion| &deletion.branch))
    }

    /// Drops the changes that another batch has made. One stays if its local branch has not moved,
    /// or if the remote's commits have not come back on either side.
    pub(crate) fn subtract(&mut self, made: &Self) {
        let routes: HashMap<_, _> = made.moves.iter().map(|it| (&it.from, &it.route)).collect();
        self.moves.retain(|step| match routes.get(&step.from) {
            Some(route) => step.route.moves_here() && !route.moves_here(),
            None => true,
        });
        let restored: HashMap<_, _> = made
            .restorations
            .iter()
            .map(|it| (&it.branch, it))
            .collect();
        self.restorations.retain_mut(|deletion| {
            if let Some(restored) = restored.get(&deletion.branch) {
                deletion.local = None;
                (deletion.remote).take_if(|(_, tip)| restored.tips().any(|id| id == tip.0));
            }
            deletion.tips().next().is_some()
        });
    }

    /// Keeps the changes to those of [`Self::branches`] that are wanted.
    pub(crate) fn retain(&mut self, is_wanted: impl Fn(&BranchName) -> bool) {
        self.moves.retain(|step| is_wanted(&step.from));
        self.deletions.retain(|step| is_wanted(&step.branch));
        self.restorations.retain(|step| is_wanted(&step.branch));
    }
}

impl Move {
    fn reversed(&self) -> Self {
        Self {
            from: self.to.clone(),
            to: self.from.clone(),
            route: self.route.clone(),
        }
    }
}

impl Route {
    /// Whether a local branch changes its name.
    pub fn moves_here(&self) -> bool {
        !matches!(self, Self::RemoteOnly(_))
    }

    /// The remote to which the change is pushed.
    pub fn pushes_to(&self) -> Option<&Remote> {
        match self {
            Self::Both(remote) | Self::RemoteOnly(remote) => Some(remote),
            Self::Local | Self::Follow(_) => None,
        }
    }

    /// The remote that ends up with the new name, whoever pushed it.
    pub fn remote(&self) -> Option<&Remote> {
        match self {
            Self::Both(remote) | Self::RemoteOnly(remote) | Self::Follow(remote) => Some(remote),
            Self::Local => None,
        }
    }
}

impl Deletion {
    /// The commits that the branch was at, here and on the remote.
    pub(crate) fn tips(&self) -> impl Iterator<Item = ObjectId> {
        let on_remote = self.remote.as_ref().map(|&(_, tip)| tip);
        self.local.into_iter().chain(on_remote).map(|tip| tip.0)
    }
}

impl TryFrom<String> for Tip {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.parse() {
            Ok(id) => Ok(Self(id)),
            Err(_) => Err(format!("'{text}' is no commit id")),
        }
    }
}

impl From<Tip> for String {
    fn from(tip: Tip) -> Self {
        tip.0.to_string()
    }
}

#[derive(Serialize, Deserialize)]
struct MoveAsJson {
    from: BranchName,
    to: BranchName,
    remote: Option<Remote>,
    /// A journal of version 1 has none: there, a move with a remote is made on both sides.
    route: Option<String>,
}

impl From<Move> for MoveAsJson {
    fn from(Move { from, to, route }: Move) -> Self {
        let word = match route {
            Route::Local => "local",
            Route::Both(_) => "both",
            Route::RemoteOnly(_) => "remote-only",
            Route::Follow(_) => "follow",
        };
        Self {
            from,
            to,
            remote: route.remote().cloned(),
            route: Some(word.into()),
        }
    }
}

impl From<MoveAsJson> for Move {
    fn from(json: MoveAsJson) -> Self {
        let route = match (json.route.as_deref(), json.remote) {
            (_, None) => Route::Local,
            (Some("remote-only"), Some(remote)) => Route::RemoteOnly(remote),
            (Some("follow"), Some(remote)) => Route::Follow(remote),
            (_, Some(remote)) => Route::Both(remote),
        };
        let (from, to) = (json.from, json.to);
        Self { from, to, route }
    }
}
