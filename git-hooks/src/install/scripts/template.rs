//! git's template for new repositories: a copy of the one that it would use, with our scripts added.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use branchrule_engine::changes::Visibility::{self, Quiet, Shown};
use branchrule_engine::changes::{Change, Changes};
use branchrule_engine::repo::Git;
use walkdir::WalkDir;

use super::folder;
use super::git_hook::GitHook;
use super::layout::{GlobalFiles, HooksFolder};
use super::path_settings::{self, ConfigScope, PathValue};
use super::repository::worktree_hooks;
use crate::install::config::{ConfigTarget, INCLUDE_PATH};
use crate::install::settings::HookSettings;

const TEMPLATE_KEY: &str = "init.templateDir";

/// A key that only keeps a section from being empty.
const PLACEHOLDER_KEY: &str = "init.branchrule";

/// It overrides the config.
pub(super) const TEMPLATE_VARIABLE: &str = "GIT_TEMPLATE_DIR";

/// What `git init` makes by itself.
const NOT_FROM_A_TEMPLATE: [&str; 5] = ["HEAD", "config", "objects", "refs", "reftable"];

/// Plans our template. It is put together in a temporary folder, by the code that installs in a
/// repository, and the plan is the difference.
pub(super) fn plan(
    global: &GlobalFiles,
    settings: &HookSettings,
    changes: &mut Changes,
) -> Result<()> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let draft = scratch.path().join("draft");
    let mut copy = Changes::default();
    match users_template(global)? {
        Some(template) => plan_copy(&template, &draft, &mut copy)?,
        None => plan_copy(&gits_template(scratch.path())?, &draft, &mut copy)?,
    }
    copy.apply()?;

    let hooks = HooksFolder::inside(&draft);
    // Behind a link is a folder that the user's repositories share, which is not ours to change.
    if !hooks.path.is_symlink() {
        let mut install = Changes::default();
        // Only once a clone has its files can we tell whether husky is going to hide the scripts.
        let mut wanted = worktree_hooks(settings);
        wanted.push(GitHook::POST_CHECKOUT);
        folder::fill_own(&hooks, &wanted, settings, &mut install)?;
        install.apply()?;
    }
    plan_copy(&draft, &global.template, changes)
}

/// Plans to make git use our template. With the data folder gone, git goes back to the user's.
pub(super) fn configure(global: &GlobalFiles, changes: &mut Changes) -> Result<()> {
    let setting = path_settings::setting("init", "templateDir", &global.template);
    changes.write(&global.template_config, setting, Shown);
    if configured()?
        .last()
        .is_some_and(|value| value.path == global.template)
    {
        return Ok(());
    }
    let file = ConfigTarget::Global;
    remove_placeholder(changes)?;
    include_last(&global.template_config, changes)?;
    // git adds a key to the last section of its name. With this one there, a template that the user
    // sets later comes after ours, and wins.
    if file.values(TEMPLATE_KEY)?.is_empty() && !file.entries(r"^init\.")?.is_empty() {
        add_in_new_section(PLACEHOLDER_KEY, "placeholder", Quiet, changes);
    }
    Ok(())
}

/// Plans to undo [`configure`]'s changes to the user's config.
pub(super) fn unconfigure(global: &GlobalFiles, changes: &mut Changes) -> Result<()> {
    let included = ConfigTarget::Global.values(INCLUDE_PATH)?;
    if included.iter().any(|file| *file == global.template_config) {
        ConfigTarget::Global.unset(INCLUDE_PATH, &global.template_config, changes);
    }
    remove_placeholder(changes)
}

fn remove_placeholder(changes: &mut Changes) -> Result<()> {
    if !ConfigTarget::Global.values(PLACEHOLDER_KEY)?.is_empty() {
        ConfigTarget::Global.change(&[&"--unset-all", &PLACEHOLDER_KEY], Quiet, changes);
    }
    Ok(())
}

/// The values of `init.templateDir` that apply outside any repository. The last one wins.
fn configured() -> Result<Vec<PathValue>> {
    let mut values = path_settings::path_values(Git::new(["config"]), TEMPLATE_KEY)?;
    values.retain(|value| value.level == ConfigScope::Global);
    Ok(values)
}

/// The template that the user or the system has chosen. An empty path means none at all.
fn users_template(global: &GlobalFiles) -> Result<Option<PathBuf>> {
    let mut paths = configured()?.into_iter().map(|value| value.path);
    Ok(paths.rfind(|path| *path != global.template))
}

/// git does not say where its built-in template is, so it is read from a new repository.
fn gits_template(scratch: &Path) -> Result<PathBuf> {
    let repository = scratch.join("new.git");
    Git::new(["init", "--quiet", "--bare"])
        .args([&repository])
        .env("GIT_CONFIG_GLOBAL", scratch.join("none"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("GIT_DIR", &repository)
        .bytes()?;
    let mut changes = Changes::default();
    for name in NOT_FROM_A_TEMPLATE {
        changes.remove_tree(&repository.join(name))?;
    }
    changes.apply()?;
    Ok(repository)
}

/// Plans to make one folder a copy of another, as far as git would copy it.
fn plan_copy(from: &Path, to: &Path, changes: &mut Changes) -> Result<()> {
    let wanted = contents(from)?;
    for name in contents(to)?.iter().rev() {
        let is_same_link = from.join(name).read_link().ok() == to.join(name).read_link().ok();
        if !wanted.contains(name) || !is_same_link {
            changes.tidy(to.join(name));
        }
    }
    for name in wanted {
        let (source, path) = (from.join(&name), to.join(&name));
        if let Ok(target) = source.read_link() {
            changes.add(Change::Link { path, target }, Quiet);
        } else if source.is_dir() {
            changes.add(Change::MakeFolder { path }, Quiet);
        } else {
            changes.copy(&source, path, Quiet)?;
        }
    }
    Ok(())
}

/// The paths below a template, relative to it. git passes over names that start with a dot.
fn contents(template: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut names = BTreeSet::new();
    if !template.is_dir() {
        return Ok(names);
    }
    let walk = WalkDir::new(template).min_depth(1).into_iter();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
    {
        names.insert(entry?.path().strip_prefix(template)?.into());
    }
    Ok(names)
}

/// Plans to include a file at the very end of the user's config, where its values win. An include that names a missing
/// file does no harm, and the value that it overrides stays in its place.
fn include_last(file: &Path, changes: &mut Changes) -> Result<()> {
    let included = ConfigTarget::Global.values(INCLUDE_PATH)?;
    if included.iter().any(|other| other == file) {
        ConfigTarget::Global.unset(INCLUDE_PATH, file, changes);
    }
    if included.iter().all(|other| other == file) {
        ConfigTarget::Global.change(&[&"--add", &INCLUDE_PATH, &file], Shown, changes);
        return Ok(());
    }
    add_in_new_section(INCLUDE_PATH, file, Shown, changes);
    Ok(())
}

/// Plans to set a key in a section at the very end. git itself would use an earlier section of
/// that name.
fn add_in_new_section(
    key: &str,
    value: impl AsRef<OsStr>,
    visibility: Visibility,
    changes: &mut Changes,
) {
    const INTERIM: &str = "branchrule-new";
    let (section, name) = key.split_once('.').expect("a key has a section");
    ConfigTarget::Global.change(&[&format!("{INTERIM}.{name}"), &value], visibility, changes);
    ConfigTarget::Global.change(
        &[&"--rename-section", &INTERIM, &section],
        visibility,
        changes,
    );
}
