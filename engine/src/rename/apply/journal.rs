//! What a rename sets out to do, written down first so that it can be finished, and then undone.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{backup, state};
use crate::files;
use crate::name::BranchName;
use crate::rename::plan::batch::{Batch, Undoing};
use crate::repo::Repo;
use crate::versioned::Versioned;

/// The journal of a `branchrule rename` that has not ended.
const PENDING: &str = "rename-pending.json";

/// The journal of a hook's rename that has not ended. It never has to wait for the other.
const PENDING_IN_A_HOOK: &str = "rename-pending-hook.json";

/// The folder of the batches that can be undone, each under its number, from 1: `N.json` is its
/// journal, and `N/` holds the commits of the branches that it deleted.
const DONE: &str = "rename-done";

/// The one batch that release 0.1.0 kept. It counts as number 0.
const RELEASED_BATCH: &str = "rename-last.json";

/// What a run means for `--undo`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum RunKind {
    /// It becomes the last batch.
    Batch,
    /// It takes its branches out of an earlier batch.
    Undo,
    /// A hook made it, and `--undo` knows nothing of it.
    Automatic,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Journal {
    pub(super) kind: RunKind,
    /// The content of this run's lock files, which tells them from anyone else's.
    pub(super) token: String,
    #[serde(flatten)]
    pub(super) batch: Batch,
    #[serde(default)]
    pub(super) undoing: Undoing,
    /// Whether the remotes have taken their part, so that finishing needs no network.
    #[serde(default)]
    pub(super) is_pushed: bool,
}

impl Versioned for Journal {
    const VERSION: u32 = 3;
}

/// Whether a rename was cut short, or is running now.
pub fn is_unfinished(repo: &Repo) -> bool {
    let exists = |file: &&str| repo.state_dir().join(file).exists();
    [PENDING, PENDING_IN_A_HOOK].iter().any(exists)
}

/// Whether a rename that is running, or was killed, may be in the way of git. It opens no repository.
pub(super) fn may_block_git(dir: &Path) -> bool {
    let Ok((found, _)) = gix::discover::upwards(dir) else {
        return false;
    };
    let (mut git_dir, _) = found.into_repository_and_work_tree_directories();
    if let Some(Ok(common)) = gix::discover::path::from_plain_file(&git_dir.join("commondir")) {
        git_dir.push(common);
    }
    let exists = |file: &&str| git_dir.join("branchrule").join(file).exists();
    [state::TOKEN_FILE, PENDING_IN_A_HOOK].iter().any(exists)
}

/// What renames have left that `--undo` does not need: some files, and a folder if it is empty.
pub fn leftovers(repo: &Repo) -> Vec<PathBuf> {
    if is_unfinished(repo) {
        return Vec::new();
    }
    let names = [state::LOCK_FILE, state::TOKEN_FILE, DONE];
    names.map(|name| repo.state_dir().join(name)).into()
}

/// The numbers of the batches that were done, the latest first.
pub(super) fn batch_numbers(repo: &Repo) -> Result<Vec<u64>> {
    let mut numbers = vec![0];
    for entry in files::entries(&repo.state_dir().join(DONE))? {
        let file = entry?.file_name();
        if let Some(stem) = file.to_string_lossy().strip_suffix(".json")
            && let Ok(number) = stem.parse()
        {
            numbers.push(number);
        }
    }
    numbers.sort_unstable_by(|a, b| b.cmp(a));
    Ok(numbers)
}

/// What is left to undo of one batch.
pub(super) fn done_batch(repo: &Repo, number: u64) -> Result<Batch> {
    let journal = Journal::load_checked(&done_path(repo, number))?;
    Ok(journal.map(|journal| journal.batch).unwrap_or_default())
}

/// The folder with the commits of the branches that a batch deleted.
pub(super) fn backup_folder(repo: &Repo, number: u64) -> PathBuf {
    repo.state_dir().join(DONE).join(number.to_string())
}

