//! Codex. Its events and answers are Claude Code's, but it runs only the hooks that the user approved.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use branchrule_engine::files;
use branchrule_engine::repo::Scope;
use branchrule_engine::text::without_bom;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::claude::{self, Claude};
use super::entry::{self, Entry, EntryOptions, FoundEntry};
use super::format::{
    AgentFormat, HookLayout, LoadedSettings, SettingsLocations, SkipReason, path_in_variable,
};
use super::input::fields::Fields;
use super::input::tool::{SYSTEM_SHELL, ToolKind};
use super::script::HookCommand;
use crate::decision::Decision;
use crate::event::{Event, Session};
use crate::json_text::{self, Syntax};

const PROJECT_FILE: &str = ".codex/hooks.json";

const TOOLS: &str = "^(Bash|apply_patch|mcp__.*([Bb]ranch|[Cc]heckout).*)$";

/// Seconds, for a hook that names no limit.
const DEFAULT_TIMEOUT: u64 = 600;

pub(super) struct Codex;

impl AgentFormat for Codex {
    fn event(&self, fields: &Fields, cwd: &Path) -> Result<Event> {
        claude::event(fields, cwd, |name| match name {
            "Bash" | "shell" => SYSTEM_SHELL,
            "apply_patch" => ToolKind::Edit,
            _ => claude::tool(name),
        })
    }

    fn session(&self, fields: &Fields) -> Session {
        let mut session = Claude.session(fields);
        // Orca's own calls of Codex have no plan mode, but keep no transcript. In a review of a
        // recorded call, nothing runs.
        session.is_only_advising |=
            fields.is_null("transcript_path") || fields.is_true("review_only");
        session
    }

    fn can_ask(&self, _: &Fields) -> bool {
        false
    }

    fn answer(&self, event: &Event, decision: &Decision) -> Value {
        match decision {
            // A field that it does not know for an event voids the whole answer.
            Decision::KeepGoing(reason) => json!({"decision": "block", "reason": reason}),
            _ => Claude.answer(event, decision),
        }
    }

    fn entries(&self, options: &EntryOptions) -> Vec<Entry> {
        let command = HookCommand::new("agent-hook codex", &options.arguments());
        let hook = json!({
            "type": "command",
            "command": command.plain(),
            "commandWindows": command.plain_powershell(),
        });
        vec![
            Entry::new("PreToolUse", Some(TOOLS), hook.clone()),
            Entry::new("SessionStart", None, hook.clone()),
            Entry::new("Stop", None, hook),
        ]
    }

    fn settings_files(&self) -> SettingsLocations {
        SettingsLocations {
            project: PROJECT_FILE,
            is_found_from_below: true,
            others: &[],
            user: "hooks.json",
            layout: HookLayout::Grouped,
            syntax: Syntax::Strict,
        }
    }

    fn user_folder(&self) -> Result<PathBuf> {
        path_in_variable("CODEX_HOME", ".codex")
    }

    fn skip_reason(&self, loaded: &LoadedSettings<'_>) -> Result<Option<SkipReason>> {
        let config_file = self.user_folder()?.join("config.toml");
        let config = read_config(&config_file)?;
        let project_config = loaded.top().map(|top| top.join(".codex/config.toml"));
        for file in project_config.iter().chain([&config_file]) {
            match read_config(file)?["features"]["hooks"].as_bool() {
                Some(false) => return Ok(Some(SkipReason::switched_off("features.hooks", file))),
                Some(true) => break,
                None => {}
            }
        }
        if loaded.scope == Scope::Global {
            return Ok(unapproved(&config, loaded.file, loaded.settings));
        }

        let main_top = loaded.main_top()?;
        if !is_trusted(&config, [loaded.top(), main_top.as_deref()]) {
            return Ok(Some(SkipReason::new(
                "it skips hooks until it trusts this folder and you approve them",
                "start codex here, trust the folder, and approve branchrule's hooks in /hooks",
            )));
        }
        match main_top {
            Some(main_top) if loaded.repo.is_some_and(|repo| repo.is_linked_worktree()) => {
                skip_reason_in_main_worktree(&config, &main_top)
            }
            _ => Ok(unapproved(&config, loaded.file, loaded.settings)),
        }
    }
}

