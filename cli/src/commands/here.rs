//! The rule and the branches of the current folder, for commands that also work outside a repository.

use anyhow::Result;
use branchrule_engine::repo::{FoundRule, Repo};
use branchrule_engine::verdict::{Facts, NoRepository};

/// Where a command runs.
pub(super) enum CurrentFolder {
    Repository(Box<Repo>),
    Elsewhere(Box<NoRepository>),
}

impl CurrentFolder {
    /// Opens the repository here, or reads the user's rule if there is none.
    pub(super) fn open() -> Result<Self> {
        Ok(match Repo::find_here()? {
            Some(repo) => Self::Repository(Box::new(repo)),
            None => Self::Elsewhere(Box::new(NoRepository(FoundRule::of_user().rule))),
        })
    }

    pub(super) fn repo(&self) -> Option<&Repo> {
        match self {
            Self::Repository(repo) => Some(repo),
            Self::Elsewhere(_) => None,
        }
    }

    pub(super) fn facts(&self) -> &dyn Facts {
        match self {
            Self::Repository(repo) => repo.as_ref(),
            Self::Elsewhere(facts) => facts.as_ref(),
        }
    }
}
