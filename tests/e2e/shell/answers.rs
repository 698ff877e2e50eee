//! What the hook answers about a command, where that needs the whole program or a real run.

use branchrule_tests::{Home, assert_snapshot, str};
use serde_json::json;

#[track_caller]
fn decide(home: &Home, command: &str) -> (String, String) {
    home.decide("Bash", json!({"command": command}))
}

/// The command between backticks in a denial.
#[track_caller]
fn command_in(denial: &str) -> &str {
    denial.split('`').nth(1).expect(denial)
}

#[test]
fn a_denial_lists_each_name_with_its_own_suggestion_then_the_rule() {
    let command = "git branch sam/x; git branch X && git push origin X; git branch sam/issue-${N}";
    let expected = "Branch 'sam/x' is blocked. Use feat/x. Branch 'X' is blocked. Use feat/x-2. \
        Branch 'sam/issue-…' is blocked. Use feat/issue-${N}. \
        Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.";
    assert_eq!(
        decide(&Home::default(), command),
        ("deny".into(), expected.into())
    );
}

#[test]
fn nothing_is_run_and_no_secret_of_the_environment_reaches_a_message() {
    let home = Home::with_env(&[("TOKEN", "Hunter2")]);
    let (decision, reason) = decide(&home, "git branch x/$TOKEN; git branch \"$(touch ~/ran)\"");
    assert!(
        decision == "deny" && !reason.to_lowercase().contains("hunter2"),
        "{reason}"
    );
    home.ok("test ! -e ~/ran");
}

#[test]
fn the_rename_that_a_denied_push_offers_lets_it_pass() {
    let home = Home::after("git switch -qc Unpushed");
    let (_, denial) = decide(&home, "git push -u origin HEAD");
    let rename = command_in(&denial);
    assert_eq!(rename, "git branch -m Unpushed feat/unpushed");
    assert_eq!(
        decide(&home, &format!("{rename} && git push -u origin HEAD")).0,
        ""
    );
}

#[test]
fn a_branch_that_a_tool_owns_is_pushed_under_the_same_good_name_each_time() {
    let home = Home::after("git switch -qc claude/tidy-menu");
    for _ in 0..2 {
        home.ok("git commit -q --allow-empty -m more");
        let (_, denial) = decide(&home, "git push origin HEAD");
        let push = command_in(&denial);
        assert_eq!(push, "git push -u origin HEAD:feat/tidy-menu");
        assert_eq!(decide(&home, push).0, "");
        home.ok(push);
    }
}

#[test]
fn a_push_of_a_name_that_a_teammate_has_changed_points_to_the_new_one() {
    let home = Home::after(
        "git switch -qc sam/login; git commit -q --allow-empty -m work; git push -qu origin HEAD
        git -C ../hub.git branch -m sam/login feat/login; git fetch -qp",
    );
    let (_, denial) = decide(&home, "git push origin HEAD");
    assert_snapshot(
        &denial,
        str![
            "Branch 'sam/login' is blocked. Use feat/login. On 'origin', 'sam/login' is now feat/login. Rename it before the push, with `git branch -m sam/login feat/login && git branch -u origin/feat/login feat/login`. Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug."
        ],
    );
    home.ok(command_in(&denial));
    assert_eq!(
        home.ok("git rev-parse --abbrev-ref @{u}"),
        "origin/feat/login"
    );
}

#[test]
fn written_files_reach_the_guard_however_many_there_are() {
    let home = Home::after("echo 'protect = [\".env\"]' > .branchrule.toml; touch .env");
    for (command, expected) in [
        ("rm -f .env*", "deny"),
        ("for i in {1..3000}; do : > a$i; done; rm .env", "deny"),
        ("rm -f .branch*", "ask"),
        (
            "git rm --cached .env; cp -t lib notes.txt .env.example; rm -rf *",
            "",
        ),
    ] {
        assert_eq!(decide(&home, command).0, expected, "{command}");
    }
}

#[test]
fn core_hooks_path_is_questioned_in_another_repository_once_our_hooks_are_there() {
    let home = Home::after("git init -q ../other");
    let command = "git -C ../other config core.hooksPath .husky";
    assert_eq!(decide(&home, command).0, "");
    home.ok("cd ../other; branchrule install");
    assert_eq!(decide(&home, command).0, "ask");
}

#[test]
fn past_a_limit_a_bad_name_is_still_denied_and_the_user_is_asked_only_about_git() {
    let home = Home::default();
    let endless = format!("echo {}", "{a,b}".repeat(50));
    let (decision, reason) = decide(&home, &format!("{endless}; git status"));
    assert_eq!(decision, "ask");
    assert_snapshot(
        reason,
        str![
            "branchrule could not read all of this command, which is past the expansion limit of 100000 words."
        ],
    );
    assert_eq!(decide(&home, &format!("{endless}; digit")).0, "");
    assert_eq!(
        decide(&home, &format!("git branch Nope; {endless}")).0,
        "deny"
    );
}

#[test]
fn a_commit_opens_no_repository_and_debug_says_what_was_seen() {
    let home = Home::after("echo '[broken' >> .git/config");
    let run = |command: &str| {
        let input = json!({"tool_name": "Bash", "tool_input": {"command": command}});
        home.feed(
            "BRANCHRULE_DEBUG=1 branchrule claude-hook",
            home.event("PreToolUse", input),
        )
    };
    run("git add -A && git commit -m \"$(date)\"").shows(str![[r#"
status 0
--- stderr
branchrule (debug): Claude Code in ~/app: PreToolUse Bash
branchrule (debug): git would run in ~/app
branchrule (debug): date would run in ~/app
branchrule (debug): git would run in ~/app
branchrule (debug): nothing to say

"#]]);
    assert_eq!(run("git branch Nope").code, 1);
}

#[test]
fn explain_shows_each_branch_its_repository_and_why() {
    let command = "git switch Kim/Spike; git branch fix/a && git push origin HEAD:Nope";
    let run = Home::default().run(&format!("branchrule explain '{command}'"));
    run.shows(str![[r#"
status 1
--- stdout
  pass  fix/a  in ~/app           it meets the rule.
  deny  Nope   pushed from ~/app  it has no type. Use feat/nope.

"#]]);
}

#[test]
fn github_may_name_an_issues_branch_only_if_the_rule_takes_such_names() {
    let home = Home::default();
    let (_, reason) = decide(&home, "gh issue develop 18 --checkout");
    assert_snapshot(
        reason,
        str![
            "Branch '18-issue-title' is blocked. GitHub would choose such a name. Add `--name` with one that meets the rule. Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug."
        ],
    );
    home.write(".branchrule.toml", "formats = ['{user}/{slug}']");
    assert_eq!(decide(&home, "gh issue develop '#18'").0, "deny");
    for rule in ["formats = ['{issue}-{slug}']", "allow = ['[0-9]*']"] {
        home.write(".branchrule.toml", rule);
        assert_eq!(decide(&home, "gh issue develop 18").0, "", "{rule}");
    }
}
