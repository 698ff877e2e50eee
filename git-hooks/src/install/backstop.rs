//! A hook in git's config, which guards pushes even after a tool has displaced our `pre-push`.
//!
//! From git 2.54 it runs beside any other hook, and an older git ignores it. If its command were
//! missing every push would fail, so the command first looks for its script.

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::changes::Visibility::Quiet;

use super::config::ConfigTarget;
use super::layout::BACKSTOP;
use crate::hook::Hook;

const SECTION: &str = "hook.branchrule";
const COMMAND_KEY: &str = "hook.branchrule.command";
const EVENT_KEY: &str = "hook.branchrule.event";

/// git adds the hook's arguments to it.
fn command() -> String {
    format!(r#"s="$(git rev-parse --git-common-dir)/hooks/{BACKSTOP}"; [ ! -x "$s" ] || "$s""#)
}

/// Its section, as the text of a config file.
pub(super) fn config_text() -> String {
    let command = command().replace('"', "\\\"");
    format!(
        "[hook \"branchrule\"]\n\tcommand = \"{command}\"\n\tevent = {}\n",
        Hook::PrePush
    )
}

pub(super) fn add(file: &ConfigTarget, changes: &mut Changes) -> Result<()> {
    for (key, value) in [
        (COMMAND_KEY, command()),
        (EVENT_KEY, Hook::PrePush.to_string()),
    ] {
        if file.values(key)? != [value.as_str()] {
            file.change(&[&"--replace-all", &key, &value], Quiet, changes);
        }
    }
    Ok(())
}

pub(super) fn remove(file: &ConfigTarget, changes: &mut Changes) -> Result<()> {
    if !file.entries(r"^hook\.branchrule\.")?.is_empty() {
        file.change(&[&"--remove-section", &SECTION], Quiet, changes);
    }
    Ok(())
}