/// The number that the running batch gets when it is done.
pub(super) fn next_number(repo: &Repo) -> Result<u64> {
    Ok(batch_numbers(repo)?[0] + 1)
}

fn done_path(repo: &Repo, number: u64) -> PathBuf {
    match number {
        0 => repo.state_dir().join(RELEASED_BATCH),
        _ => repo.state_dir().join(DONE).join(format!("{number}.json")),
    }
}

impl Journal {
    pub(super) fn new(kind: RunKind, batch: Batch) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let process = std::process::id();
        Self {
            kind,
            token: format!("branchrule rename {process}-{}", now.as_nanos()),
            batch,
            undoing: Undoing::default(),
            is_pushed: false,
        }
    }

    /// The journal of a `branchrule rename` that was cut short.
    pub(super) fn pending(repo: &Repo) -> Result<Option<Self>> {
        Self::load_checked(&repo.state_dir().join(PENDING))
    }

    /// The journal of a hook that was cut short.
    pub(super) fn pending_in_a_hook(repo: &Repo) -> Result<Option<Self>> {
        Self::load_checked(&repo.state_dir().join(PENDING_IN_A_HOOK))
    }

    /// Writes the journal. That comes before anything moves.
    pub(super) fn write(&self, repo: &Repo) -> Result<()> {
        self.save_shared(repo, &self.pending_path(repo))
    }

    /// Ends a run that has left nothing changed.
    pub(super) fn abandon(&self, repo: &Repo) -> Result<()> {
        if self.kind == RunKind::Batch {
            backup::remove_commits(&backup_folder(repo, next_number(repo)?))?;
        }
        files::remove(&self.pending_path(repo))
    }

    /// Ends a run that has made all its changes.
    pub(super) fn complete(&self, repo: &Repo) -> Result<()> {
        if self.kind == RunKind::Batch && !self.batch.is_empty() {
            state::make_folder(repo, &repo.state_dir().join(DONE))?;
            let path = done_path(repo, next_number(repo)?);
            return fs::rename(self.pending_path(repo), &path)
                .with_context(|| format!("cannot write {}", path.display()));
        }
        if self.kind == RunKind::Undo {
            self.strike_what_was_undone(repo)?;
        }
        self.abandon(repo)
    }

    fn strike_what_was_undone(&self, repo: &Repo) -> Result<()> {
        let path = done_path(repo, self.undoing.number);
        let Some(mut done) = Self::load_checked(&path)? else {
            return Ok(());
        };
        let mut left_to_undo = done.batch.reversed();
        left_to_undo.subtract(&self.batch);
        left_to_undo.retain(|branch| !self.undoing.gone.contains(branch));
        done.batch = left_to_undo.reversed();
        if done.batch.deletions.is_empty() {
            backup::remove_commits(&backup_folder(repo, self.undoing.number))?;
        }
        if done.batch.is_empty() {
            return files::remove(&path);
        }
        done.save_shared(repo, &path)
    }

    fn pending_path(&self, repo: &Repo) -> PathBuf {
        repo.state_dir().join(match self.kind {
            RunKind::Batch | RunKind::Undo => PENDING,
            RunKind::Automatic => PENDING_IN_A_HOOK,
        })
    }

    fn save_shared(&self, repo: &Repo, path: &Path) -> Result<()> {
        state::stage(repo, path, &self.to_json()?)?.commit()
    }

    fn load_checked(path: &Path) -> Result<Option<Self>> {
        let Some(journal) = Self::load(path)? else {
            return Ok(None);
        };
        let new_names = journal.batch.moves.iter().map(|step| &step.to);
        // Names become paths. One may start with a dash, although git would not create it so.
        for name in journal.batch.branches().chain(new_names) {
            ensure!(
                BranchName::new([b"x/", name.as_ref()].concat()).is_valid(),
                "{} holds '{name}', which is no branch's name",
                path.display()
            );
        }
        Ok(Some(journal))
    }
}
