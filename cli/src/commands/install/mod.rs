//! `branchrule install`.

pub(super) mod agents;
pub(super) mod everywhere;
pub(super) mod summary;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use branchrule_engine::changes::Changes;
use branchrule_engine::hint::WithHint;
use branchrule_engine::repo::{ENABLED_KEY, Exemption, Repo, Scope};
use branchrule_engine::rule::OnCreate;
use branchrule_engine::text::branches;
use branchrule_engine::verdict::Facts;
use branchrule_git_hooks::answer::orca_setting;
use branchrule_git_hooks::install::scan::ScanTarget;
use branchrule_git_hooks::install::{self, GlobalInstall, HookHealth, HookSettings};

use self::everywhere::Repositories;
use self::summary::SummaryRow;
use crate::output;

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
        if self.global {
            self.install_globally()
        } else {
            self.install_here(&Repo::here()?)
        }
    }

    fn install_here(&self, repo: &Repo) -> Result<()> {
        let settings = HookSettings::new(Scope::Repository, self.push_only)?;
        let mut changes = Changes::default();
        install::install(repo, &settings, self.hooks_path, &mut changes)?;
        let mut steps = agents::plan_install(&self.agents, Some(repo), &mut changes)?;
        self.apply_and_check(repo, &mut changes)?;
        steps.extend(next_steps(repo)?);
        self.report(summary::describe(&changes), changes.notes(), steps)
    }

    fn install_globally(&self) -> Result<()> {
        let mut global = GlobalInstall::read()?;
        global.cover(self.under.as_deref())?;
        let settings = HookSettings::new(Scope::Global, self.push_only || global.push_only)?;
        let mut changes = Changes::default();
        let with_scripts = global.install(&settings, self.hooks_path, &mut changes)?;
        let mut steps = agents::plan_install(&self.agents, None, &mut changes)?;
        let mut repositories = Repositories::default();
        if with_scripts {
            repositories = Repositories::below(&global.folders, ScanTarget::Covered);
        }
        if !self.dry_run {
            changes.apply()?;
        }

        let changed = repositories.change_each("Installing", |repo| self.cover(repo, &settings));
        if with_scripts && let Some(obstacle) = install::obstacle_to_clones()? {
            steps.push(format!(
                "A new clone will have no hooks, because {obstacle}. After each clone, run: branchrule install --global"
            ));
        }
        let rows = [summary::describe(&changes), changed.rows.clone()].concat();
        self.report(rows, &[changes.notes(), &changed.notes].concat(), steps)?;
        summary::print_list("Passed over", &repositories.unreadable)?;
        changed.fail_if_any_failed("Branch names are not checked there.")
    }

    /// Gives one repository the scripts of the global install, and returns what that took.
    fn cover(&self, repo: &Repo, settings: &HookSettings) -> Result<Changes> {
        let mut changes = Changes::default();
        let is_wanted = match install::installed(repo)? {
            // A repository's own install has the say.
            Some(installed) => installed.scope == Scope::Global,
            // The other exemptions tend to end, as when a remote is added.
            None => !matches!(
                repo.exemption_if_covered()?,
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
        let health = HookHealth::of(&repo.reopen()?)?;
        let Some(fault) = health.fault() else {
            return Ok(());
        };
        let Some(fix) = fault.fix_by_hand() else {
            let error = anyhow!("the hooks are written, but git will not run them: {fault}");
            return Err(error.with_hint(
                "To see what sets the folder: git config --show-origin --get-all core.hooksPath",
            ));
        };
        changes.add_note(format!(
            "Names are not checked yet: {fault}. To fix that, {fix}"
        ));
        Ok(())
    }

    fn report(
        &self,
        rows: Vec<SummaryRow>,
        notes: &[String],
        mut steps: Vec<String>,
    ) -> Result<()> {
        if rows.is_empty() {
            output::stdout("Already installed; nothing changed.")?;
        } else {
            summary::print(
                if self.dry_run {
                    "Would install"
                } else {
                    "Installed"
                },
                rows,
            )?;
        }
        if let Some(program) = install::unrecorded_path()? {
            let step = format!(
                "The hooks look for branchrule on PATH only, since another branch could replace {} \
                 in its working tree. Keep a copy outside it, as `uv tool install` or `cargo install` does.",
                output::path(&program)
            );
            steps.insert(0, step);
        } else if let Some(program) = install::throwaway_path()? {
            let step = format!(
                "This install will not last: the program is in a temporary place, {}, and the hooks \
                 check nothing once that is cleaned out. Keep a copy, as `uv tool install` or \
                 `pipx install` does.",
                output::path(&program)
            );
            steps.insert(0, step);
        }
        summary::print_list("Notes", notes)?;
        summary::print_list("Next", &steps)
    }
}

fn next_steps(repo: &Repo) -> Result<Vec<String>> {
    let mut steps = Vec::new();
    if repo.exemption(Scope::Repository)?.is_some() {
        steps.push(format!(
            "The rule is off here. To turn it on: git config --unset {ENABLED_KEY}"
        ));
    }
    for hook in HookHealth::of(repo)?.scripts.misled_hooks {
        steps.push(format!(
            "{} asks git for the hooks folder, and now gets branchrule's. Make it find the files beside it with \"$(dirname \"$0\")\"",
            output::path(&hook)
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
    let misnamed = repo.misnamed_branches()?;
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
