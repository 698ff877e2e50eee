//! Copilot CLI, in its mode for a model of the user's own, which speaks OpenAI's Chat Completions API.

use std::process::Command;

use branchrule_tests::Home;
use serde_json::{Value, json};

use super::harness::{Call, Client, Reply, call_id, installed};

pub(super) struct CopilotClient;

/// What it saves when the user trusts `app`.
pub(super) fn trust(home: &Home) {
    let config = json!({"trustedFolders": [home.dir.join("app")]});
    home.write("../.copilot/config.json", &config.to_string());
}

impl Client for CopilotClient {
    fn command(&self, home: &Home, address: &str) -> Command {
        let mut command = home.command(installed("@github/copilot-linux-x64/copilot"));
        command.args(["--prompt", "work", "--allow-all-tools", "--no-auto-update"]);
        // It unpacks itself there, which takes seconds.
        command.env("XDG_CACHE_HOME", installed("").join(".cache"));
        command.envs([
            ("COPILOT_OFFLINE", "true"),
            ("COPILOT_PROVIDER_BASE_URL", address),
            ("COPILOT_PROVIDER_API_KEY", "dummy"),
            // It offers `apply_patch` to this one.
            ("COPILOT_MODEL", "gpt-5.4"),
        ]);
        command
    }

    fn reply(&self, _: &str, request: &Value, call: Option<&Call>) -> Reply {
        let id = call_id(request);
        let (message, finish_reason) = match call {
            Some((name, input)) => {
                let arguments = input
                    .as_str()
                    .map_or_else(|| input.to_string(), String::from);
                let call = json!({"index": 0, "id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
                (
                    json!({"role": "assistant", "tool_calls": [call]}),
                    "tool_calls",
                )
            }
            None => (json!({"role": "assistant", "content": "ok"}), "stop"),
        };
        let key = if request["stream"] == true {
            "delta"
        } else {
            "message"
        };
        let choice = json!({"index": 0, key: message, "finish_reason": finish_reason});
        let reply = json!({"id": id, "object": "chat.completion", "created": 0, "model": request["model"], "choices": [choice]});
        if request["stream"] == true {
            Reply::Stream(vec![reply, json!("[DONE]")])
        } else {
            Reply::Json(reply)
        }
    }

    fn shell(&self, command: &str) -> Call {
        ("bash", json!({"command": command, "description": "Run it"}))
    }
}
