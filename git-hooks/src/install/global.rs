//! The user's side of the install for all their repositories: which folders it covers, and git's
//! template for later clones. Each repository that exists gets scripts of its own.
//!
//! The scripts do nothing unless the repository's config has `branchrule.global`, which a
//! conditional include sets below the covered folders.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use branchrule_engine::changes::Changes;
use branchrule_engine::changes::Visibility::{Quiet, Shown};
use branchrule_engine::repo::{GLOBAL_KEY, Git, Scope};
use branchrule_engine::{files, platform};
use gix::bstr::ByteSlice;

use super::config::{self, ConfigScope, ConfigTarget, HOOKS_PATH};
use super::git_hook::GitHook;
use super::hooks_path::{by_hand, forwarders};
use super::layout::{FolderRole, GlobalFiles, HooksFolder, INCLUDE, forwarders_root};
use super::occupant::{Occupant, installed_settings};
use super::repository::HookOptions;
use super::{backstop, released, template};

/// The global install, as the user's config has it.
pub struct GlobalInstall {
    /// The folders that it covers. There are none if it is not installed.
    pub folders: Vec<PathBuf>,
    /// Whether it is the one that release 0.1.0 made.
    pub is_released: bool,
    includes: Vec<ScopeInclude>,
    files: GlobalFiles,
}

/// A conditional include of ours in the user's config.
struct ScopeInclude {
    key: OsString,
    file: PathBuf,
    folder: PathBuf,
}

impl GlobalInstall {
    /// Reads the user's config.
    pub fn read() -> Result<Self> {
        let files = GlobalFiles::locate()?;
        let released_file = released::global_folder()?.join(INCLUDE);
        let mut includes = Vec::new();
        for (key, file) in ConfigTarget::Global.entries(r"^includeif\.gitdir:.*\.path$")? {
            let file = PathBuf::from(file);
            if file == files.scope_config || file == released_file {
                let folder = folder_in(key.as_encoded_bytes());
                includes.push(ScopeInclude { key, file, folder });
            }
        }
        Ok(Self {
            folders: includes
                .iter()
                .map(|include| include.folder.clone())
                .collect(),
            is_released: includes.iter().any(|include| include.file == released_file),
            includes,
            files,
        })
    }

    /// Whether an earlier release made it.
    pub fn is_outdated(&self) -> Result<bool> {
        let script = HooksFolder::inside(&self.files.template).hook(GitHook::PRE_PUSH);
        Ok(self.is_released
            || matches!(Occupant::of(&script)?, Occupant::Ours(script) if !script.is_current()))
    }

    /// How it was installed.
    pub fn options(&self) -> Result<HookOptions> {
        let folder = if self.is_released {
            released::global_folder()?
        } else {
            HooksFolder::inside(&self.files.template)
        };
        Ok(HookOptions {
            scope: Scope::Global,
            hooks_path: false,
            push_only: installed_settings(&folder)?.is_some_and(|settings| settings.push_only),
        })
    }

    /// Adds a folder to those that the install will cover. With none, it is the home folder, unless
    /// some are covered already.
    pub fn cover(&mut self, under: Option<&Path>) -> Result<()> {
        let folder = match under {
            Some(folder) => files::resolve(folder),
            None if self.folders.is_empty() => files::resolve(&platform::home()?),
            None => return Ok(()),
        };
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        if !self.folders.contains(&folder) {
            self.folders.push(folder);
        }
        Ok(())
    }

    /// Plans the changes to the user's config and data folder.
    pub fn install(&self, options: HookOptions, changes: &mut Changes) -> Result<()> {
        let files = &self.files;
        self.remove_shared_folders(changes)?;
        template::plan(files, options, changes)?;

        let (section, key) = GLOBAL_KEY.split_once('.').expect("a key has a section");
        let scope = format!("[{section}]\n\t{key} = true\n{}", backstop::config_text());
        changes.write(&files.scope_config, scope, Quiet);

        for folder in &self.folders {
            let is_included = self
                .includes
                .iter()
                .any(|include| include.folder == *folder && include.file == files.scope_config);
            if !is_included {
                let key = key_for(folder)?;
                ConfigTarget::Global.change(&[&"--add", &key, &files.scope_config], Shown, changes);
            }
        }
        template::configure(files, changes)
    }

    /// Plans to undo them.
    pub fn uninstall(&self, changes: &mut Changes) -> Result<()> {
        let files = &self.files;
        self.remove_shared_folders(changes)?;
        for include in &self.includes {
            if include.file == files.scope_config {
                ConfigTarget::Global.unset(&include.key, &include.file, changes);
            }
        }
        template::unconfigure(files, changes)?;
        changes.remove_tree(&files.root)?;
        by_hand::tidy_data_folder(changes)
    }

    /// What keeps a later clone from being guarded by the template, if anything does.
    pub fn obstacle_to_clones() -> Result<Option<String>> {
        if std::env::var_os(template::TEMPLATE_VARIABLE).is_some() {
            return Ok(Some(format!("{} is set", template::TEMPLATE_VARIABLE)));
        }
        let is_the_users = |value: &config::PathValue| {
            value.level == ConfigScope::Global
                && HooksFolder::at(value.path.clone()).role == FolderRole::Own
        };
        if config::path_values(Git::new(["config"]), HOOKS_PATH)?
            .iter()
            .any(is_the_users)
        {
            return Ok(Some("your git config sets core.hooksPath".into()));
        }
        if HooksFolder::inside(&GlobalFiles::locate()?.template)
            .path
            .is_symlink()
        {
            return Ok(Some("the hooks folder of your template is a link".into()));
        }
        Ok(None)
    }

    /// Plans the end of the folders that the user's config has put in every `core.hooksPath`.
    fn remove_shared_folders(&self, changes: &mut Changes) -> Result<()> {
        for include in &self.includes {
            if include.file != self.files.scope_config {
                ConfigTarget::Global.unset(&include.key, &include.file, changes);
            }
        }
        forwarders::remove(&released::global_folder()?, None, changes)?;
        let shared = by_hand::folder_for(None)?;
        if by_hand::named_in(&ConfigTarget::Global)?.contains(&shared) {
            by_hand::unlink(&ConfigTarget::Global, changes)?;
            forwarders::remove(&shared, None, changes)?;
        }
        changes.tidy(forwarders_root()?);
        Ok(())
    }
}

fn key_for(folder: &Path) -> Result<OsString> {
    config::include_key(folder, "/", false)
}

/// The reverse of [`key_for`].
fn folder_in(key: &[u8]) -> PathBuf {
    let glob = key.split_once_str(":").map_or(key, |(_, glob)| glob);
    let mut glob = glob.strip_suffix(b".path").unwrap_or(glob).iter();
    let mut folder = Vec::new();
    while let Some(byte) = glob.next() {
        folder.extend(if *byte == b'\\' {
            glob.next()
        } else {
            Some(byte)
        });
    }
    Path::new(&platform::os_string(folder))
        .components()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_comes_back_from_its_key() {
        for folder in ["/", "/home/sam", "/a [b]/c*?", "/x.path/y:z"] {
            let key = key_for(folder.as_ref()).unwrap();
            assert_eq!(folder_in(key.as_encoded_bytes()), Path::new(folder));
        }
    }
}
