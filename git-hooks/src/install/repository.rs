//! The install in one repository, for all its worktrees.

use anyhow::Result;
use branchrule_engine::changes::{Changes, Visibility};
use branchrule_engine::repo::{Repo, Scope, worktrees};

use super::config::ConfigTarget;
use super::gits::older_git;
use super::scripts::repository as scripts;
use super::sections::{self, Sections};
use super::settings::HookSettings;

/// Plans the install in one repository. One that is there keeps its form, and stays `--push-only`.
/// With `hooks_path`, it has forwarders in any case.
pub fn install(
    repo: &Repo,
    asked: &HookSettings,
    hooks_path: bool,
    changes: &mut Changes,
) -> Result<()> {
    let mut settings = asked.clone();
    settings.push_only |= installed(repo)?.is_some_and(|old| old.push_only);
    let with_scripts = hooks_path
        || settings.scope == Scope::Global
        || repo.work_dir().is_none()
        || older_git().is_some()
        || scripts::are_there(repo)?;
    if with_scripts {
        scripts::install(repo, &settings, hooks_path, changes)?;
    }
    let sections = Sections::read(ConfigTarget::of(repo))?;
    // The global install has its sections in a file of its own, and nobody pushes from a server.
    if settings.scope == Scope::Global
        || worktrees::all(repo)?.iter().all(|it| it.work_dir.is_none())
    {
        sections.remove(Visibility::Quiet, changes);
        return Ok(());
    }
    sections.update(&settings, with_scripts, changes)
}

/// Plans the uninstall in one repository. The rename journal stays, so that `--undo` still works.
pub fn uninstall(repo: &Repo, changes: &mut Changes) -> Result<()> {
    // The one that comes with scripts is not worth a line.
    let visibility = match sections::whole_install(repo) {
        Some(_) => Visibility::Shown,
        None => Visibility::Quiet,
    };
    Sections::read(ConfigTarget::of(repo))?.remove(visibility, changes);
    scripts::uninstall(repo, changes)
}

/// How the hooks that a repository has of its own were installed, if it has any.
pub fn installed(repo: &Repo) -> Result<Option<HookSettings>> {
    match scripts::installed(repo)? {
        Some(settings) => Ok(Some(settings)),
        None => Ok(Sections::read(ConfigTarget::of(repo))?.settings()),
    }
}
