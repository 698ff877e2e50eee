//! What has happened between a kill and the run that finishes the batch.
#![cfg(unix)]

use branchrule_tests::{Home, names};

use super::stores::THROUGH_GIT;
use super::support::{PUBLISH, names_and_config};

/// Runs a rename that is killed in one of the hooks of `app` or `hub.git`.
fn kill_in(home: &Home, hook: &str, flags: &str) {
    home.write(hook, "#!/bin/sh\nkill -9 $(cat ~/pid); exit 1");
    // The spare pipe stays open until the push has ended too.
    home.run(&format!(
        "sh -c 'echo $$ > ~/pid; exec branchrule rename --yes {flags}' 9>&1"
    ));
    home.ok(&format!(
        "test -f .git/branchrule/rename-pending.json; rm {hook}"
    ));
}

const BEFORE_THE_PUSH: &str = ".git/hooks/pre-push";
const AFTER_THE_PUSH: &str = "../hub.git/hooks/post-receive";

#[test]
fn a_request_that_was_opened_since_the_kill_is_not_closed() {
    let home = Home::default();
    kill_in(&home, BEFORE_THE_PUSH, "--remote");
    home.ok("git push -q origin sam/old-way:refs/pull/1/head; branchrule rename --yes");
    assert!(home.branches("hub.git").contains("sam/old-way"));
    assert!(home.branches("app").contains("sam/old-way"));
}

#[test]
fn without_forge_still_holds_but_for_a_branch_with_a_new_request() {
    let home = Home::after(&format!(
        "{PUBLISH}; publish sam/free; publish sam/asked; git push -q origin main~:refs/pull/1/head"
    ));
    let before = names_and_config(&home);
    kill_in(
        &home,
        BEFORE_THE_PUSH,
        "--remote --without-forge sam/free sam/asked",
    );
    home.ok("git push -q origin sam/asked:refs/pull/2/head; branchrule rename --yes");
    let there = "main feat/shared sam/old-way Kim/Spike feat/free sam/asked";
    assert_eq!(home.branches("hub.git"), names(there));

    // An undo needs no flag here, and neither does the run that finishes it.
    home.ok("git push -q origin :refs/pull/2/head");
    kill_in(&home, BEFORE_THE_PUSH, "--undo");
    home.ok("branchrule rename --yes");
    assert_eq!(names_and_config(&home), before);
}

#[test]
fn a_name_that_a_stranger_has_taken_since_the_kill_stays() {
    let home = Home::after(&format!("{PUBLISH}; publish sam/lint"));
    kill_in(&home, BEFORE_THE_PUSH, "--remote sam/lint");
    home.ok(
        "git -C ../hub.git branch -f sam/lint $(git -C ../hub.git commit-tree -m hers -p main main^{tree})
         branchrule rename --yes",
    );
    assert!(home.branches("hub.git").contains("sam/lint"));
}

#[test]
fn git_branch_move_waits_to_be_given_the_name_again() {
    for hook in [BEFORE_THE_PUSH, AFTER_THE_PUSH] {
        let home = Home::after(&format!(
            "{THROUGH_GIT}; {PUBLISH}; publish sam/lint; git worktree add -q ../tree sam/lint"
        ));
        let branches = "git -C ../tree status -sb";
        kill_in(&home, hook, "--remote sam/lint");
        home.ok("branchrule rename --yes");
        assert!(home.ok(branches).starts_with("## sam/lint"));
        home.ok("branchrule rename --remote sam/lint");
        assert_eq!(home.ok(branches), "## feat/lint...origin/feat/lint");

        let home = Home::after(&format!(
            "{THROUGH_GIT}; {PUBLISH}; publish sam/lint; git worktree add -q ../tree sam/lint
             branchrule rename --remote sam/lint"
        ));
        kill_in(&home, hook, "--undo feat/lint");
        assert_eq!(home.run("branchrule rename --undo --yes").code, 1);
        assert!(home.ok(branches).starts_with("## feat/lint"));
        home.ok("branchrule rename --undo feat/lint");
        assert_eq!(home.ok(branches), "## sam/lint...origin/sam/lint");
    }
}
