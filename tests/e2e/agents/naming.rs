//! The agent that did the work gives its workspace the type, and Orca gives the slug.

use std::time::{Duration, Instant};

use branchrule_tests::{Home, assert_snapshot, orca_workspace, str};
use serde_json::{Value, json};

use super::support::{HOOK, PATCH};

const CODEX: &str = "branchrule agent-hook codex";

/// A workspace with a change, in the folder `~/sprat`.
fn workspace(branch: &str) -> Home {
    let create = orca_workspace(branch, "sprat");
    Home::after(&format!(
        "branchrule install; {create}; echo x >> ~/sprat/lib/code.rs"
    ))
}

#[track_caller]
fn send(home: &Home, hook: &str, event: &str, mut fields: Value) -> Value {
    fields["cwd"] = json!(home.dir.join("sprat"));
    home.answer(hook, &home.event(event, fields))
}

#[track_caller]
fn edit(home: &Home, mut fields: Value) -> Value {
    fields["tool_name"] = "Write".into();
    fields["tool_input"] = json!({"file_path": "notes.txt", "content": "x"});
    send(home, HOOK, "PreToolUse", fields)
}

fn name(home: &Home) -> String {
    home.ok("git -C ~/sprat branch --show-current")
}

/// The branch after a turn, which the hook must not prolong.
#[track_caller]
fn name_after(home: &Home, reply: &str) -> String {
    let answer = send(home, HOOK, "Stop", json!({"last_assistant_message": reply}));
    assert!(answer["decision"].is_null() && answer["hookSpecificOutput"].is_null());
    name(home)
}

/// The session in which Orca asks for its slug.
fn orca_asks(home: &Home) {
    send(home, HOOK, "SessionStart", json!({"session_id": "orca"}));
}

#[test]
fn the_main_agents_first_edit_of_a_session_gets_the_note() {
    let home = workspace("sam/login");
    home.ok("git -C ~/sprat checkout -q .");
    for fields in [
        json!({"permission_mode": "plan"}),
        json!({"agent_id": "a1"}),
        json!({"timestamp": "as only Copilot sends"}),
    ] {
        assert_eq!(edit(&home, fields), Value::Null);
    }
    home.write(".branchrule.toml", "protect = ['notes.txt']");
    assert_eq!(
        edit(&home, json!({}))["hookSpecificOutput"]["permissionDecision"],
        "deny"
    );

    home.write(".branchrule.toml", "types = ['story', 'bug']");
    assert_snapshot(
        edit(&home, json!({})),
        str![[
            r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"When this turn ends, branchrule names this workspace's branch from the last line of your reply, such as `Branch: story/login-timeout`. Its type (one of story, bug) and the words after it describe the task as a whole, not this turn alone. End your reply with such a line, unless the reply has a required format."}}"#
        ]],
    );
    assert_eq!(edit(&home, json!({})), Value::Null);
    assert_ne!(edit(&home, json!({"session_id": "next"})), Value::Null);
}

#[test]
fn there_is_no_note_where_no_type_would_come_of_it() {
    let template = workspace("sam/login");
    for change in [
        "echo \"formats = ['work/{slug}']\" > .branchrule.toml",
        "git branch -m sam/login fix/login",
        "git branch -qu origin/main sam/login",
        "git config --unset branch.sam/login.base",
        "branchrule uninstall",
    ] {
        let home = template.copy();
        home.ok(change);
        assert_eq!(edit(&home, json!({})), Value::Null, "{change}");
    }
}

#[test]
fn the_line_gives_the_type_and_the_slug_only_in_place_of_a_placeholder() {
    for (branch, reply, expected) in [
        (
            "sam/fix-cart",
            "Done.\n**Branch:** `docs/basket`",
            "docs/cart",
        ),
        ("sam/fix-cart", "Branch: docs/basket\nDone.", "fix/cart"),
        ("sam/cart", "Branch: chore/basket", "chore/cart"),
        ("sam/sprat", "Branch: chore/Big_Basket", "chore/big-basket"),
        ("sprat", "Branch: chore/$(touch${IFS}~/ran)", "chore/sprat"),
    ] {
        let home = workspace(branch);
        assert_eq!(name_after(&home, reply), expected);
        assert_eq!(name_after(&home, "Branch: feat/later"), expected);
        assert!(!home.dir.join("ran").exists());
    }
    let home = workspace("sam/cart");
    home.ok("git -C ~/sprat commit -qam 'docs: the plan'");
    assert_eq!(name_after(&home, "Branch: feat/cart"), "feat/cart");
}

#[test]
fn the_line_may_have_the_rules_own_format() {
    let home = workspace("sam/sprat");
    home.write(".branchrule.toml", "formats = ['work/{type}-{slug}']");
    assert_eq!(
        name_after(&home, "Branch: work/docs-login"),
        "work/docs-login"
    );
}

#[test]
fn the_line_neither_makes_up_a_ticket_nor_drops_one() {
    let home = workspace("sam/sprat");
    home.write(".branchrule.toml", "formats = ['{type}/{ticket}-{slug}']");
    assert_eq!(name_after(&home, "Branch: fix/ENG-1-crash"), "sam/sprat");
    home.ok("git -C ~/sprat commit -qam 'ENG-12 Expire tokens'");
    assert_eq!(
        name_after(&home, "Branch: fix/ENG-1-crash"),
        "fix/ENG-12-crash"
    );
}

