//! The install in one repository, for all its worktrees.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use branchrule_engine::changes::{Changes, Visibility};
use branchrule_engine::repo::{Repo, Scope};
use branchrule_engine::{files, platform};
use gix::bstr::ByteSlice;

use super::config::{self, ConfigFile, HOOKS_PATH, HooksPath, Level};
use super::forwarders::{self, Record};
use super::git_hook::GitHook;
use super::layout::{HooksFolder, INCLUDE, Role};
use super::occupant::installed_settings;
use super::script::Settings;
use super::{backstop, folder, lefthook, program, released};
use crate::hook::AUTO_RENAME_DIR;

/// A hook that git-lfs knows as an old one of its own, and so brings up to date.
const LFS_PRE_PUSH: &str = "#!/bin/sh\ngit lfs pre-push \"$@\"\n";

/// How to install.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whose install it is.
    pub scope: Scope,
    /// Use `core.hooksPath`, even where `.git/hooks` would do.
    pub hooks_path: bool,
    /// Leave `reference-transaction` out.
    pub push_only: bool,
}

impl Options {
    pub(super) fn settings(self) -> Result<Settings> {
        Ok(Settings {
            program: program::lasting_path()?,
            scope: self.scope,
            push_only: self.push_only,
        })
    }

    /// The hooks for a repository with worktrees.
    pub(super) fn worktree_hooks(self) -> Vec<GitHook> {
        let mut hooks = vec![
            GitHook::PRE_PUSH,
            GitHook::POST_CHECKOUT,
            GitHook::POST_COMMIT,
            GitHook::PostMerge,
        ];
        if !self.push_only {
            hooks.push(GitHook::TRANSACTION);
        }
        hooks
    }
}

/// Plans the install in one repository.
pub fn install(repo: &Repo, options: Options, changes: &mut Changes) -> Result<()> {
    let settings = options.settings()?;
    let own = HooksFolder::inside(repo.common_dir());
    let configs = worktree_configs(repo, options.scope)?;
    let looks_elsewhere = configs.iter().any(|config| {
        config
            .hooks_paths
            .last()
            .is_some_and(|value| !value.folder.is(&own))
    });
    let needs_forwarders = options.hooks_path
        || looks_elsewhere
        || !forwarders::named_in(&ConfigFile::of(repo))?.is_empty()
        || uses_husky(repo)?
        // A link may lead to tracked hooks, which are not ours to move.
        || own.path.is_symlink();
    if needs_forwarders {
        return install_forwarders(repo, &configs, &settings, changes);
    }

    let hooks = hooks_for(repo, options);
    folder::fill_own(&own, &hooks, &settings, changes)?;
    // The global install has the same section in a file of its own.
    if options.scope == Scope::Repository && hooks.contains(&GitHook::PRE_PUSH) {
        backstop::add(&ConfigFile::of(repo), changes)
    } else {
        backstop::remove(&ConfigFile::of(repo), changes)
    }
}

fn install_forwarders(
    repo: &Repo,
    configs: &[WorktreeConfig],
    settings: &Settings,
    changes: &mut Changes,
) -> Result<()> {
    empty_own_folder(repo, changes)?;
    let folder = forwarders::of(repo)?;
    let hidden = forwarders::hidden_by(repo, &configs[0].hooks_paths)?;
    forwarders::fill(&folder, Some((repo, &hidden)), settings, None, changes)?;
    for config in configs {
        forwarders::unlink(&config.file, Some(&folder), changes)?;
        let values = &config.hooks_paths;
        let winner = values.iter().rfind(|value| value.level == config.level);
        let is_needed = match winner {
            Some(value) => !value.is_included || value.folder != folder,
            None => config.level == Level::Repository,
        };
        if is_needed {
            config.file.include_last(&folder.join(INCLUDE), changes)?;
        }
    }
    Ok(())
}

/// Plans a folder that the user will put in `core.hooksPath` themselves, and returns it.
pub fn prepare_folder(repo: Option<&Repo>, changes: &mut Changes) -> Result<PathBuf> {
    let (folder, file) = match repo {
        Some(repo) => (forwarders::of(repo)?, ConfigFile::of(repo)),
        None => (forwarders::shared()?, ConfigFile::Global),
    };
    // The user is about to overwrite this value, and its hooks must go on running.
    let mut replaced = None;
    if let Some(value) = file.values(HOOKS_PATH)?.pop() {
        let named = HooksFolder::at(value.clone().into());
        replaced = match named.role {
            Role::Forwarders => Record::of(&named)?.replaced,
            Role::Own => Some(
                value
                    .to_str()
                    .context("core.hooksPath is not UTF-8")?
                    .into(),
            ),
        };
    }
    let options = Options {
        push_only: installed_settings(&folder)?.is_some_and(|settings| settings.push_only),
        ..Options::default()
    };
    let hidden = match repo {
        Some(repo) => {
            let values = config::hooks_paths(repo.git_dir(), repo.work_dir())?;
            Some(forwarders::hidden_by(repo, &values)?)
        }
        None => None,
    };
    let owner = repo.zip(hidden.as_ref());
    forwarders::fill(&folder, owner, &options.settings()?, replaced, changes)?;
    Ok(folder.path)
}

