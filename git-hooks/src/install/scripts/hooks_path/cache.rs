//! What spares a forwarder from asking git, at each call, which folder it hides.
//!
//! The answer is a piece of `sh` that first tests, with builtins alone, that nothing from which it
//! was worked out has changed: the repository, the variables that choose config files, and each
//! file that git reads or would read. If any test fails, the forwarder asks git.
//!
//! A shell can only compare the times of two files, so each config file gets a stamp: an empty file
//! with the same time. A file that is replaced by an older one is then noticed too.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use branchrule_engine::repo::{Git, Repo, expand_path, user_config_files};
use branchrule_engine::text::is_true;
use branchrule_engine::{files, platform};
use gix::bstr::ByteSlice;
use tempfile::NamedTempFile;

use super::forwarders;
use crate::install::config;
use crate::install::scripts::layout::{CACHE, CACHED_ANSWER, HooksFolder, INCLUDE};
use crate::install::scripts::path_settings;
use crate::install::settings::quote;

/// Whether the file `$1` is still `$2`, and has the time of the stamp `$3`.
const IS_SAME_FILE: &str = r#"br_same() { [ "$1" -ef "$2" ] && [ ! "$1" -nt "$3" ] && [ ! "$1" -ot "$3" ] && [ -e "$3" ]; }
"#;

/// Some shells and file systems cannot tell apart two times that lie closer than this.
const COARSEST_TICK: Duration = Duration::from_secs(2);

/// A file whose time lies further ahead than this did not just change: its clock was wrong.
const LONGEST_RUN: Duration = Duration::from_secs(60);

/// Writes the answer for this worktree, and returns the hidden folder.
/// `request` is `NAME/VARIABLES`, as `hidden.sh` has them.
pub(crate) fn refresh(repo: &Repo, hooks: &HooksFolder, request: &[u8]) -> Result<HooksFolder> {
    let (name, variables) = request.split_once_str("/").context("no cache is named")?;
    ensure!(name.starts_with(b"for-"), "no cache is named");
    let variables = variables.strip_suffix(b"\n").unwrap_or(variables);
    let folder = hooks.join(CACHE).join(platform::os_string(name));
    fs::create_dir_all(&folder)?;

    let mut answer = CachedAnswer::begin(folder.clone())?;
    answer.require(&[
        b"[ \"$br_env\" = ",
        &shlex::bytes::try_quote(variables)?,
        b" ]",
    ]);
    answer.require(&[b"[ \"$br_git\" -ef ", &quote(repo.git_dir())?, b" ]"]);
    let inputs = ConfigInputs::of(repo)?;
    // On Windows, the shell spells these paths in another way than the one in which they arrive.
    if inputs.depend_on_route && cfg!(unix) {
        for name in ["PWD", "GIT_DIR"] {
            let value = quote(std::env::var_os(name).unwrap_or_default().as_ref())?;
            answer.require(&[b"[ \"$", name.as_bytes(), b"\" = ", &value, b" ]"]);
        }
    }
    // Our own include only says that these forwarders run, which they know.
    for file in inputs.files.iter().filter(|file| !file.ends_with(INCLUDE)) {
        answer.require_unchanged(file)?;
    }
    let values = path_settings::hooks_paths(repo.git_dir(), repo.work_dir())?;
    let hidden = forwarders::hidden_path(repo, &values)?;
    answer.write(repo, inputs.are_complete.then_some(&*hidden))?;
    remove_stale_answers(repo, hooks, &folder)?;
    forwarders::hidden_by(repo, &values)
}

/// The files that decide what git's config says in one worktree.
struct ConfigInputs {
    /// They need not exist.
    files: BTreeSet<PathBuf>,
    /// Whether nothing else has a say, such as the current branch.
    are_complete: bool,
    /// Whether an include may hold only if the repository is reached through a symbolic link.
    depend_on_route: bool,
}

impl ConfigInputs {
    fn of(repo: &Repo) -> Result<Self> {
        let mut inputs = Self {
            files: BTreeSet::from([
                repo.common_dir().join("config"),
                repo.git_dir().join("config.worktree"),
            ]),
            // This variable makes `git config`, and no other command, read a file of its own.
            are_complete: std::env::var_os("GIT_CONFIG").is_none(),
            depend_on_route: false,
        };
        inputs.files.extend(user_config_files());
        if !std::env::var("GIT_CONFIG_NOSYSTEM").is_ok_and(is_true) {
            match system_file()? {
                Some(file) => _ = inputs.files.insert(file),
                None => inputs.are_complete = false,
            }
        }
        let listing =
            path_settings::in_worktree(repo.git_dir()).args(["-z", "--list", "--show-origin"]);
        for [origin, entry] in config::fields(listing)?.as_chunks().0 {
            if let Some(file) = origin.as_encoded_bytes().strip_prefix(b"file:") {
                let file = repo.git_dir().join(platform::os_string(file));
                inputs.add(file, entry.as_encoded_bytes());
            }
        }
        // A relative path leads somewhere else from each folder.
        inputs.are_complete &= inputs.files.iter().all(|file| file.is_absolute());
        Ok(inputs)
    }