/// In a linked worktree, Codex runs the hooks of the main one.
fn skip_reason_in_main_worktree(config: &Value, main_top: &Path) -> Result<Option<SkipReason>> {
    let file = main_top.join(PROJECT_FILE);
    let settings = json_text::read(&file, Syntax::Strict)?;
    if entry::ours_in(&settings).is_empty() {
        return Ok(Some(SkipReason::new(
            "it takes its hooks from the main worktree, which has none for branchrule",
            format!(
                "run branchrule install --agent codex in {}, and approve them in /hooks",
                main_top.display()
            ),
        )));
    }
    Ok(unapproved(config, &file, &settings))
}

fn read_config(file: &Path) -> Result<Value> {
    let text = files::read_text(file)?.unwrap_or_default();
    // The parser's own message would quote the file, which may hold keys.
    let config = toml::from_str(without_bom(&text)).ok();
    config.with_context(|| format!("{} is not valid TOML", file.display()))
}

/// The first of these folders that the config names decides. Trust does not pass to folders below.
fn is_trusted(config: &Value, tops: [Option<&Path>; 2]) -> bool {
    for top in tops.into_iter().flatten() {
        for (folder, project) in config["projects"].as_object().into_iter().flatten() {
            if is_same(Path::new(folder), top) {
                return project["trust_level"] == "trusted";
            }
        }
    }
    false
}

fn unapproved(config: &Value, file: &Path, settings: &Value) -> Option<SkipReason> {
    if entry::find_ours(settings)
        .iter()
        .all(|found| is_approved(config, file, found))
    {
        return None;
    }
    Some(SkipReason::new(
        "it skips each new or changed hook until you approve it",
        "start codex, and approve branchrule's hooks in /hooks",
    ))
}

/// Codex keeps an approval under `FILE:EVENT:GROUP:INDEX`, with a hash of the hook as it was then.
fn is_approved(config: &Value, file: &Path, found: &FoundEntry) -> bool {
    let event = snake_case(&found.entry.event);
    let place = format!(":{event}:{}:{}", found.item, found.in_group);
    for (key, state) in config["hooks"]["state"].as_object().into_iter().flatten() {
        if key
            .strip_suffix(&place)
            .is_some_and(|path| is_same(Path::new(path), file))
        {
            return state["enabled"] != false && state["trusted_hash"] == hash(&found.entry);
        }
    }
    false
}

/// The SHA-256 of the hook as this system would run it, with its defaults filled in, as
/// compact JSON with sorted keys.
fn hash(entry: &Entry) -> String {
    let timeout = entry.hook["timeout"].as_u64().unwrap_or(DEFAULT_TIMEOUT);
    let for_windows = entry.hook["commandWindows"]
        .as_str()
        .filter(|_| cfg!(windows));
    let line = for_windows.or(entry.line());
    let mut hook = json!({"type": "command", "command": line, "timeout": timeout});
    hook["async"] = (entry.hook["async"] == true).into();
    if let Some(message) = entry.hook.get("statusMessage") {
        hook["statusMessage"] = message.clone();
    }
    let mut identity = json!({"event_name": snake_case(&entry.event), "hooks": [hook]});
    if let Some(matcher) = &entry.matcher {
        identity["matcher"] = matcher.as_str().into();
    }
    identity.sort_all_objects();
    let digest = Sha256::digest(identity.to_string());
    let digits: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digits}")
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

fn is_same(one: &Path, other: &Path) -> bool {
    files::resolve(one) == files::resolve(other)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_the_one_that_codex_0_177_reports() {
        let line = "cat >> $HOME/log; echo >> $HOME/log; echo $0 >> $HOME/log";
        let hook = json!({"type": "command", "command": line, "commandWindows": "x"});
        assert_eq!(
            hash(&Entry::new(
                "PreToolUse",
                Some("Bash|apply_patch|mcp__.*"),
                hook
            )),
            "sha256:7079073491b42bf3ea96ee9a22ce9e1c070279f4ee715567111b26d0b7d0efb4"
        );
    }
}
