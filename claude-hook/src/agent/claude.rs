//! Claude Code. The other agents took its format as their model, so their files build on this one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use branchrule_engine::repo::Scope;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::entry::{Entry, EntryOptions, STOP_PROMPT};
use super::format::{
    AgentFormat, HookLayout, LoadedSettings, SettingsLocations, SkipReason, path_in_variable,
};
use super::input::fields::Fields;
use super::input::tool::ToolKind;
use super::script::HookCommand;
use crate::decision::Decision;
use crate::event::{Event, TurnEnd};
use crate::json_text::{self, Syntax};
use crate::shell::Dialect;

pub(super) const PROJECT_FILE: &str = ".claude/settings.json";
pub(crate) const LOCAL_FILE: &str = ".claude/settings.local.json";
const USER_FILE: &str = "settings.json";

/// The settings that an administrator imposes.
const MANAGED_FILE: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode\managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

/// The tools other than Bash that can name a branch or change a file.
const OTHER_TOOLS: &str =
    "^(PowerShell|Monitor|Edit|Write|MultiEdit|NotebookEdit|mcp__.*([Bb]ranch|[Cc]heckout).*)$";

const EDITING_TOOLS: &str = "Edit|Write|MultiEdit";

/// The background tasks that may last as long as the session, as a dev server does.
const LASTING_TASKS: &[&str] = &["shell", "monitor", "teammate"];

const SUBCOMMAND: &str = "claude-hook";

/// The plugin that `--stop-prompt` writes, from the folder of the settings file.
pub(crate) const STOP_PLUGIN_FILE: &str =
    "skills/branchrule-stop-prompt/.claude-plugin/plugin.json";

pub(super) struct Claude;

impl AgentFormat for Claude {
    fn event(&self, fields: &Fields, cwd: &Path) -> Result<Event> {
        event(fields, cwd, tool)
    }

    fn answer(&self, event: &Event, decision: &Decision) -> Value {
        let name = match event {
            Event::BeforeTool(_) | Event::Other => "PreToolUse",
            Event::BeforeSkillCommand(_) => "PreSkillShellCommand",
            Event::AfterTool(_) | Event::EnteredWorktree(_) => "PostToolUse",
            Event::SessionStart => "SessionStart",
            Event::SubagentStart => "SubagentStart",
            Event::Stop(_) => "Stop",
        };
        let permission = |word: &str, reason: &str| {
            json!({"hookSpecificOutput": {
                "hookEventName": name,
                "permissionDecision": word,
                "permissionDecisionReason": reason,
            }})
        };
        let context = |text: &str| json!({"hookEventName": name, "additionalContext": text});
        match decision {
            Decision::Deny(reason) => permission("deny", reason),
            Decision::Ask(reason) => permission("ask", reason),
            // At a stop, context continues the turn, and `block` would show as a hook's problem.
            Decision::Inform(text) | Decision::KeepGoing(text) => {
                json!({"hookSpecificOutput": context(text)})
            }
            Decision::Announce(text) => {
                json!({"systemMessage": text, "hookSpecificOutput": context(text)})
            }
            Decision::Warn(text) => json!({"systemMessage": text}),
        }
    }

    fn entries(&self, options: &EntryOptions) -> Vec<Entry> {
        let command = HookCommand::new(SUBCOMMAND, &options.arguments());
        let plain = hook(command.plain());
        let mut gate = plain.clone();
        if options.fail_closed {
            gate = hook(command.fail_closed());
            // This covers a timeout, which no status can.
            gate["onFailure"] = "block".into();
        }
        let mut bash_gate = gate.clone();
        if options.if_filter {
            bash_gate["if"] = "Bash(git *)".into();
        }
        let mut entries = vec![
            Entry::new("PreToolUse", Some("Bash"), bash_gate),
            Entry::new("PreToolUse", Some(OTHER_TOOLS), gate.clone()),
            Entry::new("SessionStart", None, hook(command.with_install_hint())),
            Entry::new("SubagentStart", None, plain.clone()),
            Entry::new("PostToolUse", Some("EnterWorktree"), plain.clone()),
            Entry::new("Stop", None, plain),
        ];
        // Before 2.1.332 this event opens a warning dialog, which a project's file would show to
        // everyone who pulls it.
        if options.scope == Scope::Global {
            entries.insert(2, Entry::new("PreSkillShellCommand", None, gate));
        }
        if options.formatter.is_some() {
            let arguments = Arguments {
                scope: options.scope,
                formatter: options.formatter.clone(),
            };
            let hook = hook(HookCommand::new(SUBCOMMAND, &arguments).plain());
            entries.push(Entry::new("PostToolUse", Some(EDITING_TOOLS), hook));
        }
        entries
    }

    fn settings_files(&self) -> SettingsLocations {
        SettingsLocations {
            project: PROJECT_FILE,
            is_found_from_below: false,
            others: &[LOCAL_FILE],
            user: USER_FILE,
            layout: HookLayout::Grouped,
            syntax: Syntax::Strict,
        }
    }

