//! `branchrule uninstall`.

use anyhow::Result;
use branchrule_claude_hook::Agent;
use branchrule_engine::changes::Changes;
use branchrule_engine::rename;
use branchrule_engine::repo::{ENABLED_KEY, Repo, Scope, scope};
use branchrule_git_hooks::install::scan::ScanTarget;
use branchrule_git_hooks::install::{self, GlobalInstall, HookSettings};

use super::install::agents;
use super::install::everywhere::Repositories;
use super::install::summary::Summary;

/// Remove the hooks and entries, and restore what was there
#[derive(clap::Args)]
pub(super) struct UninstallArgs {
    /// Remove the global install instead of this repository's
    #[arg(long)]
    global: bool,
    /// Show the changes, and make none
    #[arg(long)]
    dry_run: bool,
    /// Also remove this agent's entries from files that git tracks; may be repeated
    #[arg(long, value_name = "NAME", value_parser = Agent::ALL.map(Agent::name))]
    agent: Vec<String>,
}

impl UninstallArgs {
    pub(super) fn run(self) -> Result<()> {
        let summary = if self.global {
            self.uninstall_globally()?
        } else {
            self.uninstall_here(&Repo::here()?)?
        };
        let heading = if self.dry_run {
            "Would uninstall"
        } else {
            "Uninstalled"
        };
        summary.print(
            heading,
            "Nothing to uninstall.",
            "The scripts that are left there check nothing.",
        )
    }

    fn uninstall_here(&self, repo: &Repo) -> Result<Summary> {
        let mut changes = Changes::default();
        let mut kept = agents::plan_removal(&self.agent, Some(repo), &mut changes)?;
        let is_covered =
            repo.work_dir().is_some() && scope::exemption(repo, Scope::Global)?.is_none();
        let mut scope = None;
        if is_covered {
            scope = install::installed(repo)?.map(|installed| installed.scope);
        }
        if scope != Some(Scope::Global) {
            plan_removal_of_hooks(repo, &mut changes)?;
        }
        if !self.dry_run {
            changes.apply()?;
            if scope == Some(Scope::Repository) {
                put_global_scripts_back(repo)?;
            }
        }
        if is_covered {
            kept.push(format!(
                "The global install still covers this repository. To turn it off here: git config {ENABLED_KEY} false"
            ));
        }
        let mut summary = Summary::of(&changes);
        summary.kept = kept;
        Ok(summary)
    }

    fn uninstall_globally(&self) -> Result<Summary> {
        let global = GlobalInstall::read()?;
        let mut changes = Changes::default();
        let kept = agents::plan_removal(&self.agent, None, &mut changes)?;
        global.uninstall(&mut changes)?;

        let mut summary = Summary::of(&changes);
        summary.kept = kept;
        // The repositories go first, since the user's config is what says where to look for them.
        if global.has_scripts {
            let repositories = Repositories::below(&global.folders, ScanTarget::WithScripts);
            repositories.change_each("Uninstalling", &mut summary, |repo| {
                self.uncover(repo, &global)
            });
        }
        if !self.dry_run {
            changes.apply()?;
        }
        Ok(summary)
    }

    /// Takes the global install out of one repository, and returns what that took.
    fn uncover(&self, repo: &Repo, global: &GlobalInstall) -> Result<Changes> {
        let mut changes = Changes::default();
        let is_covered = match install::installed(repo)? {
            Some(installed) => installed.scope == Scope::Global,
            // Release 0.1.0 wrote nothing here, but it stood in for git-lfs's hook.
            None => global.is_released,
        };
        if is_covered {
            plan_removal_of_hooks(repo, &mut changes)?;
        }
        if !self.dry_run {
            changes.apply()?;
        }
        Ok(changes)
    }
}

fn plan_removal_of_hooks(repo: &Repo, changes: &mut Changes) -> Result<()> {
    install::uninstall(repo, changes)?;
    for path in rename::leftovers(repo) {
        changes.tidy(path);
    }
    changes.tidy(repo.state_dir());
    Ok(())
}

fn put_global_scripts_back(repo: &Repo) -> Result<()> {
    let global = GlobalInstall::read()?;
    let mut changes = Changes::default();
    if global.has_scripts && !global.is_released {
        let settings = HookSettings::new(Scope::Global, global.push_only)?;
        install::install(&repo.reopen()?, &settings, false, &mut changes)?;
    }
    changes.apply()
}
