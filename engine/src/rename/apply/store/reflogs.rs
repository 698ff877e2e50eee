//! Moving reflogs in git's usual store. The refs are locked and already have their new names.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gix::ObjectId;

use super::ref_move::RefMove;
use crate::name::{BranchName, RefName};
use crate::rename::plan::batch::hash_of;
use crate::repo::Repo;
use crate::{files, platform};

/// Whether the new name has a reflog that is not the old name's under another spelling.
pub(super) fn has_own(repo: &Repo, step: &RefMove) -> bool {
    let (old, new) = (log_path(repo, &step.from), log_path(repo, &step.to));
    new.is_file() && !same_file::is_same_file(old, &new).is_ok_and(|is_same| is_same)
}

/// Logs pass through a folder of ours, since `docs` must be gone before `docs/x` can be made.
pub(super) fn apply(repo: &Repo, moves: &[(&RefMove, ObjectId)]) -> Result<()> {
    let transit = repo.state_dir().join("rename-logs");
    fs::create_dir_all(&transit).with_context(|| format!("cannot create {}", transit.display()))?;
    let parked_path = |step: &RefMove| -> Result<PathBuf> {
        Ok(transit.join(hash_of(step.branch.to_string())?.to_string()))
    };

    let mut vacated = BTreeSet::new();
    for (step, _) in moves {
        let old = log_path(repo, &step.from);
        if old.is_file() {
            fs::rename(&old, parked_path(step)?)
                .with_context(|| format!("cannot move {}", old.display()))?;
        }
        vacated.extend(old.parent().map(Path::to_owned));
    }
    for folder in vacated.iter().rev() {
        files::prune(folder, &repo.common_dir().join("logs/refs/heads"));
    }

    let signature = repo.signature();
    for (step, tip) in moves {
        let parked = parked_path(step)?;
        if !parked.exists() {
            continue;
        }
        let start = format!("{tip} {tip} {signature}\tbranchrule: renamed ");
        let (from, to) = (step.from.as_ref(), step.to.as_ref());
        let entry = [start.as_bytes(), from, b" to ", to, b"\n"].concat();
        put_in_place(repo, &parked, &step.to, &entry)
            .with_context(|| format!("cannot write {}", log_path(repo, &step.to).display()))?;
    }
    // This fails, as it should, while the folder holds a log of another run that was cut short.
    _ = fs::remove_dir(transit);
    Ok(())
}

fn put_in_place(repo: &Repo, parked: &Path, name: &RefName, entry: &[u8]) -> Result<()> {
    let log = log_path(repo, name);
    if fs::rename(parked, &log).is_err() {
        make_way(repo, name)?;
        fs::rename(parked, &log)?;
    }
    Ok(File::options().append(true).open(&log)?.write_all(entry)?)
}

/// Makes a log's folders. Whatever is in the way was left by a deleted branch, since the name was free.
fn make_way(repo: &Repo, name: &RefName) -> Result<()> {
    for folder in BranchName::new(name.as_bstr()).folders() {
        let folder = log_path(repo, &RefName::new(folder.as_bstr()));
        if !folder.is_dir() {
            files::remove(&folder)?;
            fs::create_dir_all(&folder)?;
        }
    }
    let log = log_path(repo, name);
    if log.is_dir() {
        fs::remove_dir_all(log)?;
    }
    Ok(())
}

fn log_path(repo: &Repo, name: &RefName) -> PathBuf {
    let logs = repo.common_dir().join("logs");
    logs.join(platform::os_string(name))
}
