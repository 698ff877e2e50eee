//! The one answer to "are our hooks installed?", for callers that cannot afford to start git.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::repo::{Repo, Scope, scope};

use super::scripts::health::running_script;
use super::settings::HookSettings;
use super::{config, gits, own_line, program, sections};
use crate::hook::Hook;

/// A way in which git comes to call branchrule. A repository may have several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A script or a forwarder of ours.
    Script,
    /// A section of git's config.
    Section,
    /// A line in a hook of the user's.
    OwnLine,
}

/// Whether git runs our hooks in a repository, in any form, and they do not leave it alone.
pub fn runs_git_hooks(repo: &Repo) -> Result<bool> {
    Ok(has_a_file(repo)? || has_whole_sections(repo)?)
}

/// A git on `PATH` that runs none of them, since they are only in its config. This starts each git.
pub fn git_that_runs_no_hook(repo: &Repo) -> Result<Option<PathBuf>> {
    if !has_whole_sections(repo)? || has_a_file(repo)? {
        return Ok(None);
    }
    Ok(gits::older_git().map(PathBuf::from))
}

impl Form {
    /// Whether a call in this form is the one to check the names. A script goes before a section,
    /// which an older git ignores, and both go before the user's line.
    pub(crate) fn has_the_say(self, repo: &Repo, hook: Hook) -> Result<bool> {
        Ok(match self {
            Self::Script => true,
            Self::Section => script(repo, hook)?.is_none() && !skips_creation(repo, hook),
            // git sets this variable for its hooks. A call by hand, or from a library, is the only one.
            Self::OwnLine if std::env::var_os("GIT_EXEC_PATH").is_none() => true,
            Self::OwnLine => {
                let mut other = script(repo, hook)?;
                if other.is_none() {
                    other = section(repo, hook)?.filter(|_| !gits::is_older(Path::new("git")));
                }
                // The user's line may know of a program that ours do not find.
                match other {
                    Some(other) => program::look_up(&other.program).is_none(),
                    None => true,
                }
            }
        })
    }
}

/// Whether a file starts the program, as it does with any git.
fn has_a_file(repo: &Repo) -> Result<bool> {
    let hook = match repo.work_dir() {
        Some(_) => Hook::PrePush,
        None => Hook::PreReceive,
    };
    Ok(script(repo, hook)?.is_some()
        || (own_line::calls_us(repo, hook)?
            && scope::exemption(repo, Scope::Repository)?.is_none()))
}

fn has_whole_sections(repo: &Repo) -> Result<bool> {
    Ok(sections::whole_install(repo).is_some() && section(repo, Hook::PrePush)?.is_some())
}

/// The settings of the script that checks a hook's names, if one does.
fn script(repo: &Repo, hook: Hook) -> Result<Option<HookSettings>> {
    if config::command_sets_hooks_path(repo) {
        return Ok(None);
    }
    if_it_applies(running_script(repo, hook)?, repo, hook)
}

/// The settings of the section that checks them with a current git, if one does.
fn section(repo: &Repo, hook: Hook) -> Result<Option<HookSettings>> {
    if !sections::runs(repo, hook)? || skips_creation(repo, hook) {
        return Ok(None);
    }
    if_it_applies(sections::settings(repo, hook), repo, hook)
}

fn if_it_applies(
    settings: Option<HookSettings>,
    repo: &Repo,
    hook: Hook,
) -> Result<Option<HookSettings>> {
    Ok(match settings {
        Some(settings) if settings.push_only && hook == Hook::ReferenceTransaction => None,
        Some(settings) if scope::exemption(repo, settings.scope)?.is_none() => Some(settings),
        _ => None,
    })
}

/// git runs a section even for an app that turns hooks off, and it runs the global one for
/// `reference-transaction` even where the repository's own install is `--push-only`.
fn skips_creation(repo: &Repo, hook: Hook) -> bool {
    let is_push_only = || sections::settings(repo, Hook::PrePush).is_some_and(|it| it.push_only);
    hook == Hook::ReferenceTransaction && (config::command_sets_hooks_path(repo) || is_push_only())
}
