//! Carrying out a plan.
//!
//! The journal is written first. Then the remotes change, and last the local branches. Every step
//! can be repeated, so a run that finds the journal of a killed one goes through them all again.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};

use super::journal::{self, Journal, RunKind};
use super::remote::{self, SentSteps};
use super::state::RenameLock;
use super::{backup, killed, records, store};
use crate::hint::WithHint;
use crate::name::BranchName;
use crate::rename::observe::ref_store::unsafe_to_move;
use crate::rename::plan::batch::{Move, Route};
use crate::rename::plan::progress::Progress;
use crate::rename::plan::{Plan, Rename};
use crate::repo::Repo;

/// How long to wait for another rename to end.
const PATIENCE: Duration = Duration::from_secs(3);

/// The right to rename in one repository, which one process holds at a time.
pub struct Renamer<'a> {
    repo: &'a Repo,
    _lock: RenameLock,
}

/// A run that was cut short, and has now been finished.
pub struct Resumed {
    /// Whether it was an undo, and has left no branch for the user to name.
    pub was_undo: bool,
    /// Its branches, under the names that they had before it.
    pub branches: BTreeSet<BranchName>,
}

impl<'a> Renamer<'a> {
    /// Waits for this process's turn.
    pub fn new(repo: &'a Repo) -> Result<Self> {
        let lock = RenameLock::take(repo, PATIENCE)?;
        Ok(Self { repo, _lock: lock })
    }

    /// Lets git work again in the repository that holds `dir`, if a killed rename has left locks there.
    /// Returns the move of a hook that this has finished, if there was one.
    ///
    /// It waits for nothing and uses no network. Where no rename was killed, it only looks for two files.
    pub fn clear_killed(dir: &Path) -> Result<Vec<Move>> {
        if journal::may_block_git(dir)
            && let Some(repo) = Repo::holding(dir)?
            && let Some(_lock) = RenameLock::try_take(&repo, Duration::ZERO)?
        {
            return killed::settle(&repo).context("cannot finish an interrupted rename");
        }
        Ok(Vec::new())
    }

    /// Finishes a run that was cut short, if there was one.
    pub fn finish_interrupted(&self, progress: &dyn Progress) -> Result<Option<Resumed>> {
        let context = "cannot finish an interrupted rename";
        killed::settle(self.repo).context(context)?;
        match Journal::pending(self.repo)? {
            Some(journal) => self.resume(journal, progress).context(context).map(Some),
            None => Ok(None),
        }
    }

    /// Makes all of a plan's changes, or none.
    pub fn apply(&self, plan: &Plan, progress: &dyn Progress) -> Result<()> {
        let mut journal = Journal::new(RunKind::Batch, plan.batch());
        if let Some(undoing) = &plan.undoing {
            (journal.kind, journal.undoing) = (RunKind::Undo, undoing.clone());
        } else if journal.batch.is_empty() {
            return Ok(());
        }
        ensure!(
            Journal::pending(self.repo)?.is_none(),
            "another rename was interrupted meanwhile; run `branchrule rename` again"
        );
        store::check_untouched(self.repo, &journal.batch).context("nothing was renamed")?;
        let in_use = unsafe_to_move(self.repo)?;
        for Rename { step, .. } in plan.renames.iter().filter(|it| !it.checked_out) {
            ensure!(
                !(step.route.moves_here() && in_use.contains(&step.from)),
                "nothing was renamed: another worktree has now checked out '{}'",
                step.from
            );
        }
        if !journal.batch.deletions.is_empty() {
            let mut doomed = records::to_be_deleted(self.repo, &journal.batch)?;
            for deletion in &mut journal.batch.deletions {
                deletion.records = doomed.remove(&deletion.branch).unwrap_or_default();
                backup::record_reflog(self.repo, deletion)?;
            }
        }
        journal.write(self.repo)?;
        let mut sent = SentSteps::default();
        let outcome = self.run(&journal, &mut sent, progress);
        outcome.map_err(|error| self.recover(&journal, &sent, error))
    }

