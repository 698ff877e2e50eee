//! A rename in each of git's ref stores, while worktrees commit as fast as they can.

use branchrule_tests::{Home, names};

use super::faults::{FULL_DISK, KILL, LEFTOVERS, MAIN_CALLS, at_every_step_after};

/// Starts a loop in each worktree that notes each commit which git says it has made. It returns
/// once each has made one.
const START_COMMITTING: &str = r#"for n in 1 2; do
        (set +e; trap - ERR; cd ~/w$n; i=0; while [ -d ~ ] && [ ! -e ~/stop ] && [ $((i += 1)) -lt 3000 ]; do
            git commit -q --allow-empty -m "fix: $i" && echo "fix: $i" >> ~/made$n
        done; touch ~/stopped$n) < /dev/null > /dev/null 2>&1 &
    done
    for n in 1 2; do until [ -e ~/made$n ] || [ -e ~/stopped$n ]; do sleep 0.01; done; done"#;

const STOP_COMMITTING: &str =
    "touch ~/stop; until [ -e ~/stopped1 ] && [ -e ~/stopped2 ]; do sleep 0.01; done";

const RENAMED: &str = "main feat/shared sam/old-way feat/idle feat/idler fix/w1 fix/w2";

fn with_worktrees(home: Home) -> Home {
    home.ok("git branch sam/idle; git branch sam/idler
        for n in 1 2; do git worktree add -qb sam/w$n ~/w$n; git -C ~/w$n commit -q --allow-empty -m 'fix: it'; done");
    home
}

fn shared() -> Home {
    with_worktrees(Home::after("git init -q --shared=group"))
}

/// Before git 2.45, this has the usual store.
fn reftable() -> Home {
    with_worktrees(Home::with_env(&[("GIT_DEFAULT_REF_FORMAT", "reftable")]))
}

fn assert_every_commit_is_kept(home: &Home) {
    home.ok(STOP_COMMITTING);
    // In a reftable, these two have waited for the work to stop.
    home.ok("for n in 1 2; do branchrule rename $(git -C ~/w$n branch --show-current); done");
    assert_eq!(home.ok(LEFTOVERS), "");
    assert_eq!(
        home.ok("git branch --format='%(refname:short)' --list 'sam/*'"),
        "sam/old-way"
    );
    for n in [1, 2] {
        let kept = home.ok(&format!(
            "git -C ~/w{n} log --reverse --format=%s main.. | sed 1d"
        ));
        assert_eq!(kept, home.read(&format!("../made{n}")).trim_end());
    }
}

/// A rename can lose the race for a lock, and then says so and changes nothing.
const RENAME: &str =
    "branchrule rename --yes || branchrule rename --yes || branchrule rename --yes";

#[test]
fn no_commit_is_lost_in_any_store() {
    for template in [with_worktrees(Home::default()), shared(), reftable()] {
        let home = template.copy();
        home.ok(&format!(
            "{START_COMMITTING}; for round in 1 2 3; do {RENAME}; branchrule rename --undo --yes || true; done; {RENAME}"
        ));
        assert_every_commit_is_kept(&home);
        assert_eq!(home.branches("app"), names(RENAMED));
    }
}

fn survives_faults(template: &Home) {
    for (fault, calls) in [(KILL, MAIN_CALLS), (FULL_DISK, &["fsync", "/^rename"])] {
        let command = "branchrule rename --yes";
        at_every_step_after(template, START_COMMITTING, command, calls, fault, |home| {
            home.ok(RENAME);
            assert_every_commit_is_kept(home);
            // An error frees the locks, so a commit can land while a branch has both its names.
            if fault == KILL {
                assert_eq!(home.branches("app"), names(RENAMED));
            }
        });
    }
}

#[test]
#[ignore = "needs strace"]
fn no_fault_loses_a_commit_in_the_usual_store() {
    survives_faults(&with_worktrees(Home::default()));
}

#[test]
#[ignore = "needs strace"]
fn no_fault_loses_a_commit_in_a_shared_repository() {
    survives_faults(&shared());
}

#[test]
#[ignore = "needs strace"]
fn no_fault_loses_a_commit_in_a_reftable() {
    survives_faults(&reftable());
}

/// The lock on HEAD stands for a commit that has yet to lock its branch.
#[test]
fn a_rename_that_waits_for_a_head_does_not_hold_its_branch() {
    let home = with_worktrees(Home::default());
    home.ok("touch .git/worktrees/w1/HEAD.lock
        branchrule rename --yes > /dev/null & rename=$!
        until [ -e .git/HEAD.lock ]; do kill -0 $rename; sleep 0.01; done; kill -STOP $rename
        trap 'kill -CONT $rename 2> /dev/null || true' EXIT
        test ! -e .git/refs/heads/sam/w1.lock
        git worktree add -q --detach ~/late; git -C ~/late symbolic-ref HEAD refs/heads/sam/idle
        rm .git/worktrees/w1/HEAD.lock; kill -CONT $rename; wait $rename");
    assert_eq!(home.ok("git -C ~/late branch --show-current"), "feat/idle");
}
