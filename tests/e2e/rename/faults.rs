//! A rename that is killed, interrupted or out of disk at each of its steps.

use std::cell::Cell;

use branchrule_tests::{Home, names, orca_workspace, released, str};
use serde_json::json;

use super::prune::with_a_squashed_branch;
use super::support::{ATTACHED, assert_attached_moved, names_and_config};
use super::teammates::{after_the_leads_rename, assert_follows};

pub(super) const KILL: &str = "signal=KILL";
pub(super) const FULL_DISK: &str = "error=ENOSPC";

/// The calls that change the disk, and the one that waits for git.
const EVERY_CALL: &[&str] = &[
    "write", "fsync", "/^link", "/^unlink", "/^rename", "/^mkdir", "/^rmdir", "wait4",
];

/// The calls at which something can first be seen, or room is needed.
pub(super) const MAIN_CALLS: &[&str] = &["fsync", "/^rename", "/^unlink", "wait4"];

pub(super) const LEFTOVERS: &str =
    "find .git -name branchrule -prune -o '(' -name '*.lock' -o -name '.branchrule*' ')' -print";

/// Runs a command again and again, each time with a fault injected at its next one of these calls.
fn at_every_step(
    template: &Home,
    command: &str,
    calls: &[&str],
    fault: &str,
    check: impl Fn(&Home),
) {
    at_every_step_after(template, "", command, calls, fault, check);
}

/// Like [`at_every_step`], with a script that runs just before the command.
pub(super) fn at_every_step_after(
    template: &Home,
    first: &str,
    command: &str,
    calls: &[&str],
    fault: &str,
    check: impl Fn(&Home),
) {
    let mut faults = 0;
    for call in calls {
        for step in 1.. {
            let home = template.copy();
            // The spare pipe stays open until any git that the command started has ended too.
            home.run(&format!(
                "{first}\nstrace -o ~/trace -e trace={call} -e inject={call}:{fault}:when={step} {command} 9>&1"
            ));
            check(&home);
            let trace = home.read("../trace");
            if !["INJECTED", "SIGKILL", "SIGINT"]
                .iter()
                .any(|sign| trace.contains(sign))
            {
                break;
            }
            faults += 1;
        }
    }
    assert!(faults > 3, "strace injected only {faults} faults");
}

fn assert_no_head_is_stranded(home: &Home) {
    let worktrees = home.ok("git worktree list");
    assert!(!worktrees.contains(" 0000000 "), "{worktrees}");
}

#[test]
#[ignore = "needs strace"]
fn a_killed_run_loses_nothing_and_is_finished_by_the_next() {
    let template = Home::after(&format!(
        "{ATTACHED}; git rev-parse main > .git/refs/heads/main.lock"
    ));
    let commits = template.ok("git rev-list --branches");
    at_every_step(
        &template,
        "branchrule rename --yes",
        EVERY_CALL,
        KILL,
        |home| {
            assert_eq!(home.ok("git rev-list --branches 2> /dev/null"), commits);
            assert_no_head_is_stranded(home);
            home.ok("branchrule rename --yes");
            assert_attached_moved(home);
            assert_eq!(home.ok("git reflog feat/busy-bee | grep -c renamed"), "1");
            assert_eq!(home.ok(LEFTOVERS), ".git/refs/heads/main.lock");
        },
    );
}

#[test]
#[ignore = "needs strace"]
fn a_disk_that_fills_loses_nothing() {
    let template = Home::after(ATTACHED);
    at_every_step(
        &template,
        "branchrule rename --yes",
        EVERY_CALL,
        FULL_DISK,
        |home| {
            assert_no_head_is_stranded(home);
            assert_eq!(home.ok(LEFTOVERS), "");
            home.ok("branchrule rename --yes");
            assert_attached_moved(home);
        },
    );
}

