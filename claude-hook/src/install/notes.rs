//! What an install must remember, because the settings files do not show it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::changes::{Changes, Visibility};
use branchrule_engine::platform;
use branchrule_engine::repo::Repo;
use branchrule_engine::versioned::Versioned;
use serde::{Deserialize, Serialize};

use super::settings::EmptyOriginals;

const FILE_NAME: &str = "settings-blanks.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct InstallNotes {
    /// By settings file.
    #[serde(rename = "agents")]
    pub(super) originals: BTreeMap<String, EmptyOriginals>,
    /// Whether the last install was told to leave the agents alone.
    pub(super) without_agents: bool,
    /// Whether Claude Code's personal settings file was made for our entries.
    pub(super) made_local_file: bool,
}

impl Versioned for InstallNotes {
    const VERSION: u32 = 1;
}

impl InstallNotes {
    /// They only make an uninstall exact and `doctor` quiet, so damaged notes must stop neither.
    pub(super) fn read(state_dir: &Path) -> Self {
        match Self::load(&state_dir.join(FILE_NAME)) {
            Ok(notes) => notes.unwrap_or_default(),
            Err(error) => {
                log::debug!("the notes are passed over: {error:#}");
                Self::default()
            }
        }
    }

    pub(super) fn plan_saving(mut self, state_dir: &Path, changes: &mut Changes) -> Result<()> {
        self.originals
            .retain(|_, originals| *originals != EmptyOriginals::default());
        let path = state_dir.join(FILE_NAME);
        if self.originals.is_empty() && !self.without_agents && !self.made_local_file {
            changes.tidy(path);
        } else {
            changes.write(path, self.to_json()?, Visibility::Quiet);
        }
        Ok(())
    }
}

/// The folder with the notes of a repository's install, or else of the user's.
pub(super) fn state_dir(repo: Option<&Repo>) -> Result<PathBuf> {
    match repo {
        Some(repo) => Ok(repo.state_dir()),
        None => platform::state_dir(),
    }
}
