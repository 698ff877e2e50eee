//! Whether the rule applies to a repository at all.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use gix::bstr::ByteSlice;

use super::git::command_line_config;
use super::repository::Repo;
use super::{rule_lookup, worktrees};
use crate::text::is_true;
use crate::verdict::Facts;
use crate::{files, platform};

/// The config key that turns a repository off.
pub const ENABLED_KEY: &str = "branchrule.enabled";

/// The config key that a global install sets in the repositories that it covers.
pub const GLOBAL_KEY: &str = "branchrule.global";

/// Whose install a hook belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// This repository's.
    #[default]
    Repository,
    /// The user's, for all their repositories.
    Global,
}

impl Scope {
    /// The command that makes such an install, or brings it up to date.
    pub fn install_command(self) -> &'static str {
        match self {
            Self::Repository => "branchrule install",
            Self::Global => "branchrule install --global",
        }
    }
}

/// Why the hooks leave a repository alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Display` says what each means")]
pub enum Exemption {
    Disabled,
    Outside,
    Cache,
    Hidden,
    NoRemote,
    GitFlow,
    Annex,
}

impl fmt::Display for Exemption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Disabled => "branchrule.enabled is false",
            Self::Outside => "it is outside the folder of the global install",
            Self::Cache => "it lies in node_modules or in a cache",
            Self::Hidden => "it lies in a hidden folder, and has no rule file",
            Self::NoRemote => "it has no remote and no rule file",
            Self::GitFlow => "it uses git-flow, and has no rule file",
            Self::Annex => "it uses git-annex, and has no rule file",
        })
    }
}

/// The repository that holds a folder, unless there is none or hooks of this scope leave it alone.
pub fn guarded_repo(dir: &Path, scope: Scope) -> Result<Option<Repo>> {
    let Some(repo) = Repo::holding(dir)? else {
        return Ok(None);
    };
    if let Some(exemption) = exemption(&repo, scope)? {
        log::debug!("{} is left alone: {exemption}", dir.display());
        return Ok(None);
    }
    Ok(Some(repo))
}

/// Why hooks of this scope leave the repository alone, if they do.
pub fn exemption(repo: &Repo, scope: Scope) -> Result<Option<Exemption>> {
    if scope == Scope::Global && repo.config_flag(GLOBAL_KEY) == Some(true) {
        return exemption_if_covered(repo);
    }
    Ok(match (is_enabled(repo)?, scope) {
        (Some(false), _) => Some(Exemption::Disabled),
        (_, Scope::Global) => Some(Exemption::Outside),
        (_, Scope::Repository) => None,
    })
}

/// Why a global install would leave the repository alone, even below one of its folders.
pub fn exemption_if_covered(repo: &Repo) -> Result<Option<Exemption>> {
    Ok(match is_enabled(repo)? {
        Some(true) => None,
        Some(false) => Some(Exemption::Disabled),
        // A rule file there is the package's, and says nothing of what the user wants.
        None if lies_in(repo, is_passed_over)? => Some(Exemption::Cache),
        None => sign_of_a_tool(repo)?.filter(|_| !rule_lookup::find(repo).is_own),
    })
}

/// What suggests that a tool, and no person, names the branches here.
fn sign_of_a_tool(repo: &Repo) -> Result<Option<Exemption>> {
    Ok(if lies_in(repo, is_hidden)? {
        Some(Exemption::Hidden)
    } else if repo.remotes().is_empty() {
        Some(Exemption::NoRemote)
    } else if repo.has_config_section("gitflow") {
        Some(Exemption::GitFlow)
    } else if repo.uses_annex() {
        Some(Exemption::Annex)
    } else {
        None
    })
}

/// What [`ENABLED_KEY`] says, if it is set.
fn is_enabled(repo: &Repo) -> Result<Option<bool>> {
    if !command_line_config().contains_str(ENABLED_KEY) {
        return Ok(repo.config_flag(ENABLED_KEY));
    }
    let git = repo.git(["config", "--type=bool", ENABLED_KEY]);
    Ok(git.bytes_if_found()?.map(|line| is_true(line.trim_end())))
}

/// Whether the repository, or a folder between it and the home folder, is of some kind.
/// The main worktree counts, since apps keep linked ones in hidden folders of their own.
fn lies_in(repo: &Repo, is_of_the_kind: fn(&Path) -> bool) -> Result<bool> {
    let mut top = files::resolve(
        &worktrees::main_work_dir(repo)?.unwrap_or_else(|| repo.common_dir().into()),
    );
    // People keep a bare clone under one of these names, with its worktrees beside it.
    if top.ends_with(".bare") || top.ends_with(".git") {
        top.pop();
    }
    let home = files::resolve(&platform::home()?);
    Ok(top
        .ancestors()
        .take_while(|folder| *folder != home)
        .any(is_of_the_kind))
}

/// Whether a folder holds only what programs have downloaded, so that a global install passes over
/// it, and over a clone that is later made in it.
pub fn is_passed_over(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        // The mark of a cache, which cargo and uv among others write.
        || folder.join("CACHEDIR.TAG").exists()
        || is_private_on_a_mac(folder)
}

/// Whether a folder is a Mac's trash or `~/Library`. A look inside brings up questions about privacy.
pub fn is_private_on_a_mac(folder: &Path) -> bool {
    folder.ends_with(".Trash")
        || (folder.ends_with("Library") && folder.join("Application Support").is_dir())
}

fn is_hidden(folder: &Path) -> bool {
    folder
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
