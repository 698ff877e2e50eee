//! The own commits of many branches at once.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use anyhow::{Context, Result};
use gix::ObjectId;

use super::commit::{Commit, DEPTH, topic_of};
use crate::name::BranchName;
use crate::repo::Repo;
use crate::suggest::{Basis, Topic};

/// A branch with more commits than this is not taken for one person's.
const MOST_COMMITS_BY_ONE: usize = 2000;

/// The commits that some branches have, and the default branch lacks.
#[derive(Default)]
pub(in crate::rename) struct History {
    commits: HashMap<ObjectId, Commit>,
    /// Where a branch that is stacked on another stops being its own.
    tips: HashSet<ObjectId>,
}

impl History {
    /// Reads what the `wanted` tips have and the `bases` lack. With no base, nothing is known.
    pub(in crate::rename) fn read(
        repo: &Repo,
        wanted: &HashSet<ObjectId>,
        bases: &[ObjectId],
        tips: HashSet<ObjectId>,
    ) -> Result<Self> {
        if bases.is_empty() || wanted.is_empty() {
            return Ok(Self::default());
        }
        let mut range = String::new();
        for tip in wanted {
            writeln!(range, "{tip}")?;
        }
        for base in bases {
            writeln!(range, "^{base}")?;
        }
        let git = repo.git([
            "rev-list",
            "--stdin",
            "--ignore-missing",
            "--no-commit-header",
            "--encoding=UTF-8",
            "--format=%H %P<%ae>%s",
        ]);
        let mut commits = HashMap::new();
        for line in git.offline().input(range).text()?.lines() {
            let commit = parse(line).with_context(|| format!("git listed no commit in: {line}"))?;
            commits.insert(commit.id, commit);
        }
        Ok(Self { commits, tips })
    }

    /// Whether a branch has commits of its own, and this author wrote none of them.
    pub(in crate::rename) fn is_all_by_others(&self, tip: ObjectId, email: &str) -> bool {
        let mut own = self.own_line(tip);
        own.retain(|commit| !commit.is_merge());
        !own.is_empty() && !own.iter().any(|commit| is_by(commit, email))
    }

    /// Whether a branch has commits of its own, and this author wrote all of them, those that came
    /// with a merge included.
    pub(in crate::rename) fn is_all_by(&self, tip: ObjectId, email: &str) -> bool {
        let mut has_work = false;
        let mut seen = HashSet::from([tip]);
        let mut todo = vec![tip];
        while let Some(id) = todo.pop() {
            let Some(commit) = self.commits.get(&id) else {
                continue;
            };
            if seen.len() > MOST_COMMITS_BY_ONE || !(commit.is_merge() || is_by(commit, email)) {
                return false;
            }
            has_work |= !commit.is_merge();
            for &parent in &commit.parents {
                if !self.tips.contains(&parent) && seen.insert(parent) {
                    todo.push(parent);
                }
            }
        }
        has_work
    }

    /// What each branch is about, and what told its type.
    pub(in crate::rename) fn topics(
        &self,
        repo: &Repo,
        branches: &[(BranchName, ObjectId)],
    ) -> Result<Vec<(Topic, Basis)>> {
        branches
            .iter()
            .map(|(name, tip)| topic_of(repo, &name.to_str_lossy(), &self.own_line(*tip)))
            .collect()
    }

    /// A branch's own commits along its first parents, newest first.
    fn own_line(&self, tip: ObjectId) -> Vec<&Commit> {
        let mut line = Vec::new();
        let mut next = self.commits.get(&tip);
        while let Some(commit) = next
            && line.len() < DEPTH
        {
            line.push(commit);
            next = match commit.first_parent() {
                Some(parent) if !self.tips.contains(&parent) => self.commits.get(&parent),
                _ => None,
            };
        }
        line
    }
}

fn is_by(commit: &Commit, email: &str) -> bool {
    commit.email.eq_ignore_ascii_case(email)
}

/// Reads `ID PARENT...<EMAIL>SUBJECT`. git allows no `>` in an address.
fn parse(line: &str) -> Option<Commit> {
    let (ids, rest) = line.split_once('<')?;
    let (email, subject) = rest.split_once('>')?;
    let (id, parents) = ids.split_once(' ')?;
    let parents = parents.split_whitespace().map(|parent| parent.parse().ok());
    Some(Commit {
        id: id.parse().ok()?,
        parents: parents.collect::<Option<_>>()?,
        email: email.into(),
        subject: subject.into(),
    })
}
