//! `branchrule hooks-path`.

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::repo::Repo;
use branchrule_git_hooks::place;

use crate::output;

pub(super) fn run() -> Result<()> {
    let repo = Repo::here().ok();
    let mut changes = Changes::default();
    let folder = place::prepare_folder(repo.as_ref(), &mut changes)?;
    changes.apply()?;
    repo.iter().try_for_each(place::activate)?;
    output::emit(format!("{}\n", folder.display()));
    Ok(())
}