#[test]
fn only_work_that_will_end_puts_the_rename_off() {
    let home = workspace("sam/fix-cart");
    for (kinds, expected) in [
        (["shell", "shell", "subagent"], "sam/fix-cart"),
        (["shell", "shell", "workflow"], "sam/fix-cart"),
        (["shell", "monitor", "teammate"], "fix/cart"),
    ] {
        let tasks = kinds.map(|kind| json!({"type": kind}));
        send(&home, HOOK, "Stop", json!({"background_tasks": tasks}));
        assert_eq!(name(&home), expected);
    }
}

#[test]
fn a_turn_that_ends_first_waits_for_orcas_slug_and_runs_git_status_once() {
    let home = workspace("sam/sprat");
    orca_asks(&home);
    // Orca renames the branch once the hook says that it is waiting.
    let script =
        "cd ~/sprat; BRANCHRULE_DEBUG=1 branchrule claude-hook 2>&1 | while read -r line; do
        echo \"$line\"; case $line in *waiting*) git branch -m sam/banner-typo ;; esac; done";
    let stop =
        json!({"cwd": home.dir.join("sprat"), "last_assistant_message": "Branch: docs/other"});
    let log = home.feed(script, home.event("Stop", stop)).out;
    assert_eq!(name(&home), "docs/banner-typo", "{log}");
    assert_eq!(log.matches("\"status\"").count(), 1, "{log}");
}

#[test]
fn a_turn_waits_only_on_every_sign_of_orca() {
    let waits = |home: &Home| {
        let stop = home.event("Stop", json!({"cwd": home.dir.join("sprat")}));
        let log = home.feed(&format!("BRANCHRULE_DEBUG=1 {HOOK}"), stop).err;
        assert!(name(home).starts_with("feat/") || name(home).starts_with("fix/"));
        log.contains("waiting")
    };
    let typed = workspace("sam/cart");
    orca_asks(&typed);
    assert!(!waits(&typed));

    let ticket = Home::after(&format!(
        "branchrule install; {}; echo x > ~/eng-412/new; ln -s eng-412 ~/sprat",
        orca_workspace("sam/eng-412", "eng-412")
    ));
    orca_asks(&ticket);
    assert!(!waits(&ticket));

    let long_ago = workspace("sam/sprat");
    orca_asks(&long_ago);
    long_ago.ok("touch -t 202001010000 .git/branchrule/sessions/*");
    assert!(!waits(&long_ago));

    let alone = workspace("sam/sprat");
    alone.ok(&orca_workspace("sam/otter", "otter"));
    let elsewhere = json!({"session_id": "orca", "cwd": alone.dir.join("otter")});
    alone.answer(HOOK, &alone.event("SessionStart", elsewhere));
    send(&alone, HOOK, "SessionStart", json!({}));
    assert!(!waits(&alone));
}

#[test]
#[ignore = "waits for 20 seconds"]
fn the_wait_for_orca_ends_and_a_number_that_may_be_a_ticket_stays() {
    let home = Home::after(&format!(
        "branchrule install; {}; echo x > ~/sprat-2/new; ln -s sprat-2 ~/sprat",
        orca_workspace("sam/sprat-2", "sprat-2")
    ));
    orca_asks(&home);
    let start = Instant::now();
    assert_eq!(name_after(&home, "Branch: fix/banner"), "fix/sprat-2");
    assert!(start.elapsed() > Duration::from_secs(19));
}

#[test]
fn codex_is_asked_and_heard_too() {
    let home = workspace("sam/cart");
    let patch = json!({"tool_name": "apply_patch", "tool_input": {"command": PATCH}});
    let note = send(&home, CODEX, "PreToolUse", patch);
    assert!(
        note["hookSpecificOutput"]["additionalContext"]
            .to_string()
            .contains("Branch:")
    );
    let stop = json!({"transcript_path": "log", "last_assistant_message": "Branch: chore/x"});
    let told = send(&home, CODEX, "Stop", stop);
    assert!(told["systemMessage"].to_string().contains("chore/cart"));
    assert_eq!(name(&home), "chore/cart");
}

#[test]
fn neither_a_plan_nor_orcas_own_call_of_an_agent_renames() {
    let home = workspace("sam/cart");
    for (hook, mut fields) in [
        (HOOK, json!({"permission_mode": "plan"})),
        (CODEX, json!({"permission_mode": "plan"})),
        (CODEX, json!({"transcript_path": null})),
    ] {
        assert_eq!(send(&home, hook, "Stop", fields.clone()), Value::Null);
        fields["tool_name"] = "Bash".into();
        fields["tool_input"] = json!({"command": "git push -u origin HEAD"});
        assert_eq!(send(&home, hook, "PreToolUse", fields), Value::Null);
        assert_eq!(name(&home), "sam/cart");
    }
}

#[test]
fn a_push_in_mid_turn_tells_the_agent_the_new_name_after_one_git_status() {
    for hook in [HOOK, CODEX] {
        let home = workspace("sam/fix-cart");
        let input = json!({"command": "cd ~/sprat; git push -u origin HEAD"});
        let push = home.event(
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_input": input}),
        );
        let run = home.feed(&format!("BRANCHRULE_DEBUG=1 {hook}"), push);
        let answer: Value = serde_json::from_str(&run.out).unwrap();
        assert!(
            answer["hookSpecificOutput"]["additionalContext"]
                .to_string()
                .contains("fix/cart")
        );
        assert_eq!(run.err.matches("\"status\"").count(), 1);
    }
}
