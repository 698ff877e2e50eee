//! Putting our scripts in one folder and taking them out, with every other hook kept.

use std::path::Path;

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::changes::Visibility::{self, Quiet, Shown};
use branchrule_engine::files;

use super::earlier;
use super::git_hook::GitHook;
use super::layout::{ASK, FolderRole, HooksFolder, PRIVATE};
use super::occupant::{Occupant, Slot};
use super::script::{self, AddedLines};
use crate::install::settings::HookSettings;

/// Plans to make `hooks` the ones of ours in a folder, and no others.
pub(super) fn fill(
    folder: &HooksFolder,
    hooks: &[GitHook],
    settings: &HookSettings,
    changes: &mut Changes,
) -> Result<()> {
    changes.write(folder.join(ASK), script::ask(), Quiet);
    let mut slots = Vec::new();
    for hook in GitHook::all() {
        if hooks.contains(&hook) {
            let slot = Slot::find(folder, hook)?;
            put(folder, hook, &slot, settings, changes)?;
            slots.push(slot.path);
        } else {
            take_out(folder, hook, changes)?;
        }
    }
    earlier::link_neighbours(folder, &slots, changes)
}

/// Plans the scripts of a repository's own hooks folder, or of a template's.
pub(super) fn fill_own(
    folder: &HooksFolder,
    hooks: &[GitHook],
    settings: &HookSettings,
    changes: &mut Changes,
) -> Result<()> {
    fill(folder, hooks, settings, changes)?;
    clear_private(folder, &[ASK], changes)
}

/// Plans to take everything of ours out of a folder.
pub(super) fn empty(folder: &HooksFolder, changes: &mut Changes) -> Result<()> {
    for hook in GitHook::all() {
        take_out(folder, hook, changes)?;
    }
    earlier::remove(folder, changes)?;
    clear_private(folder, &[], changes)?;
    if folder.join(PRIVATE).is_dir() {
        changes.tidy(folder.join(PRIVATE));
    }
    Ok(())
}

/// Plans to remove our files that are no hooks, but for these.
pub(super) fn clear_private(
    folder: &HooksFolder,
    kept: &[&str],
    changes: &mut Changes,
) -> Result<()> {
    for path in files::sorted_entries(&folder.join(PRIVATE))? {
        if !kept.iter().any(|file| path.ends_with(file)) {
            changes.remove_tree(&path)?;
        }
    }
    Ok(())
}

fn put(
    folder: &HooksFolder,
    hook: GitHook,
    slot: &Slot,
    settings: &HookSettings,
    changes: &mut Changes,
) -> Result<()> {
    let mut additions = slot.occupant.additions().cloned();
    for renamed in Slot::renamed(folder, hook)? {
        if renamed.path == slot.path {
            continue;
        }
        keep_if_edited(folder, hook, &renamed, changes)?;
        if additions.is_none() {
            // Another tool has moved it out of the slot, and the lines added to it come back too.
            additions = renamed.occupant.additions().cloned();
            changes.tidy(renamed.path);
        } else {
            discard(&renamed, Quiet, changes);
        }
    }
    if !slot.occupant.is_ours() {
        earlier::set_aside(folder, hook, slot, changes)?;
    }
    keep_if_edited(folder, hook, slot, changes)?;
    let content = script::for_hook(hook, folder.role, settings, &additions.unwrap_or_default())?;
    changes.write_program(&slot.path, content, visibility(folder, hook));
    Ok(())
}

/// Plans to remove our script for one hook, and to give its place back to the earlier hook.
pub(super) fn take_out(folder: &HooksFolder, hook: GitHook, changes: &mut Changes) -> Result<()> {
    let slot = Slot::find(folder, hook)?;
    let mut renamed = Slot::renamed(folder, hook)?;
    renamed.retain(|other| other.path != slot.path);
    let mut earlier = earlier::hook(folder, hook);
    if slot.occupant == Occupant::Lefthook
        && let Some(older) = &earlier
        && Occupant::of(older)? == Occupant::Lefthook
    {
        changes.tidy(older);
        earlier = None;
    }

    // Where a tool has renamed ours, it would have renamed the earlier hook.
    let is_available = slot.occupant.is_ours() || slot.occupant == Occupant::Nothing;
    let home = if is_available {
        Some(slot)
    } else {
        renamed.pop()
    };
    for other in &renamed {
        keep_if_edited(folder, hook, other, changes)?;
        discard(other, Quiet, changes);
    }
    let Some(home) = home else { return Ok(()) };
    keep_if_edited(folder, hook, &home, changes)?;
    let Some(earlier) = earlier else {
        discard(&home, visibility(folder, hook), changes);
        return Ok(());
    };
    match home.occupant.additions() {
        Some(additions) if !additions.is_empty() => {
            keep_both(&earlier, &home.path, additions, changes)
        }
        _ => changes.rename(earlier, home.path, Shown),
    }
    Ok(())
}

/// Plans to remove a script of ours, but for any lines that were added to it.
fn discard(slot: &Slot, visibility: Visibility, changes: &mut Changes) {
    match slot.occupant.additions() {
        Some(additions) if additions.is_empty() => changes.remove(&slot.path, visibility),
        Some(additions) => changes.write_program(&slot.path, additions.script_around(b""), Shown),
        None => {}
    }
}

/// Plans a script that goes on running both the earlier hook and the lines added to ours.
fn keep_both(earlier: &Path, slot: &Path, additions: &AddedLines, changes: &mut Changes) {
    let original = earlier::free_name(&slot.with_added_extension("original"), changes);
    let name = original.file_name().unwrap_or_default().display();
    let call = format!("[ ! -x \"${{0%/*}}/{name}\" ] || \"${{0%/*}}/{name}\" \"$@\" || exit\n");
    changes.rename(earlier, &original, Shown);
    changes.write_program(slot, additions.script_around(call.as_bytes()), Shown);
}

/// Plans a copy of a script whose own part someone has changed, since that part is about to go.
fn keep_if_edited(
    folder: &HooksFolder,
    hook: GitHook,
    slot: &Slot,
    changes: &mut Changes,
) -> Result<()> {
    if let Occupant::Ours(script) = &slot.occupant
        && !script.is_intact(hook, folder.role)?
    {
        let copy = earlier::free_name(&folder.join(format!("edited-{}", hook.name())), changes);
        changes.write(copy, files::read(&slot.path)?.unwrap_or_default(), Shown);
    }
    Ok(())
}

/// A script that only forwards is not worth a line.
fn visibility(folder: &HooksFolder, hook: GitHook) -> Visibility {
    let is_a_gate = matches!(hook, GitHook::TRANSACTION | GitHook::PRE_PUSH);
    if folder.role == FolderRole::Own || is_a_gate {
        Shown
    } else {
        Quiet
    }
}
