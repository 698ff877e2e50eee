//! Getting back in front of lefthook, which renames our scripts each time that it writes its own.

use std::time::Duration;

use anyhow::Result;
use branchrule_engine::changes::{Changes, Visibility};
use branchrule_engine::files::FileLock;
use branchrule_engine::repo::Repo;

use crate::install::scripts::git_hook::GitHook;
use crate::install::scripts::hooks_path::forwarders;
use crate::install::scripts::layout::{FolderRole, HooksFolder, LOCK};
use crate::install::scripts::occupant::{Occupant, Slot};
use crate::install::scripts::{earlier, path_settings};

/// Puts back each script that lefthook has displaced. lefthook's script then runs after ours.
pub(crate) fn restore_displaced(repo: &Repo, folder: &HooksFolder) -> Result<()> {
    if displaced(folder)?.is_empty() {
        return Ok(());
    }
    // Two gits at once must not both move what they take for lefthook's script.
    let Some(_turn) = FileLock::take(&folder.join(LOCK), Duration::from_secs(2))? else {
        return Ok(());
    };
    let mut changes = Changes::default();
    if folder.role == FolderRole::Forwarders {
        let values = path_settings::hooks_paths(repo.git_dir(), repo.work_dir())?;
        let hidden = forwarders::hidden_by(repo, &values)?;
        forwarders::hand_over(repo, folder, &hidden, &mut changes)?;
    }
    for (hook, slot) in displaced(folder)? {
        log::debug!("lefthook has displaced {}", hook.name());
        earlier::set_aside(folder, hook, &slot, &mut changes)?;
        changes.rename(folder.displaced(hook), slot.path, Visibility::Quiet);
    }
    changes.apply()
}

/// The hooks whose place lefthook has taken, with our script waiting beside it.
fn displaced(folder: &HooksFolder) -> Result<Vec<(GitHook, Slot)>> {
    let mut displaced = Vec::new();
    for hook in GitHook::all() {
        if Occupant::of(&folder.displaced(hook))?.is_ours()
            && Occupant::of(&folder.hook(hook))? == Occupant::Lefthook
        {
            displaced.push((hook, Slot::find(folder, hook)?));
        }
    }
    Ok(displaced)
}
