//! Gemini CLI, which runs hooks only in a folder that the user trusts.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::{files, processes};
use serde_json::{Value, json};

use super::claude::{self, Claude};
use super::entry::{Entry, EntryOptions};
use super::format::{
    AgentFormat, HookLayout, LoadedSettings, SettingsLocations, SkipReason, path_in_variable,
    variable_is,
};
use super::input::fields::Fields;
use super::input::tool::{SYSTEM_SHELL, ToolKind};
use super::script::{HookCommand, ShellCaller};
use crate::decision::Decision;
use crate::event::Event;
use crate::json_text::{self, Syntax};

const PROJECT_FILE: &str = ".gemini/settings.json";
const USER_FILE: &str = "settings.json";

/// The name by which the user can disable our hooks.
const HOOK_NAME: &str = "branchrule";

const TOOLS: &str = "^(run_shell_command|write_file|replace|mcp_.*([Bb]ranch|[Cc]heckout).*)$";

pub(super) struct Gemini;

impl AgentFormat for Gemini {
    fn event(&self, fields: &Fields, cwd: &Path) -> Result<Event> {
        if fields.text("hook_event_name").as_deref() != Some("BeforeTool") {
            return claude::event(fields, cwd, claude::tool);
        }
        let name = fields.text("tool_name").unwrap_or_default();
        let tool = match name.as_str() {
            "run_shell_command" => SYSTEM_SHELL,
            "write_file" | "replace" => ToolKind::Edit,
            _ => match fields
                .object("mcp_context")
                .and_then(|context| context.text("tool_name"))
            {
                Some(name) => ToolKind::Mcp(name),
                None => ToolKind::Other,
            },
        };
        Ok(Event::BeforeTool(tool.call(fields, "tool_input", cwd)))
    }

    /// A headless run would wait for the answer for ever.
    fn can_ask(&self, _: &Fields) -> bool {
        for ancestor in processes::ancestors().skip(1) {
            let argv: Vec<&str> = ancestor
                .argv
                .iter()
                .filter_map(|word| word.as_str())
                .collect();
            if is_gemini(&argv) {
                return !is_headless(&argv, has_terminal);
            }
        }
        true
    }

    fn answer(&self, event: &Event, decision: &Decision) -> Value {
        match decision {
            Decision::Deny(reason) => json!({"decision": "deny", "reason": reason}),
            // The question shows only the system message.
            Decision::Ask(reason) => {
                json!({"decision": "ask", "reason": reason, "systemMessage": reason})
            }
            Decision::Announce(text) => json!({"systemMessage": text}),
            Decision::Inform(_) | Decision::KeepGoing(_) | Decision::Warn(_) => {
                Claude.answer(event, decision)
            }
        }
    }

    fn entries(&self, options: &EntryOptions) -> Vec<Entry> {
        let command = HookCommand::new("agent-hook gemini", &options.arguments());
        let hook = json!({
            "name": HOOK_NAME,
            "type": "command",
            "command": command.for_either_shell(ShellCaller::Gemini),
            "timeout": 10_000,
        });
        vec![
            Entry::new("BeforeTool", Some(TOOLS), hook.clone()),
            Entry::new("SessionStart", None, hook),
        ]
    }

    fn settings_files(&self) -> SettingsLocations {
        SettingsLocations {
            project: PROJECT_FILE,
            is_found_from_below: false,
            others: &[],
            user: USER_FILE,
            layout: HookLayout::Grouped,
            syntax: Syntax::WithComments,
        }
    }

    /// The variable stands for the home folder, and not for `.gemini` itself.
    fn user_folder(&self) -> Result<PathBuf> {
        Ok(path_in_variable("GEMINI_CLI_HOME", "")?.join(".gemini"))
    }

    fn switches_off(&self, settings: &Value) -> bool {
        let config = &settings["hooksConfig"];
        let disabled = config["disabled"].as_array();
        config["enabled"] == false
            || disabled.is_some_and(|names| names.contains(&json!(HOOK_NAME)))
    }

