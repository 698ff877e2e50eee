//! The agents' part of `install` and `uninstall`.

use branchrule_tests::{Home, assert_has, released};
use serde_json::json;

use super::support::{ALL_AGENTS, CLAUDE, claude_line, diagnosis};

const OPTIONS: &str = "--fail-closed --if-filter --stop-prompt --formatter \"fmt --style='a b'\"";

const STOP_PLUGIN: &str = ".claude/skills/branchrule-stop-prompt/.claude-plugin/plugin.json";

/// A shape that only a note, or the released copy, can bring back.
const PRIVATE: &str = r#"{"env": {"KEY": "sesame"}, "hooks": {"Stop": []}}"#;

fn files_with_the_secret(home: &Home) -> String {
    home.ok("grep -rl sesame ~")
}

#[test]
fn an_uninstall_gives_the_file_back_and_no_copy_is_ever_kept() {
    let home = Home::default();
    home.write(CLAUDE, PRIVATE);
    let before = home.state();
    home.ok(&format!(
        "branchrule install {ALL_AGENTS}; branchrule install {OPTIONS}"
    ));
    assert_eq!(files_with_the_secret(&home), "~/app/.claude/settings.json");
    home.answer(
        "branchrule claude-hook",
        &home.event("SessionStart", json!({})),
    );
    assert_eq!(
        home.ok("branchrule uninstall > /dev/null; ls -A . .claude"),
        ".:\n.claude\n.git\nlib\nnotes.txt\n\n.claude:\nsettings.json"
    );
    assert_eq!(home.state(), before);
    home.ok("test ! -e .git/branchrule");
}

#[test]
fn a_plain_install_keeps_the_teams_options() {
    let home = Home::after(&format!("branchrule install {OPTIONS}"));
    assert_has(
        &home.read(CLAUDE),
        &["onFailure", "Bash(git *)", "formatter"],
    );
    assert!(!home.read(CLAUDE).contains("\"prompt\""));
    assert_has(&home.read(STOP_PLUGIN), &["\"prompt\"", "impossible"]);
    assert_has(&home.ok("branchrule install"), &["nothing changed"]);
}

#[test]
fn edits_made_after_the_install_outlive_the_uninstall_as_do_a_link_and_a_mode() {
    let home = Home::after(
        "mkdir .claude; echo '{}' > ~/real.json; chmod 600 ~/real.json; ln -s ~/real.json .claude/settings.json; branchrule install",
    );
    home.replace(
        CLAUDE,
        "{\n  \"hooks\"",
        "{\n  \"model\": \"big\",\n  \"hooks\"",
    );
    assert_eq!(home.ok("branchrule uninstall > /dev/null; test -L .claude/settings.json; ls -l ~/real.json | cut -c 1-10"), "-rw-------");
    assert_eq!(home.read("../real.json"), "{\n  \"model\": \"big\"\n}\n");
}

#[test]
fn settings_that_do_not_parse_stop_the_whole_install_but_only_if_they_are_needed() {
    let home = Home::default();
    for text in [
        "{\"a\": 1,}",
        "{\"hooks\": []}",
        "{\"hooks\": {\"PreToolUse\": 1}}",
    ] {
        home.write(".codex/hooks.json", text);
        assert_has(
            &home.refused("branchrule install --agent codex"),
            &[".codex/hooks.json"],
        );
        assert_eq!(home.ok("ls .git/hooks"), "");
    }
    home.write(".codex/hooks.json", "{");
    home.ok("branchrule install; branchrule doctor; branchrule uninstall");
}

#[test]
fn a_global_install_follows_each_agents_variable() {
    let variables =
        "export CLAUDE_CONFIG_DIR=~/a CODEX_HOME=~/b GEMINI_CLI_HOME=~/c COPILOT_HOME=~/d";
    let home = Home::after(&format!(
        "{variables}; branchrule install --global {ALL_AGENTS}"
    ));
    let files = [
        "a/settings.json",
        "b/hooks.json",
        "c/.gemini/settings.json",
        "d/hooks/branchrule.json",
        ".cursor/hooks.json",
    ];
    for file in files {
        assert_has(&home.read(&format!("../{file}")), &[" --global"]);
    }
    home.ok(&format!("{variables}; branchrule uninstall --global"));
    assert!(!files.iter().any(|file| home.dir.join(file).exists()));
}

fn after_the_released_install() -> Home {
    let home = Home::default();
    home.write(CLAUDE, PRIVATE);
    home.ok(&format!(
        "{}/branchrule install {ALL_AGENTS} {OPTIONS}",
        released("0.1.0").display()
    ));
    assert_has(&files_with_the_secret(&home), &["settings-before.json"]);
    home
}

#[test]
#[ignore = "needs the released build"]
fn the_released_entries_work_and_are_replaced_with_their_options_kept() {
    let home = after_the_released_install();
    let event = home.event(
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": "git branch Nope"}}),
    );
    let answer = home.answer(&claude_line(&home, "PreToolUse"), &event);
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
    assert_has(
        &diagnosis(&home, "", "Claude Code"),
        &["works in a terminal", "older release"],
    );

    let fresh = Home::default();
    fresh.write(CLAUDE, PRIVATE);
    fresh.ok(&format!("branchrule install {ALL_AGENTS} {OPTIONS}"));
    home.ok("branchrule install");
    assert_eq!(home.index_and_files(), fresh.index_and_files());
    assert_eq!(files_with_the_secret(&home), "~/app/.claude/settings.json");
    home.ok("branchrule uninstall");
    assert_eq!(home.read(CLAUDE), PRIVATE);
}

#[test]
#[ignore = "needs the released build"]
fn the_released_entries_are_removed_whole() {
    let home = after_the_released_install();
    assert_eq!(
        home.ok("branchrule uninstall > /dev/null; ls -A"),
        ".claude\n.git\nlib\nnotes.txt"
    );
    assert_eq!(home.read(CLAUDE), PRIVATE);
    assert_eq!(files_with_the_secret(&home), "~/app/.claude/settings.json");
}

#[test]
#[ignore = "needs the released build"]
fn the_released_copy_never_undoes_a_later_edit() {
    let home = after_the_released_install();
    home.replace(CLAUDE, "sesame", "changed");
    home.ok("branchrule uninstall; ! grep -r sesame ~ || exit 1");
    assert_has(&home.read(CLAUDE), &["changed"]);
}
