//! The settings that name a folder, `core.hooksPath` and `init.templateDir`: reading them as git
//! does, and overriding them through an include.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::files;
use branchrule_engine::repo::{Git, config_quoted};

use super::layout::{HooksFolder, INCLUDE};
use crate::install::config::{HOOKS_PATH, fields};

/// Which config a value comes from, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ConfigScope {
    /// The system's or the user's.
    Global,
    Repository,
    Worktree,
    /// `git -c`, or the environment.
    Command,
}

/// One value of a key that names a path.
pub(super) struct PathValue {
    pub(super) level: ConfigScope,
    /// The file that it is in, as git spells it.
    pub(super) origin: PathBuf,
    pub(super) path: PathBuf,
}

/// Every value of such a key in git's order, so that the last one wins. `git` must be `git config`.
pub(super) fn path_values(git: Git, key: &str) -> Result<Vec<PathValue>> {
    let git = git.args([
        "-z",
        "--path",
        "--show-scope",
        "--show-origin",
        "--get-all",
        key,
    ]);
    let mut values = Vec::new();
    for [scope, origin, path] in fields(git)?.as_chunks().0 {
        let level = match scope.to_str() {
            Some("local") => ConfigScope::Repository,
            Some("worktree") => ConfigScope::Worktree,
            Some("command") => ConfigScope::Command,
            _ => ConfigScope::Global,
        };
        values.push(PathValue {
            level,
            origin: origin.into(),
            path: path.into(),
        });
    }
    Ok(values)
}

/// One value of `core.hooksPath`.
pub(super) struct HooksPath {
    pub(super) level: ConfigScope,
    pub(super) folder: HooksFolder,
    /// It may be relative.
    pub(super) as_written: PathBuf,
    /// Whether it comes from the file in that folder that we include.
    pub(super) is_included: bool,
}

/// Every value of `core.hooksPath` that git sees in one worktree. The last one wins.
pub(super) fn hooks_paths(git_dir: &Path, work_dir: Option<&Path>) -> Result<Vec<HooksPath>> {
    let mut paths = Vec::new();
    for value in path_values(in_worktree(git_dir), HOOKS_PATH)? {
        paths.push(HooksPath {
            level: value.level,
            folder: HooksFolder::at(work_dir.unwrap_or(git_dir).join(&value.path)),
            as_written: value.path,
            is_included: value.origin.ends_with(INCLUDE),
        });
    }
    Ok(paths)
}

/// `git config`, as the worktree with this git folder sees it.
pub(super) fn in_worktree(git_dir: &Path) -> Git {
    // An `includeIf` also matches the path by which the user came here, with its links unresolved.
    let as_reached = PathBuf::from(std::env::var_os("PWD").unwrap_or_default())
        .join(std::env::var_os("GIT_DIR").unwrap_or(".git".into()));
    let is_this =
        as_reached.is_absolute() && files::resolve(&as_reached) == files::resolve(git_dir);
    let git_dir = if is_this { &as_reached } else { git_dir };
    Git::new(["config"]).inside(git_dir).env("GIT_DIR", git_dir)
}

/// The text of a config file that sets one key to a path.
pub(super) fn setting(section: &str, key: &str, path: &Path) -> Vec<u8> {
    let value = config_quoted(path.as_os_str().as_encoded_bytes());
    [format!("[{section}]\n\t{key} = ").as_bytes(), &value, b"\n"].concat()
}