    fn skip_reason(&self, loaded: &LoadedSettings<'_>) -> Result<Option<SkipReason>> {
        let user_file = self.user_folder()?.join(USER_FILE);
        let project_file = loaded.top().map(|top| top.join(PROJECT_FILE));
        for file in project_file.iter().chain([&user_file]) {
            if self.switches_off(&json_text::read(file, Syntax::WithComments)?) {
                return Ok(Some(SkipReason::switched_off("hooksConfig", file)));
            }
        }
        if !is_trusted(
            loaded.top(),
            &json_text::read(&user_file, Syntax::WithComments)?,
        )? {
            return Ok(Some(SkipReason::new(
                "it skips hooks in a folder that it does not trust",
                "start gemini in the repository's top folder, and trust that",
            )));
        }
        Ok(None)
    }
}

/// Whether a command line is that of Gemini CLI, which is a script for Node.
fn is_gemini(argv: &[&str]) -> bool {
    let is_named =
        |word: &str, name: &str| Path::new(word).file_stem().is_some_and(|stem| stem == name);
    let [program, args @ ..] = argv else {
        return false;
    };
    let is_script = |word: &&str| is_named(word, "gemini") || word.contains("gemini-cli");
    is_named(program, "gemini") || (is_named(program, "node") && args.iter().any(is_script))
}

fn is_headless(argv: &[&str], has_terminal: impl Fn() -> bool) -> bool {
    for word in argv {
        let option = word.split_once('=').map_or(*word, |(option, _)| option);
        match option {
            "-p" | "--prompt" => return true,
            "-i" | "--prompt-interactive" | "--acp" | "--experimental-acp" => return false,
            _ => {}
        }
    }
    !has_terminal()
}

fn has_terminal() -> bool {
    !variable_is("CI", "true") && (cfg!(windows) || std::fs::File::open("/dev/tty").is_ok())
}

fn is_trusted(top: Option<&Path>, user_settings: &Value) -> Result<bool> {
    if variable_is("GEMINI_CLI_TRUST_WORKSPACE", "false") {
        return Ok(false);
    }
    if variable_is("GEMINI_CLI_TRUST_WORKSPACE", "true")
        || user_settings["security"]["folderTrust"]["enabled"] == false
    {
        return Ok(true);
    }
    let Some(top) = top else {
        return Ok(false);
    };
    let file = match std::env::var_os("GEMINI_CLI_TRUSTED_FOLDERS_PATH") {
        Some(file) => file.into(),
        None => Gemini.user_folder()?.join("trustedFolders.json"),
    };
    Ok(is_trusted_by(
        &json_text::read(&file, Syntax::WithComments)?,
        top,
    ))
}

/// Of the rules that cover a folder, the one with the longest path decides.
fn is_trusted_by(rules: &Value, top: &Path) -> bool {
    let top = files::resolve(top);
    let (mut longest, mut is_trusted) = (0, false);
    for (path, level) in rules.as_object().into_iter().flatten() {
        let mut covered = PathBuf::from(path);
        if level == "TRUST_PARENT" {
            covered.pop();
        }
        if path.len() > longest && top.starts_with(files::resolve(&covered)) {
            longest = path.len();
            is_trusted = level == "TRUST_FOLDER" || level == "TRUST_PARENT";
        }
    }
    is_trusted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_rule_decides_on_trust() {
        for (rules, expected) in [
            (json!({}), false),
            (json!({"/code": "TRUST_FOLDER"}), true),
            (json!({"/code/ap": "TRUST_FOLDER"}), false),
            (json!({"/code/other": "TRUST_PARENT"}), true),
            (
                json!({"/code/app": "DO_NOT_TRUST", "/code": "TRUST_FOLDER"}),
                false,
            ),
            (
                json!({"/code": "DO_NOT_TRUST", "/code/app": "TRUST_FOLDER"}),
                true,
            ),
        ] {
            assert_eq!(
                is_trusted_by(&rules, Path::new("/code/app")),
                expected,
                "{rules}"
            );
        }
    }

    #[test]
    fn a_run_is_headless_by_its_options_or_for_want_of_a_terminal() {
        for (line, on_terminal, expected) in [
            ("node /bin/gemini", true, false),
            ("node /bin/gemini", false, true),
            (
                "node --max-old-space-size=9 /bundle/gemini.js -p go",
                true,
                true,
            ),
            ("gemini --prompt=go", true, true),
            ("gemini --acp", false, false),
        ] {
            let argv: Vec<&str> = line.split(' ').collect();
            assert!(is_gemini(&argv), "{line}");
            assert_eq!(is_headless(&argv, || on_terminal), expected, "{line}");
        }
        assert!(!is_gemini(&["env", "branchrule", "agent-hook", "gemini"]));
    }
}
