//! Claude Code, which speaks Anthropic's Messages API.

use std::process::Command;

use branchrule_tests::Home;
use serde_json::{Value, json};

use super::harness::{Call, Client, Reply, call_id, installed, last_words};

pub(super) struct ClaudeClient;

pub(super) fn program(home: &Home) -> Command {
    let mut command = home.command(installed("@anthropic-ai/claude-code-linux-x64/claude"));
    command.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    command
}

/// What it saves when the user trusts `app`.
pub(super) fn trust(home: &Home) {
    let app = home.dir.join("app").display().to_string();
    home.write(
        "../.claude.json",
        &json!({"projects": {app: {"hasTrustDialogAccepted": true}}}).to_string(),
    );
}

impl Client for ClaudeClient {
    fn command(&self, home: &Home, address: &str) -> Command {
        let mut command = program(home);
        command.args([
            "--print",
            "work",
            "--permission-mode",
            "default",
            "--allowedTools",
            "Bash,Write,EnterWorktree",
        ]);
        command.envs([
            ("ANTHROPIC_BASE_URL", address),
            ("ANTHROPIC_API_KEY", "dummy"),
        ]);
        command
    }

    fn reply(&self, _: &str, request: &Value, call: Option<&Call>) -> Reply {
        let id = call_id(request);
        let (block, delta, stop_reason) = match call {
            Some((name, input)) => (
                json!({"type": "tool_use", "id": id, "name": name, "input": {}}),
                json!({"type": "input_json_delta", "partial_json": input.to_string()}),
                "tool_use",
            ),
            None => (
                json!({"type": "text", "text": ""}),
                json!({"type": "text_delta", "text": last_words(request)}),
                "end_turn",
            ),
        };
        let usage = json!({"input_tokens": 1, "output_tokens": 1});
        let message = json!({"id": id, "type": "message", "role": "assistant", "model": request["model"], "content": [], "usage": usage});
        Reply::Stream(vec![
            json!({"type": "message_start", "message": message}),
            json!({"type": "content_block_start", "index": 0, "content_block": block}),
            json!({"type": "content_block_delta", "index": 0, "delta": delta}),
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
            json!({"type": "message_stop"}),
        ])
    }

    fn shell(&self, command: &str) -> Call {
        ("Bash", json!({"command": command}))
    }
}
