//! Reading a ref's reflog.

use std::path::PathBuf;

use anyhow::{Context, Result};
use gix::ObjectId;
use gix::bstr::{BString, ByteSlice};

use super::repository::Repo;
use crate::name::RefName;
use crate::{files, platform};

/// One change to a ref.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReflogEntry {
    /// The ref's value after the change.
    pub id: ObjectId,
    /// Why it changed, such as `commit: Add a test`.
    pub message: BString,
}

impl ReflogEntry {
    /// Whether a push from this clone moved the tracking ref.
    pub(crate) fn is_a_push(&self) -> bool {
        self.message == "update by push"
    }
}

/// The file that holds a ref's reflog in git's usual store.
pub(crate) fn path(repo: &Repo, name: &RefName) -> PathBuf {
    let logs = repo.common_dir().join("logs");
    logs.join(platform::os_string(name))
}

/// A ref's changes, oldest first; none if the ref or its log is missing.
pub fn read(repo: &Repo, name: &RefName) -> Result<Vec<ReflogEntry>> {
    if repo.uses_reftable() {
        return reflog_from_git(repo, name);
    }
    let content = files::read_regular(&path(repo, name))?;
    // git too passes over a line that it cannot read.
    let lines = gix::refs::file::log::iter::forward(&content).flatten();
    Ok(lines
        .map(|line| ReflogEntry {
            id: line.new_oid(),
            message: line.message.into(),
        })
        .collect())
}

fn reflog_from_git(repo: &Repo, name: &RefName) -> Result<Vec<ReflogEntry>> {
    if !repo.has(name)? {
        return Ok(Vec::new());
    }
    let git = repo.git([
        "log",
        "--walk-reflogs",
        "--no-show-signature",
        "--format=%H %gs",
    ]);
    let mut entries = Vec::new();
    for line in git.byte_args([name]).args(["--"]).bytes()?.lines().rev() {
        let (id, message) = line
            .split_once_str(" ")
            .context("git listed a reflog entry with no id")?;
        entries.push(ReflogEntry {
            id: ObjectId::from_hex(id)?,
            message: message.into(),
        });
    }
    Ok(entries)
}