    fn user_folder(&self) -> Result<PathBuf> {
        path_in_variable("CLAUDE_CONFIG_DIR", ".claude")
    }

    fn skip_reason(&self, loaded: &LoadedSettings<'_>) -> Result<Option<SkipReason>> {
        skip_reason(loaded.top())
    }
}

/// Whether branchrule's plugin is switched on in the worktree with this top.
pub(crate) fn has_plugin(top: &Path) -> Result<bool> {
    for (_, settings) in strongest_first(Some(top))? {
        for (name, is_on) in settings["enabledPlugins"].as_object().into_iter().flatten() {
            if name.starts_with("branchrule@") {
                return Ok(*is_on == true);
            }
        }
    }
    Ok(false)
}

/// Why Claude Code would skip every hook in the worktree with this top, or else anywhere.
pub(crate) fn skip_reason(top: Option<&Path>) -> Result<Option<SkipReason>> {
    for (file, settings) in strongest_first(top)? {
        if file == Path::new(MANAGED_FILE) && settings["allowManagedHooksOnly"] == true {
            return Ok(Some(SkipReason::switched_off(
                "allowManagedHooksOnly",
                &file,
            )));
        }
        match settings["disableAllHooks"].as_bool() {
            Some(true) => return Ok(Some(SkipReason::switched_off("disableAllHooks", &file))),
            Some(false) => return Ok(None),
            None => {}
        }
    }
    Ok(None)
}

/// Reads an event in Claude Code's shape, from an agent that names its tools as `tool` says.
pub(super) fn event(fields: &Fields, cwd: &Path, tool: impl Fn(&str) -> ToolKind) -> Result<Event> {
    let name = fields
        .text("hook_event_name")
        .context("the input has no `hook_event_name`")?;
    let tool_name = fields.text("tool_name");
    // A skill's command may come with no tool's name.
    let call = || tool(tool_name.as_deref().unwrap_or("Bash")).call(fields, "tool_input", cwd);
    Ok(match name.as_str() {
        "PreToolUse" => Event::BeforeTool(call()),
        "PreSkillShellCommand" => Event::BeforeSkillCommand(call()),
        "PostToolUse" if tool_name.as_deref() == Some("EnterWorktree") => {
            let response = fields.object("tool_response").unwrap_or_default();
            let dir = response.first_path(&["worktreePath"], cwd);
            Event::EnteredWorktree(dir.unwrap_or_else(|| cwd.into()))
        }
        "PostToolUse" => Event::AfterTool(call()),
        "SessionStart" => Event::SessionStart,
        "SubagentStart" => Event::SubagentStart,
        "Stop" => Event::Stop(TurnEnd {
            reply: fields.text("last_assistant_message").unwrap_or_default(),
            was_kept_going: fields.is_true("stop_hook_active"),
            has_background_work: has_background_work(fields),
        }),
        _ => Event::Other,
    })
}

fn has_background_work(stop: &Fields) -> bool {
    let tasks = stop.objects("background_tasks").unwrap_or_default();
    let mut kinds = tasks
        .iter()
        .map(|task| task.text("type").unwrap_or_default());
    kinds.any(|kind| !LASTING_TASKS.contains(&kind.as_str()))
}

pub(super) fn tool(name: &str) -> ToolKind {
    match name {
        "Bash" | "Monitor" => ToolKind::Shell(Dialect::Bash),
        "PowerShell" => ToolKind::Shell(Dialect::PowerShell),
        "Edit" | "Write" | "MultiEdit" | "NotebookEdit" => ToolKind::Edit,
        _ => match name
            .strip_prefix("mcp__")
            .and_then(|rest| rest.rsplit_once("__"))
        {
            Some((_server, tool)) => ToolKind::Mcp(tool.into()),
            None => ToolKind::Other,
        },
    }
}

/// The content of [`STOP_PLUGIN_FILE`]. Claude Code loads a plugin that lies among the skills.
///
/// The hook cannot stand in the settings: Copilot reads those too, and rejects a whole file that
/// has a prompt at a stop.
pub(crate) fn stop_plugin() -> Value {
    json!({
        "name": "branchrule-stop-prompt",
        "description": "Asks a model at each stop whether the branch's type fits the work.",
        "hooks": {"Stop": [{"hooks": [{"type": "prompt", "prompt": STOP_PROMPT}]}]},
    })
}

fn hook(line: String) -> Value {
    json!({"type": "command", "command": line})
}

/// Each settings file that applies in a project, with its content.
fn strongest_first(top: Option<&Path>) -> Result<Vec<(PathBuf, Value)>> {
    let mut files = vec![PathBuf::from(MANAGED_FILE)];
    if let Some(top) = top {
        files.extend([top.join(LOCAL_FILE), top.join(PROJECT_FILE)]);
    }
    files.push(Claude.user_folder()?.join(USER_FILE));
    let mut all = Vec::new();
    for file in files {
        let settings = json_text::read(&file, Syntax::Strict)?;
        all.push((file, settings));
    }
    Ok(all)
}
