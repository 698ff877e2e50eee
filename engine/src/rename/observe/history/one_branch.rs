//! The name for one branch, in the time that a hook has.
//!
//! Asking which commits the default branch lacks takes a walk back to the fork, however old that
//! is. The reflogs already know: the branch's own says where it began, and those of its bases hold
//! each commit that it can have been rebased onto.

use std::collections::{HashSet, VecDeque};

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;

use super::commit::{Commit, DEPTH, topic_of};
use crate::name::{BranchName, Namespace, REMOTES, RefName};
use crate::repo::{ReflogEntry, Repo};
use crate::suggest::Namer;
use crate::verdict::Facts;

/// How many of the bases' latest commits are read, for a fork at one that no reflog holds.
const RECENT_COMMITS: usize = 64;

/// The name for one local branch, from the words of `text` and the branch's own commits. The
/// branch's present name counts as free. `None` if the rule leaves no name, or only one with a
/// placeholder in it.
pub fn name_for(repo: &Repo, branch: &BranchName, text: &str) -> Result<Option<BranchName>> {
    let Some(tip) = repo.tip(&RefName::local(branch))? else {
        return Ok(None);
    };
    let line = own_line(repo, branch, tip)?;
    let (topic, _) = topic_of(repo, text, &Vec::from_iter(&line))?;
    let suggestion = Namer::new(repo.required_rule()?).suggestion(&topic, &mut 1, |name| {
        let mut near = repo.branches_near(name)?;
        near.retain(|other| other != branch);
        Ok(Namespace::new(&near).availability(name))
    })?;
    let usable = suggestion.filter(|suggestion| !suggestion.has_placeholder);
    Ok(usable.map(|suggestion| suggestion.name))
}

/// A branch's own commits along its first parents, newest first.
fn own_line(repo: &Repo, branch: &BranchName, tip: ObjectId) -> Result<Vec<Commit>> {
    let reflog = repo.reflog(&RefName::local(branch))?;
    let creation = reflog.first().filter(|entry| is_creation(entry));
    let mut foreign: HashSet<ObjectId> = creation.iter().map(|entry| entry.id).collect();
    if creation.is_none() || !reflog[1..].iter().all(brings_nothing_foreign) {
        foreign.extend(commits_of(repo, &bases_of(repo, branch)?)?);
    }

    let mut line = Vec::new();
    let mut next = Some(tip);
    while let Some(id) = next
        && line.len() < DEPTH
    {
        if foreign.contains(&id) {
            return Ok(line);
        }
        // A shallow clone lacks the oldest commits.
        let Some(commit) = read(repo, id)? else {
            break;
        };
        next = commit.first_parent();
        line.push(commit);
    }
    // The fork is out of sight, so only what was committed on this branch is surely its own.
    let committed = reflog.iter().filter(|entry| is_commit(entry)).count();
    line.truncate(committed.max(1));
    Ok(line)
}

fn is_creation(entry: &ReflogEntry) -> bool {
    entry.message.starts_with(b"branch: Created from ")
}

fn is_commit(entry: &ReflogEntry) -> bool {
    entry.message.starts_with(b"commit: ") || entry.message.starts_with(b"commit (initial): ")
}

fn brings_nothing_foreign(entry: &ReflogEntry) -> bool {
    is_commit(entry) || entry.message.starts_with(b"Branch: renamed ")
}

/// The refs of the default branch, and of the one in `branch.NAME.base`, which Orca sets.
fn bases_of(repo: &Repo, branch: &BranchName) -> Result<Vec<RefName>> {
    let mut bases = Vec::new();
    for name in repo.default_branches()? {
        bases.extend(repo.refs_named(name));
    }
    if let Some(base) = repo.branch_config(branch, "base") {
        if base.starts_with(b"refs/") {
            bases.push(RefName::new(base));
        } else {
            bases.push(RefName::new(REMOTES).join(&base));
            bases.extend(repo.refs_named(&BranchName::new(base)));
        }
    }
    bases.sort();
    bases.dedup();
    Ok(bases)
}

/// Some commits of these refs: each that they have been at, and the latest.
fn commits_of(repo: &Repo, refs: &[RefName]) -> Result<HashSet<ObjectId>> {
    let mut known = HashSet::new();
    let mut todo = VecDeque::new();
    for name in refs {
        if let Some(tip) = repo.tip(name)? {
            todo.push_back(tip);
            known.extend(repo.reflog(name)?.iter().map(|entry| entry.id));
        }
    }
    let mut recent = HashSet::new();
    while let Some(id) = todo.pop_front()
        && recent.len() < RECENT_COMMITS
    {
        if recent.insert(id)
            && let Some(commit) = read(repo, id)?
        {
            todo.extend(commit.parents);
        }
    }
    known.extend(recent);
    Ok(known)
}

/// A commit, if the repository has it.
fn read(repo: &Repo, id: ObjectId) -> Result<Option<Commit>> {
    let Some(object) = repo.objects().try_find_object(id)? else {
        return Ok(None);
    };
    let commit = object.try_to_commit_ref()?;
    Ok(Some(Commit {
        id,
        parents: commit.parents().collect(),
        email: commit.author()?.email.to_string(),
        subject: commit.message().summary().to_str_lossy().into(),
    }))
}
