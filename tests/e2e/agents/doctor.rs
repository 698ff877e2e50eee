//! What `install` and `doctor` say about whether an agent will run our entries.

use branchrule_tests::{Home, assert_snapshot, str};
use serde_json::{Value, json};

use super::support::{
    ALL_AGENTS, CLAUDE, CLAUDE_LOCAL, LINK_PROGRAM, STOP_PLUGIN, claude_line, diagnosis, line_at,
};

#[test]
fn the_entries_are_tried_with_a_desktop_apps_short_path() {
    let home = Home::installed();
    assert_snapshot(
        diagnosis(&home, "", "Claude Code"),
        str![
            "note Claude Code its entry works in a terminal, but does not find branchrule on a desktop app's short PATH"
        ],
    );
    home.ok(LINK_PROGRAM);
    assert_eq!(
        diagnosis(&home, "", "Claude Code"),
        "ok Claude Code its entry fires"
    );
    assert_snapshot(
        diagnosis(&home, "cd lib;", "Claude Code"),
        str!["note Claude Code it skips the project's entries when it is started in a subfolder"],
    );
}

#[test]
fn each_fault_of_claude_codes_entries_is_found() {
    let home = Home::after(&format!(
        "{LINK_PROGRAM}; branchrule install; git add -A; git commit -qm settings; git push -q
        branchrule install"
    ));
    let after = |damage: &str| diagnosis(&home.copy(), &format!("{damage};"), "Claude Code");
    assert_snapshot(
        after("rm .claude/settings*.json"),
        str!["fault Claude Code ~/app/.claude/settings.json lacks entries"],
    );
    let disable = format!("echo '{{\"disableAllHooks\": true}}' > {CLAUDE_LOCAL}");
    assert_snapshot(
        after(&disable),
        str!["fault Claude Code its hooks are disabled"],
    );
    assert_snapshot(
        after(&format!("echo '{{' > {CLAUDE_LOCAL}")),
        str![
            "fault Claude Code cannot read ~/app/.claude/settings.local.json: Unterminated object on line 1 column 1"
        ],
    );
    assert_snapshot(
        after(&format!(
            "rm {CLAUDE_LOCAL}; git worktree add -q --detach ../old HEAD~"
        )),
        str!["fault Claude Code the entries are absent from the worktree ~/old"],
    );
}

#[test]
fn no_text_from_a_settings_file_is_run() {
    let home = Home::after(&format!("{LINK_PROGRAM}; branchrule install --stop-prompt"));
    let own = claude_line(&home, "PreToolUse");
    let prompt = line_at(&home, STOP_PLUGIN, "/hooks/Stop/0/hooks/0/prompt");
    let mut settings: Value = serde_json::from_str(&home.read(CLAUDE)).unwrap();
    for hook in [
        json!({"command": "touch ~/ran", "prompt": prompt}),
        json!({"command": format!("touch ~/ran; {own}")}),
        json!({"command": own.replace("exit 0", "touch ~/ran")}),
    ] {
        settings["hooks"]["PreToolUse"][0]["hooks"][0] = hook;
        home.write(CLAUDE, &settings.to_string());
        home.ok("branchrule doctor || test $? = 1; test ! -e ~/ran");
    }
    assert_snapshot(
        diagnosis(&home, "", "Claude Code"),
        str![
            "fault Claude Code an entry in ~/app/.claude/settings.json was edited or removed, and only your own settings make up for it"
        ],
    );
}

