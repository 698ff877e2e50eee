//! The scripts of one repository, for all its worktrees.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::repo::{Repo, Scope};

use super::git_hook::GitHook;
use super::hooks_path::include::{self, WorktreeConfig};
use super::hooks_path::{by_hand, forwarders};
use super::layout::{FolderRole, HooksFolder, PRIVATE};
use super::neighbours::{companions, node};
use super::occupant::installed_settings;
use super::path_settings::{self, ConfigScope};
use super::{earlier, folder, released};
use crate::install::config::ConfigTarget;
use crate::install::own_line;
use crate::install::settings::HookSettings;

/// Plans the scripts of one repository. With `hooks_path` they are forwarders in any case.
pub(crate) fn install(
    repo: &Repo,
    settings: &HookSettings,
    hooks_path: bool,
    changes: &mut Changes,
) -> Result<()> {
    let own = HooksFolder::inside(repo.common_dir());
    let configs = WorktreeConfig::all(repo, settings.scope)?;
    released::remove_notes(repo, changes)?;
    if hooks_path || has_forwarders(repo)? {
        return install_forwarders(repo, &configs, settings, changes);
    }
    let hooks = hooks_for(repo, settings);
    if let Some(reason) = reason_for_forwarders(repo, &configs, &hooks)? {
        if node::vite_plus_pre_push(repo)?.is_none() {
            changes.add_note(format!(
                "The hooks go through core.hooksPath, and pass each call on to yours, because {reason}."
            ));
            return install_forwarders(repo, &configs, settings, changes);
        }
        if installed_settings(&own)?.is_none() {
            return Ok(());
        }
    }
    folder::fill_own(&own, &hooks, settings, changes)?;
    companions::plan(repo, &own, changes)?;
    changes.share(&[own.earlier(), own.path], repo.common_dir());
    Ok(())
}

/// Whether a repository has scripts or forwarders of ours, or what is left of them.
pub(crate) fn are_there(repo: &Repo) -> Result<bool> {
    Ok(installed_inside(repo)?.is_some()
        || HooksFolder::inside(repo.common_dir())
            .join(PRIVATE)
            .exists()
        || HooksFolder::in_use(repo)?.role == FolderRole::Forwarders
        || has_forwarders(repo)?)
}

fn has_forwarders(repo: &Repo) -> Result<bool> {
    let file = ConfigTarget::of(repo);
    Ok(HooksFolder::forwarders_of(repo).path.exists()
        || !include::entries(&file)?.is_empty()
        || !by_hand::named_in(&file)?.is_empty())
}

/// Why scripts in the repository's own hooks folder would not do, if they would not.
fn reason_for_forwarders(
    repo: &Repo,
    configs: &[WorktreeConfig],
    hooks: &[GitHook],
) -> Result<Option<&'static str>> {
    let own = HooksFolder::inside(repo.common_dir());
    let mut winners = configs.iter().filter_map(|it| it.hooks_paths.last());
    if winners.any(|value| !value.folder.is(&own)) {
        return Ok(Some("that setting already hides .git/hooks"));
    }
    if let Some(top) = repo.work_dir()
        && node::uses_husky(top)?
    {
        return Ok(Some("husky hides .git/hooks each time that it is set up"));
    }
    if own.path.is_symlink() {
        return Ok(Some(
            ".git/hooks is a link, and may lead to files that others share",
        ));
    }
    for &hook in hooks {
        if earlier::must_stay_in_place(&own, hook)? {
            return Ok(Some(
                "one of yours would not find its files if it were moved",
            ));
        }
    }
    Ok(None)
}

fn install_forwarders(
    repo: &Repo,
    configs: &[WorktreeConfig],
    settings: &HookSettings,
    changes: &mut Changes,
) -> Result<()> {
    let folder = HooksFolder::forwarders_of(repo);
    let hidden = forwarders::hidden_by(repo, &configs[0].hooks_paths)?;
    empty_own_folder(repo, changes)?;
    if hidden.is_private_to(repo) {
        companions::plan(repo, &hidden, changes)?;
    }
    forwarders::hand_over(repo, &folder, &hidden, changes)?;
    forwarders::fill(&folder, Some(&hidden), settings, changes)?;
    // What others have put among the earlier forwarders goes on running behind the new ones.
    remove_from_data_folder(repo, configs, &hidden, Some(&folder.earlier()), changes)?;
    changes.share(&[folder.earlier(), folder.path], repo.common_dir());
    for config in configs {
        config.include(repo, changes)?;
    }
    Ok(())
}

