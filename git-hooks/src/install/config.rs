//! Reading and changing git's config files. git does both, so that its own view is what counts.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use branchrule_engine::changes::{Change, Changes, Visibility};
use branchrule_engine::repo::{Git, Repo, command_line_config, user_config_files};
use branchrule_engine::{files, platform};
use gix::bstr::ByteSlice;
use gix::config::Source;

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

    /// All of the user's own. Where git reads two, `--global` stands for only one of them.
    pub(super) fn all_global() -> Vec<Self> {
        let mut paths = user_config_files();
        paths.retain(|path| path.exists());
        if paths.len() < 2 {
            return vec![Self::Global];
        }
        paths.into_iter().map(Self::At).collect()
    }

    /// The values of a key, as they are written.
    pub(super) fn values(&self, key: &str) -> Result<Vec<OsString>> {
        fields(
            Git::new(["config"])
                .args(self.args())
                .args(["-z", "--get-all", key]),
        )
    }

    /// The keys that match a regex, each with its value. They must be ones that name branchrule,
    /// unless the file is the user's own: no git is started for another that lacks the word.
    pub(super) fn entries(&self, regex: &str) -> Result<Vec<(OsString, OsString)>> {
        if let Self::At(path) = self
            && !files::read(path)?
                .unwrap_or_default()
                .contains_str("branchrule")
        {
            return Ok(Vec::new());
        }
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

    fn args(&self) -> Vec<OsString> {
        match self {
            Self::Global => vec!["--global".into()],
            Self::At(path) => vec!["--file".into(), path.into()],
        }
    }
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

/// Whether the git command that runs us sets `core.hooksPath` for itself, as apps do to turn hooks off.
pub(super) fn command_sets_hooks_path(repo: &Repo) -> bool {
    let config = repo.objects().config_snapshot();
    let from_variables = config.string_filter(HOOKS_PATH, |file| file.source == Source::Env);
    command_line_config().contains_str("'core.hookspath") || from_variables.is_some()
}