#[test]
fn no_agents_is_no_fault_and_a_user_of_cursor_is_told_to_add_its_entries() {
    let home = Home::after(&format!(
        "{LINK_PROGRAM}; mkdir ~/.cursor; branchrule install --no-agents; branchrule doctor"
    ));
    assert_eq!(home.ok("git status --short --ignored"), "");
    assert_snapshot(
        diagnosis(&home, "", "Claude Code"),
        str!["note Claude Code it was left out by --no-agents"],
    );
    assert_snapshot(
        home.ok("branchrule install | grep Cursor"),
        str!["- Cursor needs entries of its own. To add them: branchrule install --agent cursor"],
    );
    assert_snapshot(
        diagnosis(&home, "", "Cursor"),
        str!["note Cursor it has no entries of its own, and Claude Code's are not enough for it"],
    );
    home.ok("branchrule install --agent cursor");
    assert_snapshot(
        diagnosis(&home, "", "Cursor"),
        str!["ok Cursor its entry fires"],
    );
}

#[test]
fn the_file_that_orca_makes_for_cursor_is_no_sign_of_cursor() {
    let home = Home::after(
        "mkdir ~/.cursor; echo {} | tee ~/.cursor/hooks.json > ~/.cursor/hooks.json.bak",
    );
    assert!(
        !home
            .ok("branchrule install; branchrule doctor")
            .contains("Cursor")
    );
    assert!(
        home.ok("mkdir ~/.cursor/extensions; branchrule doctor")
            .contains("Cursor")
    );
}

#[test]
fn an_agent_that_wants_trust_is_not_said_to_fire_until_it_has_it() {
    let home = Home::after(LINK_PROGRAM);
    let steps = home.ok(&format!("branchrule install {ALL_AGENTS} | grep skips"));
    assert_snapshot(
        steps,
        str![[r#"
- Codex: it skips hooks until it trusts this folder and you approve them. To fix that, start codex here, trust the folder, and approve branchrule's hooks in /hooks.
  - Gemini CLI: it skips hooks in a folder that it does not trust. To fix that, start gemini in the repository's top folder, and trust that.
  - Copilot CLI: it skips a project's hooks until it trusts the folder. To fix that, start copilot here, and have it remember that you trust the folder.
"#]],
    );
    // None of them has been started here, so none is a fault.
    assert_eq!(home.ok("branchrule doctor").matches("it skips").count(), 3);

    let app = home.dir.join("app");
    home.write(
        "../.codex/config.toml",
        &format!("projects.{app:?}.trust_level = 'trusted'"),
    );
    assert_snapshot(
        diagnosis(&home, "", "Codex"),
        str!["fault Codex it skips each new or changed hook until you approve it"],
    );

    home.write(
        "../.copilot/config.json",
        &format!("// managed\n{}", json!({"trustedFolders": [home.dir]})),
    );
    assert_snapshot(
        diagnosis(&home, "", "Copilot"),
        str!["ok Copilot CLI its entry fires"],
    );

    home.write(
        "../.gemini/trustedFolders.json",
        &format!("{{{app:?}: \"TRUST_FOLDER\"}}"),
    );
    assert_snapshot(
        diagnosis(&home, "", "Gemini"),
        str!["ok Gemini CLI its entry fires"],
    );
    assert_snapshot(
        diagnosis(&home, "cd lib;", "Gemini"),
        str!["note Gemini CLI it skips the project's entries when it is started in a subfolder"],
    );
    home.write(
        "../.gemini/settings.json",
        r#"{"hooksConfig": {"disabled": ["branchrule"]}}"#,
    );
    assert_snapshot(
        diagnosis(&home, "", "Gemini"),
        str!["fault Gemini CLI its hooks are disabled"],
    );
}

#[test]
fn outside_a_repository_the_users_own_entries_are_tried() {
    let home = Home::after(&format!(
        "{LINK_PROGRAM}; branchrule install --global --agent codex"
    ));
    assert_snapshot(
        diagnosis(&home, "cd ~;", "Claude Code"),
        str!["ok Claude Code its entry fires"],
    );
    assert_snapshot(
        diagnosis(&home, "cd ~;", "Codex"),
        str!["note Codex it skips each new or changed hook until you approve it"],
    );
    assert_snapshot(
        diagnosis(&home, "cd ~; rm -r .claude;", "Claude Code"),
        str!["fault Claude Code ~/.claude/settings.json lacks entries"],
    );
}
