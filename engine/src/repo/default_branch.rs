//! The default branch, and the remotes whose word on it counts.
//!
//! Any other remote may be a deploy target or a stranger's fork, whose `main` says nothing of ours.

use anyhow::Result;

use super::ref_value::RefValue;
use super::repository::Repo;
use crate::name::{BranchName, RefName, Remote};

const ORIGIN: &str = "origin";
const UPSTREAM: &str = "upstream";

/// The remotes on which work is merged: the one that the default branch follows, and `upstream`.
pub fn remotes(repo: &Repo) -> Result<Vec<Remote>> {
    let mut remotes = vec![remote_of_default_branch(repo)?, Remote::new(UPSTREAM)];
    remotes.dedup();
    remotes.retain(|remote| repo.remotes().contains(remote));
    Ok(remotes)
}

/// The branches that the HEADs of the [main remotes](remotes) name, or else the first
/// likely name that exists. There are two only if those remotes disagree.
pub fn names(repo: &Repo) -> Result<&[BranchName]> {
    if let Some(known) = repo.default_branches.get() {
        return Ok(known);
    }
    let mut defaults = Vec::new();
    for remote in remotes(repo)? {
        defaults.extend(head_of(repo, &remote)?);
    }
    defaults.dedup();
    if defaults.is_empty() {
        defaults.extend(likely_default_branch(repo)?);
    }
    Ok(repo.default_branches.get_or_init(|| defaults))
}

/// The refs that the default branch may have: its local one, then those of the main remotes.
pub fn refs(repo: &Repo) -> Result<Vec<RefName>> {
    let remotes = remotes(repo)?;
    let mut refs = Vec::new();
    for name in names(repo)? {
        refs.push(RefName::local(name));
        refs.extend(remotes.iter().map(|remote| RefName::tracking(remote, name)));
    }
    Ok(refs)
}

/// The commits at which those of its [`refs`] that exist are.
pub(crate) fn tips(repo: &Repo) -> Result<Vec<gix::ObjectId>> {
    let mut tips = Vec::new();
    for name in refs(repo)? {
        tips.extend(repo.tip(&name)?);
    }
    Ok(tips)
}

fn remote_of_default_branch(repo: &Repo) -> Result<Remote> {
    if let [only] = repo.remotes() {
        return Ok(only.clone());
    }
    let origin = Remote::new(ORIGIN);
    let mut likely = Vec::from_iter(head_of(repo, &origin)?);
    if likely.is_empty() {
        likely.extend(head_of(repo, &Remote::new(UPSTREAM))?);
        likely.extend(likely_default_branch(repo)?);
    }
    // `git clone --origin NAME` leaves no `origin`.
    if !repo.remotes().contains(&origin) {
        for remote in repo.remotes() {
            likely.extend(head_of(repo, remote)?);
        }
    }
    let followed = likely.iter().find_map(|name| repo.upstream(name));
    Ok(followed.map_or(origin, |(remote, _)| remote))
}

/// The branch that a remote's HEAD named when it was last asked.
fn head_of(repo: &Repo, remote: &Remote) -> Result<Option<BranchName>> {
    let folder = RefName::tracking_folder(remote);
    Ok(match repo.find(&folder.join("HEAD"))? {
        Some(RefValue::Symbolic(target)) => target.inside(&folder),
        _ => None,
    })
}

fn likely_default_branch(repo: &Repo) -> Result<Option<BranchName>> {
    let mut likely = Vec::new();
    if repo.work_dir().is_none() {
        likely.extend(repo.current_branch()?);
    }
    likely.extend(repo.config("init.defaultBranch").map(BranchName::new));
    likely.extend(["main", "master"].map(BranchName::from));
    for name in likely {
        for reference in repo.refs_named(&name) {
            if repo.has(&reference)? {
                return Ok(Some(name));
            }
        }
    }
    Ok(None)
}
