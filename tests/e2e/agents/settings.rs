//! The agents' part of `install` and `uninstall`.

use branchrule_tests::{Home, assert_snapshot, released, str};
use serde_json::json;

use super::support::{ALL_AGENTS, CLAUDE, CLAUDE_LOCAL, claude_line, diagnosis};

const OPTIONS: &str = "--fail-closed --if-filter --stop-prompt --formatter \"fmt --style='a b'\"";

/// A shape that only a note can bring back.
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
    home.ok("test ! -e .git/branchrule; test ! -e .git/info/exclude");
}

#[test]
fn a_plain_install_keeps_the_teams_options() {
    let home = Home::after(&format!("branchrule install {OPTIONS}"));
    assert_snapshot(
        home.read(CLAUDE),
        str![[r#"
{
  "hooks": {
    "PreToolUse": [
      {
        "matcher": "Bash",
        "hooks": [
          {
            "type": "command",
            "command": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule claude-hook || $(exit 2)",
            "onFailure": "block",
            "if": "Bash(git *)"
          }
        ]
      },
      {
        "matcher": "^(PowerShell|Monitor|Edit|Write|MultiEdit|NotebookEdit|mcp__.*([Bb]ranch|[Cc]heckout).*)$",
        "hooks": [
          {
            "type": "command",
            "command": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule claude-hook || $(exit 2)",
            "onFailure": "block"
          }
        ]
      }
    ],
    "SessionStart": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule claude-hook; sh -c '! command -v branchrule >/dev/null && dir=$(git rev-parse --git-common-dir) && mkdir \"$dir/branchrule-told\" && echo \"$0\"' '{\"systemMessage\": \"This repository checks branch names with branchrule, which is not installed. Install its wheel, or run cargo install --locked --path cli in a checkout of branchrule. Then run branchrule install here.\"}'; exit 0"
          }
        ]
      }
    ],
    "SubagentStart": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule claude-hook; exit 0"
          }
        ]
      }
    ],
    "PostToolUse": [
      {
        "matcher": "EnterWorktree",
        "hooks": [
          {
            "type": "command",
            "command": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule claude-hook; exit 0"
          }
        ]
      },
      {
        "matcher": "Edit|Write|MultiEdit",
        "hooks": [
          {
            "type": "command",
            "command": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule claude-hook --formatter \"fmt --style='a b'\"; exit 0"
          }
        ]
      }
    ],
    "Stop": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule claude-hook; exit 0"
          }
        ]
      }
    ]
  }
}

"#]],
    );
    assert_eq!(home.read(CLAUDE_LOCAL), home.read(CLAUDE));
    home.unchanged_by("branchrule install");
}

#[test]
fn a_worktree_from_any_commit_has_the_entries_through_the_personal_file() {
    let home = Home::after("mkdir .git/info; printf '*.log' > .git/info/exclude");
    home.write(CLAUDE_LOCAL, PRIVATE);
    home.ok("git worktree add -q --detach ../tree; branchrule install --formatter tidy; branchrule doctor");
    assert_eq!(home.ok("git status --short -uall"), format!("?? {CLAUDE}"));
    home.ok(&format!("branchrule install; grep -q tidy {CLAUDE_LOCAL}"));

    home.ok(
        "git add -A; git commit -qm entries; git push -q; branchrule install; branchrule doctor",
    );
    let local = home.read(CLAUDE_LOCAL);
    assert!(local.contains("claude-hook") && !local.contains("tidy"));
    home.ok("branchrule uninstall");
    assert_eq!(home.read(CLAUDE_LOCAL), PRIVATE);
    assert_eq!(home.read(".git/info/exclude"), "*.log");
}

