//! Finding the rule in force: the first that exists of five places.
//!
//! A place that cannot be read ends the search with a broken rule. The next place may hold a rule
//! that the team has never chosen.

use anyhow::{Context, Result, bail};
use gix::ObjectId;

use super::found_rule::FoundRule;
use super::repository::Repo;
use super::{default_branch, worktrees};
use crate::rule::FILE_NAME;

/// What one commit has by way of a rule file.
enum CommittedFile {
    Absent,
    /// It has one, which this partial clone has not fetched. A hook must not use the network.
    NotFetched,
    Present(Vec<u8>),
}

/// The rule in force here.
pub fn find(repo: &Repo) -> &FoundRule {
    repo.found_rule.get_or_init(|| {
        let found = match own_rule(repo) {
            Ok(Some(own)) => own,
            Ok(None) => FoundRule::of_user(),
            Err(error) => FoundRule::unreadable(FILE_NAME, format_args!("{error:#}")),
        };
        log::debug!("the rule is from {}", found.origin);
        found
    })
}

fn own_rule(repo: &Repo) -> Result<Option<FoundRule>> {
    if let Some(dir) = repo.work_dir()
        && let Some(found) = FoundRule::in_file(&dir.join(FILE_NAME))
    {
        return Ok(Some(found));
    }
    if repo.is_linked_worktree()
        && let Some(dir) = worktrees::main_work_dir(repo)?
        && let Some(found) = FoundRule::in_file(&dir.join(FILE_NAME))
    {
        return Ok(Some(found));
    }
    committed_rule(repo)
}

fn committed_rule(repo: &Repo) -> Result<Option<FoundRule>> {
    let mut searched = Vec::new();
    let mut not_fetched = None;
    for name in default_branch::refs(repo)? {
        let Some(commit) = repo.tip(&name)?.filter(|commit| !searched.contains(commit)) else {
            continue;
        };
        searched.push(commit);
        let origin = format!("{name}:{FILE_NAME}");
        let file = rule_file_in(repo, commit);
        match file.with_context(|| format!("cannot read it from {name}"))? {
            CommittedFile::Present(bytes) => {
                return Ok(Some(FoundRule::from_bytes(&bytes, origin)));
            }
            CommittedFile::NotFetched => not_fetched = Some(origin),
            CommittedFile::Absent => {}
        }
    }
    let cause = "this partial clone lacks the file, until `git show` fetches it";
    Ok(not_fetched.map(|origin| FoundRule::unreadable(&origin, cause)))
}

fn rule_file_in(repo: &Repo, commit: ObjectId) -> Result<CommittedFile> {
    let Some(tree) = repo.tree_of(commit)? else {
        bail!("the commit {commit} is missing");
    };
    // Without the tree there is no sign of a file, and a clone always has the tree of its checkout.
    let Some(tree) = object_if_fetched(repo, tree)? else {
        return Ok(CommittedFile::Absent);
    };
    let tree = tree.try_into_tree()?;
    let entries = tree.decode()?.entries;
    let Some(entry) = entries.iter().find(|entry| entry.filename == FILE_NAME) else {
        return Ok(CommittedFile::Absent);
    };
    if !entry.mode.is_blob() {
        bail!("it is not a regular file there");
    }
    Ok(match object_if_fetched(repo, entry.oid.into())? {
        Some(blob) => CommittedFile::Present(blob.detach().data),
        None => CommittedFile::NotFetched,
    })
}

fn object_if_fetched(repo: &Repo, id: ObjectId) -> Result<Option<gix::Object<'_>>> {
    let object = repo.gix.try_find_object(id)?;
    if object.is_none() && !repo.is_partial_clone() {
        bail!("the object {id} is missing");
    }
    Ok(object)
}
