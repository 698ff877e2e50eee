//! Each agent's own events and answers, as its client was seen to send and read them.

use std::path::Path;

use serde_json::{Value, json};

use super::Agent;
use super::entry::{self, Entry, EntryOptions};
use super::input::fields::Fields;
use crate::decision::Decision;
use crate::event::{Event, ToolCall};

const PATCH: &str = "*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: b\n*** End Patch";

/// An event in a few words.
fn read(agent: Agent, event: &Value) -> String {
    let fields = Fields::parse(event.to_string().as_bytes()).unwrap();
    match agent.format().event(&fields, Path::new("")).unwrap() {
        Event::BeforeTool(ToolCall::Shell { command, cwd, .. }) => {
            format!("{}$ {command}", cwd.display())
        }
        Event::BeforeTool(ToolCall::Edit(edits)) => {
            let paths: Vec<_> = edits
                .iter()
                .map(|edit| edit.path.to_str().unwrap())
                .collect();
            format!("edit [{}]", paths.join(" "))
        }
        Event::BeforeTool(ToolCall::NewBranch { name, .. }) => format!("branch {name}"),
        Event::SessionStart => "start".into(),
        Event::BeforeTool(ToolCall::Other) | Event::Other => String::new(),
        other => format!("{other:?}"),
    }
}

fn call(event: &str, tool: &str, input: Value) -> Value {
    json!({"hook_event_name": event, "tool_name": tool, "tool_input": input})
}

#[test]
fn each_agents_events_are_read() {
    use Agent::*;
    let pre = |tool, input| call("PreToolUse", tool, input);
    let new_branch = json!({"repo": "r", "branch": "X"});
    let mut gemini_mcp = call("BeforeTool", "mcp_hub_create_branch", new_branch.clone());
    gemini_mcp["mcp_context"] = json!({"tool_name": "create_branch"});
    for (agent, event, expected) in [
        (Claude, pre("Monitor", json!({"command": "ls"})), "$ ls"),
        (
            Claude,
            pre("NotebookEdit", json!({"notebook_path": "a"})),
            "edit [a]",
        ),
        (
            Claude,
            pre("mcp__hub__create_branch", new_branch.clone()),
            "branch X",
        ),
        (Claude, pre("Read", json!({"file_path": "a"})), ""),
        (Claude, json!({"hook_event_name": "Novel"}), ""),
        (
            Codex,
            pre("apply_patch", json!({"command": PATCH})),
            "edit [a b]",
        ),
        (
            Codex,
            pre("Bash", json!({"command": ["sh", "-c", "a b"]})),
            "$ sh -c 'a b'",
        ),
        (Codex, json!({"hook_event_name": "SessionStart"}), "start"),
        (
            Cursor,
            json!({"hook_event_name": "beforeShellExecution", "command": "ls"}),
            "$ ls",
        ),
        (
            Cursor,
            call("preToolUse", "Shell", json!({"command": "ls"})),
            "$ ls",
        ),
        (
            Cursor,
            call("preToolUse", "Delete", json!({"file_path": "a"})),
            "edit [a]",
        ),
        (Cursor, json!({"hook_event_name": "sessionStart"}), "start"),
        (
            Gemini,
            call(
                "BeforeTool",
                "run_shell_command",
                json!({"command": "ls", "dir_path": "lib"}),
            ),
            "lib$ ls",
        ),
        (
            Gemini,
            call("BeforeTool", "replace", json!({"file_path": "a"})),
            "edit [a]",
        ),
        (Gemini, gemini_mcp, "branch X"),
        (Gemini, json!({"hook_event_name": "SessionStart"}), "start"),
        (
            Copilot,
            json!({"toolName": "bash", "toolArgs": "{\"command\": \"ls\"}"}),
            "$ ls",
        ),
        (
            Copilot,
            json!({"toolName": "apply_patch", "toolArgs": PATCH}),
            "edit [a b]",
        ),
        (
            Copilot,
            json!({"toolName": "create", "toolArgs": {"path": "a"}}),
            "edit [a]",
        ),
        (
            Copilot,
            json!({"toolName": "hub-create_branch", "toolArgs": new_branch}),
            "branch X",
        ),
        (Copilot, json!({"sessionId": "s", "source": "new"}), "start"),
        (Copilot, pre("Edit", json!(PATCH)), "edit [a b]"),
        (
            Copilot,
            pre("Edit", json!({"command": "view", "path": "a"})),
            "edit []",
        ),
    ] {
        assert_eq!(read(agent, &event), expected, "{agent:?} {event}");
    }
}

#[test]
fn a_tool_input_of_an_unknown_shape_holds_no_command_and_no_file() {
    let odd = json!({"command": 7, "file_path": {}, "edits": [1]});
    for input in [
        json!(null),
        json!(7),
        json!("text"),
        json!([{}]),
        json!({}),
        odd,
    ] {
        for agent in Agent::ALL {
            for tool in ["Bash", "Edit", "mcp__git__create_branch"] {
                let seen = read(agent, &call("PreToolUse", tool, input.clone()));
                assert!(
                    ["", "edit []"].contains(&seen.as_str()),
                    "{agent:?} {tool} {input}"
                );
            }
        }
    }
}

#[test]
fn each_agent_finds_a_question_and_the_rule_where_it_looks() {
    let nested = (
        "/hookSpecificOutput/permissionDecision",
        "/hookSpecificOutput/additionalContext",
    );
    for (agent, (decision, context)) in [
        (Agent::Claude, nested),
        (Agent::Cursor, ("/permission", "/additional_context")),
        (Agent::Gemini, ("/decision", nested.1)),
        (
            Agent::Copilot,
            ("/permissionDecision", "/additionalContext"),
        ),
    ] {
        let format = agent.format();
        let answer = format.answer(
            &Event::BeforeTool(ToolCall::Other),
            &Decision::Ask("why".into()),
        );
        assert_eq!(answer.pointer(decision).unwrap(), "ask");
        let answer = format.answer(&Event::SubagentStart, &Decision::Inform("rule".into()));
        assert_eq!(answer.pointer(context).unwrap(), "rule");
    }
}

fn ours_among(hook: Value) -> Vec<Entry> {
    entry::ours_in(&json!({"hooks": {"Stop": [{"hooks": [hook]}]}}))
}

#[test]
fn an_entry_is_ours_by_its_mark_and_not_by_a_word() {
    let released = r#"PATH="$PATH:$HOME/.cargo/bin"; command -v branchrule >/dev/null || exit 0; exec branchrule claude-hook"#;
    let current = Agent::Claude
        .format()
        .entries(&EntryOptions::default())
        .remove(0);
    let edited = |call| current.line().unwrap().replace("claude-hook", call);
    for (line, is_ours) in [
        (current.line().unwrap(), true),
        (released, true),
        (&format!("{released} --global --formatter 'a b'"), true),
        (&format!("{released} | tee log"), false),
        (&format!("{released} #\nrm x"), false),
        (&format!("log; {}", current.line().unwrap()), false),
        (&edited("claude-hook; notify-me"), false),
        (&edited("claude-hook | tee log"), false),
        (&edited("check"), false),
        ("branchrule claude-hook", false),
        ("echo 'run branchrule agent-hook codex'", false),
    ] {
        assert_eq!(
            ours_among(json!({"command": line})).len(),
            usize::from(is_ours),
            "{line}"
        );
    }
    for theirs in [
        json!({"prompt": "branchrule asks: is all well?"}),
        json!({"prompt": entry::STOP_PROMPT, "command": "true"}),
    ] {
        assert_eq!(ours_among(theirs), []);
    }
}
