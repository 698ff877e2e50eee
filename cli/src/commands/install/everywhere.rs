//! Doing one thing in each repository below the folders of the global install.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use branchrule_engine::changes::Changes;
use branchrule_engine::hint::WithHint;
use branchrule_engine::rename::Progress;
use branchrule_engine::repo::Repo;
use branchrule_git_hooks::install::scan::{self, ScanTarget};

use super::summary::{self, SummaryRow};
use crate::output;
use crate::progress::ProgressLine;

/// The repositories below some folders.
#[derive(Default)]
pub(crate) struct Repositories {
    tops: Vec<PathBuf>,
    /// A line for each repository or folder that could not be read.
    pub(crate) unreadable: Vec<String>,
}

/// What came of changing each repository.
#[derive(Default)]
pub(crate) struct ChangedRepositories {
    /// A row for each that changed.
    pub(crate) rows: Vec<SummaryRow>,
    pub(crate) notes: Vec<String>,
    /// A line for each that could not be changed.
    failures: Vec<String>,
}

impl ChangedRepositories {
    pub(crate) fn fail_if_any_failed(&self, consequence: &str) -> Result<()> {
        if self.failures.is_empty() {
            return Ok(());
        }
        summary::print_list("Failed", &self.failures)?;
        Err(anyhow!("not every repository could be changed").with_hint(consequence))
    }
}

impl Repositories {
    pub(crate) fn below(folders: &[PathBuf], target: ScanTarget) -> Self {
        let found = ProgressLine::during(|progress| {
            scan::repositories(folders, target, &|seen| {
                progress.doing(&format!("Looking for repositories in {seen} folders"));
            })
        });
        let mut repositories = Self::default();
        for (top, opened) in found {
            match opened {
                Ok(()) => repositories.tops.push(top),
                Err(error) => repositories
                    .unreadable
                    .push(format!("{}: {error:#}", output::path(&top))),
            }
        }
        repositories
    }

    /// Does work in each that returns the changes it has made there.
    pub(crate) fn change_each(
        &self,
        doing: &str,
        work: impl Fn(&Repo) -> Result<Changes>,
    ) -> ChangedRepositories {
        let mut changed = ChangedRepositories::default();
        for (top, changes) in self.each(doing, work) {
            let top = output::path(&top);
            match changes {
                Ok(changes) => {
                    let notes = changes.notes().iter().map(|note| format!("{top}: {note}"));
                    changed.notes.extend(notes);
                    if !changes.is_empty() {
                        changed.rows.push(("hooks", top));
                    }
                }
                Err(error) => changed.failures.push(format!("{top}: {error:#}")),
            }
        }
        changed
    }

    /// Does the work in each, and returns what came of it there. A failure in one stops no other.
    pub(crate) fn each<T>(
        &self,
        doing: &str,
        work: impl Fn(&Repo) -> Result<T>,
    ) -> Vec<(PathBuf, Result<T>)> {
        ProgressLine::during(|progress| {
            let mut results = Vec::new();
            for (done, top) in self.tops.iter().enumerate() {
                progress.count(doing, done, self.tops.len());
                let repo = Repo::holding(top).and_then(|repo| repo.context("it is gone"));
                results.push((top.clone(), repo.and_then(|repo| work(&repo))));
            }
            results
        })
    }
}
