//! Cursor. It also runs the entries in Claude Code's settings, but may not get its event to them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::platform;
use serde_json::{Value, json};

use super::claude;
use super::entry::{Entry, EntryOptions};
use super::format::{AgentFormat, HookLayout, SettingsLocations};
use super::input::fields::Fields;
use super::input::tool::{SYSTEM_SHELL, ToolKind};
use super::script::{HookCommand, ShellCaller};
use crate::decision::Decision;
use crate::event::Event;
use crate::json_text::Syntax;

pub(super) struct Cursor;

impl AgentFormat for Cursor {
    fn is_sender(&self, fields: &Fields) -> bool {
        fields.has("workspace_roots") || fields.has("cursor_version")
    }

    fn cwd(&self, fields: &Fields) -> Option<String> {
        if let Some(cwd) = fields.first_text(&["cwd"]) {
            return Some(cwd);
        }
        let root = fields.texts("workspace_roots")?.into_iter().next()?;
        // On Windows a root is the path of a URI, as in `/C:/work`.
        if cfg!(windows) && root.starts_with('/') && root.get(2..3) == Some(":") {
            return Some(root[1..].into());
        }
        Some(root)
    }

    fn event(&self, fields: &Fields, cwd: &Path) -> Result<Event> {
        Ok(match fields.text("hook_event_name").as_deref() {
            Some("beforeShellExecution") => Event::BeforeTool(SYSTEM_SHELL.call_with(fields, cwd)),
            Some("preToolUse") => {
                let name = fields.text("tool_name").unwrap_or_default();
                Event::BeforeTool(tool(&name).call(fields, "tool_input", cwd))
            }
            Some("sessionStart") => Event::SessionStart,
            _ => claude::event(fields, cwd, tool)?,
        })
    }

    /// Before any other tool it knows only `allow` and `deny`.
    fn can_ask(&self, fields: &Fields) -> bool {
        fields.text("hook_event_name").as_deref() == Some("beforeShellExecution")
    }

    fn answer(&self, _: &Event, decision: &Decision) -> Value {
        let permission = |word: &str, reason: &str| json!({"permission": word, "agent_message": reason, "user_message": reason});
        match decision {
            Decision::Deny(reason) => permission("deny", reason),
            Decision::Ask(reason) => permission("ask", reason),
            Decision::Inform(text) => json!({"additional_context": text}),
            Decision::KeepGoing(reason) => json!({"followup_message": reason}),
            Decision::Warn(_) | Decision::Announce(_) => json!({}),
        }
    }

    /// It blocks a command if its hook prints anything but JSON.
    fn empty_answer(&self) -> Option<Value> {
        Some(json!({}))
    }

    fn entries(&self, options: &EntryOptions) -> Vec<Entry> {
        let command = HookCommand::new("agent-hook cursor", &options.arguments());
        let line = command.for_either_shell(ShellCaller::Cursor);
        vec![
            Entry::new("beforeShellExecution", None, json!({"command": line})),
            Entry::new(
                "preToolUse",
                None,
                json!({"command": line, "matcher": "Write|Delete"}),
            ),
            Entry::new("sessionStart", None, json!({"command": line})),
        ]
    }

    fn settings_files(&self) -> SettingsLocations {
        SettingsLocations {
            project: ".cursor/hooks.json",
            is_found_from_below: false,
            others: &[],
            user: "hooks.json",
            layout: HookLayout::Flat,
            syntax: Syntax::Strict,
        }
    }

    fn user_folder(&self) -> Result<PathBuf> {
        Ok(platform::home()?.join(".cursor"))
    }
}

fn tool(name: &str) -> ToolKind {
    match name {
        "Shell" => SYSTEM_SHELL,
        "Delete" | "StrReplace" => ToolKind::Edit,
        _ => claude::tool(name),
    }
}
