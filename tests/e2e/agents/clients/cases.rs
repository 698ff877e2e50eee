//! What each client does with the entries that `install` writes.

use branchrule_tests::{Home, orca_workspace, workspace};
use serde_json::json;

use super::claude::{self, ClaudeClient};
use super::codex::{self, CodexClient};
use super::copilot::{self, CopilotClient};
use super::gemini::{self, GeminiClient};
use super::harness::{Call, Client, Conversation, NOTE, converse, isolated};
use crate::agents::support::{CLAUDE, LINK_PROGRAM, PATCH, diagnosis};

const RULE_FILE: &str = "types = ['story']\nprotect = ['notes.txt']\n";

/// No git hook sees a copy, so only the agent's entry can stop these.
const BAD: &str = "git branch -c Bad_Name";
const GOOD: &str = "git branch -c story/good";

fn home_after(install: &str) -> Home {
    let home = Home::after(LINK_PROGRAM);
    home.write(".branchrule.toml", RULE_FILE);
    home.ok(install);
    home
}

/// Clients start in `app`, so that becomes the workspace. No settings of Claude Code's are committed.
fn in_a_workspace(options: &str) -> Home {
    let home = Home::after(LINK_PROGRAM);
    home.write(".branchrule.toml", "types = ['story', 'zebra']");
    home.ok(&format!(
        "branchrule install {options}; git remote set-url origin ~/hub.git; cd; mv app main; cd main; {}",
        orca_workspace("sam/login", "app")
    ));
    home
}

/// The note reaches the model with the edit's result, and the type in its answer is the branch's.
#[track_caller]
fn assert_names_its_workspace(client: &dyn Client, home: &Home, edit: Call) {
    let talk = converse(client, home, &[edit]);
    assert!(
        !talk.first().contains(NOTE) && talk.last().contains(NOTE),
        "{}",
        talk.printed
    );
    assert_eq!(talk.requests.len(), 2, "the turn was prolonged");
    assert_eq!(home.ok("git branch --show-current"), "zebra/login");
}

/// The client is told the rule, is denied a bad name and a protected file, and does the rest.
#[track_caller]
fn assert_held_to_the_rule(client: &dyn Client, home: &Home, protected_edit: Call) -> Conversation {
    let talk = converse(
        client,
        home,
        &[client.shell(BAD), protected_edit, client.shell(GOOD)],
    );
    assert!(
        talk.first().contains("Branch names are story/"),
        "{}",
        talk.printed
    );
    for words in ["Use story/bad-name.", "notes.txt is protected"] {
        assert!(
            talk.last().contains(words),
            "no `{words}`: {}",
            talk.printed
        );
    }
    let branches = home.branches("app");
    assert!(
        branches.contains("story/good") && !branches.contains("Bad_Name"),
        "{}",
        talk.printed
    );
    assert_eq!(home.read("notes.txt"), "one\ntwo\n");
    talk
}

/// The client skips our entries, and `doctor` knows that it will.
#[track_caller]
fn assert_skipped(client: &dyn Client, home: &Home, agent: &str) {
    assert!(!is_said_to_fire(home, agent));
    converse(client, home, &[client.shell(BAD)]);
    home.ok("git branch -D Bad_Name");
}

fn is_said_to_fire(home: &Home, agent: &str) -> bool {
    diagnosis(home, "", agent).starts_with("ok ")
}

fn write(tool: &'static str, home: &Home, file: &str) -> Call {
    (
        tool,
        json!({"file_path": home.dir.join("app").join(file), "content": "changed"}),
    )
}

/// Claude Code writes no file that it has not read, so this one is missing at first.
fn claude_writes_notes(home: &Home) -> Call {
    write("Write", home, "lib/notes.txt")
}

#[test]
#[ignore = "needs the agents' clients"]
fn claude_code_is_held_to_the_rule_and_loads_the_stop_prompt() {
    isolated(|| {
        let home = home_after("branchrule install --stop-prompt");
        claude::trust(&home);
        let talk = assert_held_to_the_rule(&ClaudeClient, &home, claude_writes_notes(&home));
        assert!(talk.last().contains("branchrule asks whether"));
    });
}

#[test]
#[ignore = "needs the agents' clients, and pwsh"]
fn claude_code_is_held_to_the_rule_when_it_runs_hooks_in_powershell() {
    isolated(|| {
        let home = home_after("branchrule install; rm .claude/settings.local.json");
        home.replace(
            CLAUDE,
            "\"type\": \"command\"",
            "\"type\": \"command\", \"shell\": \"powershell\"",
        );
        assert_held_to_the_rule(&ClaudeClient, &home, claude_writes_notes(&home));
    });
}

