//! Which branches a remote has, as far as this clone can tell.

use std::cell::OnceCell;
use std::collections::HashMap;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;

use crate::files;
use crate::name::{BranchName, Remote};
use crate::rename::observe::long_lived::is_long_lived;
use crate::rename::observe::tracking;
use crate::rename::plan::tips::{Tips, tips_of};
use crate::repo::Repo;
use crate::verdict::Facts;

/// Whether a remote has a branch.
#[derive(Clone, Copy)]
pub(super) enum Presence {
    /// It has, or nothing says otherwise.
    There,
    Absent,
    /// The last fetch did not find it, but had no `--prune` and left its tracking ref at this commit.
    /// The same is true of a branch that was first pushed after that fetch.
    MissedByLastFetch(ObjectId),
}

pub(super) struct RemoteBranches {
    pub(super) remote: Remote,
    pub(super) tips: Tips,
    /// Whether `tips` is the remote's own word, rather than the tracking refs.
    is_current: bool,
    has_well_named_work: OnceCell<bool>,
    last_fetch: OnceCell<HashMap<BranchName, ObjectId>>,
}

impl RemoteBranches {
    pub(super) fn fetched(repo: &Repo, remote: &Remote) -> Result<Self> {
        Ok(Self {
            remote: remote.clone(),
            tips: tips_of(repo.tracking_branches(remote)?),
            is_current: false,
            has_well_named_work: OnceCell::new(),
            last_fetch: OnceCell::new(),
        })
    }

    pub(super) fn heard(remote: &Remote, tips: &Tips) -> Self {
        Self {
            remote: remote.clone(),
            tips: tips.clone(),
            is_current: true,
            has_well_named_work: OnceCell::new(),
            last_fetch: OnceCell::new(),
        }
    }

    pub(super) fn presence(&self, repo: &Repo, branch: &BranchName) -> Result<Presence> {
        let Some(&tip) = self.tips.get(branch) else {
            // A clone of one branch keeps no tracking ref for the others that it pushes.
            let is_upstream = repo.upstream_remote(branch).as_ref() == Some(&self.remote);
            if is_upstream && !self.is_current && !tracking::is_tracked(repo, &self.remote, branch)
            {
                return Ok(Presence::There);
            }
            return Ok(Presence::Absent);
        };
        if self.is_current {
            return Ok(Presence::There);
        }
        let listed = self.last_fetch(repo)?;
        if listed.is_empty()
            || listed.contains_key(branch)
            || !tracking::is_tracked(repo, &self.remote, branch)
        {
            return Ok(Presence::There);
        }
        Ok(Presence::MissedByLastFetch(tip))
    }

    /// Whether any branch could be the new name of another.
    pub(super) fn has_well_named_work(&self, repo: &Repo) -> Result<bool> {
        if let Some(&known) = self.has_well_named_work.get() {
            return Ok(known);
        }
        let rule = repo.required_rule()?;
        let mut found = false;
        for name in self.tips.keys() {
            if rule.fault(name).is_none() && !is_a_base(repo, name)? && !repo.is_local(name)? {
                found = true;
                break;
            }
        }
        Ok(*self.has_well_named_work.get_or_init(|| found))
    }

    /// Whether the last fetch found a branch just where it is now.
    pub(super) fn is_as_last_fetched(&self, repo: &Repo, branch: &BranchName) -> Result<bool> {
        Ok(self.last_fetch(repo)?.get(branch) == self.tips.get(branch))
    }

    fn last_fetch(&self, repo: &Repo) -> Result<&HashMap<BranchName, ObjectId>> {
        if let Some(known) = self.last_fetch.get() {
            return Ok(known);
        }
        let content = files::read(&repo.git_dir().join("FETCH_HEAD"))?.unwrap_or_default();
        let git = repo.git(["ls-remote", "--get-url", "--"]);
        let url = git.byte_args([&self.remote]).bytes()?;
        let listed = full_fetch_of(&content, url.trim_end());
        Ok(self.last_fetch.get_or_init(|| listed))
    }
}

/// Whether all kinds of work start from a branch, as from `develop`. Its commits prove nothing.
pub(super) fn is_a_base(repo: &Repo, name: &BranchName) -> Result<bool> {
    Ok(repo.is_default(name)? || repo.required_rule()?.allows(name) || is_long_lived(name))
}

/// The branches in `FETCH_HEAD`. None, unless it holds a fetch of all the branches at this URL.
fn full_fetch_of(fetch_head: &[u8], url: &[u8]) -> HashMap<BranchName, ObjectId> {
    let mut branches = HashMap::new();
    let mut is_full = false;
    for line in fetch_head.lines() {
        if let Some((start, description)) = line.split_once_str("\tbranch '")
            && let Some((id, mark)) = start.split_once_str("\t")
            && let Some((name, source)) = description.split_once_str("' of ")
            && without_user_and_suffix(source) == without_user_and_suffix(url)
        {
            // A branch that is asked for by name is always marked for merging.
            is_full |= mark == b"not-for-merge";
            if let Ok(id) = ObjectId::from_hex(id) {
                branches.insert(BranchName::new(name), id);
            }
        }
    }
    if is_full { branches } else { HashMap::new() }
}

/// The part of a URL that git keeps when it writes one into `FETCH_HEAD`.
fn without_user_and_suffix(url: &[u8]) -> &[u8] {
    let url = url.split_once_str("://").map_or(url, |(_, rest)| rest);
    let url = url.split_once_str("@").map_or(url, |(_, rest)| rest);
    let url = url.trim_end_with(|character| character == '/');
    url.strip_suffix(b".git").unwrap_or(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_full_fetch_of_the_same_url_says_what_a_remote_lacks() {
        let id = "1".repeat(40);
        let fetch_head = format!(
            "{id}\t\tbranch 'main' of example.com:o/r\n\
             {id}\tnot-for-merge\tbranch 'feat/x' of example.com:o/r\n\
             {id}\tnot-for-merge\ttag 'v1' of example.com:o/r\n\
             {id}\t\tbranch 'asked' of https://example.com/o/fork\n"
        );
        for (url, count) in [
            ("git@example.com:o/r.git", 2),
            ("https://me@example.com/o/fork.git/", 0),
            ("git@example.com:o/other.git", 0),
        ] {
            let listed = full_fetch_of(fetch_head.as_bytes(), url.as_bytes());
            assert_eq!(listed.len(), count, "{url}");
        }
    }
}
