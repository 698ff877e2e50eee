//! Changes to git's config that would turn the rule or its hooks off.

use anyhow::Result;
use branchrule_engine::args::{ConfigFile, Invocation};
use branchrule_engine::repo::{Repo, Scope, rule_lookup};
use branchrule_engine::text::is_true;
use branchrule_engine::word::Word;

use super::state::Simulation;
use super::worktrees::is_same_repository;
use crate::answer::guarded_config::{
    may_load_git_hooks, settings_at_stake, switches_git_hooks, switches_the_rule,
};
use crate::answer::guarded_files::text_of;
use crate::shell::{Location, Process, System};

impl Simulation<'_> {
    pub(super) fn weaken(&mut self, how: String) {
        log::debug!("the rule would be weakened: {how}");
        self.weakening.get_or_insert(how);
    }

    /// Notes if setting a key, or removing a key or a section, weakens the rule. `folder` is where git
    /// looks for its repository.
    pub(super) fn check_config_change(
        &mut self,
        file: &ConfigFile,
        written_key: &Word,
        value: Option<&Word>,
        folder: &Location,
        process: &Process<'_>,
    ) -> Result<()> {
        let key = written_key.to_string().to_lowercase();
        let turns_it_on =
            key.ends_with(".enabled") && value.and_then(Word::known).is_some_and(is_true);
        let is_at_stake = switches_the_rule(&key)
            || switches_git_hooks(&key)
            || ((key == "core" || may_load_git_hooks(&key)) && self.is_in_use(&key, folder)?);
        if turns_it_on || !is_at_stake {
            return Ok(());
        }
        let weakens = match file {
            ConfigFile::System => true,
            ConfigFile::Global => !self.has_other_home(process),
            ConfigFile::Repository => match self.worktree(folder)? {
                Some(worktree) if !worktree.repo().is_throwaway => {
                    switches_the_rule(&key) || self.relies_on_git_hooks(&worktree.disk)?
                }
                _ => false,
            },
            // Whether that file is one of git's own is for the guard of files to say.
            ConfigFile::Named(file) => {
                if let Some(path) = process.cwd.file(file) {
                    self.write(path);
                }
                false
            }
        };
        if weakens {
            self.weaken(format!(
                "This command changes git's `{written_key}`, on which branchrule's hooks depend."
            ));
        }
        Ok(())
    }

    /// Notes each `-c` that weakens the rule for a run of git that names a branch.
    pub(super) fn check_config_overrides(
        &mut self,
        git: &Invocation,
        folder: &Location,
        process: &Process<'_>,
    ) -> Result<()> {
        for (key, value) in &git.config {
            self.check_config_change(&ConfigFile::Repository, key, Some(value), folder, process)?;
        }
        Ok(())
    }

    /// Whether a key, or one in this section, now has a value on which the rule or its hooks depend.
    fn is_in_use(&mut self, key: &str, folder: &Location) -> Result<bool> {
        let worktree = match self.worktree(folder)? {
            Some(worktree) => Some(worktree),
            None => self.worktrees.at_start()?,
        };
        for file in worktree.iter().flat_map(|it| it.disk.config_files()) {
            for (setting, _) in settings_at_stake(&text_of(&file)?) {
                if setting == key || setting.starts_with(&format!("{key}.")) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether the command has pointed a program away from the user's own config, as a test does.
    pub(super) fn has_other_home(&self, process: &Process<'_>) -> bool {
        let is_changed = |name: &&str| (process.env)(name) != (self.environment)(name);
        ["HOME", "GIT_CONFIG_GLOBAL"].iter().any(is_changed)
    }

    /// The agent's hook judges names in any repository that the agent visits, but the hooks of one
    /// that has nothing to do with branchrule are no concern of ours.
    fn relies_on_git_hooks(&mut self, repo: &Repo) -> Result<bool> {
        if self.worktrees.scope == Scope::Global
            || (self.runs_git_hooks)(repo)?
            || rule_lookup::find(repo).is_own
        {
            return Ok(true);
        }
        let project = (self.environment)("CLAUDE_PROJECT_DIR").and_then(|dir| dir.to_os_string());
        let project = match project {
            Some(dir) => self.worktrees.find(&Location::new(dir))?,
            None => self.worktrees.at_start()?,
        };
        Ok(project.is_some_and(|project| is_same_repository(&project.disk, repo)))
    }
}
