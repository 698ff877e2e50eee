//! The install in one repository, for all its worktrees.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::repo::{Repo, Scope};

use super::config::{self, ConfigScope, ConfigTarget};
use super::git_hook::GitHook;
use super::hooks_path::include::{self, WorktreeConfig};
use super::hooks_path::{by_hand, forwarders};
use super::layout::{FolderRole, HooksFolder};
use super::neighbours::{companions, husky, lefthook};
use super::occupant::installed_settings;
use super::script::ScriptSettings;
use super::{backstop, earlier, folder, program, released};

/// How to install.
#[derive(Clone, Copy, Debug, Default)]
pub struct HookOptions {
    /// Whose install it is.
    pub scope: Scope,
    /// Use `core.hooksPath`, even where `.git/hooks` would do.
    pub hooks_path: bool,
    /// Leave `reference-transaction` out.
    pub push_only: bool,
}

impl HookOptions {
    pub(super) fn settings(self) -> Result<ScriptSettings> {
        Ok(ScriptSettings {
            program: program::lasting_path()?,
            scope: self.scope,
            push_only: self.push_only,
        })
    }

    /// The hooks for a repository with worktrees.
    pub(super) fn worktree_hooks(self) -> Vec<GitHook> {
        let mut hooks = vec![GitHook::PRE_PUSH];
        if !self.push_only {
            hooks.push(GitHook::TRANSACTION);
        }
        hooks
    }
}

/// Plans the install in one repository.
pub fn install(repo: &Repo, options: HookOptions, changes: &mut Changes) -> Result<()> {
    let settings = options.settings()?;
    let own = HooksFolder::inside(repo.common_dir());
    let configs = WorktreeConfig::all(repo, options.scope)?;
    released::remove_notes(repo, changes)?;
    let hooks = hooks_for(repo, options);
    if options.hooks_path || needs_forwarders(repo, &configs, &hooks)? {
        return install_forwarders(repo, &configs, &settings, changes);
    }

    folder::fill_own(&own, &hooks, &settings, changes)?;
    companions::plan(repo, &own, changes)?;
    changes.share(&[own.earlier(), own.path], repo.common_dir());
    // The global install has the same section in a file of its own.
    if options.scope == Scope::Repository && hooks.contains(&GitHook::PRE_PUSH) {
        backstop::add(&ConfigTarget::of(repo), changes)
    } else {
        backstop::remove(&ConfigTarget::of(repo), changes)
    }
}

fn needs_forwarders(repo: &Repo, configs: &[WorktreeConfig], hooks: &[GitHook]) -> Result<bool> {
    let own = HooksFolder::inside(repo.common_dir());
    for &hook in hooks {
        if earlier::must_stay_in_place(&own, hook)? {
            return Ok(true);
        }
    }
    let looks_elsewhere = configs.iter().any(|config| {
        let winner = config.hooks_paths.last();
        winner.is_some_and(|value| !value.folder.is(&own))
    });
    let has_had_them = HooksFolder::forwarders_of(repo).path.exists()
        || !include::entries(&configs[0].file)?.is_empty()
        || !by_hand::named_in(&ConfigTarget::of(repo))?.is_empty();
    let uses_husky = match repo.work_dir() {
        Some(top) => husky::is_used(top)?,
        None => false,
    };
    // A link may lead to tracked hooks, which are not ours to move.
    Ok(looks_elsewhere || has_had_them || uses_husky || own.path.is_symlink())
}

fn install_forwarders(
    repo: &Repo,
    configs: &[WorktreeConfig],
    settings: &ScriptSettings,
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
    let options = HookOptions {
        push_only: installed_settings(&folder)?.is_some_and(|settings| settings.push_only),
        ..HookOptions::default()
    };
    let mut hidden = None;
    if let Some(repo) = repo {
        let values = config::hooks_paths(repo.git_dir(), repo.work_dir())?;
        let found = forwarders::hidden_by(repo, &values)?;
        forwarders::hand_over(repo, &folder, &found, changes)?;
        hidden = Some(found);
    }
    by_hand::record(&folder, repo, changes)?;
    forwarders::fill(&folder, hidden.as_ref(), &options.settings()?, changes)?;
    Ok(folder.path)
}

/// Plans the uninstall in one repository. The rename journal stays, so that `--undo` still works.
pub fn uninstall(repo: &Repo, changes: &mut Changes) -> Result<()> {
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

/// How the hooks in a repository were installed, if there are any of ours.
pub fn installed(repo: &Repo) -> Result<Option<HookOptions>> {
    for folder in by_hand::named_in(&ConfigTarget::of(repo))? {
        if let Some(options) = installed_in(&folder)? {
            return Ok(Some(options));
        }
    }
    installed_inside(repo)
}

/// The same, for scripts that lie in the git folder. It starts no git.
pub(super) fn installed_inside(repo: &Repo) -> Result<Option<HookOptions>> {
    match installed_in(&HooksFolder::forwarders_of(repo))? {
        Some(options) => Ok(Some(options)),
        None => installed_in(&HooksFolder::inside(repo.common_dir())),
    }
}

fn installed_in(folder: &HooksFolder) -> Result<Option<HookOptions>> {
    Ok(installed_settings(folder)?.map(|settings| HookOptions {
        scope: settings.scope,
        hooks_path: folder.role == FolderRole::Forwarders,
        push_only: settings.push_only,
    }))
}

fn empty_own_folder(repo: &Repo, changes: &mut Changes) -> Result<()> {
    let own = HooksFolder::inside(repo.common_dir());
    // The scripts behind a link would be another repository's.
    if !own.path.is_symlink() {
        folder::empty(&own, changes)?;
    }
    backstop::remove(&ConfigTarget::of(repo), changes)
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

fn hooks_for(repo: &Repo, options: HookOptions) -> Vec<GitHook> {
    let mut hooks = Vec::new();
    if repo.work_dir().is_none() && options.scope == Scope::Repository {
        hooks.push(GitHook::PRE_RECEIVE);
    }
    // The worktrees of a bare clone share its hooks.
    if repo.work_dir().is_some() || repo.common_dir().join("worktrees").exists() {
        hooks.extend(options.worktree_hooks());
    }
    // With `pre-push` alone, nothing would be left to notice that lefthook has displaced it.
    if options.push_only && repo.work_dir().is_some_and(lefthook::is_configured) {
        hooks.push(GitHook::POST_INDEX_CHANGE);
    }
    hooks
}
