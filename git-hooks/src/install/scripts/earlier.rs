//! The folder for hooks whose place ours took, and the links that let them work from there.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::changes::Visibility::{Quiet, Shown};
use branchrule_engine::changes::{Change, Changes};
use branchrule_engine::files;
use gix::bstr::ByteSlice;

use super::git_hook::GitHook;
use super::layout::{DISPLACED, HooksFolder, PRIVATE};
use super::occupant::{Occupant, Slot, asks_git_for_its_folder};

/// The hook that was set aside for one of ours, if there is one.
pub(super) fn hook(folder: &HooksFolder, hook: GitHook) -> Option<PathBuf> {
    let path = folder.earlier().join(hook.name());
    let is_a_hook = path.symlink_metadata().is_ok() && !is_link_into(&path, &folder.path);
    is_a_hook.then_some(path)
}

/// Whether the user has a hook of this name that might not work through links: it gives a path to
/// `find`, which does not follow them, and would skip what lies beside the hook in silence.
pub(super) fn must_stay_in_place(folder: &HooksFolder, git_hook: GitHook) -> Result<bool> {
    let slot = Slot::find(folder, git_hook)?;
    let users = match slot.occupant {
        Occupant::Other => Some(slot.path),
        _ => hook(folder, git_hook),
    };
    let Some(path) = users.filter(|path| path.is_file()) else {
        return Ok(false);
    };
    if asks_git_for_its_folder(&path)? {
        return Ok(false);
    }
    let content = files::read(&path)?.unwrap_or_default();
    let words = Vec::from_iter(content.fields_with(|c| c.is_whitespace() || "(`;".contains(c)));
    Ok(words
        .windows(2)
        .any(|pair| pair[0] == b"find" && pair[1].find_byteset("$/").is_some()))
}

/// Plans to empty a slot that holds no script of ours. What is there goes on running, after ours.
pub(super) fn set_aside(
    folder: &HooksFolder,
    git_hook: GitHook,
    slot: &Slot,
    changes: &mut Changes,
) -> Result<()> {
    let aside = folder.earlier().join(git_hook.name());
    if is_link_into(&aside, &folder.path) {
        changes.tidy(&aside);
    }
    if !changes.leaves(&slot.path) || is_link_into(&slot.path, &folder.earlier()) {
        return Ok(());
    }
    let is_lefthooks = slot.occupant == Occupant::Lefthook;

    // lefthook refuses to install if the name that it wants to give to our script is taken.
    let displaced = folder.displaced(git_hook);
    let displaced_aside = aside.with_added_extension(DISPLACED);
    if is_lefthooks && changes.leaves(&displaced) && !Occupant::of(&displaced)?.is_ours() {
        if is_link_into(&displaced_aside, &folder.path) {
            changes.tidy(&displaced_aside);
        }
        changes.rename(&displaced, free_name(&displaced_aside, changes), Shown);
    }

    // Whoever took our place would have taken the earlier hook's. It stops running, but is kept.
    if let Some(older) = hook(folder, git_hook) {
        let is_superseded = is_lefthooks && Occupant::of(&older)? == Occupant::Lefthook;
        if !is_superseded && !has_same_content(&older, &slot.path)? {
            let name = if is_lefthooks {
                &displaced_aside
            } else {
                &aside
            };
            changes.rename(&older, free_name(name, changes), Shown);
        }
    }
    changes.rename(&slot.path, aside, Shown);
    Ok(())
}

/// Plans the links that keep the hooks in both folders working, once ours are in these slots.
/// `script/ask.sh` adds those for files that come later.
pub(super) fn link_neighbours(
    folder: &HooksFolder,
    slots: &[PathBuf],
    changes: &mut Changes,
) -> Result<()> {
    let earlier = folder.earlier();
    let is_set_aside =
        |slot: &PathBuf| changes.leaves(&earlier.join(slot.file_prefix().unwrap_or_default()));
    if !slots.iter().any(is_set_aside) {
        return remove(folder, changes);
    }
    if !cfg!(unix) {
        return Ok(());
    }
    for path in files::sorted_entries(&folder.path)? {
        let name = Path::new(path.file_name().unwrap_or_default());
        let aside = earlier.join(name);
        let is_a_neighbour = name != PRIVATE
            && name.extension() != Some("sample".as_ref())
            && !slots.contains(&path)
            && changes.leaves(&path)
            && !changes.leaves(&aside)
            && !is_link_into(&path, &earlier)
            && (changes.replaces(&path) || !Occupant::of(&path)?.is_ours());
        if !is_a_neighbour {
            continue;
        }
        let target = path.read_link().map(|target| folder.join(target));
        if target.is_ok_and(|target| slots.contains(&target)) {
            // One script that serves as several hooks: the link must not lead to ours instead.
            changes.rename(&path, aside, Shown);
            link_into(&path, &earlier, changes);
        } else {
            // A hook may read files beside itself.
            link_into(&aside, &folder.path, changes);
        }
    }
    Ok(())
}

/// Plans to remove the folder. Whatever is still in it goes back among the hooks.
pub(super) fn remove(folder: &HooksFolder, changes: &mut Changes) -> Result<()> {
    let earlier = folder.earlier();
    for path in files::sorted_entries(&earlier)? {
        let home = folder.join(path.file_name().unwrap_or_default());
        if !changes.leaves(&path) {
            continue;
        }
        if is_link_into(&path, &folder.path) {
            changes.tidy(path);
        } else if is_link_into(&home, &earlier) {
            changes.rename(path, home, Shown);
        } else {
            changes.rename(path, free_name(&home, changes), Shown);
        }
    }
    changes.tidy(earlier);
    Ok(())
}

/// This path, or the first one like it that the changes leave free.
pub(super) fn free_name(path: &Path, changes: &Changes) -> PathBuf {
    let mut name = path.to_path_buf();
    let mut number = 0;
    while changes.leaves(&name) {
        number += 1;
        name = path.with_added_extension(format!("replaced-{number}"));
    }
    name
}

pub(super) fn has_same_content(one: &Path, other: &Path) -> Result<bool> {
    Ok(one.is_file() && other.is_file() && files::read(one)? == files::read(other)?)
}

fn link_into(link: &Path, sibling_folder: &Path, changes: &mut Changes) {
    let change = Change::Link {
        path: link.into(),
        target: target_in(sibling_folder, link),
    };
    changes.add(change, Quiet);
}

fn is_link_into(link: &Path, sibling_folder: &Path) -> bool {
    link.read_link()
        .is_ok_and(|target| target == target_in(sibling_folder, link))
}

/// The file of the same name in the other folder, as a relative path that outlives a move.
fn target_in(sibling_folder: &Path, link: &Path) -> PathBuf {
    Path::new("..")
        .join(sibling_folder.file_name().unwrap_or_default())
        .join(link.file_name().unwrap_or_default())
}
