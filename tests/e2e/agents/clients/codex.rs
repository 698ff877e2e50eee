//! Codex, which speaks OpenAI's Responses API.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use branchrule_tests::Home;
use serde_json::{Value, json};

use super::harness::{Call, Client, Reply, call_id, installed, last_words};

const CONFIG: &str = "../.codex/config.toml";

pub(super) struct CodexClient;

fn program(home: &Home) -> Command {
    let mut command = home.command(installed(".bin/codex"));
    command.args([
        "-c",
        "analytics.enabled=false",
        "-c",
        "check_for_update_on_startup=false",
    ]);
    command
}

/// What it saves when the user trusts `app`.
pub(super) fn trust(home: &Home) {
    let app = home.dir.join("app");
    home.write(
        CONFIG,
        &format!("[projects.{app:?}]\ntrust_level = 'trusted'\n"),
    );
}

/// What it saves when the user approves each hook in `/hooks`. Codex itself gives the hashes.
pub(super) fn approve(home: &Home) {
    let mut server = program(home);
    server
        .arg("app-server")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut server = server.spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let client = json!({"name": "branchrule-tests", "version": "0"});
    for message in [
        json!({"id": "hello", "method": "initialize", "params": {"clientInfo": client}}),
        json!({"method": "initialized"}),
        json!({"id": "hooks", "method": "hooks/list", "params": {"cwds": [home.dir.join("app")]}}),
    ] {
        writeln!(input, "{message}").unwrap();
    }
    let mut config = home.read(CONFIG);
    for line in BufReader::new(server.stdout.as_mut().unwrap()).lines() {
        let message: Value = serde_json::from_str(&line.unwrap()).unwrap();
        if message["id"] == "hooks" {
            for hook in message["result"]["data"][0]["hooks"].as_array().unwrap() {
                config += &format!(
                    "[hooks.state.{}]\ntrusted_hash = {}\n",
                    hook["key"], hook["currentHash"]
                );
            }
            break;
        }
    }
    drop(input);
    server.wait().unwrap();
    home.write(CONFIG, &config);
}

impl Client for CodexClient {
    fn command(&self, home: &Home, address: &str) -> Command {
        let provider = format!(
            "model_providers.script={{name='script',base_url='{address}',wire_api='responses'}}"
        );
        let mut command = program(home);
        command.args([
            "-c",
            &provider,
            "-c",
            "model_provider=script",
            "-c",
            "model=gpt-5.5",
        ]);
        command.args(["exec", "--sandbox", "danger-full-access", "work"]);
        command
    }

    fn reply(&self, _: &str, request: &Value, call: Option<&Call>) -> Reply {
        let id = call_id(request);
        let item = match call {
            Some((name, Value::String(text))) => {
                json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": text})
            }
            Some((name, input)) => {
                json!({"type": "function_call", "call_id": id, "name": name, "arguments": input.to_string()})
            }
            None => {
                json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": last_words(request)}]})
            }
        };
        Reply::Stream(vec![
            json!({"type": "response.output_item.done", "item": item}),
            json!({"type": "response.completed", "response": {"id": id}}),
        ])
    }

    fn shell(&self, command: &str) -> Call {
        ("exec_command", json!({"cmd": command}))
    }
}
