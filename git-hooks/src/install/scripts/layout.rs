//! Where the scripts and their files are. Later releases must go on finding them.
//!
//! ```text
//! HOOKS/                          .git/hooks, or forwarders in .git/branchrule-hooks or DATA/hooks/*
//!   pre-push, ...                 our scripts
//!   branchrule/ask.sh             what they read to start the program
//!   branchrule/pin.gitconfig      among forwarders: sets core.hooksPath to HOOKS
//!   branchrule/cache/             among forwarders: which folder they hide, for each worktree
//!   branchrule/install.json       in DATA: whose they are
//!   branchrule/replaced           in DATA: the core.hooksPath that HOOKS overwrote
//! HOOKS.before-branchrule/        hooks whose place ours took
//! DATA/global/
//!   template.gitconfig            sets init.templateDir
//!   template/                     git's template, with our scripts
//! ```
//!
//! No script is a link, because a tool that rewrites a hook would write through it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::repo::Repo;
use branchrule_engine::{files, platform};

use super::git_hook::GitHook;

// These are relative to a hooks folder.
pub(super) const PRIVATE: &str = "branchrule";
pub(crate) const ASK: &str = "branchrule/ask.sh";
pub(super) const INCLUDE: &str = "branchrule/pin.gitconfig";
pub(super) const RECORD: &str = "branchrule/install.json";
pub(super) const REPLACED: &str = "branchrule/replaced";
pub(super) const LOCK: &str = "branchrule/lock";
pub(super) const CACHE: &str = "branchrule/cache";

/// The file, in a worktree's folder below [`CACHE`], that a forwarder reads.
pub(super) const CACHED_ANSWER: &str = "answer.sh";

/// A repository's forwarders, relative to its common git folder.
pub(super) const FORWARDERS: &str = "branchrule-hooks";

/// The extension of the folder for earlier hooks.
pub(super) const EARLIER: &str = "before-branchrule";

/// The extension that lefthook gives to a hook whose place it takes.
pub(super) const DISPLACED: &str = "old";

/// How git comes to look in a hooks folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FolderRole {
    /// It is the repository's own, or one that the user chose.
    Own,
    /// We made it for `core.hooksPath`. It hides the repository's own hooks, so it forwards each.
    Forwarders,
}

/// A folder in which git may look for hooks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct HooksFolder {
    pub(super) path: PathBuf,
    pub(super) role: FolderRole,
}

impl HooksFolder {
    /// The one inside a git folder or a template.
    pub(super) fn inside(git_dir: &Path) -> Self {
        Self {
            path: git_dir.join("hooks"),
            role: FolderRole::Own,
        }
    }

    /// The forwarders inside a repository's git folder.
    pub(super) fn forwarders_of(repo: &Repo) -> Self {
        Self {
            path: files::resolve(repo.common_dir()).join(FORWARDERS),
            role: FolderRole::Forwarders,
        }
    }

    /// The forwarders of this name in the user's data folder.
    pub(super) fn in_data_folder(name: &str) -> Result<Self> {
        Ok(Self {
            path: forwarders_root()?.join(name),
            role: FolderRole::Forwarders,
        })
    }

    /// The one in which git looks, by the config as it was when the repository was opened.
    pub(super) fn in_use(repo: &Repo) -> Result<Self> {
        Ok(match repo.hooks_path()? {
            Some(path) => Self::at(path),
            None => Self::inside(repo.common_dir()),
        })
    }

    /// The folder at a path. One of forwarders is known by its place, even after it has been deleted,
    /// and never by files alone, which may have come with a clone.
    pub(super) fn at(path: PathBuf) -> Self {
        let parent = path.parent().unwrap_or(&path);
        let is_ours = path.is_absolute()
            && (parent.ends_with("branchrule/hooks")
                || path.ends_with(FORWARDERS) && (parent.join("HEAD").exists() || !path.exists()));
        let role = if is_ours {
            FolderRole::Forwarders
        } else {
            FolderRole::Own
        };
        Self { path, role }
    }

    /// The folder of forwarders to which a config file belongs, if it belongs to one.
    pub(super) fn of_include(file: &Path) -> Option<Self> {
        if !file.ends_with(INCLUDE) {
            return None;
        }
        Some(Self {
            path: file.ancestors().nth(2)?.into(),
            role: FolderRole::Forwarders,
        })
    }

    pub(super) fn join(&self, file: impl AsRef<Path>) -> PathBuf {
        self.path.join(file)
    }

    /// The file that git runs.
    pub(super) fn hook(&self, hook: GitHook) -> PathBuf {
        self.join(hook.name())
    }

    /// Where lefthook puts that file.
    pub(super) fn displaced(&self, hook: GitHook) -> PathBuf {
        self.hook(hook).with_added_extension(DISPLACED)
    }

    /// Earlier hooks keep their names and their depth, since some look at their own path.
    pub(super) fn earlier(&self) -> PathBuf {
        self.path.with_added_extension(EARLIER)
    }

    /// Whether it is a repository's `.git/hooks`, and that is no link to tracked or shared files.
    pub(super) fn is_private_to(&self, repo: &Repo) -> bool {
        let own = Self::inside(repo.common_dir());
        self.is(&own) && !own.path.is_symlink()
    }

    /// Whether two paths lead to the same folder.
    pub(super) fn is(&self, other: &Self) -> bool {
        files::resolve(&self.path) == files::resolve(&other.path)
    }
}

pub(super) fn forwarders_root() -> Result<PathBuf> {
    Ok(platform::state_dir()?.join("hooks"))
}

/// The template of the global install.
pub(super) struct GlobalFiles {
    pub(super) template_config: PathBuf,
    pub(super) template: PathBuf,
}

impl GlobalFiles {
    pub(super) fn locate() -> Result<Self> {
        let root = platform::state_dir()?.join("global");
        Ok(Self {
            template_config: root.join("template.gitconfig"),
            template: root.join("template"),
        })
    }
}