#[test]
#[ignore = "needs strace"]
fn a_lock_that_cannot_be_removed_is_reported_and_cleared_by_the_next_run() {
    let home = Home::after(ATTACHED);
    home.run(
        "strace -o /dev/null -P ~/app/.git/HEAD.lock -e trace=/^unlink -e inject=/^unlink:error=EIO \
         branchrule rename --yes > /dev/null",
    )
    .shows(str![[r#"
status 2
--- stderr
branchrule: the rename stopped halfway and lost nothing: cannot remove ~/app/.git/HEAD.lock: Input/output error (os error 5)
To finish it, run: branchrule rename

"#]]);
    assert_eq!(home.ok(LEFTOVERS), ".git/HEAD.lock");
    home.ok("branchrule rename --yes");
    assert_attached_moved(&home);
    assert_eq!(home.ok(LEFTOVERS), "");
}

#[test]
#[ignore = "needs strace"]
fn ctrl_c_leaves_no_lock() {
    let (template, calls) = (Home::after(ATTACHED), ["fsync", "/^link", "/^rename"]);
    at_every_step(
        &template,
        "branchrule rename --yes",
        &calls,
        "signal=INT",
        |home| {
            assert_eq!(home.ok(LEFTOVERS), "");
            home.ok("branchrule rename --yes");
            assert_attached_moved(home);
        },
    );
}

#[test]
#[ignore = "needs strace"]
fn pruning_and_renaming_on_both_sides_is_finished_and_can_still_be_undone() {
    let template = with_a_squashed_branch();
    template.ok("git worktree add -q ../tree sam/old-way");
    let before = names_and_config(&template);
    let command = "branchrule rename --prune --remote --yes";
    for fault in [KILL, FULL_DISK] {
        at_every_step(&template, command, MAIN_CALLS, fault, |home| {
            home.ok(&format!("{command}; git rev-parse feat/old-way@{{u}}"));
            assert_eq!(home.ok(LEFTOVERS), "");
            assert_eq!(home.branches("app"), names("main feat/shared feat/old-way"));
            assert_eq!(
                home.branches("hub.git"),
                names("main feat/shared feat/old-way Kim/Spike")
            );
            home.ok("git reflog expire --expire=now --all; git gc -q --prune=now; branchrule rename --undo --yes");
            assert_eq!(names_and_config(home), before);
        });
    }
}

#[test]
#[ignore = "needs strace"]
fn a_killed_undo_of_a_pruning_is_finished() {
    let template = with_a_squashed_branch();
    let before = names_and_config(&template);
    template.ok("branchrule rename --prune --remote --yes");
    at_every_step(
        &template,
        "branchrule rename --undo --yes",
        MAIN_CALLS,
        KILL,
        |home| {
            home.run("branchrule rename --undo --yes");
            assert_eq!(names_and_config(home), before);
        },
    );
}

#[test]
#[ignore = "needs strace"]
fn following_a_teammate_is_finished() {
    let template = after_the_leads_rename("sam/login");
    template.ok("git fetch -qp");
    for fault in [KILL, FULL_DISK] {
        at_every_step(
            &template,
            "branchrule rename --yes",
            MAIN_CALLS,
            fault,
            |home| {
                assert_no_head_is_stranded(home);
                home.ok("branchrule rename --yes");
                assert_eq!(home.ok(LEFTOVERS), "");
                assert_follows(home, "feat/login");
            },
        );
    }
}

/// What an agent does next, each of which must get a killed rename out of git's way.
fn agent_goes_on(home: &Home, step: usize) {
    let cwd = home.dir.join("tree");
    let commit = json!({"command": "git commit -m next"});
    let event = match step % 2 {
        0 => home.event(
            "PreToolUse",
            json!({"cwd": cwd, "tool_name": "Bash", "tool_input": commit}),
        ),
        _ => home.event("Stop", json!({"cwd": cwd})),
    };
    home.answer("branchrule claude-hook", &event);
    assert_eq!(home.ok(LEFTOVERS), "");
    home.ok("git -C ../tree commit -q --allow-empty -m 'fix: next'");
}

#[test]
#[ignore = "needs strace"]
fn a_killed_hook_is_cleared_by_the_agents_next_git_command_or_turn() {
    let template = Home::after(&format!(
        r#"branchrule install; {}; git -C ../tree commit -q --allow-empty -m 'fix: it'
         echo '{{"hook_event_name": "Stop", "session_id": "1"}}' > ../stop"#,
        orca_workspace("sam/login", "tree")
    ));
    let hook = "env -C ../tree branchrule claude-hook < ../stop";
    let step = Cell::new(0);
    at_every_step(&template, hook, EVERY_CALL, KILL, |home| {
        assert_eq!(home.ok("git -C ../tree log -1 --format=%s"), "fix: it");
        agent_goes_on(home, step.replace(step.get() + 1));
        let facts =
            "cd ../tree; git branch --list '*/login' | wc -l; name=$(git branch --show-current)
            git config branch.$name.base; git reflog $name | grep -c ': fix: '";
        assert_eq!(home.ok(facts), "1\nrefs/remotes/origin/main\n2");
        home.ok("test ! -e .git/branchrule/rename-pending-hook.json");
    });
}

#[test]
#[ignore = "needs strace"]
fn a_killed_batch_is_cleared_by_an_agent_too_and_can_still_be_undone() {
    let template = Home::after(&format!(
        "{ATTACHED}; git branch First; branchrule rename First"
    ));
    let (command, step) = ("branchrule rename --yes", Cell::new(0));
    at_every_step(
        &template,
        command,
        &["/^rename", "/^unlink"],
        KILL,
        |home| {
            agent_goes_on(home, step.replace(step.get() + 1));
            home.ok(&format!("{command}; branchrule rename --undo --yes"));
            assert_eq!(
                home.ok("git log -2 --format=%s sam/busy-bee"),
                "fix: next\nbuzz"
            );
            assert!(home.branches("app").contains("feat/first"));
        },
    );
}

#[test]
#[ignore = "needs strace and the released build"]
fn a_released_programs_killed_run_is_finished_and_undone() {
    let template = with_a_squashed_branch();
    let before = names_and_config(&template);
    for (version, flags) in [
        ("0.1.0", "--remote"),
        ("0.2.0", "--remote --prune"),
        ("0.3.0", "--remote --prune"),
    ] {
        let rename = format!("branchrule rename {flags} --yes sam/done");
        let command = format!("'{}'/{rename}", released(version).display());
        at_every_step(&template, &command, &["/^rename"], KILL, |home| {
            home.run(&rename);
            assert!(!home.branches("app").contains("sam/done"));
            assert_eq!(home.ok(LEFTOVERS), "");
            home.ok("git gc -q --prune=now; branchrule rename --undo --yes");
            assert_eq!(names_and_config(home), before);
        });
    }
}
