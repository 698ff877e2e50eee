//! What a branch is about, by its name and its work.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use gix::bstr::{BString, ByteSlice};

use super::commit::{BranchCommit, last_work, tip_anywhere, user_address};
use crate::name::{BranchName, RefName};
use crate::platform;
use crate::rename::observe::trees::{self, Extent};
use crate::repo::Repo;
use crate::rule::USER;
use crate::suggest::{Basis, Evidence, Proposal, Topic};
use crate::verdict::Facts;

/// More files than this tell no more about a branch's type.
const MOST_FILES: usize = 64;

/// Nor do more stretches of commits between merges.
const MOST_STRETCHES: usize = 4;

/// What is known of a workspace's work beside its commits.
#[derive(Clone, Debug, Default)]
pub struct Uncommitted {
    /// The subjects of the commits that a command is about to make.
    pub subjects: Vec<String>,
    /// The answer of [`uncommitted_files`], if the caller has it already.
    pub files: Option<Vec<BString>>,
    /// What its agent would call it.
    pub proposal: Option<Proposal>,
}

/// The topic of a branch, and what told its type. `line` is its own commits, newest first.
pub(crate) fn topic_of(
    repo: &Repo,
    branch: &BranchName,
    line: &[BranchCommit],
    uncommitted: &Uncommitted,
) -> Result<(Topic, Basis)> {
    let rule = repo.required_rule()?;
    let user = repo.user();
    let mut other_author = None;
    if rule.has_part(USER) {
        other_author = another_author(repo, branch, line)?;
    }
    let weigh = |messages: &[&str]| {
        let evidence = Evidence {
            text: &branch.to_str_lossy(),
            messages,
            user: user.as_deref(),
            other_author: other_author.as_deref(),
            proposal: uncommitted.proposal.as_ref(),
        };
        Topic::of(rule, &evidence, || {
            let files = match &uncommitted.files {
                _ if !line.is_empty() => Vec::from_iter(changed_files(repo, line)?),
                Some(files) => files.clone(),
                None if repo.is_workspace_without_upstream(branch) => {
                    uncommitted_files(repo, branch)?
                }
                None => Vec::new(),
            };
            Ok(files.into_iter().take(MOST_FILES).collect())
        })
    };
    let work = line.iter().rev().filter(|commit| !commit.is_merge());
    let mut messages: Vec<&str> = work.map(|commit| commit.message.as_str()).collect();
    // A commit that is yet to be made counts only where the others do not tell the type.
    if !messages.is_empty() && !uncommitted.subjects.is_empty() {
        let (topic, basis) = weigh(&messages)?;
        if matches!(basis, Basis::Commits | Basis::SubjectWords) {
            return Ok((topic, basis));
        }
    }
    messages.extend(uncommitted.subjects.iter().map(String::as_str));
    weigh(&messages)
}

/// The first author of a branch who is not the user. Once a published branch is merged, only its
/// last commit is surely its own.
fn another_author(
    repo: &Repo,
    branch: &BranchName,
    line: &[BranchCommit],
) -> Result<Option<String>> {
    let work = line.iter().rev().filter(|commit| !commit.is_merge());
    let mut authors = Vec::from_iter(work.map(|commit| commit.author.clone()));
    if authors.is_empty()
        && repo.is_published(branch)?
        && let Some(tip) = tip_anywhere(repo, branch)?
    {
        authors.extend(last_work(repo, tip)?.map(|commit| commit.author));
    }
    let user = user_address(repo);
    Ok(authors.into_iter().find(|author| *author != user))
}

/// The files that are changed, staged or new in the worktree that is on a branch.
pub fn uncommitted_files(repo: &Repo, branch: &BranchName) -> Result<Vec<BString>> {
    // With this option git takes no lock, and so is in nobody's way.
    let mut status = repo.git(["--no-optional-locks", "status", "--porcelain", "-z"]);
    if repo.current_branch()?.as_ref() != Some(branch) {
        let git = repo.git(["for-each-ref", "--format=%(worktreepath)"]);
        let path = git.byte_args([RefName::local(branch)]).bytes()?;
        let work_dir = PathBuf::from(platform::os_string(path.trim_end()));
        let git_dir = work_dir.join(".git");
        if !work_dir.is_absolute() || !git_dir.exists() {
            return Ok(Vec::new());
        }
        status = status.inside(&work_dir).env("GIT_DIR", git_dir);
        status = status.env("GIT_WORK_TREE", work_dir);
    }
    let status = status.args(["--untracked-files=all", "--no-renames"]);
    let listing = status.offline().bytes()?;
    // Each entry is two letters for the state, a space, and the path.
    let paths = listing.split_str("\0").filter_map(|entry| entry.get(3..));
    Ok(paths.map(BString::from).collect())
}

/// The first few files that a line of commits changes. If the repository lacks an object, as a
/// partial clone may, no file is known.
fn changed_files(repo: &Repo, line: &[BranchCommit]) -> Result<BTreeSet<BString>> {
    // What a merge brings in is not the branch's work, so each stretch between two is compared alone.
    let stretches = line.rsplit(BranchCommit::is_merge);
    let ends = stretches.filter_map(|stretch| stretch.last().zip(stretch.first()));
    let mut paths = BTreeSet::new();
    for (oldest, newest) in ends.take(MOST_STRETCHES) {
        let extent = Extent::First(MOST_FILES - paths.len());
        let before = match oldest.first_parent() {
            Some(parent) => repo.tree_of(parent)?,
            None => Some(repo.objects().empty_tree().id),
        };
        let Some((before, after)) = before.zip(repo.tree_of(newest.id)?) else {
            return Ok(BTreeSet::new());
        };
        let Some(found) = trees::changes(repo.objects(), before, after, extent)? else {
            return Ok(BTreeSet::new());
        };
        paths.extend(found.into_keys());
        if paths.len() >= MOST_FILES {
            break;
        }
    }
    Ok(paths)
}
