//! The files that some commits change.

use std::collections::BTreeSet;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::BString;

use crate::rename::observe::trees;

/// More files than this tell no more about a branch's type.
pub(super) const MOST_FILES: usize = 64;

/// Nor do more ranges of commits.
const MOST_RANGES: usize = 4;

/// The first few files that differ between the ends of each range. A range with no start begins at
/// a root commit. If the repository lacks an object, as a partial clone may, no file is known.
pub(super) fn changed_files(
    objects: &gix::Repository,
    ranges: &[(Option<ObjectId>, ObjectId)],
) -> Result<Vec<BString>> {
    let mut paths = BTreeSet::new();
    for &(start, end) in ranges.iter().take(MOST_RANGES) {
        let Some(found) = trees::differences(objects, start, end, MOST_FILES - paths.len())? else {
            return Ok(Vec::new());
        };
        paths.extend(found.into_iter().map(|difference| difference.path));
        if paths.len() >= MOST_FILES {
            break;
        }
    }
    Ok(paths.into_iter().collect())
}