#[test]
#[ignore = "needs the agents' clients"]
fn claude_code_hears_of_a_name_that_slipped_through_and_of_its_own_worktree() {
    isolated(|| {
        let home = home_after("branchrule install; git add -A; git commit -qm rule; git push -q");
        let slip =
            ClaudeClient.shell("git switch -c story/x && echo Slipped | xargs git branch -m");
        assert!(
            converse(&ClaudeClient, &home, &[slip])
                .last()
                .contains("story/slipped")
        );
        let enter = ("EnterWorktree", json!({"name": "cache"}));
        assert!(
            converse(&ClaudeClient, &home, &[enter])
                .last()
                .contains("origin HEAD:story/cache")
        );
    });
}

#[test]
#[ignore = "needs the agents' clients"]
fn claude_code_finds_the_plugin_valid() {
    isolated(|| {
        let home = Home::default();
        for manifest in ["plugin.json", "marketplace.json"] {
            let manifest = workspace().join(".claude-plugin").join(manifest);
            let output = claude::program(&home)
                .args(["plugin", "validate", "--strict"])
                .arg(manifest)
                .output()
                .unwrap();
            assert!(
                output.status.success(),
                "{}",
                String::from_utf8_lossy(&output.stdout)
            );
        }
    });
}

#[test]
#[ignore = "needs the agents' clients"]
fn codex_is_held_to_the_rule_exactly_when_doctor_says_so() {
    isolated(|| {
        let home = home_after("branchrule install --agent codex");
        codex::trust(&home);
        assert_skipped(&CodexClient, &home, "Codex");

        codex::approve(&home);
        assert!(is_said_to_fire(&home, "Codex"));
        assert_held_to_the_rule(&CodexClient, &home, ("apply_patch", json!(PATCH)));
        converse(
            &CodexClient,
            &home,
            &[CodexClient.shell(&format!("apply_patch <<'END'\n{PATCH}\nEND"))],
        );
        assert_eq!(home.read("notes.txt"), "one\ntwo\n");

        home.replace(".codex/hooks.json", "\"type\"", "\"timeout\": 9, \"type\"");
        assert_skipped(&CodexClient, &home, "Codex");
    });
}

#[test]
#[ignore = "needs the agents' clients"]
fn gemini_is_held_to_the_rule_and_a_headless_run_is_asked_nothing() {
    isolated(|| {
        // Gemini CLI pastes variables into an entry's text.
        let home =
            Home::with_env(&[("PATH", &format!("/it's:{}", std::env::var("PATH").unwrap()))]);
        let program = branchrule_tests::PROGRAMS.display();
        home.write(".branchrule.toml", RULE_FILE);
        home.ok(&format!(
            "PATH={program}:$PATH; {LINK_PROGRAM}; branchrule install --agent gemini"
        ));
        gemini::set_up(&home, "..");
        assert_held_to_the_rule(
            &GeminiClient,
            &home,
            write("write_file", &home, "notes.txt"),
        );

        let talk = converse(
            &GeminiClient,
            &home,
            &[write("write_file", &home, ".branchrule.toml")],
        );
        assert!(
            talk.last().contains("Ask the user to do it."),
            "{}",
            talk.printed
        );
        assert_eq!(home.read(".branchrule.toml"), RULE_FILE);
    });
}

#[test]
#[ignore = "needs the agents' clients"]
fn gemini_finds_a_global_install_in_its_own_home_folder() {
    isolated(|| {
        let other = tempfile::tempdir().unwrap();
        let other = other.path().to_str().unwrap();
        let home = Home::with_env(&[("GEMINI_CLI_HOME", other)]);
        gemini::set_up(&home, other);
        home.write(".branchrule.toml", RULE_FILE);
        home.ok(&format!(
            "{LINK_PROGRAM}; branchrule install --global --agent gemini"
        ));
        assert!(is_said_to_fire(&home, "Gemini"));
        assert_held_to_the_rule(
            &GeminiClient,
            &home,
            write("write_file", &home, "notes.txt"),
        );
    });
}

#[test]
#[ignore = "needs the agents' clients"]
fn copilot_is_held_to_the_rule_exactly_when_doctor_says_so() {
    isolated(|| {
        let home = home_after("branchrule install --agent copilot; rm -r .claude");
        assert_skipped(&CopilotClient, &home, "Copilot");
        copilot::trust(&home);
        assert!(is_said_to_fire(&home, "Copilot"));
        assert_held_to_the_rule(&CopilotClient, &home, ("apply_patch", json!(PATCH)));
    });
}

