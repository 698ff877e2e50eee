//! Doing one thing in each repository below the folders of the global install.

use std::path::PathBuf;

use anyhow::{Context, Result};
use branchrule_engine::changes::Changes;
use branchrule_engine::rename::Progress;
use branchrule_engine::repo::Repo;
use branchrule_git_hooks::install::scan::{self, ScanTarget};

use super::summary::Summary;
use crate::output;
use crate::progress::ProgressLine;

/// The repositories below some folders.
#[derive(Default)]
pub(crate) struct Repositories {
    tops: Vec<PathBuf>,
    /// A line for each repository or folder that could not be read.
    pub(crate) unreadable: Vec<String>,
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

    /// Does work in each that returns the changes it has made there, and adds those to a summary.
    pub(crate) fn change_each(
        self,
        doing: &str,
        summary: &mut Summary,
        work: impl Fn(&Repo) -> Result<Changes>,
    ) {
        for (top, changes) in self.each(doing, work) {
            summary.add_repository(output::path(&top), changes);
        }
        summary.passed_over = self.unreadable;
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
