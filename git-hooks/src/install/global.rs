//! The install for all of a user's repositories. Below each folder that it covers, their config
//! includes one file of ours, which has the sections and sets `branchrule.global`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use branchrule_engine::changes::Changes;
use branchrule_engine::changes::Visibility::{Quiet, Shown};
use branchrule_engine::finding::Finding;
use branchrule_engine::repo::{GLOBAL_KEY, Scope};
use branchrule_engine::{files, platform};
use gix::bstr::ByteSlice;

use super::config::{self, ConfigTarget};
use super::gits::{about_older_git, older_git};
use super::scan;
use super::scripts::global as scripts;
use super::scripts::health::if_config_would_do;
use super::sections::Sections;
use super::settings::HookSettings;

/// The global install, as the user's config has it.
pub struct GlobalInstall {
    /// The folders that it covers. There are none if it is not installed.
    pub folders: Vec<PathBuf>,
    /// Whether it is the one that release 0.1.0 made.
    pub is_released: bool,
    /// Whether it has put scripts in the repositories, and in a template for later ones.
    pub has_scripts: bool,
    /// Whether it leaves `reference-transaction` out.
    pub push_only: bool,
    /// Our file, which the user's config includes.
    file: PathBuf,
    sections: Sections,
    /// The config file, the key and the value of each conditional include of ours.
    includes: Vec<(ConfigTarget, OsString, OsString)>,
}

impl GlobalInstall {
    /// Reads the user's config.
    pub fn read() -> Result<Self> {
        let file = platform::state_dir()?
            .join("global")
            .join("scope.gitconfig");
        let released_file = scripts::released_include()?;
        let mut includes = Vec::new();
        for config in ConfigTarget::all_global() {
            for (key, included) in config.entries(r"^includeif\.gitdir:.*\.path$")? {
                if included == file || included == released_file {
                    includes.push((config.clone(), key, included));
                }
            }
        }
        let is_released = includes.iter().any(|(_, _, it)| *it == released_file);
        let sections = Sections::read(ConfigTarget::At(file.clone()))?;
        let installed = sections.settings().or(scripts::installed()?);
        let folders = includes
            .iter()
            .map(|(_, key, _)| folder_in(key.as_encoded_bytes()));
        Ok(Self {
            folders: folders.collect(),
            is_released,
            has_scripts: is_released || scripts::are_there()?,
            push_only: installed.is_some_and(|settings| settings.push_only),
            file,
            sections,
            includes,
        })
    }

    /// What `doctor` has to say of it.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        let (subject, fix) = ("global install", Scope::Global.install_command());
        let mut changes = Changes::default();
        self.install(
            &HookSettings::new(Scope::Global, self.push_only)?,
            false,
            &mut changes,
        )?;
        let folders = Vec::from_iter(self.folders.iter().map(|it| it.display().to_string()));

        let mut findings = vec![if self.is_released || scripts::are_outdated()? {
            Finding::note(subject, "an earlier release made it", fix)
        } else if let Some(text) = about_older_git().filter(|_| !self.has_scripts) {
            Finding::fault(subject, text, fix)
        } else if changes.is_empty() {
            Finding::fine(subject, format!("it covers {}", folders.join(", ")))
        } else {
            let text = "its config or its template for new clones is out of date";
            Finding::fault(subject, text, fix)
        }];
        if self.has_scripts {
            findings.extend(if_config_would_do(Scope::Global));
            findings.extend(scripts::about_later_clones()?);
        }
        Ok(findings)
    }

    /// Adds a folder to those that the install will cover, with those that links in it lead to.
    /// With none, it is the home folder, unless only others are covered so far.
    pub fn cover(&mut self, under: Option<&Path>) -> Result<()> {
        let home = files::resolve(&platform::home()?);
        let folder = match under {
            Some(folder) => files::resolve(folder),
            None if self.folders.is_empty() || self.folders.contains(&home) => home,
            None => return Ok(()),
        };
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        let linked = scan::linked_from(&folder)?;
        if !self.folders.contains(&folder) {
            self.folders.push(folder);
        }
        for target in linked {
            if !self.folders.iter().any(|other| target.starts_with(other)) {
                self.folders.push(target);
            }
        }
        Ok(())
    }

    /// Plans the changes to the user's config and data folder. Returns whether each repository
    /// needs scripts too, as it does with `hooks_path`.
    pub fn install(
        &self,
        settings: &HookSettings,
        hooks_path: bool,
        changes: &mut Changes,
    ) -> Result<bool> {
        let with_scripts = hooks_path || self.has_scripts || older_git().is_some();
        let (section, key) = GLOBAL_KEY.split_once('.').expect("a key has a section");
        let mut text = format!("[{section}]\n\t{key} = true\n").into_bytes();
        text.extend(self.sections.text(settings, with_scripts)?);
        changes.write(&self.file, text, if with_scripts { Quiet } else { Shown });

        let mut included = Vec::new();
        for (config, key, file) in &self.includes {
            if *file == self.file {
                included.push(folder_in(key.as_encoded_bytes()));
            } else {
                config.unset(key, file, changes);
            }
        }
        for folder in self.folders.iter().filter(|it| !included.contains(it)) {
            ConfigTarget::Global.change(&[&"--add", &key_for(folder)?, &self.file], Shown, changes);
        }
        if with_scripts {
            scripts::install(settings, changes)?;
        }
        Ok(with_scripts)
    }

    /// Plans to undo them.
    pub fn uninstall(&self, changes: &mut Changes) -> Result<()> {
        for (config, key, file) in &self.includes {
            config.unset(key, file, changes);
        }
        scripts::uninstall(changes)?;
        changes.remove_tree(&self.file.with_file_name(""))?;
        changes.tidy(platform::state_dir()?);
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
