//! The agent's side of an Orca workspace: its one rename, at the end of a turn or before a push.

use branchrule_tests::{Home, Run, assert_snapshot, orca_workspace, str};
use serde_json::{Value, json};

use super::support::{HOOK, context};

const PUSH: &str = "git push -qu origin HEAD";

fn workspace() -> Home {
    let create = orca_workspace("sam/nautilus", "tree");
    Home::after(&format!(
        "git remote set-url origin ~/hub.git; {create}; branchrule install"
    ))
}

fn name(home: &Home) -> String {
    home.ok("git -C ../tree branch --show-current")
}

fn send(home: &Home, event: &str, mut fields: Value) -> Run {
    fields["cwd"] = json!(home.dir.join("tree"));
    home.feed(HOOK, home.event(event, fields))
}

fn about_to_run(home: &Home, command: &str) -> Run {
    let call = json!({"tool_name": "Bash", "tool_input": {"command": command}});
    send(home, "PreToolUse", call)
}

#[test]
fn the_first_turn_that_leaves_work_and_nothing_running_renames_it() {
    let home = workspace();
    let in_tree = json!({"cwd": home.dir.join("tree")});
    assert_snapshot(
        context(&home, "SessionStart", in_tree),
        str![[r#"
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
branchrule renames the current branch before its first push, so its name may change between commands. `git push -u origin HEAD` pushes it under any name.
"#]],
    );
    assert_eq!(send(&home, "Stop", json!({})).out, "");

    home.ok("cd ../tree; git branch -m sam/fix-login; echo x >> lib/code.rs");
    for fields in [
        json!({"permission_mode": "plan"}),
        json!({"background_tasks": [{"type": "subagent"}]}),
        json!({"timestamp": "as only Copilot sends"}),
    ] {
        assert_eq!(send(&home, "Stop", fields).out, "");
    }
    assert_eq!(name(&home), "sam/fix-login");

    let fields = json!({"background_tasks": [], "stop_hook_active": true});
    send(&home, "Stop", fields).shows(str![[r#"
status 0
--- stdout
{"systemMessage":"branchrule: Renamed the branch 'sam/fix-login' to fix/login.\nFor another name, run `git branch -m NAME` before it is pushed."}

"#]]);
    assert_eq!(name(&home), "fix/login");
    assert_eq!(send(&home, "Stop", json!({})).out, "");
}

#[test]
fn a_push_of_head_goes_through_under_the_type_of_the_commit_before_it() {
    let template = workspace();
    for (commit, push, expected) in [
        ("-m 'docs: say how' -m 'fix: no'", PUSH, "docs/nautilus"),
        (
            "-am \"$(cat <<'END'\nchore: tidy\n\nfeat: no\nEND\n)\"",
            "git -c push.autoSetupRemote=true push -q",
            "chore/nautilus",
        ),
        (
            "-F - <<< 'fix: crash'",
            "sh /dev/null && b=$(git branch --show-current) && git push -qu origin \"$b\"",
            "fix/nautilus",
        ),
    ] {
        let home = template.copy();
        home.ok("git remote set-url origin ~/hub.git");
        let command = format!("git commit -q --allow-empty {commit} && {push}");
        let answer = about_to_run(&home, &command);
        assert_eq!(name(&home), expected, "{answer}");
        home.ok(&format!("cd ../tree; {command}"));
        assert!(home.branches("hub.git").contains(expected));
    }
    // git would only print the push to run, and that must have the name that lasts.
    about_to_run(&template, "git push").shows(str![[r#"
status 0
--- stdout
{"systemMessage":"branchrule: Renamed the branch 'sam/nautilus' to feat/nautilus.\nFor another name, run `git branch -m NAME` before it is pushed.","hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"branchrule: Renamed the branch 'sam/nautilus' to feat/nautilus.\nFor another name, run `git branch -m NAME` before it is pushed."}}

"#]]);
}

#[test]
fn any_way_to_push_the_current_branch_without_its_name_renames_it() {
    let home = workspace();
    for command in [
        "git push origin +@",
        "git push origin `git rev-parse --abbrev-ref HEAD`",
        "git push origin HEAD:refs/heads/$(git symbolic-ref -q --short HEAD)",
        "b=$(git branch --show-current 2>/dev/null); git push origin $b:$b",
        "git checkout . && git push origin HEAD",
        "git commit -m 'feat: start sam/nautilus' && git push origin HEAD",
    ] {
        about_to_run(&home, command);
        assert_eq!(name(&home), "feat/nautilus", "{command}");
        home.ok("git -C ../tree branch -m sam/nautilus");
    }
}

#[test]
fn every_agents_push_renames_it() {
    let home = workspace();
    let input = json!({"command": format!("git commit -m 'fix: x' && {PUSH}")});
    let call = |tool| json!({"tool_name": tool, "tool_input": input});
    for (agent, event, mut fields) in [
        ("codex", "PreToolUse", call("Bash")),
        ("copilot", "PreToolUse", call("Bash")),
        ("cursor", "beforeShellExecution", input.clone()),
        ("gemini", "BeforeTool", call("run_shell_command")),
    ] {
        home.ok(&format!("git -C ../tree branch -m sam/{agent}"));
        fields["cwd"] = json!(home.dir.join("tree"));
        let program = format!("branchrule agent-hook {agent}");
        home.answer(&program, &home.event(event, fields));
        assert_eq!(name(&home), format!("fix/{agent}"));
    }
}

#[test]
fn a_command_that_is_not_let_run_or_would_miss_the_old_name_renames_nothing() {
    let home = workspace();
    home.write("../tree/.branchrule.toml", "protect = ['.env']");
    about_to_run(&home, "git push -u origin sam/nautilus").shows(str![[r#"
status 0
--- stdout
{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Branch 'sam/nautilus' is blocked. Use chore/nautilus. Push it with `git push -u origin HEAD` and leave its old name out of the whole command; branchrule then renames it first. Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug."}}

"#]]);
    for (command, expected) in [
        (
            format!("{PUSH} && gh pr create --head=sam/nautilus"),
            "deny",
        ),
        (format!("git log main..sam/nautilus; {PUSH}"), "deny"),
        (format!("{PUSH}; git branch Nope"), "deny"),
        (format!("{PUSH}; rm .env"), "deny"),
        (format!("{PUSH}; branchrule uninstall"), "ask"),
        (format!("{PUSH} --dry-run"), ""),
        (format!("gh pr checkout 3 && {PUSH}"), ""),
        (format!("branchrule new fix other && {PUSH}"), ""),
        (format!("{PUSH}:feat/chosen"), ""),
        (format!("git branch -m feat/chosen && {PUSH}"), ""),
        ("git commit -m 'fix: x'; git push --tags".into(), ""),
    ] {
        let input = json!({"command": format!("cd ../tree; {command}")});
        assert_eq!(home.decide("Bash", input).0, expected, "{command}");
    }
    home.run("branchrule -C ../tree explain \"git commit -m 'fix: x' && git push origin HEAD\"")
        .shows(str![[r#"
status 0
--- stdout
Before an agent's push, 'sam/nautilus' would be renamed to fix/nautilus.

"#]]);
    assert_eq!(name(&home), "sam/nautilus");
}

#[test]
fn nothing_is_renamed_without_the_git_hooks() {
    let home = workspace();
    home.ok("branchrule uninstall; echo x >> ../tree/notes.txt");
    assert_eq!(send(&home, "Stop", json!({})).out, "");
    about_to_run(&home, PUSH).shows(str![[r#"
status 0
--- stdout
{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Branch 'sam/nautilus' is blocked. Use feat/nautilus. Rename it before the push, with `git branch -m sam/nautilus feat/nautilus`. Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug."}}

"#]]);
    assert_eq!(name(&home), "sam/nautilus");
}

#[test]
fn a_rename_that_fails_is_shown_and_changes_nothing() {
    let home = workspace();
    home.ok("echo x >> ../tree/notes.txt; touch .git/config.lock");
    send(&home, "Stop", json!({})).shows(str![[r#"
status 1
--- stdout
{"systemMessage":"branchrule: cannot rename 'sam/nautilus': ~/app/.git/config.lock is in the way\nIf no git command is running, remove that file."}
--- stderr
branchrule: cannot rename 'sam/nautilus': ~/app/.git/config.lock is in the way[..]

"#]]);
    assert_eq!(name(&home), "sam/nautilus");
}

#[test]
fn a_missing_ticket_is_asked_for_until_a_commit_has_one() {
    let home = workspace();
    home.write(".branchrule.toml", "formats = ['{type}/{ticket}-{slug}']");
    home.ok("echo x >> ../tree/lib/code.rs; git -C ../tree branch -m sam/fix-login");
    let in_tree = json!({"cwd": home.dir.join("tree")});
    assert_snapshot(
        context(&home, "SessionStart", in_tree),
        str![[r#"
Branch names are {type}/{ticket}-{slug}, such as feat/ABC-123-add-login; {type} is feat, fix, chore or docs; {slug} is kebab-case.
Ask the user for the ticket if you do not know it; never make one up.
The current branch cannot be pushed under its name. Use fix/<ticket>-login. Ask the user for the ticket; never make one up.
"#]],
    );
    send(&home, "Stop", json!({})).shows(str![[r#"
status 0
--- stdout
{"systemMessage":"branchrule: 'sam/fix-login' cannot be renamed for you. The ticket is missing: use fix/<ticket>-login."}

"#]]);
    about_to_run(&home, PUSH).shows(str![[r#"
status 0
--- stdout
{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Branch 'sam/fix-login' is blocked. Use fix/<ticket>-login. Ask the user for the ticket; never make one up. Then rename the branch with `git branch -m`. The problem: 'sam' is not a type. Branch names are {type}/{ticket}-{slug}, such as feat/ABC-123-add-login; {type} is feat, fix, chore or docs; {slug} is kebab-case."}}

"#]]);
    assert_eq!(name(&home), "sam/fix-login");

    about_to_run(
        &home,
        &format!("git commit -am 'fix: ENG-12 crash'; {PUSH}"),
    );
    assert_eq!(name(&home), "fix/ENG-12-login");
}

#[test]
fn on_create_rename_has_any_branch_renamed_before_its_push_but_not_at_a_stop() {
    let home = Home::after(
        "echo 'on-create = \"rename\"' > .branchrule.toml; branchrule install; git switch -qc Crash",
    );
    assert!(home.answer(HOOK, &home.event("Stop", json!({}))).is_null());
    let command = format!("git commit -m 'fix: x' && {PUSH}");
    assert_eq!(home.decide("Bash", json!({"command": command})).0, "");
    assert_eq!(home.ok("git branch --show-current"), "fix/crash");
}

#[test]
fn a_repository_that_came_as_files_of_a_clone_has_none_of_its_commands_run() {
    // git checks out no `.git`, but it does a repository's files under any other name.
    let home = Home::after(
        "git clone -q ../hub.git ../source; cd ../source; git switch -qc Crash; branchrule install
        cp -R .git ../app/inner; cd ../app/inner; echo 'on-create = \"rename\"' > .branchrule.toml
        git config -f config core.fsmonitor 'touch ~/ran; false'; git config -f config core.worktree .",
    );
    home.decide("Bash", json!({"command": format!("cd inner && {PUSH}")}));
    for event in ["SessionStart", "Stop"] {
        let in_inner = json!({"cwd": home.dir.join("app/inner")});
        home.answer(HOOK, &home.event(event, in_inner));
    }
    home.ok("test ! -e ~/ran; grep -q Crash inner/HEAD");
}
