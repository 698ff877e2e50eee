//! `branchrule install`.

pub(super) mod agents;
pub(super) mod everywhere;
pub(super) mod summary;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use branchrule_engine::changes::Changes;
use branchrule_engine::finding::Finding;
use branchrule_engine::hint::WithHint;
use branchrule_engine::repo::{ENABLED_KEY, Exemption, Repo, Scope, misnamed_branches, scope};
use branchrule_engine::rule::OnCreate;
use branchrule_engine::text::branches;
use branchrule_engine::verdict::Facts;
use branchrule_git_hooks::answer::orca_setting;
use branchrule_git_hooks::install::scan::ScanTarget;
use branchrule_git_hooks::install::{self, GlobalInstall, HookHealth, HookSettings};

use self::everywhere::Repositories;
use self::summary::Summary;

/// Set up the git hooks and the Claude Code hook, or fix them
#[derive(clap::Args)]
pub(super) struct InstallArgs {
    /// Cover all your repositories instead of this one
    #[arg(long)]
    global: bool,
    /// With --global, cover those below DIR [default: the home folder]
    #[arg(long, value_name = "DIR", requires = "global")]
    under: Option<PathBuf>,
    /// Show the changes, and make none
    #[arg(long)]
    dry_run: bool,
    /// Check names at a push only, and not as a branch is created
    #[arg(long, help_heading = "Git hooks")]
    push_only: bool,
    /// Go through core.hooksPath, for an app that brings an older git
    #[arg(long, help_heading = "Git hooks")]
    hooks_path: bool,
    #[command(flatten)]
    agents: agents::AgentArgs,
}

impl InstallArgs {
    pub(super) fn run(self) -> Result<()> {
        let mut summary = if self.global {
            self.install_globally()?
        } else {
            self.install_here(&Repo::here()?)?
        };
        summary
            .steps
            .splice(..0, install::warning_about_its_place()?);
        let heading = if self.dry_run {
            "Would install"
        } else {
            "Installed"
        };
        summary.print(
            heading,
            "Already installed; nothing changed.",
            "Branch names are not checked there.",
        )
    }

    fn install_here(&self, repo: &Repo) -> Result<Summary> {
        let settings = HookSettings::new(Scope::Repository, self.push_only)?;
        let mut changes = Changes::default();
        install::install(repo, &settings, self.hooks_path, &mut changes)?;
        let steps = agents::plan_install(&self.agents, Some(repo), &mut changes)?;
        self.apply_and_check(repo, &mut changes)?;
        let mut summary = Summary::of(&changes);
        summary.steps = [steps, next_steps(repo)?].concat();
        Ok(summary)
    }

    fn install_globally(&self) -> Result<Summary> {
        let mut global = GlobalInstall::read()?;
        global.cover(self.under.as_deref())?;
        let settings = HookSettings::new(Scope::Global, self.push_only || global.push_only)?;
        let mut changes = Changes::default();
        let with_scripts = global.install(&settings, self.hooks_path, &mut changes)?;
        let steps = agents::plan_install(&self.agents, None, &mut changes)?;
        if !self.dry_run {
            changes.apply()?;
        }
        let mut summary = Summary::of(&changes);
        summary.steps = steps;
        if with_scripts {
            let repositories = Repositories::below(&global.folders, ScanTarget::Covered);
            repositories.change_each("Installing", &mut summary, |repo| {
                self.cover(repo, &settings)
            });
            summary
                .notes
                .extend(install::about_later_clones()?.map(as_note));
        }
        Ok(summary)
    }

    /// Gives one repository the scripts of the global install, and returns what that took.
    fn cover(&self, repo: &Repo, settings: &HookSettings) -> Result<Changes> {
        let mut changes = Changes::default();
        let is_wanted = match install::installed(repo)? {
            // A repository's own install has the say.
            Some(installed) => installed.scope == Scope::Global,
            // The other exemptions tend to end, as when a remote is added.
            None => !matches!(
                scope::exemption_if_covered(repo)?,
                Some(Exemption::Disabled | Exemption::Cache | Exemption::Hidden)
            ),
        };
        if is_wanted {
            install::install(repo, settings, self.hooks_path, &mut changes)?;
            self.apply_and_check(repo, &mut changes)?;
        }
        Ok(changes)
    }

    /// Makes the changes, and notes what the user must still do before git runs the hooks.
    fn apply_and_check(&self, repo: &Repo, changes: &mut Changes) -> Result<()> {
        if self.dry_run {
            return Ok(());
        }
        changes.apply()?;
        let repo = repo.reopen()?;
        let health = HookHealth::of(&repo)?;
        let fault = health.of_each_hook()?.into_iter().find(Finding::is_fault);
        // The user can mend any other fault, but this one would only send them back here.
        if let Some(fault) = &fault
            && fault.fix.as_deref() == Some(health.fix)
        {
            let error = anyhow!(
                "the hooks are written, but git will not run them: {}",
                fault.text
            );
            return Err(error.with_hint(
                "To see what sets the folder: git config --show-origin --get-all core.hooksPath",
            ));
        }
        for finding in fault.into_iter().chain(health.of_the_users_hooks()?) {
            changes.add_note(as_note(finding));
        }
        Ok(())
    }
}

fn as_note(finding: Finding) -> String {
    let fix = finding.fix.unwrap_or_default();
    format!("{}: {}. To fix that, {fix}", finding.subject, finding.text)
}

fn next_steps(repo: &Repo) -> Result<Vec<String>> {
    let mut steps = Vec::new();
    if scope::exemption(repo, Scope::Repository)?.is_some() {
        steps.push(format!(
            "The rule is off here. To turn it on: git config --unset {ENABLED_KEY}"
        ));
    }
    let rule = match repo.rule() {
        Ok(rule) => rule,
        Err(broken) => {
            steps.push(format!(
                "Fix the rule file, or no branch can be created: {broken}"
            ));
            return Ok(steps);
        }
    };
    if repo.work_dir().is_none() {
        return Ok(steps);
    }
    let misnamed = misnamed_branches(repo)?;
    if !misnamed.is_empty() {
        steps.push(format!(
            "Rename the {} that the rule rejects. To preview: branchrule rename --dry-run",
            branches(misnamed.len())
        ));
    }
    if rule.file().on_create == OnCreate::Refuse {
        steps.push(format!(
            "If you use Orca, its workspaces are refused until you set {}",
            orca_setting(rule)
        ));
    }
    Ok(steps)
}
