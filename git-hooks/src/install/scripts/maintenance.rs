//! What the scripts ask the program to do for the install itself.

use std::path::Path;

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::repo::{Exemption, Repo, Scope, scope};

use super::git_hook::GitHook;
use super::hooks_path::cache;
use super::layout::HooksFolder;
use super::neighbours::{companions, lefthook};
use super::{folder, repository};
use crate::install::settings::HookSettings;

/// A job that judges no name, and so never stops git.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maintenance {
    /// Put back the scripts that lefthook has displaced.
    Restore,
    /// Fit the template's scripts to a new clone, now that its files show what it needs.
    FinishClone,
    /// Note which folder the forwarders hide, so that they need not ask git at each call.
    Cache,
}

impl Maintenance {
    /// The job that a script means by this word.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "restore" => Some(Self::Restore),
            "cloned" => Some(Self::FinishClone),
            "cache" => Some(Self::Cache),
            _ => None,
        }
    }

    /// Does it in the current repository, for a script in the folder `hooks` that sent `input`.
    pub fn run(self, hooks: &Path, scope: Scope, input: &[u8]) -> Result<()> {
        let Some(repo) = Repo::find_here()? else {
            return Ok(());
        };
        let hooks = HooksFolder::at(hooks.into());
        match self {
            Self::Restore if scope::exemption(&repo, scope)?.is_some() => Ok(()),
            Self::Restore => lefthook::restore_displaced(&repo, &hooks),
            Self::FinishClone => finish_clone(&repo),
            Self::Cache => {
                let hidden = cache::refresh(&repo, &hooks, input)?;
                supply_lfs_hooks(&repo, &hidden)
            }
        }
    }
}

/// Whatever else a clone needs, it gives up `post-checkout`, which other tools may want.
fn finish_clone(repo: &Repo) -> Result<()> {
    let Some(installed) = repository::installed_inside(repo)? else {
        return Ok(());
    };
    let mut changes = Changes::default();
    let settings = HookSettings::new(installed.scope, installed.push_only)?;
    match scope::exemption(repo, settings.scope)? {
        None => repository::install(repo, &settings, false, &mut changes)?,
        Some(Exemption::Cache) => repository::uninstall(repo, &mut changes)?,
        Some(_) => {
            let own = HooksFolder::inside(repo.common_dir());
            folder::take_out(&own, GitHook::POST_CHECKOUT, &mut changes)?;
            companions::plan(repo, &own, &mut changes)?;
        }
    }
    changes.apply()
}

/// git-lfs's first use changes the config, and so leads here. The forwarders stand in for its hooks,
/// but after a move git would push pointers without their files unless it had its own.
fn supply_lfs_hooks(repo: &Repo, hidden: &HooksFolder) -> Result<()> {
    let mut changes = Changes::default();
    if repo.config("filter.lfs.clean").is_some() && hidden.is_private_to(repo) {
        companions::plan(repo, hidden, &mut changes)?;
    }
    changes.apply()
}
