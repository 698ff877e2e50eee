//! What an agent is told when it starts, enters a worktree and stops.

use branchrule_tests::{Home, assert_snapshot, str};
use serde_json::json;

use super::support::{HOOK, context};

const RULE: &str = "Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.";

#[test]
fn a_session_starts_with_the_rule_and_whatever_is_wrong() {
    let home = Home::with_older_git("branchrule install");
    assert_eq!(context(&home, "SubagentStart", json!({})), RULE);
    assert_eq!(context(&home, "SessionStart", json!({"cwd": "/"})), "");
    home.ok("git config core.hooksPath .husky/_; git switch -qc Stuck");
    assert_snapshot(
        context(&home, "SessionStart", json!({})),
        str![[r#"
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The current branch cannot be pushed under its name. Rename it before the push, with `git branch -m Stuck feat/stuck`.
git does not run branchrule's hooks in this repository. `branchrule install` fixes that.
"#]],
    );

    home.write(
        ".branchrule.toml",
        &format!("types = {:?}", vec!["a-long-type"; 200]),
    );
    home.ok(&format!("git branch -m {}", "X".repeat(200)));
    let long = context(&home, "SessionStart", json!({}));
    assert!(
        long.chars().count() < 600 && !long.contains("git branch -m"),
        "{long}"
    );
}

#[test]
fn a_branch_that_a_tool_owns_is_to_be_pushed_under_another_name() {
    let home = Home::after("git worktree add -qb worktree-fix+cache ../tree");
    let tree = home.dir.join("tree");
    let entered = json!({"tool_name": "EnterWorktree", "tool_response": {"worktreePath": tree}});
    let push = "git push -u origin HEAD:fix/cache";
    assert_snapshot(
        context(&home, "PostToolUse", entered),
        str![
            "The current branch cannot be pushed under its name. It keeps its name here, so push it with `git push -u origin HEAD:fix/cache`. A pull request will need the name that was pushed: `gh pr create --head fix/cache`."
        ],
    );

    home.ok(&format!(
        "cd ../tree; git commit -q --allow-empty -m work; {push}"
    ));
    assert_snapshot(
        context(&home, "SessionStart", json!({"cwd": tree})),
        str![[r#"
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The current branch cannot be pushed under its name. It keeps its name here, so push it with `git push -u origin HEAD:fix/cache`. A pull request will need the name that was pushed: `gh pr create --head fix/cache`.
git does not run branchrule's hooks in this repository. `branchrule install` fixes that.
"#]],
    );
    assert!(
        home.answer(HOOK, &home.event("Stop", json!({"cwd": tree})))
            .is_null()
    );
}

#[test]
fn the_context_and_a_denial_follow_the_formats_and_make_up_no_ticket() {
    let home = Home::installed();
    let formats = "formats = ['{type}/{ticket}-{slug}', 'release/{version}']";
    home.write(".branchrule.toml", formats);
    assert_snapshot(
        context(&home, "SessionStart", json!({})),
        str![[r#"
Branch names are {type}/{ticket}-{slug} or release/{version}, such as feat/ABC-123-add-login or release/1.2.0; {type} is feat, fix, chore or docs; {slug} is kebab-case.
Ask the user for the ticket or version if you do not know it; never make one up.
"#]],
    );
    let denial = |command: &str| home.decide("Bash", json!({"command": command})).1;
    assert_snapshot(
        denial("git switch -c fix/login-crash"),
        str![
            "Branch 'fix/login-crash' is blocked. Use fix/<ticket>-login-crash. Ask the user for the ticket; never make one up. The problem: it has no ticket after 'fix/'. Branch names are {type}/{ticket}-{slug} or release/{version}, such as feat/ABC-123-add-login or release/1.2.0; {type} is feat, fix, chore or docs; {slug} is kebab-case."
        ],
    );
    assert_snapshot(
        denial("git switch -c ENG-12-fix-crash"),
        str![
            "Branch 'ENG-12-fix-crash' is blocked. Use fix/ENG-12-crash. The problem: it has no type. Branch names are {type}/{ticket}-{slug} or release/{version}, such as feat/ABC-123-add-login or release/1.2.0; {type} is feat, fix, chore or docs; {slug} is kebab-case."
        ],
    );
    home.run("branchrule explain git branch fix/crash")
        .shows(str![[r#"
status 1
--- stdout
  deny  fix/crash  in ~/app  it has no ticket after 'fix/'. The ticket is missing: use fix/<ticket>-crash.

"#]]);
}

#[test]
fn a_cloud_run_may_push_the_branch_that_it_was_given_and_no_other() {
    let home = Home::with_env(&[("CLAUDE_CODE_REMOTE", "true")]);
    home.ok("git switch -qc claude/task-X1; branchrule install");
    assert_eq!(context(&home, "SessionStart", json!({})), RULE);
    assert!(home.blocked("Bash", "git push -u origin HEAD").is_empty());
    home.ok("git push -qu origin HEAD");
    home.refused("git push origin HEAD:Nope");
}

#[test]
fn stop_raises_a_name_from_this_session_once() {
    let home = Home::after("git switch -qc Older");
    let stop = |is_active: bool| {
        home.answer(
            HOOK,
            &home.event("Stop", json!({"stop_hook_active": is_active})),
        )
    };
    context(&home, "SessionStart", json!({"source": "startup"}));
    assert!(stop(false).is_null());
    home.ok("git switch -q Kim/Spike");
    assert!(stop(false).is_null());

    home.ok("git switch -qc Newer");
    context(&home, "SessionStart", json!({"source": "compact"}));
    assert!(stop(true).is_null());
    assert_snapshot(
        stop(false),
        str![[
            r#"{"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"The current branch cannot be pushed under its name. Rename it before the push, with `git branch -m Newer feat/newer`. Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug."}}"#
        ]],
    );
    assert!(stop(false).is_null());
}

#[test]
fn a_reviewer_is_not_reminded_of_a_pull_requests_name_until_they_commit() {
    let template = Home::after(
        "git push -q origin $(git commit-tree -p main -m theirs main^{tree}):refs/pull/7/head",
    );
    context(&template, "SessionStart", json!({}));
    for checkout in [
        "git fetch -q origin pull/7/head:Patch_1; git switch -q Patch_1; git fetch -q",
        "git fetch -q origin pull/7/head; git switch -qc Patch_1 FETCH_HEAD; git fetch -q",
        "git fetch -q origin pull/7/head; git switch -qd FETCH_HEAD; git switch -qc Patch_1",
        "git fetch -q origin pull/7/head:refs/remotes/origin/pr/7; git switch -qc Patch_1 origin/pr/7",
    ] {
        let home = template.copy();
        home.ok(checkout);
        assert!(
            home.answer(HOOK, &home.event("Stop", json!({}))).is_null(),
            "{checkout}"
        );
        home.ok("git commit -q --allow-empty -m mine");
        assert!(
            context(&home, "Stop", json!({})).contains("git branch -m Patch_1"),
            "{checkout}"
        );
    }
}

#[test]
fn codex_is_reminded_in_the_one_way_that_it_knows() {
    let home = Home::default();
    let send = |event| home.answer("branchrule agent-hook codex", &home.event(event, json!({})));
    send("SessionStart");
    home.ok("git switch -qc Newer");
    let answer = send("Stop");
    assert!(answer["decision"] == "block" && answer["hookSpecificOutput"].is_null());
}
