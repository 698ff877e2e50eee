//! A rename beside other git commands, and beside other renames.

use std::fs::File;

use branchrule_tests::{Home, assert_snapshot, names, orca_workspace, str};
use serde_json::Value;

use super::support::{ATTACHED, plan};

#[test]
fn a_branch_in_a_rebase_or_bisect_stays_even_if_named() {
    let home = Home::after(
        "git worktree add -qb Bisecting ../tree; git -C ../tree bisect start
         git switch -qc Rebasing; git branch Stacked; git rebase -q --update-refs --exec false HEAD~ || true",
    );
    let plan = plan(&home, "Bisecting Rebasing Stacked || true");
    assert_eq!(Vec::from_iter(plan.values()), ["busy"; 3]);
}

/// The JSON of a `rename` while `command` is held in a hook, between finding its branch and setting HEAD.
fn rename_during(home: &Home, hook: &str, command: &str) -> Value {
    let json = home.ok(&format!(
        "mkdir ~/hooks; mkfifo ~/held ~/free
         echo 'case $1 in prepar*|aborted) exit; esac; if mkdir ~/once; then echo > ~/held; cat ~/free; fi' > ~/hooks/{hook}
         chmod +x ~/hooks/*; git -c core.hooksPath=$HOME/hooks {command} > /dev/null &
         cat ~/held; branchrule rename --yes --json || true; echo > ~/free; wait $!"
    ));
    serde_json::from_str(&json).unwrap()
}

#[test]
#[ignore = "waits for seconds"]
fn a_branch_that_git_is_about_to_check_out_stays() {
    for (before, hook, command) in [
        ("", "reference-transaction", "switch -c Racing"),
        ("", "reference-transaction", "checkout -qbRacing"),
        (
            "git config alias.new 'switch -c'",
            "reference-transaction",
            "new Racing",
        ),
        (
            "",
            "reference-transaction",
            "worktree add --no-track -b Racing ../tree",
        ),
        ("", "reference-transaction", "worktree add ../Racing"),
        ("git branch Racing", "post-index-change", "switch Racing"),
    ] {
        let home = Home::after(before);
        let skipped = &rename_during(&home, hook, command)["skipped"];
        let is_busy = |entry: &Value| entry["branch"] == "Racing" && entry["code"] == "busy";
        assert!(
            skipped.as_array().unwrap().iter().any(is_busy),
            "{command}: {skipped}"
        );
        home.ok("branchrule rename --yes; git worktree list | grep -F '[feat/racing]'");
    }
}

#[test]
fn a_checkout_in_another_repository_holds_nothing_up() {
    let home = Home::after("git clone -q . ../elsewhere; git branch Racing");
    let plan = rename_during(
        &home,
        "reference-transaction",
        "-C ../elsewhere switch -c Racing",
    );
    assert_eq!(plan["renames"][0]["to"], "feat/racing");
}

#[test]
#[ignore = "waits for seconds"]
fn someone_elses_lock_stops_the_whole_batch_and_stays() {
    for lock in [
        "refs/heads/sam/readme",
        "refs/heads/feat/busy-bee",
        "config",
        "packed-refs",
        "worktrees/tree/HEAD",
    ] {
        let home = Home::after(&format!("{ATTACHED}; touch .git/{lock}.lock"));
        home.unchanged_by("branchrule rename --yes > /dev/null")
            .shows(str![[r#"
status 2
--- stderr
[..]nothing was renamed: ~/app/.git/[..].lock is in the way
[..]If no git command is running, remove that file.

"#]]);
        assert_eq!(
            home.ok("find .git -name '*.lock'"),
            format!(".git/{lock}.lock")
        );
    }
}

#[test]
#[ignore = "waits for seconds"]
fn a_second_rename_is_refused_while_the_first_runs() {
    let home = Home::after("git branch A; mkdir .git/branchrule");
    let turn = File::create(home.dir.join("app/.git/branchrule/rename-turn")).unwrap();
    turn.lock().unwrap();
    home.unchanged_by("branchrule rename --yes").shows(str![[r#"
status 2
--- stderr
branchrule: another `branchrule rename` is running in this repository

"#]]);
}

#[test]
fn a_branch_made_under_the_new_name_since_the_plan_is_left_alone() {
    let home = Home::after("git branch A");
    home.write("../bin/editor", "#!/bin/sh\ngit branch feat/a A");
    let screen = home.on_terminal("GIT_EDITOR=editor branchrule rename", "e\ny\n");
    assert_snapshot(
        screen,
        str![[r#"
...
[..]in the way of 'feat/a'[..]
...
"#]],
    );
    assert_eq!(
        home.branches("app"),
        names("main feat/shared sam/old-way feat/a A")
    );
}

#[test]
fn a_hooks_rename_needs_no_lock_that_another_worktree_may_hold() {
    let home = Home::installed();
    home.ok(&format!(
        "git worktree add -q --detach ../other; {}; touch .git/{{HEAD,worktrees/other/HEAD}}.lock
         rm .git/logs/refs/heads/sam/new-idea; cd ../tree; git push -q origin HEAD || true
         git reflog feat/new-idea | grep 'branchrule: renamed'",
        orca_workspace("sam/new-idea", "tree")
    ));
    assert_eq!(
        home.ok("git -C ../tree branch --show-current"),
        "feat/new-idea"
    );
    home.run("branchrule rename --undo --yes").shows(str![[r#"
status 2
--- stderr
branchrule: there is no rename to undo

"#]]);
}
