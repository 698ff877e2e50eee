//! Which entries a team shares through git, and keeping a personal settings file out of git's sight.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use branchrule_engine::bstr::ByteSlice;
use branchrule_engine::changes::{Changes, Visibility};
use branchrule_engine::repo::Repo;
use branchrule_engine::text::BYTE_ORDER_MARK;
use branchrule_engine::{files, platform};

use crate::agent::entry;
use crate::json_text;

/// The line before ours in git's list of ignored files.
const EXCLUDE_COMMENT: &str = "# Added by branchrule install\n";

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
    let Some(path) = repo.work_dir().and_then(|top| path_for_git(top, file)) else {
        return Ok(false);
    };
    revision.push(format!(":{path}"));
    let find = repo.git(["rev-parse", "--verify", "--quiet"]);
    let Some(id) = find.args([revision]).bytes_if_found()? else {
        return Ok(false);
    };
    let show = repo.git(["cat-file", "blob"]);
    let text = show.byte_args([id.trim_ascii()]).text()?;
    Ok(!entry::ours_in(&json_text::as_loaded(&text)).is_empty())
}

/// Whether git tracks a file of the worktree with this top.
pub(super) fn is_tracked(top: &Path, file: &Path) -> Result<bool> {
    let (Some(repo), Some(path)) = (Repo::holding(top)?, path_for_git(top, file)) else {
        return Ok(false);
    };
    let list = repo.git(["--literal-pathspecs", "ls-files", "--", &path]);
    Ok(!list.bytes()?.is_empty())
}

/// What becomes of our lines in `.git/info/exclude`.
pub(super) enum Exclusion {
    /// They hide the file with this path.
    Add(String),
    Remove,
    /// The pattern stays, without the comment that marks it as ours.
    LeaveToUser,
}

pub(super) fn plan_exclusion(
    repo: &Repo,
    exclusion: Exclusion,
    changes: &mut Changes,
) -> Result<()> {
    let list = repo.common_dir().join("info/exclude");
    let old = files::read(&list)?.unwrap_or_default();
    let (before, after) = match old.split_once_str(EXCLUDE_COMMENT) {
        Some((before, rest)) => {
            let pattern = rest.lines_with_terminator().next().unwrap_or_default();
            let goes = pattern.trim_ascii_end().ends_with(b".json")
                && !matches!(exclusion, Exclusion::LeaveToUser);
            (before, if goes { &rest[pattern.len()..] } else { rest })
        }
        // Our lines go first, since the user's last one may lack its end.
        None if old.starts_with(BYTE_ORDER_MARK) => old.split_at(BYTE_ORDER_MARK.len()),
        None => old.split_at(0),
    };
    let lines = match exclusion {
        Exclusion::Add(path) => format!("{EXCLUDE_COMMENT}/{path}\n"),
        Exclusion::Remove | Exclusion::LeaveToUser => String::new(),
    };
    let new = [before, lines.as_bytes(), after].concat();
    if new == old {
        return Ok(());
    }
    if new.is_empty() && !list.is_symlink() {
        changes.tidy(list);
    } else {
        changes.write(list, new, Visibility::Quiet);
    }
    Ok(())
}

/// The path under which git knows a file's content, unless a link leads out of the worktree.
pub(super) fn path_for_git(top: &Path, file: &Path) -> Option<String> {
    let file = files::resolve(file);
    let path = file.strip_prefix(files::resolve(top)).ok()?;
    Some(platform::with_slashes(path))
}
