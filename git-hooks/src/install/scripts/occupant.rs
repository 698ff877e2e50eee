//! Whose file is in a hook's place. Each owner is known by an exact mark.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::{files, platform};
use gix::bstr::ByteSlice;

use super::git_hook::GitHook;
use super::layout::{DISPLACED, HooksFolder};
use super::released;
use super::script::{AddedLines, HookScript};
use crate::install::own_line;
use crate::install::settings::HookSettings;

/// The lines by which pre-commit and prek know their own hooks.
const PRE_COMMIT_MARKS: [&str; 2] = [
    "# ID: 138fd403232d2ddd5efb44317e38bf03",
    "# ID: 182c10f181da4464a3eec51b83331688",
];

/// The line that opens the function of every lefthook script.
const LEFTHOOK_MARK: &str = "call_lefthook()";

/// The extension of the hook that pre-commit runs before its own work.
const LEGACY: &str = "legacy";

/// What is in a hook's place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Occupant {
    Nothing,
    Ours(HookScript),
    /// A hook of release 0.1.0.
    Released(AddedLines),
    PreCommit,
    Lefthook,
    Other,
}

impl Occupant {
    pub(super) fn of(path: &Path) -> Result<Self> {
        if path.is_symlink() || path.is_dir() {
            return Ok(Self::Other);
        }
        let Some(content) = files::read(path)? else {
            return Ok(Self::Nothing);
        };
        if let Some(script) = HookScript::parse(&content) {
            return Ok(Self::Ours(script));
        }
        if let Some(additions) = released::additions(path, &content)? {
            return Ok(Self::Released(additions));
        }
        let has_line = |mark: &str| content.lines().any(|line| line == mark.as_bytes());
        if PRE_COMMIT_MARKS.into_iter().any(has_line) && platform::is_executable(path) {
            return Ok(Self::PreCommit);
        }
        if has_line(LEFTHOOK_MARK) {
            return Ok(Self::Lefthook);
        }
        Ok(Self::Other)
    }

    /// The lines that others have added, if the file is one of ours.
    pub(super) fn additions(&self) -> Option<&AddedLines> {
        match self {
            Self::Ours(script) => Some(&script.additions),
            Self::Released(additions) => Some(additions),
            _ => None,
        }
    }

    pub(super) fn is_ours(&self) -> bool {
        self.additions().is_some()
    }
}

/// The file through which git reaches our script for one hook, or would once it is installed.
pub(super) struct Slot {
    pub(super) path: PathBuf,
    pub(super) occupant: Occupant,
}

impl Slot {
    /// It is git's own place for the hook, unless the hook that is there runs another file.
    pub(super) fn find(folder: &HooksFolder, hook: GitHook) -> Result<Self> {
        let first = Self::at(folder.hook(hook))?;
        if first.occupant == Occupant::PreCommit {
            return Self::at(first.path.with_added_extension(LEGACY));
        }
        if first.occupant == Occupant::Other
            && let Some(wrapped) = wrapped_by(&first.path, folder, hook)?
        {
            return Ok(wrapped);
        }
        Ok(first)
    }

    fn at(path: PathBuf) -> Result<Self> {
        Ok(Self {
            occupant: Occupant::of(&path)?,
            path,
        })
    }

    /// Our scripts for a hook that now have a longer name, such as `pre-push.old`.
    pub(super) fn renamed(folder: &HooksFolder, hook: GitHook) -> Result<Vec<Self>> {
        let mut renamed = Vec::new();
        for path in files::sorted_entries(&folder.path)? {
            if path.extension().is_none() || path.file_prefix() != Some(hook.name().as_ref()) {
                continue;
            }
            let slot = Self::at(path)?;
            if slot.occupant.is_ours() {
                renamed.push(slot);
            }
        }
        Ok(renamed)
    }
}

/// A script of ours that someone has renamed, and that their own hook calls by its new name.
/// Taking that hook's place would make the two call each other for ever.
fn wrapped_by(wrapper: &Path, folder: &HooksFolder, hook: GitHook) -> Result<Option<Slot>> {
    for slot in Slot::renamed(folder, hook)? {
        let name = slot.path.file_name().unwrap_or_default().as_encoded_bytes();
        if has_code(wrapper, name)? {
            return Ok(Some(slot));
        }
    }
    Ok(None)
}

/// Whether git can run a hook, and a line of it that is no comment has this text.
pub(super) fn has_code(hook: &Path, text: &[u8]) -> Result<bool> {
    Ok(platform::is_executable(hook) && own_line::has_line_with(hook, text)?)
}

/// Whether a hook seems to ask git where the hooks are. Behind forwarders, git names their folder.
pub(super) fn asks_git_for_its_folder(hook: &Path) -> Result<bool> {
    for question in ["--git-path hooks", "core.hooksPath)"] {
        if has_code(hook, question.as_bytes())? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// How the install in a folder was made, if any of its scripts is left to tell.
pub(super) fn installed_settings(folder: &HooksFolder) -> Result<Option<HookSettings>> {
    for hook in [
        GitHook::PRE_PUSH,
        GitHook::TRANSACTION,
        GitHook::PRE_RECEIVE,
        GitHook::POST_CHECKOUT,
    ] {
        let path = folder.hook(hook);
        let renamed = [LEGACY, DISPLACED].map(|extension| path.with_added_extension(extension));
        for path in [&path, &renamed[0], &renamed[1]] {
            if let Occupant::Ours(script) = Occupant::of(path)?
                && let Some(settings) = script.settings()
            {
                return Ok(Some(settings));
            }
        }
    }
    released::settings(folder)
}
