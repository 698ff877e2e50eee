//! A commit as far as naming needs it, and the topic of a branch with some of them.

use anyhow::Result;
use gix::ObjectId;

use super::changed_files::changed_files;
use crate::repo::Repo;
use crate::suggest::{Basis, Topic};
use crate::verdict::Facts;

/// The most commits that are read for one branch's type, which keeps a whole batch linear.
pub(super) const DEPTH: usize = 200;

pub(super) struct Commit {
    pub(super) id: ObjectId,
    pub(super) parents: Vec<ObjectId>,
    /// The author's.
    pub(super) email: String,
    pub(super) subject: String,
}

impl Commit {
    pub(super) fn first_parent(&self) -> Option<ObjectId> {
        self.parents.first().copied()
    }

    pub(super) fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

/// The topic of a branch, from the words of `text` and its own line of first parents, newest first.
pub(super) fn topic_of(repo: &Repo, text: &str, line: &[&Commit]) -> Result<(Topic, Basis)> {
    let work = line.iter().rev().filter(|commit| !commit.is_merge());
    let subjects: Vec<&str> = work.map(|commit| commit.subject.as_str()).collect();
    Topic::of_branch(repo.required_rule()?, text, &subjects, || {
        // What a merge brings in is not the branch's work, so each stretch between two is compared alone.
        let mut ranges = Vec::new();
        for stretch in line.rsplit(|commit| commit.is_merge()) {
            if let (Some(newest), Some(oldest)) = (stretch.first(), stretch.last()) {
                ranges.push((oldest.first_parent(), newest.id));
            }
        }
        changed_files(repo.objects(), &ranges)
    })
}
