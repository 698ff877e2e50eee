//! Copilot CLI, which also runs the entries in a project's settings for Claude Code.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::files;
use branchrule_engine::repo::Scope;
use serde_json::{Value, json};

use super::claude::{self, Claude};
use super::entry::{Entry, EntryOptions};
use super::format::{
    AgentFormat, HookLayout, LoadedSettings, SettingsLocations, SkipReason, path_in_variable,
    variable_is,
};
use super::input::fields::Fields;
use super::input::tool::{SYSTEM_SHELL, ToolKind};
use super::script::HookCommand;
use crate::decision::Decision;
use crate::event::Event;
use crate::json_text::{self, Syntax};
use crate::shell::Dialect;

const LOCAL_SETTINGS: &str = ".github/copilot/settings.local.json";
const PROJECT_SETTINGS: &str = ".github/copilot/settings.json";

pub(super) struct Copilot;

impl AgentFormat for Copilot {
    /// Claude Code sends no time.
    fn is_sender(&self, fields: &Fields) -> bool {
        fields.has("timestamp") || fields.has("toolName")
    }

    /// Its own events have no name. To Claude Code's entries it sends events in that shape.
    fn event(&self, fields: &Fields, cwd: &Path) -> Result<Event> {
        if let Some(name) = fields.text("toolName") {
            return Ok(Event::BeforeTool(tool(&name).call(fields, "toolArgs", cwd)));
        }
        if fields.has("source") && !fields.has("hook_event_name") {
            return Ok(Event::SessionStart);
        }
        claude::event(fields, cwd, tool)
    }

    fn denies_on_failure(&self) -> bool {
        true
    }

    fn answer(&self, event: &Event, decision: &Decision) -> Value {
        let permission = |word: &str, reason: &str| json!({"permissionDecision": word, "permissionDecisionReason": reason});
        match decision {
            Decision::Deny(reason) => permission("deny", reason),
            Decision::Ask(reason) => permission("ask", reason),
            Decision::Inform(text) | Decision::Announce(text) => json!({"additionalContext": text}),
            Decision::KeepGoing(reason) => json!({"decision": "block", "reason": reason}),
            Decision::Warn(_) => Claude.answer(event, decision),
        }
    }

    fn entries(&self, options: &EntryOptions) -> Vec<Entry> {
        let command = HookCommand::new("agent-hook copilot", &options.arguments());
        let hook = json!({
            "type": "command",
            "bash": command.plain(),
            "powershell": command.plain_powershell(),
            "timeoutSec": 10,
        });
        vec![
            Entry::new("preToolUse", None, hook.clone()),
            Entry::new("sessionStart", None, hook),
        ]
    }

    fn settings_files(&self) -> SettingsLocations {
        SettingsLocations {
            project: ".github/hooks/branchrule.json",
            is_found_from_below: true,
            others: &[LOCAL_SETTINGS, PROJECT_SETTINGS],
            user: "hooks/branchrule.json",
            layout: HookLayout::Flat,
            syntax: Syntax::Strict,
        }
    }

    fn user_folder(&self) -> Result<PathBuf> {
        path_in_variable("COPILOT_HOME", ".copilot")
    }

    fn skip_reason(&self, loaded: &LoadedSettings<'_>) -> Result<Option<SkipReason>> {
        if self.switches_off(loaded.settings) {
            return Ok(Some(SkipReason::switched_off(
                "disableAllHooks",
                loaded.file,
            )));
        }
        let Some(top) = loaded.top() else {
            return Ok(None);
        };
        for file in [
            LOCAL_SETTINGS,
            PROJECT_SETTINGS,
            claude::LOCAL_FILE,
            claude::PROJECT_FILE,
        ] {
            let file = top.join(file);
            if self.switches_off(&json_text::read(&file, Syntax::WithComments)?) {
                return Ok(Some(SkipReason::switched_off("disableAllHooks", &file)));
            }
        }
        if loaded.scope == Scope::Global || is_trusted(loaded)? {
            return Ok(None);
        }
        Ok(Some(SkipReason::new(
            "it skips a project's hooks until it trusts the folder",
            "start copilot here, and have it remember that you trust the folder",
        )))
    }
}

fn tool(name: &str) -> ToolKind {
    match name {
        "bash" => ToolKind::Shell(Dialect::Bash),
        "powershell" => ToolKind::Shell(Dialect::PowerShell),
        // To Claude Code's entries it gives either shell this name.
        "Bash" => SYSTEM_SHELL,
        "create" | "edit" | "str_replace_editor" | "apply_patch" => ToolKind::Edit,
        // An MCP tool is `SERVER-TOOL`, and either part may have more hyphens.
        name if name.contains('-') && !name.starts_with("mcp__") => ToolKind::Mcp(name.into()),
        _ => claude::tool(name),
    }
}

/// Trust covers the folders below a trusted one, and the linked worktrees of a repository.
fn is_trusted(loaded: &LoadedSettings<'_>) -> Result<bool> {
    if variable_is("COPILOT_ALLOW_ALL", "true") {
        return Ok(true);
    }
    let config = json_text::read(
        &Copilot.user_folder()?.join("config.json"),
        Syntax::WithComments,
    )?;
    let main_top = loaded.main_top()?;
    for top in [loaded.top(), main_top.as_deref()].into_iter().flatten() {
        let top = files::resolve(top);
        for folder in config["trustedFolders"].as_array().into_iter().flatten() {
            if folder
                .as_str()
                .is_some_and(|folder| top.starts_with(files::resolve(Path::new(folder))))
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