#[test]
fn the_worktrees_of_a_bare_clone_take_a_global_install() {
    let home = Home::after(
        "git clone -q --bare ~/hub.git ~/bare.git; git -C ~/bare.git worktree add -q ~/tree main",
    );
    assert_snapshot(
        home.ok("cd ~/tree; branchrule install | grep bare.clone"),
        str![
            "- These worktrees hang off a bare clone, so one that lacks .claude/settings.json has no entries. To reach them all, it takes: branchrule install --global"
        ],
    );
    home.ok("cd ~/tree; branchrule install --global; ! branchrule install | grep bare.clone");
}

#[test]
fn an_uninstall_finds_the_copies_and_links_that_orca_puts_in_a_worktree() {
    let home = Home::after(&format!(
        "branchrule install; for tree in copied linked; do git worktree add -q --detach ~/$tree; mkdir ~/$tree/.claude; done
         cp {CLAUDE_LOCAL} ~/copied/.claude; ln -s ~/app/{CLAUDE_LOCAL} ~/linked/.claude"
    ));
    for folder in ["app", "copied"] {
        let home = home.copy();
        home.ok(&format!(
            "ln -sf ~/app/{CLAUDE_LOCAL} ~/linked/.claude; cd ~/{folder}; branchrule uninstall"
        ));
        assert_eq!(home.ok("find ~ -name 'settings*' -type f"), "", "{folder}");
    }
}

#[test]
fn an_uninstall_deletes_no_tracked_file_wherever_it_is_tracked() {
    for (prepare, flags, file) in [
        (
            "branchrule install; git add -N .claude/settings.json",
            "",
            "app",
        ),
        (
            "branchrule install; git add -A; git commit -qm entries
             git worktree add -q --detach ~/tree HEAD~; ln -s ~/app/.claude ~/tree; cd ~/tree",
            "",
            "app",
        ),
        (
            "branchrule install --global; cd; git init -q; git add .claude",
            "--global",
            ".",
        ),
    ] {
        Home::after(&format!(
            "{prepare}; branchrule uninstall {flags}; test -f ~/{file}/{CLAUDE}"
        ));
    }
}

#[test]
fn what_a_killed_install_leaves_is_hidden_from_git_and_later_cleared_away() {
    for command in ["install", "uninstall"] {
        let home =
            Home::after("echo settings.local.json > .gitignore; git add -A; git commit -qm ignore");
        home.write(CLAUDE_LOCAL, PRIVATE);
        // git's config is changed once all the files are staged.
        let killer = "#!/bin/sh\ncase $* in *--replace-all*) kill -9 $PPID ;; esac\nPATH=${PATH#*:} exec git \"$@\"\n";
        home.write("../bin/git", killer);
        home.ok("! branchrule install || exit; rm ~/bin/git");
        assert_eq!(files_with_the_secret(&home).lines().count(), 2);
        assert_eq!(home.ok("git status --short -uall"), "");
        home.ok(&format!("branchrule {command}"));
        assert_eq!(
            files_with_the_secret(&home),
            format!("~/app/{CLAUDE_LOCAL}")
        );
    }
}

#[test]
fn personal_settings_that_were_added_to_our_file_stay_hidden_from_git() {
    let home = Home::after("branchrule install; git add -A; git commit -qm entries; git push -q");
    home.replace(
        CLAUDE_LOCAL,
        "{\n  \"hooks\"",
        "{\n  \"env\": {},\n  \"hooks\"",
    );
    for commands in ["branchrule uninstall", "branchrule install"] {
        let home = home.copy();
        home.ok(&format!(
            "{commands}; branchrule install; branchrule uninstall"
        ));
        assert_eq!(home.read(CLAUDE_LOCAL), "{\n  \"env\": {}\n}\n");
        assert_eq!(
            home.ok("git status --short --ignored"),
            format!("!! {CLAUDE_LOCAL}")
        );
    }
}

