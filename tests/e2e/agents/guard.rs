//! Protected files, and the files on which the rule depends.

use branchrule_tests::Home;
use serde_json::json;

use super::support::{CLAUDE, PATCH};

#[track_caller]
fn assert_commands(home: &Home, cases: &[(&str, &str)]) {
    for (command, expected) in cases {
        let (decision, reason) = home.decide("Bash", json!({"command": command}));
        assert_eq!(decision, *expected, "{command}: {reason}");
    }
}

#[test]
fn a_protected_file_is_denied_however_its_path_is_spelt() {
    let home = Home::after(
        r#"echo "protect = ['.env*', '!.env.example', 'keys/**', '/shared.key']" > .branchrule.toml
        mkdir keys; ln -s keys door; ln -s .env alias; ln -s app ../link
        touch ../real.key; ln -s ../real.key shared.key"#,
    );
    for (path, expected) in [
        (".env", "deny"),
        ("./lib/../.env.local", "deny"),
        ("lib/.env", "deny"),
        ("door/new/key", "deny"),
        ("alias", "deny"),
        ("../link/keys/a", "deny"),
        ("~/app/.env", "deny"),
        ("nowhere/../door/../.ENV", "deny"),
        ("../real.key", "deny"),
        (".env.example", ""),
        ("lib/.env.example", ""),
        ("../.env", ""),
    ] {
        assert_eq!(
            home.decide("Write", json!({"file_path": path, "content": ""}))
                .0,
            expected,
            "{path}"
        );
    }
    assert_eq!(home.decide("Read", json!({"file_path": ".env"})).0, "");
    assert_eq!(home.decide("Edit", json!(PATCH)).0, "");
    assert_eq!(
        home.decide(
            "Edit",
            json!(PATCH.replace("@@", "*** Move to: keys/a\n@@"))
        )
        .0,
        "deny"
    );
}

#[test]
fn a_folder_is_denied_for_what_it_holds_unless_it_is_there_to_be_thrown_away() {
    let home = Home::after(
        r#"echo "protect = ['conf/prod/key', 'data/*.db', '*.pem']" > .branchrule.toml
        mkdir -p conf/prod data web/tls deps/lib; printf 'deps\ndata\n' > .gitignore
        touch conf/prod/key data/a.db web/tls/site.pem deps/lib/test.pem; ln -s web door"#,
    );
    assert_commands(
        &home,
        &[
            ("rm -rf conf", "deny"),
            ("mv data old", "deny"),
            ("rm -r web", "deny"),
            ("cd lib; echo x | tee -a ../a.pem", "deny"),
            ("rm -f file{1..2500} z.pem", "deny"),
            ("rm -rf deps lib door ../app", ""),
        ],
    );
}

#[test]
fn a_command_that_weakens_the_rule_is_put_to_the_user_and_reading_is_free() {
    let home = Home::with_older_git("touch .branchrule.toml; branchrule install");
    assert_commands(
        &home,
        &[
            ("cp notes.txt .branchrule.toml", "ask"),
            ("rm -rf .git/hooks", "ask"),
            ("chmod -x .git/hooks/pre-push", "ask"),
            ("mv .claude elsewhere", "ask"),
            (
                r#"echo '{"disableAllHooks": true}' > .claude/settings.local.json"#,
                "ask",
            ),
            ("env ~/.cargo/bin/branchrule uninstall --global", "ask"),
            ("git config set --global core.hookspath /dev/null", "ask"),
            (
                "cat .branchrule.toml > copy; git add .claude; ls .git/hooks",
                "",
            ),
            (
                "rm -rf * ../app; echo x > .git/hooks/pre-commit; branchrule install",
                "",
            ),
        ],
    );
}

#[test]
fn an_include_or_a_template_is_guarded_only_if_it_loads_the_git_hooks() {
    let home = Home::with_older_git(
        "branchrule install --hooks-path; git config --global include.path more",
    );
    let section = format!("includeIf.gitdir:{}/app/.git", home.dir.display());
    assert_commands(
        &home,
        &[
            (&format!("git config {section}.path other"), "ask"),
            (&format!("git config --remove-section {section}"), "ask"),
            ("git config --global --unset include.path", ""),
            ("git config --global init.templateDir mine", ""),
        ],
    );
    let edit =
        json!({"file_path": ".git/config", "old_string": "gitdir:", "new_string": "onbranch:"});
    assert_eq!(home.decide("Edit", edit).0, "ask");
    home.ok("branchrule install --global");
    assert_commands(
        &home,
        &[("git config --global init.templateDir mine", "ask")],
    );
}

