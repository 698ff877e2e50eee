//! What a branch is about, by its name and its work.

use anyhow::Result;
use gix::bstr::BString;

use super::changed_files::{MOST_FILES, changed_files};
use super::commit::BranchCommit;
use crate::name::BranchName;
use crate::repo::Repo;
use crate::suggest::{Basis, Evidence, Topic, configured_user};
use crate::verdict::Facts;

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
pub(in crate::rename) fn topic_of(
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
    let user = configured_user(rule, |key| repo.config(key));
    let evidence = Evidence {
        text: &branch.to_str_lossy(),
        messages: &messages,
        user: user.as_deref(),
    };
    Topic::of(rule, &evidence, || {
        // What a merge brings in is not the branch's work, so each stretch between two is compared alone.
        let mut ranges = Vec::new();
        for stretch in line.rsplit(BranchCommit::is_merge) {
            if let (Some(newest), Some(oldest)) = (stretch.first(), stretch.last()) {
                ranges.push((oldest.first_parent(), newest.id));
            }
        }
        let mut files = changed_files(repo.objects(), &ranges)?;
        files.extend(uncommitted.files.iter().take(MOST_FILES).cloned());
        files.sort();
        files.dedup();
        Ok(files)
    })
}