/// Plans the uninstall in one repository. The rename journal stays, so that `--undo` still works.
pub fn uninstall(repo: &Repo, changes: &mut Changes) -> Result<()> {
    let own = HooksFolder::inside(repo.common_dir());
    let configs = worktree_configs(repo, Scope::Repository)?;
    let values = &configs[0].hooks_paths;
    let is_forwarded = values
        .iter()
        .any(|value| value.folder.role == Role::Forwarders);
    let was_installed = is_forwarded || installed(repo)?.is_some();
    let is_own_used = forwarders::hidden_by(repo, values)?.is(&own) && !own.path.is_symlink();

    empty_own_folder(repo, changes)?;
    for config in &configs {
        forwarders::unlink(&config.file, None, changes)?;
    }
    // A `core.hooksPath` that names a missing folder turns every hook off.
    let folder = forwarders::of(repo)?;
    let is_named_elsewhere = values
        .iter()
        .any(|value| value.level == Level::Global && value.folder == folder);
    if !is_named_elsewhere {
        forwarders::remove(&folder, is_own_used.then_some(&own), changes)?;
    }
    changes.remove_tree(&repo.common_dir().join(AUTO_RENAME_DIR))?;
    for file in released::STATE_FILES {
        changes.tidy(repo.common_dir().join(file));
    }

    // Our script was uploading git-lfs's files. git-lfs adds its other hooks when it next runs.
    let pre_push = own.hook(GitHook::PRE_PUSH);
    if was_installed && is_own_used && uses_lfs(repo) && !changes.leaves(&pre_push) {
        changes.write_program(pre_push, LFS_PRE_PUSH, Visibility::Shown);
    }
    Ok(())
}

/// How the hooks in a repository were installed, if there are any of ours.
pub fn installed(repo: &Repo) -> Result<Option<Options>> {
    let mut folders = forwarders::named_in(&ConfigFile::of(repo))?;
    folders.push(HooksFolder::inside(repo.common_dir()));
    for folder in folders {
        if let Some(settings) = installed_settings(&folder)? {
            return Ok(Some(Options {
                scope: settings.scope,
                hooks_path: folder.role == Role::Forwarders,
                push_only: settings.push_only,
            }));
        }
    }
    Ok(None)
}

/// A config file of a repository, with the values of `core.hooksPath` where git reads it.
struct WorktreeConfig {
    file: ConfigFile,
    level: Level,
    hooks_paths: Vec<HooksPath>,
}

/// The config that all worktrees share, and then that of each worktree which has its own.
fn worktree_configs(repo: &Repo, scope: Scope) -> Result<Vec<WorktreeConfig>> {
    let read = |file, level, git_dir: &Path, work_dir: Option<&Path>| -> Result<WorktreeConfig> {
        let mut hooks_paths = config::hooks_paths(git_dir, work_dir)?;
        // A global install takes our folders out of the user's config.
        if scope == Scope::Global {
            hooks_paths
                .retain(|value| value.level != Level::Global || value.folder.role == Role::Own);
        }
        Ok(WorktreeConfig {
            file,
            level,
            hooks_paths,
        })
    };
    let shared = read(
        ConfigFile::of(repo),
        Level::Repository,
        repo.git_dir(),
        repo.work_dir(),
    )?;
    let mut configs = vec![shared];
    for worktree in repo.worktrees()? {
        let path = worktree.git_dir.join("config.worktree");
        if path.exists() {
            let top = worktree.work_dir.as_deref();
            configs.push(read(
                ConfigFile::At(path),
                Level::Worktree,
                &worktree.git_dir,
                top,
            )?);
        }
    }
    Ok(configs)
}

fn empty_own_folder(repo: &Repo, changes: &mut Changes) -> Result<()> {
    let own = HooksFolder::inside(repo.common_dir());
    // The scripts behind a link would be another repository's.
    if !own.path.is_symlink() {
        folder::empty(&own, changes)?;
    }
    backstop::remove(&ConfigFile::of(repo), changes)
}

fn hooks_for(repo: &Repo, options: Options) -> Vec<GitHook> {
    let mut hooks = Vec::new();
    if repo.work_dir().is_none() && options.scope == Scope::Repository {
        hooks.push(GitHook::PRE_RECEIVE);
    }
    // The worktrees of a bare clone share its hooks.
    if repo.work_dir().is_some() || repo.common_dir().join("worktrees").exists() {
        hooks.extend(options.worktree_hooks());
    }
    if options.push_only && repo.work_dir().is_some_and(lefthook::is_configured) {
        hooks.push(GitHook::PostIndexChange);
    }
    hooks
}

/// husky sets `core.hooksPath` at every `npm install`, which would hide scripts in `.git/hooks`.
fn uses_husky(repo: &Repo) -> Result<bool> {
    let Some(top) = repo.work_dir() else {
        return Ok(false);
    };
    let manifest = files::read(&top.join("package.json"))?.unwrap_or_default();
    Ok(top.join(".husky").exists() || manifest.contains_str("\"husky"))
}

fn uses_lfs(repo: &Repo) -> bool {
    let has_run_here =
        repo.common_dir().join("lfs").is_dir() || repo.config("lfs.storage").is_some();
    has_run_here && platform::find_program("git-lfs").is_some()
}

/// The settings of the scripts that lie in the git folder, whether or not git runs them.
pub(super) fn installed_inside(repo: &Repo) -> Result<Option<Settings>> {
    installed_settings(&HooksFolder::inside(repo.common_dir()))
}