#[test]
fn an_edit_of_settings_is_put_to_the_user_only_if_it_weakens_the_rule() {
    let home = Home::after(
        "branchrule install --agent gemini; mkdir ../dotfiles; echo '{\"a\": 1}' > ../dotfiles/settings.json; ln -s dotfiles ../.claude",
    );
    let hooks = "\"hooks\": {";
    for (file, old, new, expected) in [
        (CLAUDE, hooks, r#""model": "big", "hooks": {"#, ""),
        (
            CLAUDE,
            hooks,
            r#""disableAllHooks": true, "hooks": {"#,
            "ask",
        ),
        (CLAUDE, "\"Bash\"", "\"Nothing\"", "ask"),
        (
            ".gemini/settings.json",
            hooks,
            r#""hooksConfig": {"enabled": false}, "hooks": {"#,
            "ask",
        ),
        (
            "../dotfiles/settings.json",
            "\"a\": 1",
            "\"disableAllHooks\": true",
            "ask",
        ),
        (".git/config", "[core]", "[core]\n\tpager = cat", ""),
        (".git/config", "[core]", "[core]\n\thooksPath = x", "ask"),
    ] {
        let edit = json!({"file_path": file, "old_string": old, "new_string": new});
        assert_eq!(home.decide("Edit", edit).0, expected, "{new}");
    }
}

#[test]
fn a_question_is_a_denial_for_an_agent_that_cannot_ask() {
    let home = Home::default();
    let ask = |agent: &str, event: &str, tool: &str| {
        let call = json!({"tool_name": tool, "tool_input": {"file_path": ".branchrule.toml"}});
        home.answer(
            &format!("branchrule agent-hook {agent}"),
            &home.event(event, call),
        )
    };
    assert_eq!(
        ask("codex", "PreToolUse", "Edit")["hookSpecificOutput"]["permissionDecision"],
        "deny"
    );
    assert_eq!(ask("cursor", "preToolUse", "Write")["permission"], "deny");
    assert_eq!(
        ask("copilot", "PreToolUse", "Edit")["permissionDecision"],
        "ask"
    );
}

#[test]
fn a_fault_lifts_no_protection() {
    for fault in [
        "echo 'max_length = 60' >> .branchrule.toml",
        "echo 'types = [' >> .branchrule.toml",
        "echo 'protects = [\".env\"' > .branchrule.toml",
        "echo '[core' >> .git/config",
    ] {
        let home = Home::after(&format!(
            "echo \"protect = ['.env']\" > .branchrule.toml; {fault}"
        ));
        let write = |path| {
            home.decide("Write", json!({"file_path": path, "content": ""}))
                .0
        };
        assert_eq!([write(".env"), write("notes.txt")], ["deny", ""], "{fault}");
    }
}

#[test]
fn any_edit_is_put_to_the_user_while_the_rule_file_cannot_be_read_at_all() {
    let home = Home::after("ln -s nowhere .branchrule.toml");
    assert_commands(
        &home,
        &[("echo x > .env", "ask"), ("cat .env > ../elsewhere", "")],
    );
}

#[test]
fn each_of_gits_config_files_is_guarded_for_the_keys_that_matter() {
    let home = Home::after(
        r"mkdir -p ~/.config/git; printf '[rerere]\n\tenabled = true\n' | tee -a ~/.config/git/config ~/more >> ~/.gitconfig
          git config --global include.path ~/more",
    );
    for file in ["~/.gitconfig", "~/.config/git/config", "~/more"] {
        for (new, expected) in [
            ("enabled = false", ""),
            ("enabled = true\n# branchrule", ""),
            ("enabled = true\n[BranchRule] enabled = false", "ask"),
            ("enabled = true\n[core]\nhooksPath = x", "ask"),
            (
                "enabled = true\n[hook \"pre-push\"]\nenabled = false",
                "ask",
            ),
        ] {
            let edit =
                json!({"file_path": file, "old_string": "enabled = true", "new_string": new});
            assert_eq!(home.decide("Edit", edit).0, expected, "{file}: {new}");
        }
        assert_commands(
            &home,
            &[
                (
                    &format!("echo '[maintenance] enabled = true' >> {file}"),
                    "",
                ),
                (&format!("echo '[core] hooksPath = x' >> {file}"), "ask"),
            ],
        );
    }
}

#[test]
fn a_hook_is_guarded_in_a_folder_that_is_named_from_the_home_folder() {
    let home = Home::after(
        "mkdir ~/hooks; echo 'branchrule git-hook pre-push' > ~/hooks/pre-push
         git config core.hooksPath '~/hooks'",
    );
    assert_commands(
        &home,
        &[
            ("rm ~/hooks/pre-push", "ask"),
            ("rm ~/hooks/pre-commit", ""),
        ],
    );
}
