//! What the global install needs for an older git: a template, which gives later clones the scripts.
//! They do nothing in a repository whose config lacks `branchrule.global`.

use std::path::PathBuf;

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::finding::Finding;
use branchrule_engine::repo::Git;

use super::health::{ScriptState, script_state};
use super::hooks_path::{by_hand, forwarders};
use super::layout::{FolderRole, GlobalFiles, HooksFolder, INCLUDE, forwarders_root};
use super::occupant::installed_settings;
use super::path_settings::{self, ConfigScope};
use super::{released, template};
use crate::hook::Hook;
use crate::install::config::{ConfigTarget, HOOKS_PATH, INCLUDE_PATH};
use crate::install::settings::HookSettings;

/// The file that the global install of release 0.1.0 included.
pub(crate) fn released_include() -> Result<PathBuf> {
    Ok(released::global_folder()?.join(INCLUDE))
}

/// Whether the user has a template or forwarders of ours, or a config that still names them.
pub(crate) fn are_there() -> Result<bool> {
    let (file, template) = (ConfigTarget::Global, GlobalFiles::locate()?.template_config);
    Ok(installed()?.is_some()
        || file.values(INCLUDE_PATH)?.contains(&template.into())
        || !by_hand::named_in(&file)?.is_empty())
}

/// How the scripts were installed, if there are any.
pub(crate) fn installed() -> Result<Option<HookSettings>> {
    match installed_settings(&template_hooks()?)? {
        Some(settings) => Ok(Some(settings)),
        None => installed_settings(&released::global_folder()?),
    }
}

/// Whether an earlier release made the template.
pub(crate) fn are_outdated() -> Result<bool> {
    Ok(script_state(&template_hooks()?, Hook::PrePush)? == ScriptState::Outdated)
}

pub(crate) fn install(settings: &HookSettings, changes: &mut Changes) -> Result<()> {
    let files = GlobalFiles::locate()?;
    remove_shared_folders(changes)?;
    template::plan(&files, settings, changes)?;
    template::configure(&files, changes)
}

/// Plans to undo that, but for the template's own files.
pub(crate) fn uninstall(changes: &mut Changes) -> Result<()> {
    remove_shared_folders(changes)?;
    template::unconfigure(&GlobalFiles::locate()?, changes)
}

/// Says so, if something keeps the template from guarding a later clone.
pub fn about_later_clones() -> Result<Option<Finding>> {
    Ok(obstacle_to_clones()?.map(|obstacle| {
        let text = format!("a new clone has no hooks, because {obstacle}");
        Finding::note(
            "global install",
            text,
            "after each clone, run: branchrule install --global",
        )
    }))
}

fn obstacle_to_clones() -> Result<Option<String>> {
    if std::env::var_os(template::TEMPLATE_VARIABLE).is_some() {
        return Ok(Some(format!("{} is set", template::TEMPLATE_VARIABLE)));
    }
    let is_the_users = |value: &path_settings::PathValue| {
        value.level == ConfigScope::Global
            && HooksFolder::at(value.path.clone()).role == FolderRole::Own
    };
    if path_settings::path_values(Git::new(["config"]), HOOKS_PATH)?
        .iter()
        .any(is_the_users)
    {
        return Ok(Some("your git config sets core.hooksPath".into()));
    }
    if template_hooks()?.path.is_symlink() {
        return Ok(Some("the hooks folder of your template is a link".into()));
    }
    Ok(None)
}

fn template_hooks() -> Result<HooksFolder> {
    Ok(HooksFolder::inside(&GlobalFiles::locate()?.template))
}

/// Plans the end of the folders that the user's config has put in every `core.hooksPath`.
fn remove_shared_folders(changes: &mut Changes) -> Result<()> {
    forwarders::remove(&released::global_folder()?, None, changes)?;
    let shared = by_hand::folder_for(None)?;
    if by_hand::named_in(&ConfigTarget::Global)?.contains(&shared) {
        by_hand::unlink(&ConfigTarget::Global, changes)?;
        forwarders::remove(&shared, None, changes)?;
    }
    changes.tidy(forwarders_root()?);
    Ok(())
}
