//! git commands, with our hooks and with others.

use branchrule_tests::{Home, orca_workspace};

use crate::timing::{Subject, compare, with_branches};

/// Each piece of work: its title, its command, what prepares each run, and how many runs.
pub(crate) const WORK: [(&str, &str, &str, usize); 4] = [
    ("`git commit`", "git commit -q --allow-empty -m x", "", 200),
    (
        "`git switch -c`",
        "git switch -qc feat/new",
        "git switch -q feat/long; git branch -qD feat/new || true",
        200,
    ),
    (
        "a rebase of 20 commits",
        "git rebase -q --force-rebase main",
        "git switch -qC feat/long $(git rev-list --reverse main.. | sed -n 20p)",
        15,
    ),
    (
        "a fetch of 100 refs",
        "git fetch -q",
        "rm -rf .git/refs/remotes/origin/feat/ref-*",
        15,
    ),
];

/// The rule as a line of shell, for a hook manager to run before a push.
const BRANCH_CHECK: &str =
    "git branch --show-current | grep -Eq '^(feat|fix|chore|docs)/[a-z0-9-]+$'";

pub(crate) fn without_hooks() -> Home {
    let home = with_branches(
        "feat/ref-",
        100,
        "git switch -qc feat/long; for n in $(seq 20); do echo $n > $n; git add $n; git commit -qm $n; done
         git push -q origin 'refs/heads/feat/ref-*'",
    );
    home.add_branches("sam/task-", 16);
    home
}

fn copy_after(home: &Home, script: &str) -> Home {
    let copy = home.copy();
    copy.ok(script);
    copy
}

/// The remote has `main` already, so the commits that other rows make add nothing to send.
fn push(home: &Home) -> Subject<'_> {
    Subject::new(home, "git push -q origin main:feat/pushed")
        .after("git -C ../hub.git update-ref -d refs/heads/feat/pushed")
}

pub(crate) fn everyday_commands() {
    let bare = without_hooks();
    let [ours, push_only, forwarded] = ["", "--push-only", "--hooks-path"]
        .map(|flags| copy_after(&bare, &format!("branchrule install {flags}")));
    let empty = bare.copy();
    empty.write(".git/hooks/reference-transaction", "#!/bin/sh\n");
    for (work, command, prepare, runs) in WORK {
        let subject = |home| Subject::new(home, command).after(prepare);
        compare(
            work,
            &subject(&ours),
            "an empty hook",
            &subject(&empty),
            runs,
        );
        compare(work, &subject(&ours), "no hook", &subject(&bare), runs);
        compare(
            &format!("{work}, `--push-only`"),
            &subject(&push_only),
            "no hook",
            &subject(&bare),
            runs,
        );
        compare(
            &format!("{work}, `--hooks-path`"),
            &subject(&forwarded),
            "the plain install",
            &subject(&ours),
            runs,
        );
    }
    // The other rows turn off the `git maintenance` that git starts after each commit by default.
    let commit = |home| {
        Subject::new(
            home,
            "git -c maintenance.auto=true commit -q --allow-empty -m x",
        )
    };
    compare(
        "`git commit` with git's maintenance on, `--hooks-path`",
        &commit(&forwarded),
        "the plain install",
        &commit(&ours),
        200,
    );
    compare(
        "`git push` of a new branch",
        &push(&ours),
        "an empty hook",
        &push(&empty),
        40,
    );

    let transaction = |count: usize| {
        let script: String = (0..count)
            .map(|number| format!("create refs/heads/fix/n{number} HEAD\n"))
            .collect();
        let undo = "rm -rf .git/refs/heads/fix .git/logs/refs/heads/fix";
        Subject::new(&ours, "git update-ref --stdin")
            .given(&script)
            .after(undo)
    };
    compare(
        "a transaction of 10,000 new branches",
        &transaction(10_000),
        "of 1,000",
        &transaction(1000),
        3,
    );
}

/// A manager can check a name only at the push, so `--push-only` is the like for like.
pub(crate) fn beside_hook_managers() {
    let bare = without_hooks();
    let ours = copy_after(&bare, "branchrule install");
    let push_only = copy_after(&bare, "branchrule install --push-only");
    for (manager, file, content, set_up) in [
        (
            "lefthook",
            "lefthook.yml",
            format!("pre-push:\n  commands:\n    name:\n      run: {BRANCH_CHECK}\n"),
            "lefthook install",
        ),
        ("husky", ".husky/pre-push", BRANCH_CHECK.into(), "husky"),
    ] {
        let theirs = bare.copy();
        if theirs.run(&format!("command -v {manager}")).code != 0 {
            continue;
        }
        theirs.write(file, &content);
        theirs.ok(set_up);
        for (install, home) in [("", &ours), (", `--push-only`", &push_only)] {
            compare(
                &format!("`git push` of a new branch{install}"),
                &push(home),
                manager,
                &push(&theirs),
                40,
            );
            let commit = |home| Subject::new(home, "git commit -q --allow-empty -m x");
            compare(
                &format!("`git commit`{install}"),
                &commit(home),
                manager,
                &commit(&theirs),
                100,
            );
        }
    }
}

pub(crate) fn workspaces() {
    let home = with_branches("sam/task-", 120, "branchrule install");
    let remove =
        "git worktree remove -f ../tree || true; git branch -qD sam/otter feat/otter || true";
    let create = |name: &str| format!("git worktree add -q --no-track -b {name} ../tree main");
    compare(
        "a new Orca workspace with a bad name",
        &Subject::new(&home, &create("sam/otter")).after(remove),
        "one with a good name",
        &Subject::new(&home, &create("feat/otter")).after(remove),
        40,
    );

    let first_push = |name: &str| {
        Subject::new(&home, "git -C ../tree push -q origin HEAD").after(&format!(
            "{remove}; git -C ../hub.git update-ref -d refs/heads/feat/otter
             git update-ref -d refs/remotes/origin/feat/otter
             {}",
            orca_workspace(name, "tree")
        ))
    };
    compare(
        "a workspace's first push, which renames it",
        &first_push("sam/otter").failing(),
        "one with a good name",
        &first_push("feat/otter"),
        40,
    );
}
