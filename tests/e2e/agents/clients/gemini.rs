//! Gemini CLI, which speaks the Gemini API.

use std::process::Command;

use branchrule_tests::Home;
use serde_json::{Value, json};

use super::harness::{Call, Client, Reply, installed};

pub(super) struct GeminiClient;

/// Chooses the way to sign in, and trusts `app`, in the settings below this home folder.
pub(super) fn set_up(home: &Home, gemini_home: &str) {
    let settings = json!({
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": false},
    });
    home.write(
        &format!("{gemini_home}/.gemini/settings.json"),
        &settings.to_string(),
    );
    let app = home.dir.join("app").display().to_string();
    home.write(
        &format!("{gemini_home}/.gemini/trustedFolders.json"),
        &json!({app: "TRUST_FOLDER"}).to_string(),
    );
}

impl Client for GeminiClient {
    fn command(&self, home: &Home, address: &str) -> Command {
        let mut command = home.command(installed(".bin/gemini"));
        command.args(["--model", "gemini-2.5-flash", "--yolo", "--prompt", "work"]);
        command.envs([
            ("GOOGLE_GEMINI_BASE_URL", address),
            ("GEMINI_API_KEY", "dummy"),
        ]);
        command
    }

    fn reply(&self, path: &str, _: &Value, call: Option<&Call>) -> Reply {
        let part = match call {
            Some((name, input)) => json!({"functionCall": {"name": name, "args": input}}),
            None => json!({"text": "ok"}),
        };
        let candidate =
            json!({"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"});
        let reply = json!({"candidates": [candidate], "totalTokens": 1});
        if path.contains("stream") {
            Reply::Stream(vec![reply])
        } else {
            Reply::Json(reply)
        }
    }

    fn shell(&self, command: &str) -> Call {
        ("run_shell_command", json!({"command": command}))
    }
}
