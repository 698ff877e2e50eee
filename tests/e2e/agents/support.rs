//! What the tests of the agents share.

use branchrule_tests::Home;
use serde_json::Value;

pub(super) const HOOK: &str = "branchrule claude-hook";

pub(super) const ALL_AGENTS: &str = "--agent codex --agent cursor --agent gemini --agent copilot";

pub(super) const CLAUDE: &str = ".claude/settings.json";

pub(super) const CLAUDE_LOCAL: &str = ".claude/settings.local.json";

pub(super) const STOP_PLUGIN: &str =
    ".claude/skills/branchrule-stop-prompt/.claude-plugin/plugin.json";

pub(super) const PATCH: &str =
    "*** Begin Patch\n*** Update File: notes.txt\n@@\n-one\n+patched\n*** End Patch";

/// Puts the program where pipx and uv do.
pub(super) const LINK_PROGRAM: &str =
    "mkdir -p ~/.local/bin; ln -s \"$(command -v branchrule)\" ~/.local/bin";

/// The text at a JSON pointer in a settings file.
#[track_caller]
pub(super) fn line_at(home: &Home, file: &str, pointer: &str) -> String {
    let settings: Value = serde_json::from_str(&home.read(file)).unwrap();
    settings.pointer(pointer).unwrap().as_str().unwrap().into()
}

/// The line of Claude Code's first entry for an event.
#[track_caller]
pub(super) fn claude_line(home: &Home, event: &str) -> String {
    line_at(home, CLAUDE, &format!("/hooks/{event}/0/hooks/0/command"))
}

/// What the hook adds to the agent's context at an event.
#[track_caller]
pub(super) fn context(home: &Home, event: &str, fields: Value) -> String {
    let answer = home.answer(HOOK, &home.event(event, fields));
    let context = answer["hookSpecificOutput"]["additionalContext"].as_str();
    context.unwrap_or_default().into()
}

/// What `doctor` says about an agent, with single spaces between the words.
pub(super) fn diagnosis(home: &Home, prefix: &str, agent: &str) -> String {
    let report = home.run(&format!("{prefix} branchrule doctor")).out;
    let lines = report.lines().filter(|line| line.contains(agent));
    lines
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}