    fn resume(&self, mut journal: Journal, progress: &dyn Progress) -> Result<Resumed> {
        store::clear_leftovers(self.repo, &journal)?;
        let mut overtaken = store::overtaken(self.repo, &journal.batch)?;
        // A finished branch that is in use again stays here. If the remote has lost it, undo must know.
        for deletion in &mut journal.batch.deletions {
            if deletion.remote.is_some() && overtaken.remove(&deletion.branch) {
                deletion.local = None;
            }
            backup::record_reflog(self.repo, deletion)?;
        }
        // Even where the user had stopped the work in a worktree, it may be going on again.
        let mut moving = journal.batch.moves.clone();
        moving.retain(|step| step.route.moves_here());
        let moving = moving.into_iter().map(|step| step.from).collect();
        let in_use = &unsafe_to_move(self.repo)? & &moving;
        if !journal.is_pushed {
            overtaken.extend(remote::overtaken::find(self.repo, &journal, &in_use)?);
        }
        // Such a branch keeps its name here, and follows the remote's new one.
        for step in &mut journal.batch.moves {
            match &step.route {
                _ if !in_use.contains(&step.from) => {}
                Route::Both(remote) => step.route = Route::RemoteOnly(remote.clone()),
                _ => _ = overtaken.insert(step.from.clone()),
            }
        }
        journal.batch.retain(|branch| !overtaken.contains(branch));
        journal.write(self.repo)?;
        if let Err(error) = self.run(&journal, &mut SentSteps::default(), progress) {
            let sent = SentSteps::perhaps_all_of(self.repo, &journal.batch)?;
            return Err(self.recover(&journal, &sent, error));
        }
        let finished = journal.batch.branches().filter(|it| !in_use.contains(it));
        Ok(Resumed {
            was_undo: journal.kind == RunKind::Undo && in_use.is_empty(),
            branches: finished.cloned().collect(),
        })
    }

    fn run<'j>(
        &self,
        journal: &'j Journal,
        sent: &mut SentSteps<'j>,
        progress: &dyn Progress,
    ) -> Result<()> {
        progress.doing("Renaming");
        if journal.kind == RunKind::Undo {
            let folder = journal::backup_folder(self.repo, journal.undoing.number);
            backup::load_commits(self.repo, &folder)?;
        } else {
            let folder = journal::backup_folder(self.repo, journal::next_number(self.repo)?);
            backup::save_commits(self.repo, &journal.batch.deletions, &folder)?;
        }
        if remote::is_needed(&journal.batch) && !journal.is_pushed {
            // No lock is held while the network is slow, but a remote must not move for a branch that cannot.
            store::check(self.repo, journal)?;
            remote::apply(self.repo, &journal.batch, sent, progress)?;
            progress.doing("Renaming");
            let pushed = Journal {
                is_pushed: true,
                ..journal.clone()
            };
            pushed.write(self.repo)?;
        }
        self.finish_here(journal)
    }

    fn finish_here(&self, journal: &Journal) -> Result<()> {
        store::apply(self.repo, journal)?;
        if journal.kind != RunKind::Undo {
            remote::tracking::catch_up(self.repo, &journal.batch)?;
        }
        backup::remove_released_refs(self.repo, &journal.batch.restorations)?;
        journal.complete(self.repo)
    }

    /// Leaves both sides in agreement after a failure, if it can, and returns the error to report.
    fn recover(&self, journal: &Journal, sent: &SentSteps<'_>, mut error: Error) -> Error {
        let mut hints = Vec::new();
        let summary = self.take_back(journal, sent, &mut hints);
        let summary = summary.unwrap_or_else(|second| {
            log::debug!("cannot take the rename back: {second:#}");
            hints.push("To finish it, run: branchrule rename".into());
            "the rename stopped halfway and lost nothing"
        });
        error = error.context(summary);
        for hint in hints {
            error = error.with_hint(hint);
        }
        error
    }

    /// Takes back what the remotes were sent, and says how things stand. It fails if they stay halfway.
    fn take_back(
        &self,
        journal: &Journal,
        sent: &SentSteps<'_>,
        hints: &mut Vec<String>,
    ) -> Result<&'static str> {
        let has_begun = store::has_begun(self.repo, &journal.batch)?;
        ensure!(!has_begun, "local branches have changed");
        // A run that is killed from here on has to push again.
        let mut journal = journal.clone();
        if remote::is_needed(&journal.batch) {
            journal.is_pushed = false;
            journal.write(self.repo)?;
        }
        let Err(error) = sent.take_back(self.repo) else {
            backup::remove_released_refs(self.repo, &journal.batch.deletions)?;
            journal.abandon(self.repo)?;
            return Ok("nothing was renamed");
        };
        // A server that enforces the rule takes no old name back. The batch shrinks to what it has.
        log::debug!("the remote keeps what it was sent: {error:#}");
        let changed = remote::changed_branches(self.repo, &journal.batch, hints)?;
        journal.batch.retain(|branch| changed.contains(branch));
        journal.write(self.repo)?;
        self.finish_here(&journal)?;
        Ok("some changes could not be taken back, so those, and no others, are made here too")
    }
}
