//! Branches and the commits that they point to.

use std::collections::BTreeMap;

use anyhow::Result;
use gix::ObjectId;

use crate::name::{BranchName, Remote};
use crate::repo::{RefValue, Repo, spelling};

pub(crate) type Tips = BTreeMap<BranchName, ObjectId>;

pub(crate) type RemoteTips = BTreeMap<Remote, Tips>;

/// Each remote's branches, as they were last fetched.
pub(crate) fn tracking_tips(repo: &Repo) -> Result<RemoteTips> {
    let mut remotes = RemoteTips::new();
    for remote in repo.remotes() {
        remotes.insert(
            remote.clone(),
            tips_of(spelling::tracking_branches(repo, remote)?),
        );
    }
    Ok(remotes)
}

/// The branches that point to a commit, and not to another branch.
pub(crate) fn tips_of(branches: Vec<(BranchName, RefValue)>) -> Tips {
    let mut tips = Tips::new();
    for (name, value) in branches {
        if let RefValue::Id(tip) = value {
            tips.insert(name, tip);
        }
    }
    tips
}
