//! Opening a repository. `config` and `refs` add the methods that read those.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use gix::ObjectId;

use super::found_rule::FoundRule;
use super::git::Git;
use super::reftable::Reftable;
use crate::files;
use crate::hint::WithHint;
use crate::name::{BranchName, Remote};

/// An open repository, seen from one of its worktrees.
pub struct Repo {
    pub(super) gix: gix::Repository,
    git_dir: PathBuf,
    common_dir: PathBuf,
    work_dir: Option<PathBuf>,
    pub(super) reftable: Option<Reftable>,
    pub(super) found_rule: OnceCell<FoundRule>,
    pub(super) remotes: OnceCell<Vec<Remote>>,
    pub(super) default_branches: OnceCell<Vec<BranchName>>,
}

impl Repo {
    /// The repository that git would use from here. It is an error if there is none.
    pub fn here() -> Result<Self> {
        Self::find_here()?.context("no git repository here")
    }

    /// The repository that git would use from here, heeding `GIT_DIR`, which git sets for hooks.
    pub fn find_here() -> Result<Option<Self>> {
        let start = std::env::current_dir().context("cannot find the current folder")?;
        let outcome = gix::discover_with_environment_overrides(".");
        let Some(mut repo) = Self::discovered(&start, outcome)? else {
            return Ok(None);
        };
        // Given only `GIT_DIR`, git takes the current folder for the worktree. gix looks for a `.git`.
        if repo.work_dir.is_none()
            && std::env::var_os("GIT_DIR").is_some()
            && repo.config_flag("core.bare") == Some(false)
        {
            repo.work_dir = Some(repo.gix.current_dir().into());
        }
        Ok(Some(repo))
    }

    /// The repository that holds a folder, if the folder exists and one does. One that is made
    /// of another repository's files does not count.
    pub fn holding(dir: &Path) -> Result<Option<Self>> {
        if !dir.is_dir() {
            return Ok(None);
        }
        match Self::discovered(dir, gix::discover(dir))? {
            Some(repo) if repo.may_have_come_with_a_clone(dir)? => Ok(None),
            found => Ok(found),
        }
    }

    /// A project's files can make up a whole git folder, whose config then names programs for git to
    /// run. No clone can bring a `.git`, so such a folder is found only by starting inside it.
    fn may_have_come_with_a_clone(&self, start: &Path) -> Result<bool> {
        if self.git_dir.ends_with(".git") {
            return Ok(false);
        }
        let git_dir = files::resolve(&self.git_dir);
        let Some(parent) = git_dir.parent() else {
            return Ok(false);
        };
        if !files::resolve(start).starts_with(&git_dir) {
            return Ok(false);
        }
        for top in parent.ancestors() {
            if git_dir.starts_with(top.join(".git")) {
                return Ok(false);
            }
            if top.join(".git").exists() {
                // People keep a bare clone beside a `.git` file that points to it.
                let outer = Self::holding(top)?;
                return Ok(outer.is_none_or(|outer| files::resolve(&outer.common_dir) != git_dir));
            }
        }
        Ok(false)
    }

    /// Opens the repository again, to see config that has changed since.
    pub fn reopen(&self) -> Result<Self> {
        let gix = gix::open(&self.git_dir).context("cannot open the repository")?;
        Ok(Self {
            work_dir: self.work_dir.clone(),
            ..Self::new(gix)
        })
    }

    fn discovered(start: &Path, outcome: gix::Result<gix::Repository>) -> Result<Option<Self>> {
        let found = match outcome {
            Ok(gix) => Some(Self::new(gix)),
            Err(error) if error.is_not_found() => None,
            Err(error) => return Err(error).context("cannot open the repository"),
        };
        let top = found.as_ref().and_then(Self::work_dir);
        for passed_over in start.ancestors().take_while(|dir| Some(*dir) != top) {
            ensure_head_is_readable(passed_over)?;
        }
        Ok(found)
    }

    pub(super) fn new(gix: gix::Repository) -> Self {
        let ref_storage = gix.config_snapshot().string("extensions.refStorage");
        let uses_reftable = ref_storage.is_some_and(|format| format != "files");
        let start = gix.current_dir();
        Self {
            git_dir: absolute(start, gix.git_dir()),
            common_dir: absolute(start, gix.common_dir()),
            work_dir: gix.workdir().map(|dir| absolute(start, dir)),
            reftable: uses_reftable.then(Reftable::default),
            gix,
            found_rule: OnceCell::new(),
            remotes: OnceCell::new(),
            default_branches: OnceCell::new(),
        }
    }

    /// This worktree's git folder.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// The git folder that all worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// Where branchrule keeps what it remembers about this repository.
    pub fn state_dir(&self) -> PathBuf {
        self.common_dir.join("branchrule")
    }

    /// The top of this worktree; `None` in a bare repository.
    pub fn work_dir(&self) -> Option<&Path> {
        self.work_dir.as_deref()
    }

    /// Whether this worktree was made by `git worktree add`.
    pub fn is_linked_worktree(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// The repository's objects. Refs are read through [`Self::find`], since gix reads no reftable.
    pub fn objects(&self) -> &gix::Repository {
        &self.gix
    }

    /// A commit's tree; `None` if the commit is not on the disk, as during `fast-import`.
    pub fn tree_of(&self, commit: ObjectId) -> Result<Option<ObjectId>> {
        match self.gix.try_find_object(commit)? {
            Some(object) => Ok(Some(object.peel_to_commit()?.tree_id()?.detach())),
            None => Ok(None),
        }
    }

    /// git, run in this repository with these arguments.
    pub fn git(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Git {
        let git = Git::new(args);
        let Some(work_dir) = self.work_dir() else {
            // Under `safe.bareRepository=explicit`, git uses no bare repository that it was not given.
            return git.inside(self.git_dir()).env("GIT_DIR", self.git_dir());
        };
        let mut git = git.inside(work_dir);
        // The user's own values may be relative to another folder.
        for (variable, dir) in [("GIT_DIR", self.git_dir()), ("GIT_WORK_TREE", work_dir)] {
            if std::env::var_os(variable).is_some() {
                git = git.env(variable, dir);
            }
        }
        git
    }
}

/// gix takes a worktree whose HEAD is a dangling symbolic link for no repository, and goes on to any
/// that encloses it. git makes such links under `core.preferSymlinkRefs`.
fn ensure_head_is_readable(dir: &Path) -> Result<()> {
    let mut git_dir = dir.join(".git");
    if git_dir.is_file() {
        git_dir = gix::discover::path::from_gitdir_file(&git_dir)?;
    }
    let head = git_dir.join("HEAD");
    if head.is_symlink() && !head.exists() {
        let error = anyhow!(
            "{} is a symbolic link that cannot be followed",
            head.display()
        );
        return Err(error.with_hint(
            "To make it a file, run: \
             git -c core.preferSymlinkRefs=false symbolic-ref HEAD \"$(git symbolic-ref HEAD)\"",
        ));
    }
    Ok(())
}

/// gix spells a path from the folder in which it started, with `.` and `..` in it.
fn absolute(start: &Path, path: &Path) -> PathBuf {
    let joined: PathBuf = start.join(path).components().collect();
    if joined.components().any(|part| part == Component::ParentDir) {
        return files::resolve(&joined);
    }
    joined
}
