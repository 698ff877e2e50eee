//! Our hooks as two `hook.*` sections of git's config, which git 2.54 and later run beside all others.
//!
//! An install with scripts has the section for pushes too, in case a tool displaces the script.

mod command;

use std::ffi::OsString;

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::changes::Visibility::{self, Quiet};
use branchrule_engine::platform;
use branchrule_engine::repo::{Repo, config_quoted};

use super::config::ConfigTarget;
use super::settings::HookSettings;
use crate::hook::Hook;

const HOOKS: [Hook; 2] = [Hook::ReferenceTransaction, Hook::PrePush];

/// Where a repository's config and the user's have a section of one name, git runs the repository's.
fn name(hook: Hook) -> &'static str {
    match hook {
        Hook::ReferenceTransaction => "branchrule-create",
        Hook::PrePush | Hook::PreReceive => "branchrule",
    }
}

fn key(hook: Hook, last: &str) -> String {
    format!("hook.{}.{last}", name(hook))
}

/// Our sections in one config file.
pub(super) struct Sections {
    file: ConfigTarget,
    entries: Vec<(OsString, OsString)>,
}

impl Sections {
    pub(super) fn read(file: ConfigTarget) -> Result<Self> {
        let entries = file.entries(r"^hook\.branchrule(-create)?\.(command|event)$")?;
        Ok(Self { file, entries })
    }

    /// How they were installed, unless it was by an earlier release.
    pub(super) fn settings(&self) -> Option<HookSettings> {
        HookSettings::parse(self.values(Hook::PrePush, "command").pop()?)
    }

    /// Plans to bring the file up to date. `with_scripts` says whether the install has scripts too.
    pub(super) fn update(
        &self,
        settings: &HookSettings,
        with_scripts: bool,
        changes: &mut Changes,
    ) -> Result<()> {
        let visibility = if with_scripts {
            Quiet
        } else {
            Visibility::Shown
        };
        for hook in HOOKS {
            if !self.is_wanted(hook, settings, with_scripts) {
                self.remove_one(hook, visibility, changes);
                continue;
            }
            // The command goes first, since an event that has none is fatal for every git command.
            for (last, value, visibility) in [
                ("command", command::for_hook(hook, settings)?, visibility),
                ("event", hook.name().into(), Quiet),
            ] {
                if self.values(hook, last) != [&value] {
                    let (key, value) = (key(hook, last), platform::os_string(value));
                    self.file
                        .change(&[&"--replace-all", &key, &value], visibility, changes);
                }
            }
        }
        Ok(())
    }

    /// The same sections as text, for a file that is ours alone.
    pub(super) fn text(&self, settings: &HookSettings, with_scripts: bool) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        for hook in HOOKS {
            if self.is_wanted(hook, settings, with_scripts) {
                text.extend(format!("[hook \"{}\"]\n\tcommand = ", name(hook)).bytes());
                text.extend(config_quoted(&command::for_hook(hook, settings)?));
                text.extend(format!("\n\tevent = {hook}\n").bytes());
            }
        }
        Ok(text)
    }

    pub(super) fn remove(&self, visibility: Visibility, changes: &mut Changes) {
        for hook in HOOKS {
            self.remove_one(hook, visibility, changes);
        }
    }

    fn remove_one(&self, hook: Hook, visibility: Visibility, changes: &mut Changes) {
        if self.has(hook) {
            let section = format!("hook.{}", name(hook));
            self.file
                .change(&[&"--remove-section", &section], visibility, changes);
        }
    }

    /// Beside a script, a section for `reference-transaction` would double the cost of each commit.
    fn is_wanted(&self, hook: Hook, settings: &HookSettings, with_scripts: bool) -> bool {
        hook == Hook::PrePush || (!settings.push_only && (!with_scripts || self.has(hook)))
    }

    fn has(&self, hook: Hook) -> bool {
        !self.values(hook, "command").is_empty() || !self.values(hook, "event").is_empty()
    }

    fn values(&self, hook: Hook, last: &str) -> Vec<&[u8]> {
        let key = key(hook, last);
        let entries = self.entries.iter().filter(|(other, _)| *other == *key);
        entries.map(|(_, value)| value.as_encoded_bytes()).collect()
    }
}

/// The settings in the section that git would use for a hook in a repository.
pub(super) fn settings(repo: &Repo, hook: Hook) -> Option<HookSettings> {
    HookSettings::parse(&repo.config(&key(hook, "command"))?)
}

/// The same, if the sections are a whole install, and not only the one that comes with scripts.
pub(super) fn whole_install(repo: &Repo) -> Option<HookSettings> {
    let has_both = settings(repo, Hook::ReferenceTransaction).is_some();
    settings(repo, Hook::PrePush).filter(|settings| settings.push_only || has_both)
}

/// Whether a current git runs our section for a hook, as this release writes it.
pub(super) fn runs(repo: &Repo, hook: Hook) -> Result<bool> {
    Ok(is_set(repo, hook)
        && switch_that_is_off(repo, hook).is_none()
        && damage(repo, hook)?.is_none())
}

/// Whether the config has our section for a hook.
pub(super) fn is_set(repo: &Repo, hook: Hook) -> bool {
    let events = repo
        .objects()
        .config_snapshot()
        .strings(&key(hook, "event"));
    // An empty event takes back those before it.
    let mut events = events
        .iter()
        .flatten()
        .rev()
        .take_while(|it| !it.is_empty());
    events.any(|event| *event == hook.name())
}

/// The key that turns it off, if one does.
pub(super) fn switch_that_is_off(repo: &Repo, hook: Hook) -> Option<String> {
    let switches = [key(hook, "enabled"), format!("hook.{hook}.enabled")];
    switches
        .into_iter()
        .find(|switch| repo.config_flag(switch) == Some(false))
}

/// Says so, if its command is none that a release wrote.
pub(super) fn damage(repo: &Repo, hook: Hook) -> Result<Option<String>> {
    let key = key(hook, "command");
    let found = repo.config(&key).unwrap_or_default();
    let is_whole = match HookSettings::parse(&found) {
        Some(settings) => found == command::for_hook(hook, &settings)?,
        None => found.starts_with(command::RELEASED_START) && found.contains(&b';'),
    };
    Ok((is_set(repo, hook) && !is_whole).then(|| format!("git's {key} was edited or cut short")))
}
