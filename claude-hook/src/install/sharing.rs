//! Which entries a team shares through git, and keeping a personal settings file out of git's sight.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::bstr::ByteSlice;
use branchrule_engine::changes::{Changes, Visibility};
use branchrule_engine::repo::Repo;
use branchrule_engine::{files, platform};

use crate::agent::{claude, entry};
use crate::json_text::{JsonText, Syntax};

/// Whether the index has a file of the worktree, with entries of ours in it.
pub(super) fn has_tracked_entries(repo: &Repo, file: &Path) -> Result<bool> {
    has_entries_in(repo, OsString::new(), file)
}

/// Whether a new worktree would get this file's entries. An app may start one from the default
/// branch as it is here, or as the remote has it.
pub(super) fn default_branch_has_entries(repo: &Repo, file: &Path) -> Result<bool> {
    let mut has_them = false;
    for name in repo.default_branch_refs()? {
        let Some(tip) = repo.tip(&name)? else {
            continue;
        };
        if !has_entries_in(repo, tip.to_string().into(), file)? {
            return Ok(false);
        }
        has_them = true;
    }
    Ok(has_them)
}

/// An empty revision stands for the index.
fn has_entries_in(repo: &Repo, mut revision: OsString, file: &Path) -> Result<bool> {
    let Some(top) = repo.work_dir() else {
        return Ok(false);
    };
    // The content of a link is where it leads.
    let file = files::resolve(file);
    let Ok(path) = file.strip_prefix(files::resolve(top)) else {
        return Ok(false);
    };
    revision.push(format!(":{}", platform::with_slashes(path)));
    let find = repo.git(["rev-parse", "--verify", "--quiet"]);
    let Some(id) = find.args([revision]).bytes_if_found()? else {
        return Ok(false);
    };
    let show = repo.git(["cat-file", "blob"]);
    let text = show.byte_args([id.trim_ascii()]).text()?;
    // An agent loads nothing from a file that does not parse.
    let settings = JsonText::parse(&text, Syntax::WithComments).and_then(|json| json.value());
    Ok(settings.is_ok_and(|settings| !entry::ours_in(&settings).is_empty()))
}

/// Whether git tracks Claude Code's personal settings in the worktree with this top.
pub(super) fn tracks_local_settings(repo: &Repo, top: &Path) -> Result<bool> {
    let list = repo.git(["-C"]).args([top]);
    let tracked = list.args(["ls-files", "--", claude::LOCAL_FILE]).bytes()?;
    Ok(!tracked.is_empty())
}

/// Plans to have git ignore Claude Code's personal settings.
pub(super) fn hide_local_settings(repo: &Repo, changes: &mut Changes) -> Result<()> {
    let (file, lines) = exclusion(repo);
    let mut content = files::read(&file)?.unwrap_or_default();
    if !content.contains_str(&lines) {
        // At the start, since the last line may lack its end.
        let byte_order_mark = "\u{feff}".as_bytes();
        let rest = content.strip_prefix(byte_order_mark).unwrap_or(&content);
        let start = content.len() - rest.len();
        content.splice(start..start, lines.bytes());
        changes.write(file, content, Visibility::Quiet);
    }
    Ok(())
}

/// Plans to take back what [`hide_local_settings`] did.
pub(super) fn stop_hiding_local_settings(repo: &Repo, changes: &mut Changes) -> Result<()> {
    let (file, lines) = exclusion(repo);
    let content = files::read(&file)?.unwrap_or_default();
    if content == lines.as_bytes() && !file.is_symlink() {
        changes.tidy(file);
    } else if content.contains_str(&lines) {
        changes.write(file, content.replace(&lines, ""), Visibility::Quiet);
    }
    Ok(())
}

/// The repository's own list of ignored files, and our lines in it.
fn exclusion(repo: &Repo) -> (PathBuf, String) {
    let lines = format!("# Added by branchrule install\n/{}\n", claude::LOCAL_FILE);
    (repo.common_dir().join("info/exclude"), lines)
}
