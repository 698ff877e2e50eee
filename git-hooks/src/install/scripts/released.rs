//! What earlier releases installed, which `install` replaces and `uninstall` removes.
//!
//! The hooks of 0.1.0 are copies of a small program, its shim, and scripts that start it.

use std::path::Path;

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::repo::{Repo, Scope};
use branchrule_engine::{files, platform};
use gix::bstr::ByteSlice;
use serde::Deserialize;

use super::layout::{HooksFolder, PRIVATE, RECORD};
use super::script::AddedLines;
use crate::install::settings::HookSettings;

/// The shim holds this text.
const SHIM_MARK: &str = "Written by branchrule, hook format 1.";

/// Where their hooks noted the branches that they were going to rename.
const NOTES: [&str; 4] = [
    "auto-rename",
    "auto-rename.lock",
    "on-create.json",
    "on-create-turn",
];

/// Plans to remove those notes.
pub(super) fn remove_notes(repo: &Repo, changes: &mut Changes) -> Result<()> {
    for name in NOTES {
        let path = repo.state_dir().join(name);
        if path.exists() {
            changes.remove_tree(&path)?;
            changes.tidy(repo.state_dir());
        }
    }
    Ok(())
}

/// The one folder of forwarders that 0.1.0's global install put in `core.hooksPath`.
pub(super) fn global_folder() -> Result<HooksFolder> {
    HooksFolder::in_data_folder("global")
}

/// If a hook is one of 0.1.0's files, the lines that were added to it.
pub(super) fn additions(hook: &Path, content: &[u8]) -> Result<Option<AddedLines>> {
    if content.starts_with(b"#!") {
        return Ok(AddedLines::around(content, 1).map(|(additions, _)| additions));
    }
    let is_a_program = content.contains(&0);
    if !is_a_program || !content.contains_str(SHIM_MARK) {
        return Ok(None);
    }
    let shim = hook
        .with_file_name(PRIVATE)
        .join(platform::program_file("shim"));
    let appended = files::read(&shim)?.and_then(|shim| Some(content.strip_prefix(&*shim)?.into()));
    Ok(Some(AddedLines {
        above: Vec::new(),
        below: appended.unwrap_or_default(),
    }))
}

/// How 0.1.0's install in a folder was made, if there is one.
pub(super) fn settings(folder: &HooksFolder) -> Result<Option<HookSettings>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "kebab-case")]
    struct ShimRecord {
        program: std::path::PathBuf,
        scope: Scope,
        push_only: bool,
    }

    let content = files::read(&folder.join(RECORD))?.unwrap_or_default();
    // A later release's file of that name has other fields, and a damaged one tells nothing.
    let record = serde_json::from_slice::<ShimRecord>(&content).ok();
    Ok(record.map(|record| HookSettings {
        program: record.program,
        scope: record.scope,
        push_only: record.push_only,
    }))
}
