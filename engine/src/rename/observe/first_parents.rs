//! The default branch's line of first parents. A branch whose tip is on it was never merged by a
//! merge commit: it is new, is behind, or was fast-forwarded.

use std::collections::HashSet;

use anyhow::Result;
use gix::ObjectId;

use crate::repo::Repo;

/// How much older than its parent a commit may seem, by a clock that is wrong.
const CLOCK_SKEW_SECONDS: i64 = 24 * 60 * 60;

/// Those of the `sought` commits that are on the line from one of `default_tips`.
///
/// Unless it `must_be_exact`, the search ends at a commit that is older than all of them.
pub(super) fn on_first_parent_line(
    repo: &Repo,
    default_tips: &[ObjectId],
    mut sought: HashSet<ObjectId>,
    must_be_exact: bool,
) -> Result<HashSet<ObjectId>> {
    let objects = repo.objects();
    let mut times = Vec::new();
    if !must_be_exact {
        for &id in &sought {
            times.push(seconds(&objects.find_commit(id)?).unwrap_or(0));
        }
    }
    let too_old = times
        .iter()
        .min()
        .map_or(i64::MIN, |time| time - CLOCK_SKEW_SECONDS);

    let (mut found, mut seen) = (HashSet::new(), HashSet::new());
    for &tip in default_tips {
        let mut next = Some(tip);
        while let Some(id) = next
            && !sought.is_empty()
            && seen.insert(id)
            && let Some(object) = objects.try_find_object(id)?
        {
            found.extend(sought.take(&id));
            let commit = object.try_into_commit()?;
            if seconds(&commit).is_some_and(|time| time < too_old) {
                break;
            }
            next = commit.parent_ids().next().map(gix::Id::detach);
        }
    }
    Ok(found)
}

/// `None` for a malformed date, which git accepts. That only makes the search longer.
fn seconds(commit: &gix::Commit<'_>) -> Option<i64> {
    Some(commit.time().ok()?.seconds)
}
