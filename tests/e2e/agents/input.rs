//! Events of every origin and shape, and input that is no event.

use branchrule_tests::{Home, str};
use serde_json::json;

use super::support::HOOK;

#[test]
fn input_that_is_no_event_is_shown_to_the_user_and_blocks_nothing() {
    let home = Home::default();
    home.feed(HOOK, "{}").shows(str![[r#"
status 1
--- stdout
{"systemMessage":"branchrule: the input has no `hook_event_name`"}
--- stderr
branchrule: the input has no `hook_event_name`

"#]]);
    let deep = "[".repeat(100_000);
    for input in ["", "nope", "null", "{\"hook_event_name\": 1}", &deep] {
        for program in [HOOK, "branchrule agent-hook gemini"] {
            let run = home.feed(program, input);
            let answer = json!({"systemMessage": run.err.trim_end()});
            assert_eq!((run.code, run.out), (1, format!("{answer}\n")));
        }
    }
    home.run("branchrule agent-hook").shows(str![[r#"
status 1
--- stdout
{"systemMessage":"branchrule: name the agent: codex, cursor, gemini or copilot"}
--- stderr
branchrule: name the agent: codex, cursor, gemini or copilot

"#]]);
}

#[test]
fn a_lone_surrogate_is_no_error_and_hides_no_name() {
    let home = Home::default();
    let command = json!({"command": "echo HALF; git branch Nope"});
    let event = home.event(
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": command}),
    );
    let answer = home.answer(HOOK, &event.replace("HALF", r"\ud83d"));
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
}

#[test]
fn skills_and_mcp_tools_are_judged() {
    let home = Home::default();
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "git branch Nope"}});
    let answer =
        &home.answer(HOOK, &home.event("PreSkillShellCommand", call))["hookSpecificOutput"];
    assert_eq!(
        [&answer["hookEventName"], &answer["permissionDecision"]],
        ["PreSkillShellCommand", "deny"]
    );

    for (tool, input, expected) in [
        (
            "mcp__hub__create_branch",
            json!({"repo": "r", "branch": "Nope"}),
            "deny",
        ),
        (
            "mcp__hub__create_branch",
            json!({"repo": "r", "branch": "feat/yes"}),
            "",
        ),
        (
            "mcp__x__git_create_branch",
            json!({"repo_path": ".", "branch_name": "Nope"}),
            "deny",
        ),
    ] {
        assert_eq!(home.decide(tool, input).0, expected, "{tool}");
    }
}

#[test]
fn cursor_and_copilot_are_understood_through_claude_codes_entries() {
    let home = Home::default();
    let (cwd, input) = (home.dir.join("app"), json!({"command": "git branch Nope"}));
    let cursor = json!({"hook_event_name": "preToolUse", "cwd": "", "workspace_roots": [cwd], "tool_name": "Shell", "tool_input": input});
    let answer = home.answer(&format!("cd /; {HOOK}"), &format!("\u{feff}{cursor}"));
    assert_eq!(
        [
            &answer["permission"],
            &answer["hookSpecificOutput"]["permissionDecision"]
        ],
        ["deny"; 2]
    );

    let copilot = json!({"timestamp": "now", "tool_name": "Bash", "tool_input": input});
    assert_eq!(
        home.answer(HOOK, &home.event("PreToolUse", copilot))["permissionDecision"],
        "deny"
    );
}

#[test]
fn our_own_failure_is_status_1_but_not_for_copilot_which_would_deny() {
    let home = Home::after("echo '[broken' >> .git/config");
    assert_eq!(
        home.feed(HOOK, home.event("SessionStart", json!({}))).code,
        1
    );
    let from_copilot = home.event("SessionStart", json!({"timestamp": "now"}));
    home.feed(HOOK, from_copilot).shows(str![[r#"
status 0
--- stdout
{"systemMessage":"branchrule: cannot open the repository: [..]"}

"#]]);
}

#[test]
fn the_debug_log_says_what_was_seen_and_why_but_quotes_no_content() {
    let home = Home::after("echo \"protect = ['.env']\" > .branchrule.toml");
    let call =
        json!({"tool_name": "Write", "tool_input": {"file_path": ".env", "content": "sesame"}});
    let debug = format!("BRANCHRULE_DEBUG=1 {HOOK}");
    home.feed(&debug, home.event("PreToolUse", call))
        .shows(str![[r#"
status 0
--- stdout
{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":".env is protected by `.env` in the rule file's `protect`, so an agent may not change it."}}
--- stderr
branchrule (debug): Claude Code in ~/app: PreToolUse Write
branchrule (debug): ~/app/.env would be edited
branchrule (debug): the rule is from ~/app/.branchrule.toml
branchrule (debug): Deny(".env is protected by `.env` in the rule file's `protect`, so an agent may not change it.")

"#]]);
}
