//! The one rename that a hook makes unasked: of an Orca workspace's branch, before its first push.
//!
//! A workspace is a linked worktree whose branch has a `branch.NAME.base` that starts with `refs/`.
//! Nothing else marks it and nothing is stored, so a good name is simply never due for a rename.

use std::fmt;

use anyhow::{Context, Result};

use super::advice::suggest_for;
use super::apply::records::is_in_machete_layout;
use super::apply::single::rename_checked_out;
use super::observe::history::{self, Uncommitted};
use super::observe::long_lived::looks_long_lived;
use super::observe::stack_tools::StackTools;
use crate::files;
use crate::name::{BranchName, HEADS, RefName};
use crate::repo::{Repo, worktrees};
use crate::rule::OnCreate;
use crate::suggest::Suggestion;
use crate::verdict::{Facts, is_misnamed};

/// This worktree's branch, which has a bad name that a hook may change.
pub struct DueRename<'a> {
    repo: &'a Repo,
    branch: BranchName,
}

/// A rename that a hook has made. It displays as what the user is told, a sentence to a line.
#[derive(Debug)]
pub struct AutoRenamed {
    /// The branch's old name.
    pub from: BranchName,
    /// Its new one.
    pub to: BranchName,
    /// The workspaces for which Orca still has the old name as the base.
    stacked: Vec<BranchName>,
}

impl<'a> DueRename<'a> {
    /// The rename that is due when this worktree's branch is pushed: a workspace's, or under
    /// `on-create = "rename"` any branch's.
    pub fn at_push(repo: &'a Repo) -> Result<Option<Self>> {
        let renames_any =
            matches!(repo.rule(), Ok(rule) if rule.file().on_create == OnCreate::Rename);
        let Some(branch) = repo.current_branch()? else {
            return Ok(None);
        };
        let due = Self { repo, branch };
        Ok(((renames_any || due.is_of_a_workspace()) && due.is_free_to_rename()?).then_some(due))
    }

    /// Whether the branch is an Orca workspace's, and has no upstream.
    pub fn is_of_a_workspace(&self) -> bool {
        self.repo.is_linked_worktree() && self.repo.is_workspace_without_upstream(&self.branch)
    }

    /// Passes over a good name, and one by which a remote, a team or a tool knows the branch.
    fn is_free_to_rename(&self) -> Result<bool> {
        let (repo, branch) = (self.repo, &self.branch);
        let is_due = repo.rule().is_ok()
            && is_misnamed(branch, repo)?
            && repo.is_local(branch)?
            && !repo.is_published(branch)?
            && !is_in_a_stack(repo, branch)?
            && !looks_long_lived(repo, branch)?;
        log::debug!("'{branch}' is due for a rename: {is_due}");
        Ok(is_due)
    }

    /// The branch's present name.
    pub fn branch(&self) -> &BranchName {
        &self.branch
    }

    /// The slug, if it looks like the one that Orca makes up before the first prompt: one word,
    /// which is also the folder's name. Orca adds `-2` and so on to a word that is taken.
    pub fn placeholder(&self) -> Option<String> {
        let name = self.branch.to_str_lossy();
        let slug = name.rsplit('/').next()?;
        let word = match slug.split_once('-') {
            Some((word, number)) if matches!(number.parse(), Ok(2..=20_u8)) => word,
            _ => slug,
        };
        let is_the_folder = files::resolve(self.repo.work_dir()?).ends_with(slug);
        (is_the_folder && word.chars().all(char::is_alphabetic)).then(|| slug.into())
    }

    /// The worktree's changed files. This runs `git status`, which the methods below then need not.
    pub fn uncommitted(&self) -> Result<Uncommitted> {
        Ok(Uncommitted {
            files: Some(history::uncommitted_files(self.repo, &self.branch)?),
            ..Uncommitted::default()
        })
    }

    /// Whether the worktree has a change that is not yet committed, or a commit of its own.
    pub fn has_work(&self, uncommitted: &Uncommitted) -> Result<bool> {
        let has_changes = uncommitted.files.as_ref().is_some_and(|it| !it.is_empty());
        Ok(has_changes || history::has_own_commits(self.repo, &self.branch)?)
    }

    /// The name that [`Self::rename`] would give now.
    pub fn new_name(&self, uncommitted: &Uncommitted) -> Result<Suggestion> {
        suggest_for(self.repo, &self.branch, uncommitted)
    }

    /// Renames the branch, if there is a whole name for it. After an error nothing has changed.
    pub fn rename(&self, uncommitted: &Uncommitted) -> Result<Option<AutoRenamed>> {
        let mut stacked = Vec::new();
        for (workspace, base) in bases(self.repo)? {
            if base == self.branch {
                stacked.push(workspace);
            }
        }
        let to = rename_checked_out(self.repo, &self.branch, || {
            // Another hook may have renamed it while this one waited for its turn.
            if !self.repo.is_local(&self.branch)? {
                return Ok(None);
            }
            Ok(self.new_name(uncommitted)?.into_name())
        });
        let to = to.with_context(|| format!("cannot rename '{}'", self.branch))?;
        Ok(to.map(|to| AutoRenamed {
            from: self.branch.clone(),
            to,
            stacked,
        }))
    }
}

impl fmt::Display for AutoRenamed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Renamed the branch '{}' to {}.", self.from, self.to)?;
        write!(
            f,
            "\nFor another name, run `git branch -m NAME` before it is pushed."
        )?;
        for child in &self.stacked {
            write!(f, "\n{}", pick_base_again(child, &self.from))?;
        }
        Ok(())
    }
}

/// Each workspace's branch, with the branch here or on a remote that is its base.
pub fn bases(repo: &Repo) -> Result<Vec<(BranchName, BranchName)>> {
    let mut folders = vec![RefName::new(HEADS)];
    folders.extend(repo.remotes().iter().map(RefName::tracking_folder));
    let mut bases = Vec::new();
    // The first is the main worktree.
    for worktree in worktrees::all(repo)?.iter().skip(1) {
        if let Some(branch) = worktrees::branch_of(repo, worktree)?
            && let Some(base) = repo.workspace_base(&branch)
            && let Some(base) = folders.iter().find_map(|folder| base.inside(folder))
        {
            bases.push((branch, base));
        }
    }
    bases.sort();
    Ok(bases)
}

/// What to say of a workspace whose base was renamed. Orca keeps a base by name, in a store of its own.
pub fn pick_base_again(child: &BranchName, old_base: &BranchName) -> String {
    format!("The workspace on '{child}' has '{old_base}' as its base: pick its base again in Orca.")
}

/// Whether a tool for stacked branches tracks the branch.
fn is_in_a_stack(repo: &Repo, branch: &BranchName) -> Result<bool> {
    // `branchrule rename` updates these two tools' records, so they are not among the `StackTools`.
    if is_in_machete_layout(repo, branch)? {
        return Ok(true);
    }
    let has_git_town_parent = repo
        .config(&format!("git-town-branch.{branch}.parent"))
        .is_some();
    Ok(has_git_town_parent || StackTools::read(repo)?.of(branch).is_some())
}
