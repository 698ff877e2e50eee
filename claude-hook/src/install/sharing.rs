//! Which entries a team shares through git, and keeping a personal settings file out of git's sight.

use std::path::Path;

use anyhow::Result;
use branchrule_engine::bstr::ByteSlice;
use branchrule_engine::changes::{Changes, Visibility};
use branchrule_engine::repo::Repo;
use branchrule_engine::text::BYTE_ORDER_MARK;
use branchrule_engine::{files, platform};

use crate::agent::entry::{self, Entry};
use crate::json_text;

/// The line before ours in git's list of ignored files.
const EXCLUDE_COMMENT: &str = "# Added by branchrule install\n";

/// A file's text in the index, if git tracks it.
pub(super) fn tracked_text(file: &Path) -> Result<Option<String>> {
    text_in("", file)
}

/// Our entries in a file as the last commit has it.
pub(super) fn committed_entries(file: &Path) -> Result<Vec<Entry>> {
    Ok(entries_in(&text_in("HEAD", file)?.unwrap_or_default()))
}

/// Whether the index has a file with entries of ours in it.
pub(super) fn has_tracked_entries(file: &Path) -> Result<bool> {
    Ok(!entries_in(&tracked_text(file)?.unwrap_or_default()).is_empty())
}

fn entries_in(text: &str) -> Vec<Entry> {
    entry::ours_in(&json_text::as_loaded(text))
}

/// An empty revision stands for the index. A link may lead to another worktree, or to a repository
/// of dotfiles, so the one that holds the real file is asked.
fn text_in(revision: &str, file: &Path) -> Result<Option<String>> {
    let Some(repo) = Repo::holding(&files::resolve(file).with_file_name(""))? else {
        return Ok(None);
    };
    let Some(path) = repo.work_dir().and_then(|top| path_for_git(top, file)) else {
        return Ok(None);
    };
    let find = repo.git([
        "rev-parse",
        "--verify",
        "--quiet",
        &format!("{revision}:{path}"),
    ]);
    let Some(id) = find.bytes_if_found()? else {
        return Ok(None);
    };
    let show = repo.git(["cat-file", "blob"]).byte_args([id.trim_ascii()]);
    Ok(Some(String::from_utf8_lossy(&show.bytes()?).into_owned()))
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