#[test]
#[ignore = "needs the agents' clients"]
fn copilot_accepts_claude_codes_settings_with_every_option_and_can_patch() {
    isolated(|| {
        let home = home_after(
            "branchrule install --fail-closed --if-filter --stop-prompt --formatter true",
        );
        copilot::trust(&home);
        let talk = assert_held_to_the_rule(&CopilotClient, &home, ("apply_patch", json!(PATCH)));
        assert!(
            !talk.printed.contains("could not be loaded"),
            "{}",
            talk.printed
        );

        home.ok("branchrule uninstall; rm .branchrule.toml; branchrule install");
        converse(&CopilotClient, &home, &[("apply_patch", json!(PATCH))]);
        assert_eq!(home.read("notes.txt"), "patched\ntwo\n");
    });
}

#[test]
#[ignore = "needs the agents' clients"]
fn claude_code_renames_a_workspace_before_its_push_with_no_settings_committed() {
    isolated(|| {
        let home = in_a_workspace("");
        let push =
            ClaudeClient.shell("git commit --allow-empty -m work && git push -u origin HEAD");
        let talk = converse(&ClaudeClient, &home, &[push]);
        assert!(
            talk.last().contains("Renamed the branch"),
            "{}",
            talk.printed
        );
        assert!(home.branches("hub.git").contains("story/login"));
    });
}

#[test]
#[ignore = "needs the agents' clients"]
fn claude_code_gives_its_workspace_the_type() {
    isolated(|| {
        let home = in_a_workspace("");
        assert_names_its_workspace(&ClaudeClient, &home, claude_writes_notes(&home));
    });
}

fn codex_in_a_workspace() -> Home {
    let home = in_a_workspace("--agent codex");
    // Codex looks for a project's hooks only in a worktree that has the folder.
    home.ok("cp -R ../main/.codex .; echo .codex >> ../main/.git/info/exclude");
    codex::trust(&home);
    codex::approve(&home);
    home
}

#[test]
#[ignore = "needs the agents' clients"]
fn codex_gives_its_workspace_the_type() {
    isolated(|| {
        let home = codex_in_a_workspace();
        assert_names_its_workspace(&CodexClient, &home, ("apply_patch", json!(PATCH)));
    });
}

#[test]
#[ignore = "needs the agents' clients"]
fn codex_hears_of_a_rename_before_its_push_and_of_a_name_that_slipped_through() {
    isolated(|| {
        let home = codex_in_a_workspace();
        let calls = [
            CodexClient.shell("git push -qu origin HEAD"),
            CodexClient.shell("git switch -c story/x && echo Slipped | xargs git branch -m"),
        ];
        let talk = converse(&CodexClient, &home, &calls);
        for words in ["'sam/login' to story/login", "story/slipped"] {
            assert!(
                talk.last().contains(words),
                "no `{words}`: {}",
                talk.printed
            );
        }
    });
}

#[test]
#[ignore = "needs the agents' clients"]
fn no_client_is_stopped_or_shown_an_error_without_the_program() {
    isolated(|| {
        let home = Home::after("branchrule install --agent codex --agent gemini --agent copilot");
        // The entries are made to look for a program that no machine has.
        home.ok("sed -i 's/ branchrule / branchrule-gone /g' .claude/* .codex/* .gemini/* .github/hooks/*");
        codex::trust(&home);
        codex::approve(&home);
        gemini::set_up(&home, "..");
        copilot::trust(&home);
        for client in [
            &ClaudeClient as &dyn Client,
            &CodexClient,
            &GeminiClient,
            &CopilotClient,
        ] {
            let talk = converse(client, &home, &[client.shell(BAD)]);
            let seen = format!("{}{}", talk.printed, talk.last());
            assert!(!seen.contains("branchrule-gone"), "{}", talk.printed);
            home.ok("git branch -D Bad_Name");
        }

        home.ok("rm -r .claude; branchrule install --fail-closed");
        home.ok("sed -i 's/ branchrule / branchrule-gone /g' .claude/*");
        let talk = converse(&ClaudeClient, &home, &[ClaudeClient.shell(GOOD)]);
        assert!(talk.last().contains("branchrule-gone"), "{}", talk.printed);
        assert!(!home.branches("app").contains("story/good"));
    });
}
