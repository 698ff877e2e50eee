//! What a branch is about, by its name and its work.

use std::collections::BTreeSet;

use anyhow::Result;
use gix::bstr::BString;

use super::commit::BranchCommit;
use crate::name::BranchName;
use crate::rename::observe::trees;
use crate::repo::Repo;
use crate::suggest::{Basis, Evidence, Topic};
use crate::verdict::Facts;

/// More files than this tell no more about a branch's type.
const MOST_FILES: usize = 64;

/// Nor do more stretches of commits between merges.
const MOST_STRETCHES: usize = 4;

/// A workspace's work that is in no commit yet.
#[derive(Clone, Debug, Default)]
pub struct Uncommitted {
    /// The subjects of the commits that a command is about to make.
    pub subjects: Vec<String>,
    /// The files that are changed, staged or new.
    pub files: Vec<BString>,
}

/// The topic of a branch, and what told its type. `line` is its own commits, newest first.
///
/// What is not yet committed counts only where the commits do not tell the type.
pub(crate) fn topic_of(
    repo: &Repo,
    branch: &BranchName,
    line: &[BranchCommit],
    uncommitted: &Uncommitted,
) -> Result<(Topic, Basis)> {
    let (topic, basis) = weigh(repo, branch, line, &Uncommitted::default())?;
    let has_more = !uncommitted.subjects.is_empty() || !uncommitted.files.is_empty();
    if basis == Basis::Commits || !has_more {
        return Ok((topic, basis));
    }
    weigh(repo, branch, line, uncommitted)
}

fn weigh(
    repo: &Repo,
    branch: &BranchName,
    line: &[BranchCommit],
    uncommitted: &Uncommitted,
) -> Result<(Topic, Basis)> {
    let rule = repo.required_rule()?;
    let work = line.iter().rev().filter(|commit| !commit.is_merge());
    let mut messages: Vec<&str> = work.map(|commit| commit.message.as_str()).collect();
    messages.extend(uncommitted.subjects.iter().map(String::as_str));
    let user = repo.user();
    let evidence = Evidence {
        text: &branch.to_str_lossy(),
        messages: &messages,
        user: user.as_deref(),
    };
    Topic::of(rule, &evidence, || {
        let mut files = changed_files(repo, line)?;
        files.extend(uncommitted.files.iter().take(MOST_FILES).cloned());
        Ok(files.into_iter().collect())
    })
}

/// The first few files that a line of commits changes. If the repository lacks an object, as a
/// partial clone may, no file is known.
fn changed_files(repo: &Repo, line: &[BranchCommit]) -> Result<BTreeSet<BString>> {
    // What a merge brings in is not the branch's work, so each stretch between two is compared alone.
    let stretches = line.rsplit(BranchCommit::is_merge);
    let ends = stretches.filter_map(|stretch| stretch.last().zip(stretch.first()));
    let mut paths = BTreeSet::new();
    for (oldest, newest) in ends.take(MOST_STRETCHES) {
        let (start, room) = (oldest.first_parent(), MOST_FILES - paths.len());
        let Some(found) = trees::differences(repo.objects(), start, newest.id, room)? else {
            return Ok(BTreeSet::new());
        };
        paths.extend(found.into_iter().map(|difference| difference.path));
        if paths.len() >= MOST_FILES {
            break;
        }
    }
    Ok(paths)
}
