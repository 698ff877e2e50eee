//! Reading and changing git's config files. git does both, so that its own view is what counts.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use branchrule_engine::changes::{Change, Changes, Visibility};
use branchrule_engine::repo::{Git, Repo};
use branchrule_engine::{files, platform};
use gix::bstr::{BString, ByteSlice};

use super::layout::{HooksFolder, INCLUDE};

pub(super) const HOOKS_PATH: &str = "core.hooksPath";
pub(super) const INCLUDE_PATH: &str = "include.path";

/// One config file, without those that it includes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ConfigTarget {
    /// The user's own.
    Global,
    At(PathBuf),
}

impl ConfigTarget {
    /// The one that all of a repository's worktrees share.
    pub(super) fn of(repo: &Repo) -> Self {
        Self::At(repo.common_dir().join("config"))
    }

    /// The values of a key, as they are written.
    pub(super) fn values(&self, key: &str) -> Result<Vec<OsString>> {
        fields(
            Git::new(["config"])
                .args(self.args())
                .args(["-z", "--get-all", key]),
        )
    }

    /// The keys that match a regex, each with its value.
    pub(super) fn entries(&self, regex: &str) -> Result<Vec<(OsString, OsString)>> {
        let git = Git::new(["config"]).args(self.args());
        let mut entries = Vec::new();
        for entry in fields(git.args(["-z", "--get-regexp", regex]))? {
            if let Some((key, value)) = entry.as_encoded_bytes().split_once_str("\n") {
                entries.push((platform::os_string(key), platform::os_string(value)));
            }
        }
        Ok(entries)
    }

    /// Plans a run of `git config` on this file.
    pub(super) fn change(
        &self,
        args: &[&dyn AsRef<OsStr>],
        visibility: Visibility,
        changes: &mut Changes,
    ) {
        let mut all = self.args();
        all.extend(args.iter().map(|arg| arg.as_ref().to_owned()));
        changes.add(Change::Config { args: all }, visibility);
    }

    /// Plans to remove one value of a key.
    pub(super) fn unset(
        &self,
        key: impl AsRef<OsStr>,
        value: impl AsRef<OsStr>,
        changes: &mut Changes,
    ) {
        let args: [&dyn AsRef<OsStr>; 4] = [&"--fixed-value", &"--unset-all", &key, &value];
        self.change(&args, Visibility::Shown, changes);
    }

    /// Plans to include a file at the very end, where its values win. An include that names a missing
    /// file does no harm, and the value that it overrides stays in its place.
    pub(super) fn include_last(&self, file: &Path, changes: &mut Changes) -> Result<()> {
        let included = self.values(INCLUDE_PATH)?;
        if included.iter().any(|other| other == file) {
            self.unset(INCLUDE_PATH, file, changes);
        }
        if included.iter().all(|other| other == file) {
            self.change(
                &[&"--add", &INCLUDE_PATH, &file],
                Visibility::Shown,
                changes,
            );
            return Ok(());
        }
        self.add_in_new_section(INCLUDE_PATH, file, Visibility::Shown, changes);
        Ok(())
    }

    /// Plans to set a key in a section at the very end. git itself would use an earlier section of
    /// that name.
    pub(super) fn add_in_new_section(
        &self,
        key: &str,
        value: impl AsRef<OsStr>,
        visibility: Visibility,
        changes: &mut Changes,
    ) {
        const INTERIM: &str = "branchrule-new";
        let (section, name) = key.split_once('.').expect("a key has a section");
        self.change(&[&format!("{INTERIM}.{name}"), &value], visibility, changes);
        self.change(
            &[&"--rename-section", &INTERIM, &section],
            visibility,
            changes,
        );
    }

    fn args(&self) -> Vec<OsString> {
        match self {
            Self::Global => vec!["--global".into()],
            Self::At(path) => vec!["--file".into(), path.into()],
        }
    }
}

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

/// The key of an include that holds where the git folder is `folder`, followed by a glob's `ending`.
pub(super) fn include_key(folder: &Path, ending: &str, ignores_case: bool) -> Result<OsString> {
    let path = gix::bstr::BStr::new(folder.as_os_str().as_encoded_bytes());
    let path = gix::path::to_unix_separators_on_windows(path);
    ensure!(
        !path.contains(&b'\n'),
        "git's config cannot name {folder:?}, which has a line break in its path"
    );
    let mut key = Vec::from(if ignores_case {
        "includeIf.gitdir/i:"
    } else {
        "includeIf.gitdir:"
    });
    for &byte in path.strip_suffix(b"/").unwrap_or(&path) {
        if b"*?[\\".contains(&byte) {
            key.push(b'\\');
        }
        key.push(byte);
    }
    key.extend(format!("{ending}.path").bytes());
    Ok(platform::os_string(key))
}

/// The text of a config file that sets one key to a path.
pub(super) fn setting(section: &str, key: &str, path: &Path) -> Vec<u8> {
    let escaped = path.as_os_str().as_encoded_bytes();
    let escaped = escaped
        .replace("\\", r"\\")
        .replace("\"", "\\\"")
        .replace("\n", r"\n");
    [
        format!("[{section}]\n\t{key} = \"").as_bytes(),
        &escaped,
        b"\"\n",
    ]
    .concat()
}

/// The fields that `git config -z` prints; none if the key is not set.
pub(super) fn fields(git: Git) -> Result<Vec<OsString>> {
    let listing = git.bytes_if_found()?.unwrap_or_default();
    let mut fields: Vec<OsString> = listing
        .split(|&byte| byte == 0)
        .map(platform::os_string)
        .collect();
    fields.pop();
    Ok(fields)
}

/// A path from the config, with a leading `~` expanded.
pub(super) fn expand(value: impl Into<BString>) -> Result<PathBuf> {
    let home = platform::home()?;
    let context = gix::config::path::interpolate::Context {
        home_dir: Some(&home),
        ..Default::default()
    };
    Ok(gix::config::Path::from(value.into()).interpolate(context)?)
}
