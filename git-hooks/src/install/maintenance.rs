//! What the scripts ask the program to do for the install itself.

use std::path::Path;

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::repo::{Repo, Scope};

use super::{lefthook, repository};

/// A job that judges no name, and so never stops git.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maintenance {
    /// Put back the scripts that lefthook has displaced.
    Restore,
    /// Fit the template's scripts to a new clone, now that its files show what it needs.
    FinishClone,
}

impl Maintenance {
    /// The job that a script means by this word.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "restore" => Some(Self::Restore),
            "cloned" => Some(Self::FinishClone),
            _ => None,
        }
    }

    /// Does it in the current repository, for a script in the folder `hooks` that sent `input`.
    pub fn run(self, hooks: &Path, scope: Scope, _input: &[u8]) -> Result<()> {
        let Some(repo) = Repo::find_here()? else {
            return Ok(());
        };
        if repo.exemption(scope)?.is_some() {
            return Ok(());
        }
        match self {
            Self::Restore => lefthook::restore_displaced(&repo, Some(hooks)),
            Self::FinishClone => {
                let mut changes = Changes::default();
                if let Some(options) = repository::installed(&repo)? {
                    repository::install(&repo, options, &mut changes)?;
                }
                changes.apply()
            }
        }
    }
}
