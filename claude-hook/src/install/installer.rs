//! Planning the changes to agents' settings files, in one repository or for the user.

use std::path::PathBuf;

use anyhow::{Context, Result};
use branchrule_engine::changes::{Changes, Visibility};
use branchrule_engine::files;
use branchrule_engine::repo::{Repo, worktrees};

use super::locations::{SettingsFile, local_file, main_files};
use super::notes::{self, InstallNotes};
use super::settings::SettingsText;
use super::sharing::{self, Exclusion};
use crate::agent::entry::{self, Entry, EntryOptions};
use crate::agent::format::{LoadedSettings, SkipReason};
use crate::agent::{Agent, claude};

/// Release 0.1.0 kept whole settings files in this one, secrets and all.
pub(super) const RELEASED_COPIES_FILE: &str = "settings-before.json";

/// Plans an install or an uninstall of every agent's entries.
pub struct EntryInstaller<'a> {
    /// `None` for the user's own settings.
    pub(super) repo: Option<&'a Repo>,
    pub(super) state_dir: PathBuf,
    pub(super) notes: InstallNotes,
}

/// What an install does for one agent.
pub struct AgentSetup {
    /// Which agent.
    pub agent: Agent,
    /// The files with its entries that a team can commit.
    pub files: Vec<PathBuf>,
    /// Whether the install changes any of them.
    pub is_changed: bool,
    /// Why it will skip them, if it will.
    pub skip_reason: Option<SkipReason>,
}

impl<'a> EntryInstaller<'a> {
    /// An installer for a repository, or else for the user.
    pub fn new(repo: Option<&'a Repo>) -> Result<Self> {
        let state_dir = notes::state_dir(repo)?;
        Ok(Self {
            repo,
            notes: InstallNotes::read(&state_dir),
            state_dir,
        })
    }

    /// Plans the entries of these agents, and brings those that the others have up to date.
    pub fn install(
        mut self,
        agents: &[Agent],
        options: &EntryOptions,
        changes: &mut Changes,
    ) -> Result<Vec<AgentSetup>> {
        let mut setups = Vec::new();
        for file in main_files(self.repo)? {
            let settings = if agents.contains(&file.agent) {
                Some(self.open(&file)?)
            } else {
                self.open_if_installed(&file)?
            };
            if let Some(settings) = settings {
                setups.push(self.install_in(&file, settings, options, changes)?);
            }
        }
        self.notes.without_agents = false;
        changes.tidy(self.state_dir.join(RELEASED_COPIES_FILE));
        self.notes.plan_saving(&self.state_dir, changes)?;
        Ok(setups)
    }

    /// Plans no entries, and notes that `doctor` should not miss them.
    pub fn install_none(mut self, changes: &mut Changes) -> Result<()> {
        self.notes.without_agents = true;
        self.notes.plan_saving(&self.state_dir, changes)
    }

    fn install_in(
        &mut self,
        file: &SettingsFile,
        mut settings: SettingsText,
        asked: &EntryOptions,
        changes: &mut Changes,
    ) -> Result<AgentSetup> {
        changes.remove_staged(&file.path)?;
        let agent = file.agent;
        let options = asked.keeping(&settings.entries()?);
        self.set_entries(file, &mut settings, &options)?;
        let mut contents = vec![(file.path.clone(), settings.text())];
        if agent == Agent::Claude && options.stop_prompt {
            let plugin = file.path.with_file_name(claude::STOP_PLUGIN_FILE);
            contents.push((plugin, format!("{:#}\n", claude::stop_plugin())));
        }
        let (mut files, mut is_changed) = (Vec::new(), false);
        for (path, text) in contents {
            is_changed |= files::read_text(&path)?.as_ref() != Some(&text);
            changes.write(&path, text, Visibility::Shown);
            files.push(path);
        }
        if let (Agent::Claude, Some(repo)) = (agent, self.repo) {
            let committed = sharing::committed_entries(&file.path)?;
            self.add_local_entries(repo, options, asked, &committed, changes)?;
        }

        let loaded = LoadedSettings {
            file: &file.path,
            settings: &settings.value()?,
            scope: asked.scope,
            repo: self.repo,
        };
        // Another file of the agent's that cannot be read is no reason not to install.
        let skip_reason = agent.format().skip_reason(&loaded);
        let skip_reason = skip_reason
            .unwrap_or_else(|error| Some(SkipReason::new(format!("{error:#}"), "fix that file")));
        Ok(AgentSetup {
            agent,
            files,
            is_changed,
            skip_reason,
        })
    }

    /// A worktree may start from a commit that lacks the entries, but Claude Code loads the main
    /// worktree's personal settings there. It runs an entry once that stands in both files.
    fn add_local_entries(
        &mut self,
        repo: &Repo,
        mut options: EntryOptions,
        asked: &EntryOptions,
        committed: &[Entry],
        changes: &mut Changes,
    ) -> Result<()> {
        let Some(top) = worktrees::main_work_dir(repo)? else {
            return Ok(());
        };
        let file = local_file(&top);
        let path_for_git = sharing::path_for_git(&top, &file.path);
        // A team has committed it.
        if path_for_git.is_some() && sharing::tracked_text(&file.path)?.is_some() {
            return Ok(());
        }
        self.notes.made_local_file |= !changes.leaves(&file.path);
        let mut settings = self.open(&file)?;
        // A formatter that comes with a checkout must not outlast it in the user's own file.
        if options.formatter != asked.keeping(&settings.entries()?).formatter
            || options.formatter == committed.iter().find_map(Entry::formatter)
        {
            options.formatter = None;
        }
        self.set_entries(&file, &mut settings, &options)?;
        let exclusion = path_for_git.map_or(Exclusion::Remove, Exclusion::Add);
        sharing::plan_exclusion(repo, exclusion, changes)?;
        changes.remove_staged(&file.path)?;
        changes.write(&file.path, settings.text(), Visibility::Shown);
        Ok(())
    }

    fn set_entries(
        &mut self,
        file: &SettingsFile,
        settings: &mut SettingsText,
        options: &EntryOptions,
    ) -> Result<()> {
        let edit = settings.set_entries(&file.agent.format().entries(options));
        edit.with_context(|| format!("cannot add to {}", file.path.display()))?;
        let originals = settings.originals.clone();
        self.notes.originals.insert(file.key.into(), originals);
        Ok(())
    }

    fn open(&self, file: &SettingsFile) -> Result<SettingsText> {
        let text = files::read_text(&file.path)?;
        let originals = self.notes.originals.get(file.key).cloned();
        SettingsText::parse(file.agent, text.as_deref(), originals.unwrap_or_default())
            .with_context(|| format!("cannot read {}", file.path.display()))
    }

    pub(super) fn open_if_installed(&self, file: &SettingsFile) -> Result<Option<SettingsText>> {
        if !entry::may_be_in(&file.path)? {
            return Ok(None);
        }
        let settings = self.open(file)?;
        let is_installed = !settings.entries()?.is_empty();
        Ok(is_installed.then_some(settings))
    }
}
