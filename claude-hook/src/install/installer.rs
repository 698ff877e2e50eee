//! Planning the changes to agents' settings files, in one repository or for the user.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use branchrule_engine::changes::{Changes, Visibility};
use branchrule_engine::files;
use branchrule_engine::repo::Repo;

use super::locations::{SettingsFile, local_file, main_files, other_worktrees, stop_plugin_beside};
use super::notes::{self, InstallNotes};
use super::settings::SettingsText;
use super::sharing::{self, Exclusion};
use crate::agent::entry::{self, EntryOptions};
use crate::agent::format::{LoadedSettings, SkipReason};
use crate::agent::{Agent, SESSIONS_FOLDER, TOLD_FOLDER, claude};

/// Release 0.1.0 kept whole settings files in this one, secrets and all.
const RELEASED_COPIES_FILE: &str = "settings-before.json";

/// Plans an install or an uninstall of every agent's entries.
pub struct EntryInstaller<'a> {
    /// `None` for the user's own settings.
    repo: Option<&'a Repo>,
    state_dir: PathBuf,
    notes: InstallNotes,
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

    /// Plans to take the entries out, and to remove the files that were made for them.
    ///
    /// Entries that git tracks are a team's, and go only for the `named` agents. Returns each agent
    /// whose entries stay for that reason, with their file.
    pub fn uninstall(
        mut self,
        named: &[Agent],
        changes: &mut Changes,
    ) -> Result<Vec<(Agent, PathBuf)>> {
        let kept = self.uninstall_in(self.repo, named, changes)?;
        if let Some(repo) = self.repo {
            // The install may have been run in any of them.
            for worktree in other_worktrees(repo)? {
                // Someone may be in the middle of a merge there.
                if let Err(error) = self.uninstall_in(Some(&worktree), &[], changes) {
                    changes.advise(format!(
                        "Entries may be left in another worktree: {error:#}"
                    ));
                }
            }
            self.remove_local_entries(repo, changes)?;
            changes.tidy(repo.common_dir().join(TOLD_FOLDER));
        }
        changes.tidy(self.state_dir.join(RELEASED_COPIES_FILE));
        changes.remove_tree(&self.state_dir.join(SESSIONS_FOLDER))?;
        InstallNotes::default().plan_saving(&self.state_dir, changes)?;
        Ok(kept)
    }

    fn uninstall_in(
        &self,
        worktree: Option<&Repo>,
        named: &[Agent],
        changes: &mut Changes,
    ) -> Result<Vec<(Agent, PathBuf)>> {
        let mut kept = Vec::new();
        for file in main_files(worktree)? {
            let stays = |path: &Path| match worktree {
                Some(repo) if !named.contains(&file.agent) => {
                    sharing::has_tracked_entries(repo, path)
                }
                _ => Ok(false),
            };
            if let Some(plugin) = stop_plugin_beside(&file)? {
                if stays(&plugin)? {
                    kept.push((file.agent, plugin));
                } else {
                    remove_with_folders(&plugin, claude::STOP_PLUGIN_FILE, changes);
                }
            }
            if entry::may_be_in(&file.path)? && stays(&file.path)? {
                kept.push((file.agent, file.path));
            } else {
                self.remove_entries(&file, changes)?;
            }
        }
        Ok(kept)
    }

    fn install_in(
        &mut self,
        file: &SettingsFile,
        mut settings: SettingsText,
        asked: &EntryOptions,
        changes: &mut Changes,
    ) -> Result<AgentSetup> {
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
            if sharing::default_branch_has_entries(repo, &file.path)? {
                self.remove_local_entries(repo, changes)?;
            } else {
                self.add_local_entries(repo, options, asked, changes)?;
            }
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

    /// A new worktree lacks entries that are not committed, but Claude Code loads the main
    /// worktree's personal settings there. It runs an entry once that stands in both files.
    fn add_local_entries(
        &mut self,
        repo: &Repo,
        mut options: EntryOptions,
        asked: &EntryOptions,
        changes: &mut Changes,
    ) -> Result<()> {
        let Some((top, file)) = local_file(repo)? else {
            return Ok(());
        };
        self.notes.made_local_file |= !changes.leaves(&file.path);
        let mut settings = self.open(&file)?;
        // A formatter that came with a checkout must not outlast it in the user's own file.
        if options.formatter != asked.keeping(&settings.entries()?).formatter {
            options.formatter = None;
        }
        self.set_entries(&file, &mut settings, &options)?;
        changes.write(&file.path, settings.text(), Visibility::Shown);
        let exclusion = match sharing::path_for_git(&top, &file.path) {
            Some(path) => Exclusion::Add(path),
            None => Exclusion::Remove,
        };
        sharing::plan_exclusion(repo, exclusion, changes)
    }

    fn remove_local_entries(&mut self, repo: &Repo, changes: &mut Changes) -> Result<()> {
        let was_made_by_install = std::mem::take(&mut self.notes.made_local_file);
        let mut exclusion = Exclusion::Remove;
        if let Some((_, file)) = local_file(repo)? {
            self.remove_entries(&file, changes)?;
            // Personal settings have gone into it since, and nothing else had to hide it from git.
            if was_made_by_install && changes.leaves(&file.path) {
                exclusion = Exclusion::LeaveToUser;
            }
        }
        sharing::plan_exclusion(repo, exclusion, changes)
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

    fn remove_entries(&self, file: &SettingsFile, changes: &mut Changes) -> Result<()> {
        let Some(settings) = self.open_if_installed(file)? else {
            return Ok(());
        };
        let path = &file.path;
        match settings.without_entries()? {
            Some(text) => changes.write(path, text, Visibility::Shown),
            None if path.is_symlink() => changes.write(path, "{}\n", Visibility::Shown),
            None => {
                let own_part = file.agent.format().settings_files().project;
                remove_with_folders(path, own_part, changes);
            }
        }
        Ok(())
    }

    fn open(&self, file: &SettingsFile) -> Result<SettingsText> {
        let text = files::read_text(&file.path)?;
        let originals = self.notes.originals.get(file.key).cloned();
        SettingsText::parse(file.agent, text.as_deref(), originals.unwrap_or_default())
            .with_context(|| format!("cannot read {}", file.path.display()))
    }

    fn open_if_installed(&self, file: &SettingsFile) -> Result<Option<SettingsText>> {
        if !entry::may_be_in(&file.path)? {
            return Ok(None);
        }
        let settings = self.open(file)?;
        let is_installed = !settings.entries()?.is_empty();
        Ok(is_installed.then_some(settings))
    }
}

/// Plans to remove a file, and those of the folders in `own_part` that this leaves empty.
fn remove_with_folders(file: &Path, own_part: &str, changes: &mut Changes) {
    changes.remove(file, Visibility::Shown);
    for folder in file.ancestors().skip(1).take(own_part.matches('/').count()) {
        if !folder.is_symlink() {
            changes.tidy(folder);
        }
    }
}