#[test]
fn an_uninstall_takes_the_untracked_entries_out_of_every_worktree() {
    let home = Home::after(
        "git worktree add -q -b feat/entries ../team; cd ../team; branchrule install
        git add -A; git commit -qm entries; cd ../app; branchrule install --stop-prompt
        git worktree add -q --detach ../gone; rm -r ../gone; git init -q ../gone
        cd ../gone; branchrule install; cd ../app; git worktree add -q --detach ../tree
        cd ../tree; branchrule install --agent codex; branchrule uninstall --agent claude",
    );
    assert_eq!(
        home.ok("cd; ls -d */.c*; git -C team status --short"),
        "gone/.claude\nteam/.claude"
    );
}

#[test]
fn a_broken_file_in_another_worktree_does_not_stop_an_uninstall() {
    let home = Home::with_older_git("branchrule install; git worktree add -q --detach ../tree");
    home.write("../tree/.claude/settings.json", "<<<<<<< branchrule");
    home.run("branchrule uninstall").shows(str![[r#"
status 0
--- stdout
Uninstalled:
  remove  .claude/settings.json
  remove  .claude/settings.local.json
  remove  .git/hooks/reference-transaction
  remove  .git/hooks/pre-push

Notes:
  - Entries may be left in another worktree: cannot read ~/tree/.claude/settings.json: Unexpected token on line 1 column 1

"#]]);
}

#[test]
fn nobody_is_told_to_commit_settings_that_git_ignores() {
    let home = Home::after("echo .claude > .gitignore");
    assert_snapshot(
        home.ok("branchrule install --agent cursor | grep Commit"),
        str!["- Commit the settings, so that your team has them too: git add .cursor/hooks.json"],
    );
}

#[test]
fn the_personal_file_is_ignored_where_a_link_really_puts_it() {
    let home = Home::after(
        "mkdir .agents; touch .agents/notes; ln -s .agents .claude; git add -A; git commit -qm link
        branchrule install",
    );
    assert_eq!(home.ok("git status --short"), "?? .agents/settings.json");
    home.ok("git add -A; git commit -qm entries; branchrule uninstall");
    assert_eq!(home.ok("git status --short --ignored"), "");
}

#[test]
fn the_personal_file_gets_no_formatter_of_a_checkout_and_nothing_if_it_is_tracked() {
    let home = Home::after(&format!(
        "branchrule install --formatter theirs; rm {CLAUDE_LOCAL}; branchrule install"
    ));
    assert_eq!(home.ok("grep -rl theirs .claude"), CLAUDE);
    home.ok(&format!(
        "echo {{}} > {CLAUDE_LOCAL}; git add -f {CLAUDE_LOCAL}; branchrule install; git diff --exit-code"
    ));
}

#[test]
fn tracked_entries_stay_until_their_agent_is_named() {
    let home = Home::after(
        "branchrule install --stop-prompt --agent codex; git add -A; git commit -qm entries
        echo {} > settings.json; mkdir .gemini; mv settings.json .gemini; git add -A; git commit -qm own
        branchrule install --agent gemini",
    );
    home.run("branchrule uninstall | grep stay").shows(str![[r#"
status 0
--- stdout
  - The entries in .claude/skills/branchrule-stop-prompt/.claude-plugin/plugin.json stay, because git tracks them. To remove them for everyone: branchrule uninstall --agent claude
  - The entries in .claude/settings.json stay, because git tracks them. To remove them for everyone: branchrule uninstall --agent claude
  - The entries in .codex/hooks.json stay, because git tracks them. To remove them for everyone: branchrule uninstall --agent codex

"#]]);
    assert_eq!(home.ok("git status --short --ignored"), "");
    home.ok("branchrule uninstall --agent claude; test ! -e .claude; test -e .codex/hooks.json");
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
    let install = |text: &str| {
        home.write(".codex/hooks.json", text);
        home.unchanged_by("branchrule install --agent codex")
    };
    install("{\"a\": 1,}").shows(str![[r#"
status 2
--- stderr
branchrule: cannot read ~/app/.codex/hooks.json: Trailing commas are not allowed on line 1 column 8

"#]]);
    install("{\"hooks\": []}").shows(str![[r#"
status 2
--- stderr
branchrule: cannot add to ~/app/.codex/hooks.json: its `hooks` is not an object

"#]]);
    install("{\"hooks\": {\"PreToolUse\": 1}}").shows(str![[r#"
status 2
--- stderr
branchrule: cannot add to ~/app/.codex/hooks.json: its `PreToolUse` is not a list

"#]]);
    assert_eq!(home.ok("ls .git/hooks"), "");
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
        home.ok(&format!("grep -q ' --global' ~/{file}"));
    }
    home.ok(&format!("{variables}; branchrule uninstall --global"));
    assert!(!files.iter().any(|file| home.dir.join(file).exists()));
}

const WITH_SECRET: &str = "{\n  \"env\": {\n    \"KEY\": \"sesame\"\n  }\n}\n";

const RELEASES: [&str; 3] = ["0.1.0", "0.2.0", "0.3.0"];

fn after_the_install_of(release: &str, flags: &str) -> Home {
    let home = Home::default();
    home.write(CLAUDE, WITH_SECRET);
    home.ok(&format!(
        "{}/branchrule install {flags} {ALL_AGENTS} {OPTIONS}",
        released(release).display()
    ));
    home
}

#[test]
#[ignore = "needs the released builds"]
fn the_released_entries_work_and_are_replaced_with_their_options_kept() {
    let fresh = Home::default();
    fresh.write(CLAUDE, WITH_SECRET);
    fresh.ok(&format!("branchrule install {ALL_AGENTS} {OPTIONS}"));
    for release in RELEASES {
        let home = after_the_install_of(release, "");
        let call = json!({"tool_name": "Bash", "tool_input": {"command": "git branch Nope"}});
        let event = home.event("PreToolUse", call);
        let answer = home.answer(&claude_line(&home, "PreToolUse"), &event);
        assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
        // The entries of 0.3.0 are today's.
        let is_different = diagnosis(&home, "", "Claude Code").contains("from another release");
        assert_eq!(is_different, release != "0.3.0");

        home.ok("branchrule install");
        assert_eq!(home.read(CLAUDE), fresh.read(CLAUDE), "{release}");
        // The personal file gets a formatter only from the command line.
        home.ok(&format!("branchrule install {OPTIONS}"));
        assert_eq!(home.index_and_files(), fresh.index_and_files(), "{release}");
        assert_eq!(files_with_the_secret(&home), "~/app/.claude/settings.json");
        home.ok("branchrule uninstall");
        assert_eq!(home.read(CLAUDE), WITH_SECRET);
    }
}

#[test]
#[ignore = "needs the released builds"]
fn the_released_entries_are_removed_whole() {
    for release in RELEASES {
        let home = after_the_install_of(release, "");
        home.ok("branchrule uninstall");
        assert_eq!(home.ok("ls -A"), ".claude\n.git\nlib\nnotes.txt");
        assert_eq!(home.read(CLAUDE), WITH_SECRET);
        assert_eq!(files_with_the_secret(&home), "~/app/.claude/settings.json");
    }
}

#[test]
#[ignore = "needs the released builds"]
fn the_released_global_entries_are_replaced_and_removed_whole() {
    let entries = |home: &Home| {
        home.ok("cd; cat .claude/settings.json .codex/* .cursor/* .gemini/* .copilot/hooks/*")
    };
    let fresh = Home::after(&format!(
        "branchrule install --global {ALL_AGENTS} {OPTIONS}"
    ));
    for release in RELEASES {
        let home = after_the_install_of(release, "--global");
        let removed = home.copy();
        removed.ok("branchrule uninstall --global");
        home.ok("branchrule install --global");
        assert_eq!(entries(&home), entries(&fresh), "{release}");
        home.ok("branchrule uninstall --global");
        for home in [home, removed] {
            let left = home.run("cd; find .claude .codex .cursor .gemini .copilot -type f");
            assert_eq!(left.out, "", "{release}");
        }
    }
}