/// Plans a folder that the user will put in `core.hooksPath` themselves, and returns it.
pub fn prepare_folder(repo: Option<&Repo>, changes: &mut Changes) -> Result<PathBuf> {
    let folder = by_hand::folder_for(repo)?;
    let push_only = installed_settings(&folder)?.is_some_and(|settings| settings.push_only);
    let settings = HookSettings::new(Scope::Repository, push_only)?;
    let mut hidden = None;
    if let Some(repo) = repo {
        let values = path_settings::hooks_paths(repo.git_dir(), repo.work_dir())?;
        let found = forwarders::hidden_by(repo, &values)?;
        forwarders::hand_over(repo, &folder, &found, changes)?;
        hidden = Some(found);
    }
    by_hand::record(&folder, repo, changes)?;
    forwarders::fill(&folder, hidden.as_ref(), &settings, changes)?;
    Ok(folder.path)
}

/// Plans to remove the scripts of one repository.
pub(crate) fn uninstall(repo: &Repo, changes: &mut Changes) -> Result<()> {
    let configs = WorktreeConfig::all(repo, Scope::Repository)?;
    let values = &configs[0].hooks_paths;
    let hidden = forwarders::hidden_by(repo, values)?;
    let heir = hidden.is_private_to(repo).then_some(hidden.path.as_path());

    empty_own_folder(repo, changes)?;
    let folder = HooksFolder::forwarders_of(repo);
    forwarders::hand_over(repo, &folder, &hidden, changes)?;
    forwarders::remove(&folder, heir, changes)?;
    remove_from_data_folder(repo, &configs, &hidden, heir, changes)?;
    for config in &configs {
        config.exclude(changes)?;
    }
    released::remove_notes(repo, changes)?;

    // Our scripts were standing in for git-lfs's.
    let was_forwarded = values
        .iter()
        .any(|value| value.folder.role == FolderRole::Forwarders);
    if heir.is_some() && (was_forwarded || installed(repo)?.is_some()) {
        companions::plan(repo, &hidden, changes)?;
    }
    Ok(())
}

/// How the scripts of a repository were installed, if it has any of ours.
pub(crate) fn installed(repo: &Repo) -> Result<Option<HookSettings>> {
    for folder in by_hand::named_in(&ConfigTarget::of(repo))? {
        if let Some(settings) = installed_settings(&folder)? {
            return Ok(Some(settings));
        }
    }
    installed_inside(repo)
}

/// The same, for scripts that lie in the git folder. It starts no git.
pub(super) fn installed_inside(repo: &Repo) -> Result<Option<HookSettings>> {
    match installed_settings(&HooksFolder::forwarders_of(repo))? {
        Some(settings) => Ok(Some(settings)),
        None => installed_settings(&HooksFolder::inside(repo.common_dir())),
    }
}

fn empty_own_folder(repo: &Repo, changes: &mut Changes) -> Result<()> {
    let own = HooksFolder::inside(repo.common_dir());
    // The scripts behind a link would be another repository's.
    if !own.path.is_symlink() {
        folder::empty(&own, changes)?;
    }
    Ok(())
}

/// Plans the end of the repository's forwarders in the user's data folder, if it has any.
fn remove_from_data_folder(
    repo: &Repo,
    configs: &[WorktreeConfig],
    hidden: &HooksFolder,
    heir: Option<&Path>,
    changes: &mut Changes,
) -> Result<()> {
    for config in configs {
        by_hand::unlink(&config.file, changes)?;
    }
    let folder = by_hand::folder_for(Some(repo))?;
    // A `core.hooksPath` that names a missing folder turns every hook off.
    let is_named_globally = configs[0]
        .hooks_paths
        .iter()
        .any(|value| value.level == ConfigScope::Global && value.folder == folder);
    if is_named_globally || !folder.path.exists() {
        return Ok(());
    }
    forwarders::hand_over(repo, &folder, hidden, changes)?;
    forwarders::remove(&folder, heir, changes)?;
    by_hand::tidy_data_folder(changes)
}

fn hooks_for(repo: &Repo, settings: &HookSettings) -> Vec<GitHook> {
    let mut hooks = Vec::new();
    if repo.work_dir().is_none() && settings.scope == Scope::Repository {
        hooks.push(GitHook::PRE_RECEIVE);
    }
    // The worktrees of a bare clone share its hooks.
    if repo.work_dir().is_some() || repo.common_dir().join("worktrees").exists() {
        hooks.extend(worktree_hooks(settings));
    }
    // With `pre-push` alone, nothing would be left to notice that lefthook has displaced it.
    if settings.push_only && !own_line::lefthook_configs(repo).is_empty() {
        hooks.push(GitHook::POST_INDEX_CHANGE);
    }
    hooks
}

/// The hooks for a repository with worktrees.
pub(super) fn worktree_hooks(settings: &HookSettings) -> Vec<GitHook> {
    let mut hooks = vec![GitHook::PRE_PUSH];
    if !settings.push_only {
        hooks.push(GitHook::TRANSACTION);
    }
    hooks
}
