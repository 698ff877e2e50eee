//! Planning to take our entries out of agents' settings files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::changes::{Changes, Visibility};
use branchrule_engine::files;
use branchrule_engine::repo::Repo;

use super::installer::{EntryInstaller, RELEASED_COPIES_FILE};
use super::locations::{SettingsFile, local_file, main_files, other_worktrees, stop_plugin_beside};
use super::notes::InstallNotes;
use super::sharing::{self, Exclusion};
use crate::agent::{Agent, SESSIONS_FOLDER, TOLD_FOLDER, claude, entry};

impl EntryInstaller<'_> {
    /// Plans to take the entries out, and to remove the files that were made for them.
    ///
    /// Entries that git tracks are a team's, and go only for the `named` agents. Returns each agent
    /// whose entries stay for that reason, with their file.
    pub fn uninstall(
        self,
        named: &[Agent],
        changes: &mut Changes,
    ) -> Result<Vec<(Agent, PathBuf)>> {
        let mut seen = BTreeSet::new();
        let kept = self.uninstall_in(self.repo, named, &mut seen, changes)?;
        if let Some(repo) = self.repo {
            let others = other_worktrees(repo)?;
            // The install may have been run in any of them, and Orca copies files into each.
            for worktree in &others {
                // Someone may be in the middle of a merge there.
                if let Err(error) = self.uninstall_in(Some(worktree), &[], &mut seen, changes) {
                    changes.add_note(format!(
                        "Entries may be left in another worktree: {error:#}"
                    ));
                }
            }
            // Personal settings have gone into our file since, and nothing else has to hide it.
            let mut tops = others.iter().chain([repo]).filter_map(Repo::work_dir);
            let is_in_use = tops.any(|top| changes.leaves(&files::resolve(&local_file(top).path)));
            let exclusion = if self.notes.made_local_file && is_in_use {
                Exclusion::LeaveToUser
            } else {
                Exclusion::Remove
            };
            sharing::plan_exclusion(repo, exclusion, changes)?;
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
        seen: &mut BTreeSet<PathBuf>,
        changes: &mut Changes,
    ) -> Result<Vec<(Agent, PathBuf)>> {
        let mut all = main_files(worktree)?;
        all.extend(worktree.and_then(Repo::work_dir).map(local_file));
        let mut kept = Vec::new();
        for file in all {
            // A link may lead to the file of another worktree.
            if !seen.insert(files::resolve(&file.path)) {
                continue;
            }
            changes.remove_staged(&file.path)?;
            let is_named = named.contains(&file.agent);
            if let Some(plugin) = stop_plugin_beside(&file)? {
                if !is_named && sharing::tracked_text(&plugin)?.is_some() {
                    kept.push((file.agent, plugin));
                } else {
                    remove_with_folders(&plugin, claude::STOP_PLUGIN_FILE, changes);
                }
            }
            if !entry::may_be_in(&file.path)? {
                continue;
            }
            if worktree.is_some() && !is_named && sharing::has_tracked_entries(&file.path)? {
                kept.push((file.agent, file.path));
            } else {
                self.remove_entries(&file, is_named, changes)?;
            }
        }
        Ok(kept)
    }

    /// A file that git tracks is deleted only if its agent is named.
    fn remove_entries(
        &self,
        file: &SettingsFile,
        is_named: bool,
        changes: &mut Changes,
    ) -> Result<()> {
        let Some(settings) = self.open_if_installed(file)? else {
            return Ok(());
        };
        let path = &file.path;
        if let Some(text) = settings.without_entries()? {
            changes.write(path, text, Visibility::Shown);
        } else if path.is_symlink() || (!is_named && sharing::tracked_text(path)?.is_some()) {
            changes.write(path, "{}\n", Visibility::Shown);
        } else {
            let own_part = file.agent.format().settings_files().project;
            remove_with_folders(path, own_part, changes);
        }
        Ok(())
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
