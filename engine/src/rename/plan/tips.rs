//! Branches and the commits that they point to.

use std::collections::BTreeMap;

use gix::ObjectId;

use crate::name::BranchName;
use crate::repo::RefValue;

pub(in crate::rename) type Tips = BTreeMap<BranchName, ObjectId>;

/// The branches that point to a commit, and not to another branch.
pub(in crate::rename) fn tips_of(branches: Vec<(BranchName, RefValue)>) -> Tips {
    let mut tips = Tips::new();
    for (name, value) in branches {
        if let RefValue::Id(tip) = value {
            tips.insert(name, tip);
        }
    }
    tips
}