    /// Adds the file that holds an entry, and any that the entry includes.
    fn add(&mut self, file: PathBuf, entry: &[u8]) {
        let (key, value) = entry.split_once_str("\n").unwrap_or((entry, b""));
        if key == b"include.path" || key.starts_with(b"includeif.") {
            self.are_complete &= !key.starts_with(b"includeif.onbranch:");
            self.depend_on_route |=
                key.starts_with(b"includeif.gitdir") && !value.ends_with_str(INCLUDE);
            match expand_path(value) {
                Ok(included) if !value.starts_with(b"%(") => {
                    self.files.insert(file.with_file_name(included));
                }
                _ => self.are_complete = false,
            }
        }
        self.files.insert(file);
    }
}

/// Its path is built into git. Before 2.42, git tells it only to an editor.
fn system_file() -> Result<Option<PathBuf>> {
    for git in [
        Git::new(["var", "GIT_CONFIG_SYSTEM"]),
        Git::new(["config", "--system", "--edit"]).env("GIT_EDITOR", "echo"),
    ] {
        let output = git.output()?;
        if output.status.success() {
            return Ok(Some(platform::os_string(output.stdout.trim_end()).into()));
        }
    }
    Ok(None)
}

/// The answer, as it is put together. Every call of every hook parses it, so it is kept short.
struct CachedAnswer {
    folder: PathBuf,
    /// By the disk's own clock, and before any config was read.
    began: SystemTime,
    text: Vec<u8>,
    stamps: Vec<PathBuf>,
    /// Whether the disk kept the time of each stamp to the last digit.
    are_stamps_exact: bool,
}

impl CachedAnswer {
    fn begin(folder: PathBuf) -> Result<Self> {
        Ok(Self {
            began: tempfile::tempfile_in(&folder)?.metadata()?.modified()?,
            folder,
            text: Vec::new(),
            stamps: Vec::new(),
            are_stamps_exact: true,
        })
    }

    /// Adds a command that must succeed, given in pieces.
    fn require(&mut self, command: &[&[u8]]) {
        self.text.extend(command.concat());
        self.text.extend(b" &&\n");
    }

    fn require_unchanged(&mut self, file: &Path) -> Result<()> {
        let name = quote(file)?;
        let Some(time) = modification_time(file)? else {
            self.require(&[b"[ ! -f ", &name, b" ]"]);
            return Ok(());
        };
        let stamp = self.stamp(time)?;
        if !self.are_stamps_exact {
            return Ok(());
        }
        // A link may come to lead to another file of the same time, as they all have in Nix's store.
        let real = quote(&files::resolve(file))?;
        self.require(&[b"br_same ", &name, b" ", &real, b" ", &stamp]);
        // A second change within one tick of the first would leave the time as it is.
        if (self.began - COARSEST_TICK..self.began + LONGEST_RUN).contains(&time) {
            let began = self.stamp(self.began)?;
            self.require(&[b"[ ", &name, b" -ot ", &began, b" ]"]);
        }
        Ok(())
    }

    /// Makes a stamp, and returns it as a word of `sh`. One name never stands for two times, since
    /// another hook may be reading an earlier answer.
    fn stamp(&mut self, time: SystemTime) -> Result<Vec<u8>> {
        let name = time.duration_since(UNIX_EPOCH)?.as_nanos().to_string();
        let path = self.folder.join(&name);
        let draft = NamedTempFile::new_in(&self.folder)?;
        draft.as_file().set_modified(time)?;
        self.are_stamps_exact &= draft.persist(&path)?.metadata()?.modified()? == time;
        self.stamps.push(path);
        Ok(format!("\"$br_cache/{name}\"").into())
    }

    /// With no hidden folder, the answer is to ask git, and not to try for a better answer.
    fn write(mut self, repo: &Repo, hidden: Option<&Path>) -> Result<()> {
        self.text.extend(b"br_cached=yes");
        if let Some(hidden) = hidden.filter(|_| self.are_stamps_exact) {
            let (git_dir, hidden) = (quote(repo.common_dir())?, quote(hidden)?);
            self.text
                .extend([b" br_git=", &*git_dir, b" br_hidden=", &hidden].concat());
        }
        // Under `errexit`, a Mac's bash 3.2 would end the hook if the answer's last command failed.
        self.text.extend(b"\n:\n");
        // It is not flushed to the disk, since an empty answer only sends the forwarder to git.
        let draft = NamedTempFile::new_in(&self.folder)?;
        fs::write(&draft, [IS_SAME_FILE.as_bytes(), &self.text].concat())?;
        draft.persist(self.folder.join(CACHED_ANSWER))?;
        for path in files::sorted_entries(&self.folder)? {
            if !path.ends_with(CACHED_ANSWER) && !self.stamps.contains(&path) {
                files::remove(&path)?;
            }
        }
        Ok(())
    }
}

/// `None` if there is no file, or only a device such as `/dev/null`.
fn modification_time(file: &Path) -> Result<Option<SystemTime>> {
    match file.metadata() {
        Ok(found) if found.is_file() => Ok(Some(found.modified()?)),
        Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(error.into())
        }
        _ => Ok(None),
    }
}

/// Removes the answers for worktrees that are gone.
fn remove_stale_answers(repo: &Repo, hooks: &HooksFolder, current: &Path) -> Result<()> {
    for path in files::sorted_entries(&hooks.join(CACHE))? {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let worktree = platform::os_string(name.strip_prefix(b"for-").unwrap_or(name));
        let is_in_use = path == current
            || worktree == ".git"
            || repo.common_dir().join("worktrees").join(worktree).exists();
        if !is_in_use {
            fs::remove_dir_all(path)?;
        }
    }
    Ok(())
}
