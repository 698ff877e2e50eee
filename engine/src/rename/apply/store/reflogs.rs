//! Moving reflogs in git's usual store. The refs are locked and already have their new names.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gix::ObjectId;

use crate::files;
use crate::name::{BranchName, RefName};
use crate::rename::apply::journal::{Journal, RunKind};
use crate::rename::apply::step::BranchStep;
use crate::rename::apply::{backup, state};
use crate::rename::observe::identity::renamed_message;
use crate::repo::{Repo, reflog, worktrees};
use crate::text::short_hash;

/// Whether the new name has a reflog that is not the old name's under another spelling.
pub(super) fn are_separate(repo: &Repo, old: &BranchName, new: &BranchName) -> bool {
    let (old, new) = (log_path(repo, old), log_path(repo, new));
    new.is_file() && !same_file::is_same_file(old, &new).is_ok_and(|is_same| is_same)
}

/// Logs pass through a folder of ours, since `docs` must be gone before `docs/x` can be made.
pub(super) fn apply(
    repo: &Repo,
    steps: &[(BranchStep<'_>, ObjectId)],
    journal: &Journal,
) -> Result<()> {
    let transit = repo.state_dir().join("rename-logs");
    state::make_folder(repo, &transit)?;
    let parked_path = |branch: &BranchName| -> Result<PathBuf> {
        Ok(transit.join(short_hash(branch.to_string(), 40)?))
    };

    let mut vacated = BTreeSet::new();
    for (step, _) in steps {
        let Some(old) = step.old_name().map(|name| log_path(repo, name)) else {
            continue;
        };
        if step.new_name().is_none() {
            files::remove(&old)?;
        } else if old.is_file() {
            fs::rename(&old, parked_path(step.branch())?)
                .with_context(|| format!("cannot move {}", old.display()))?;
        }
        vacated.extend(old.parent().map(Path::to_owned));
    }
    for folder in vacated.iter().rev() {
        files::prune(folder, &repo.common_dir().join("logs/refs/heads"));
    }
    for deletion in journal
        .batch
        .restorations
        .iter()
        .filter(|it| it.local.is_some())
    {
        if !log_path(repo, &deletion.branch).is_file()
            && let Some(log) = backup::saved_reflog(repo, deletion)?
        {
            let parked = parked_path(&deletion.branch)?;
            fs::write(&parked, log)
                .with_context(|| format!("cannot write {}", parked.display()))?;
        }
    }

    // The entry is the only record that a name is ours, so a branch in use gets a log if it has none.
    let mut logged = Vec::new();
    if journal.kind == RunKind::Automatic
        || repo.config_flag("core.logAllRefUpdates") != Some(false)
    {
        logged = worktrees::checked_out(repo)?;
    }
    let signature = repo.signature();
    for (step, tip) in steps {
        let Some(new) = step.new_name() else {
            continue;
        };
        let (parked, log) = (parked_path(step.branch())?, log_path(repo, new));
        let context = || format!("cannot write {}", log.display());
        let message = match step.old_name() {
            Some(old) => renamed_message(old, new),
            None => b"restored".into(),
        };
        if parked.exists() {
            if fs::rename(&parked, &log).is_err() {
                make_way(repo, new).with_context(context)?;
                fs::rename(&parked, &log).with_context(context)?;
            }
        } else if log.is_file() {
            // An earlier try has moved the log, and may have been killed before the entry.
            let entries = reflog::read(repo, &RefName::local(new))?;
            if entries.iter().any(|it| it.message.ends_with(&message)) {
                continue;
            }
        } else if logged.contains(new) {
            make_way(repo, new).with_context(context)?;
        } else {
            continue;
        }
        let start = format!("{tip} {tip} {signature}\tbranchrule: ");
        let entry = [start.as_bytes(), &message, b"\n"].concat();
        let file = File::options().append(true).create(true).open(&log);
        file.and_then(|mut file| file.write_all(&entry))
            .with_context(context)?;
        state::share(repo, &log)?;
    }
    // This fails, as it should, while the folder holds a log of another run that was cut short.
    _ = fs::remove_dir(transit);
    Ok(())
}

/// Makes a log's folders. Whatever is in the way was left by a deleted branch, since the name was free.
fn make_way(repo: &Repo, branch: &BranchName) -> Result<()> {
    for folder in branch.folders() {
        files::remove(&log_path(repo, &folder))?;
    }
    let log = log_path(repo, branch);
    if log.is_dir() {
        fs::remove_dir_all(&log)?;
    }
    state::make_folder(repo, &log.with_file_name(""))
}

fn log_path(repo: &Repo, branch: &BranchName) -> PathBuf {
    reflog::path(repo, &RefName::local(branch))
}
