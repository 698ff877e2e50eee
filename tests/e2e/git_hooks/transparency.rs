//! With the hooks installed, git does and prints what it would without them.

use branchrule_tests::{Home, cases};
use fastrand::Rng;

/// `NEW` is a good new name, `OLD` any name that may exist, and `FILE` one of a few files.
const STEPS: &[&str] = &[
    "echo STEP >> FILE",
    "echo STEP >> FILE; git add -f FILE",
    "echo STEP >> FILE; git add -A; git commit -m STEP",
    "echo STEP >> FILE; git add -f FILE; git commit -m STEP",
    "git rm -f FILE",
    "git rm --cached FILE; git commit -m STEP",
    "git update-index --assume-unchanged FILE",
    "git sparse-checkout set lib",
    "git sparse-checkout disable",
    "git commit --amend --allow-empty -m STEP",
    "git switch -c NEW",
    "git checkout -b NEW OLD",
    "git branch NEW OLD",
    "git switch OLD",
    "git switch --detach OLD",
    "git checkout -B sam/old-way",
    "git branch -f sam/old-way OLD",
    "git branch -m OLD NEW",
    "git branch -D OLD",
    "git reset --hard OLD",
    "git reset --soft HEAD~",
    "git merge OLD || git merge --abort",
    "git rebase -q OLD || git rebase --abort",
    "git cherry-pick OLD || git cherry-pick --abort",
    "git stash",
    "git stash branch NEW",
    "git tag Tag_STEP",
    "git push -qf origin OLD",
    "git pull -q --ff-only",
    "git fetch --prune",
    "git worktree add -b NEW ../tree-STEP",
    "git pack-refs --all",
    "git gc -q",
];

const BAD_STEPS: &[&str] = &[
    "git branch Bad_STEP OLD",
    "git checkout -b Bad_STEP OLD",
    "git checkout -b Bad_STEP HEAD~",
    "git checkout -f -b Bad_STEP OLD",
    "git checkout -m -b Bad_STEP OLD",
    "git switch -c Bad_STEP OLD",
    "git switch -c Bad_STEP",
    "git worktree add ../Bad_STEP",
    "git push origin OLD:Bad_STEP",
];

/// `main` gets a submodule, an ignored file and a folder, none of which the other branches have.
const SET_UP: &str = "git submodule -q add ../hub.git sub; mkdir far; echo far > far/file
    git add -A; git commit -qm more; echo .env > .git/ignored; git config core.excludesFile .git/ignored";

/// An editor's `git status`, at the worst moment: when the index has moved, and HEAD has not.
const EDITOR: &str =
    "#!/bin/sh\n[ -n \"$EDITING\" ] || EDITING=1 git status > /dev/null 2>&1; exit 0";

const REFS: &str =
    "git for-each-ref; git -C ../hub.git for-each-ref; git worktree list; git stash list";

fn step(rng: &mut Rng, forms: &[&str], number: usize) -> String {
    let old = [
        "main",
        "feat/shared",
        "sam/old-way",
        "Kim/Spike",
        "feat/n0",
        "feat/n1",
        "feat/n2",
    ];
    let files = ["notes.txt", ".env", "a", "far/file"];
    forms[rng.usize(..forms.len())]
        .replace("NEW", &format!("feat/n{}", rng.u8(..3)))
        .replace("OLD", old[rng.usize(..old.len())])
        .replace("FILE", files[rng.usize(..files.len())])
        .replace("STEP", &number.to_string())
}

/// A bad name is refused with nothing changed, or git does all that it would alone.
fn take_bad_step(hooked: &Home, plain: &Home, command: &str) {
    let before = hooked.state();
    let run = hooked.run(command);
    if run.err.contains("is refused") {
        assert_eq!(hooked.state(), before, "{command}");
        return;
    }
    assert_eq!(plain.run(command).code, run.code, "{command}: {}", run.err);
    assert_eq!(
        hooked.index_and_files(),
        plain.index_and_files(),
        "{command}"
    );
}

#[test]
fn everyday_sequences_end_the_same_and_a_bad_name_loses_nothing() {
    const DATE: &str = "2026-01-01T00:00:00Z";
    let template = Home::with_env(&[("GIT_AUTHOR_DATE", DATE), ("GIT_COMMITTER_DATE", DATE)]);
    template.ok(SET_UP);
    template.write(".git/hooks/post-index-change", EDITOR);
    for seed in 0..cases(2) {
        let rng = &mut Rng::with_seed(seed);
        let (plain, hooked) = (template.copy(), template.copy());
        let flags = if seed % 2 == 0 { "" } else { "--hooks-path" };
        hooked.ok(&format!("branchrule install {flags}; rm -r .claude"));
        for number in 0..50 {
            if rng.u8(..4) == 0 {
                take_bad_step(&hooked, &plain, &step(rng, BAD_STEPS, number));
            }
            let command = step(rng, STEPS, number);
            assert_eq!(
                hooked.run(&command),
                plain.run(&command),
                "seed {seed}: {command}"
            );
        }
        assert_eq!(
            hooked.index_and_files(),
            plain.index_and_files(),
            "seed {seed}"
        );
        assert_eq!(hooked.ok(REFS), plain.ok(REFS), "seed {seed}");
    }
}

#[test]
#[ignore = "takes several seconds"]
fn sixteen_processes_at_once_lose_no_commit() {
    let home = Home::after(
        "branchrule install; for n in $(seq 16); do git worktree add -qb feat/w$n ../w$n; done",
    );
    home.ok(
        "retry() { for try in $(seq 200); do \"$@\" && return; sleep 0.02; done; return 1; }
         work() {
             cd ../w$1
             for round in 1 2 3; do
                 git branch Refused_$1 && return 1
                 BRANCHRULE_SKIP=1 retry git switch -qC sam/w$1-$round HEAD
                 retry git commit -q --allow-empty -m done-$1-$round
                 branchrule rename --yes || true
             done
         }
         for n in $(seq 16); do work $n & pids+=($!); done
         for pid in ${pids[@]}; do wait $pid; done",
    );
    home.ok("branchrule rename --yes --local; branchrule check --all; git fsck --strict");
    assert_eq!(
        home.ok("git log --branches --format=%s | grep ^done- | sort -u | wc -l"),
        "48"
    );
    assert_eq!(
        home.ok("for n in $(seq 16); do git -C ../w$n rev-list --count HEAD; done | sort -u"),
        "5"
    );
    assert_eq!(home.ok("find .git/refs .git/worktrees -name '*.lock'"), "");
}
