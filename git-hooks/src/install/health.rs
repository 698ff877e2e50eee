//! Whether git still reaches our hooks from here. Nobody else's hook is run to find out.

use anyhow::Result;
use branchrule_engine::finding::Finding;
use branchrule_engine::repo::{Repo, Scope, worktrees};

use super::gits::{about_older_git, older_git};
use super::scripts::health::ScriptHealth;
use super::settings::HookSettings;
use super::{own_line, program, repository, sections};
use crate::hook::Hook;

/// The git hooks of one worktree, as its files and config have them.
pub struct HookHealth<'a> {
    repo: &'a Repo,
    scripts: ScriptHealth,
    /// Whether git's config has a whole install.
    is_in_config: bool,
    /// How the install that git reaches was made, if there is one.
    settings: Option<HookSettings>,
    /// The command that brings it up to date.
    pub fix: &'static str,
}

impl<'a> HookHealth<'a> {
    /// Looks at the config and the files.
    pub fn of(repo: &'a Repo) -> Result<Self> {
        let mut scripts = ScriptHealth::of(repo)?;
        let in_config = sections::whole_install(repo).filter(|_| repo.work_dir().is_some());
        let is_in_config = in_config.is_some();
        if is_in_config && older_git().is_none() {
            scripts.vite_plus = None;
        }
        let settings = scripts.settings.clone().or(in_config);
        // A global install that is only config, or is that of release 0.1.0, has nothing in the repository.
        let is_global = settings
            .as_ref()
            .is_some_and(|it| it.scope == Scope::Global)
            && repository::installed(repo)?.is_none();
        let owner = if is_global {
            Scope::Global
        } else {
            Scope::Repository
        };
        Ok(Self {
            repo,
            scripts,
            is_in_config,
            settings,
            fix: owner.install_command(),
        })
    }

    /// Whose install git reaches.
    pub fn scope(&self) -> Scope {
        self.settings
            .as_ref()
            .map_or(Scope::Repository, |it| it.scope)
    }

    /// All that `doctor` has to say of them.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        let mut findings = self.of_each_hook()?;
        if !findings.iter().any(Finding::is_fault) {
            findings.extend(self.of_other_worktrees()?);
            if let Some(settings) = &self.settings {
                findings.extend(program::finding(&settings.program, self.fix)?);
            }
        }
        findings.extend(self.of_the_users_hooks()?);
        findings.extend(
            self.scripts
                .about_the_form(self.repo, self.scope(), self.fix)?,
        );
        Ok(findings)
    }

    /// Whether each hook that should fire does.
    pub fn of_each_hook(&self) -> Result<Vec<Finding>> {
        let is_push_only = match &self.settings {
            Some(settings) => settings.push_only,
            None => {
                own_line::calls_us(self.repo, Hook::PrePush)?
                    && !own_line::calls_us(self.repo, Hook::ReferenceTransaction)?
            }
        };
        let hooks: &[Hook] = if self.repo.work_dir().is_none() {
            &[Hook::PreReceive]
        } else if is_push_only || self.scripts.vite_plus.is_some() {
            // vite-plus has no `reference-transaction`.
            &[Hook::PrePush]
        } else {
            &[Hook::ReferenceTransaction, Hook::PrePush]
        };
        hooks.iter().map(|hook| self.of_hook(*hook)).collect()
    }

    /// What our scripts keep the user's own hooks from doing.
    pub fn of_the_users_hooks(&self) -> Result<Vec<Finding>> {
        self.scripts.about_the_users_hooks(self.repo, self.fix)
    }

    fn of_hook(&self, hook: Hook) -> Result<Finding> {
        let (repo, name) = (self.repo, hook.name());
        // A command that was cut short can fail whatever the script does.
        if let Some(damage) = sections::damage(repo, hook)? {
            return Ok(Finding::fault(name, damage, self.fix));
        }
        let script = self.scripts.about(hook, self.fix)?;
        let lacks_the_line = self.scripts.lacks_line_for_vite_plus()?;
        if !script.is_fault() || lacks_the_line {
            return Ok(script);
        }
        let counts = sections::is_set(repo, hook) && (self.is_in_config || !self.scripts.are_there);
        let switch = sections::switch_that_is_off(repo, hook);
        if counts && switch.is_none() && older_git().is_none() {
            return Ok(Finding::fine(name, "git runs it"));
        }
        if own_line::calls_us(repo, hook)? {
            let text = "your own hook calls branchrule, and doctor does not run it";
            return Ok(Finding::note(name, text, "to test it, try a bad name"));
        }
        Ok(match (switch, about_older_git()) {
            _ if !counts || !self.is_in_config || self.scripts.are_there => script,
            (Some(key), _) => Finding::fault(
                name,
                format!("git's {key} is false"),
                format!("git config {key} true"),
            ),
            (None, text) => Finding::fault(name, text.unwrap_or_default(), self.fix),
        })
    }

    /// A worktree with a config of its own can send git elsewhere.
    fn of_other_worktrees(&self) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for worktree in worktrees::all(self.repo)? {
            if let Some(top) = &worktree.work_dir
                && worktree.git_dir.join("config.worktree").exists()
                && let Some(other) = Repo::holding(top)?
                && let Some(mut fault) = HookHealth::of(&other)?
                    .of_each_hook()?
                    .into_iter()
                    .find(Finding::is_fault)
            {
                fault.text = format!("in {}, {}", top.display(), fault.text);
                findings.push(fault);
            }
        }
        Ok(findings)
    }
}
