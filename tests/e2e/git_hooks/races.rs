//! Worktrees that run `git branch -m` to one name at once.

use branchrule_tests::{Home, cases, names, str};

const WORKTREES: &str =
    "branchrule install; for n in 1 2 3; do git worktree add -q -b feat/w$n ~/w$n; done";

/// A hook of the user's, which keeps `w1` waiting once it has lost its old name.
const PAUSE: &str = r#"#!/bin/sh
if [ "$1" = committed ] && [ "${PWD##*/}" = w1 ] && [ ! -e ../app/.git/refs/heads/feat/w1 ]; then
    touch ~/paused
    until [ -e ~/resume ]; do sleep 0.01; done
fi
"#;

#[test]
fn a_rename_that_is_under_way_has_claimed_its_name() {
    let home = Home::default();
    home.write(".git/hooks/reference-transaction", PAUSE);
    home.ok(WORKTREES);
    home.run(
        "git -C ~/w1 branch -m feat/same & until [ -e ~/paused ]; do sleep 0.01; done
         git -C ~/w2 branch -m feat/same; touch ~/resume; wait $!",
    )
    .shows(str![[r#"
status 0
--- stderr
branchrule: the rename of 'feat/w2' is refused: another branch has just taken the name 'feat/same'.
It was stopped in git's reference-transaction hook, and 'feat/w2' keeps its name and commits.
fatal: [..]

"#]]);
    assert_eq!(
        home.ok("for n in 1 2; do git -C ~/w$n rev-parse --abbrev-ref HEAD; done"),
        "feat/same\nfeat/w2"
    );
}

#[test]
fn a_rename_with_no_rival_is_left_alone() {
    let home = Home::after(WORKTREES);
    home.run(
        "set -e; git -C ~/w3 switch -q --orphan feat/unborn; cd ~/w1
         git branch -m feat/w1; git branch -m Any_Name; git pack-refs --all
         git branch -M feat/shared; git branch -m --force feat/w3",
    )
    .shows(str![[r#"
status 0

"#]]);
    assert_eq!(
        home.branches("app"),
        names("main sam/old-way feat/w2 feat/w3")
    );
}

#[test]
#[ignore = "takes several seconds"]
fn three_at_once_all_keep_a_branch_and_leave_no_file() {
    let home = Home::after(WORKTREES);
    let files = "find .git -name logs -prune -o -name refs -prune -o -print | sort";
    let before = home.ok(files);
    for round in 0..cases(30) {
        home.ok(&format!(
            "for n in 1 2 3; do {{ git -C ~/w$n branch -m feat/same-{round} || true; }} & done; wait"
        ));
        let branches = home.ok("for n in 1 2 3; do git -C ~/w$n rev-parse --abbrev-ref HEAD; done");
        assert_eq!(names(&branches).len(), 3, "round {round}: {branches}");
    }
    assert_eq!(home.ok(files), before);
}
