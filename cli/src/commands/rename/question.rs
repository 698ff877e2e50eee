//! Asking on a terminal, and editing the plan in git's editor.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};
use branchrule_engine::repo::Repo;
use branchrule_engine::{files, platform};

use crate::output;

#[derive(PartialEq)]
pub(super) enum UserChoice {
    Yes,
    No,
    Edit,
}

pub(super) fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub(super) fn go_ahead(may_edit: bool) -> Result<UserChoice> {
    if may_edit {
        return ask(
            "Go ahead? [y]es, [N]o, [e]dit the plan",
            &[UserChoice::Yes, UserChoice::Edit],
        );
    }
    ask("Go ahead? [y]es, [N]o", &[UserChoice::Yes])
}

pub(super) fn edit_again() -> Result<bool> {
    Ok(ask(
        "Correct it? [e]dit the plan, [N]o",
        &[UserChoice::Yes, UserChoice::Edit],
    )? != UserChoice::No)
}

/// Asks until the reply is no, or one of those on offer.
fn ask(question: &str, offered: &[UserChoice]) -> Result<UserChoice> {
    loop {
        output::raw_stderr(&format!("{question}: "));
        let mut line = String::new();
        io::stdin().read_line(&mut line)?;
        let reply = match line.trim().to_lowercase().as_str() {
            "" | "n" | "no" => return Ok(UserChoice::No),
            "y" | "yes" => UserChoice::Yes,
            "e" | "edit" => UserChoice::Edit,
            _ => continue,
        };
        if offered.contains(&reply) {
            return Ok(reply);
        }
    }
}

/// The text as the user saves it.
pub(super) fn edit(repo: &Repo, text: &str) -> Result<String> {
    let editor = repo.git(["var", "GIT_EDITOR"]).text()?;
    let path = repo.state_dir().join("rename-plan.txt");
    files::write(&path, text)?;
    let status = platform::shell(&editor)
        .arg(&path)
        .status()
        .with_context(|| format!("cannot run `{editor}`"))?;
    ensure!(
        status.success(),
        "the editor failed, so nothing was renamed; the plan is in {}",
        path.display()
    );
    let edited = files::read_text(&path)?;
    files::remove(&path)?;
    Ok(edited.unwrap_or_default())
}
