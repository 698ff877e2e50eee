//! What the rename's tests share.

use std::collections::BTreeMap;

use branchrule_tests::Home;
use serde_json::Value;

/// Each branch of a plan, with its new name, or `pruned`, or the code of the reason that it stays.
pub(crate) fn plan(home: &Home, flags: &str) -> BTreeMap<String, String> {
    let json = home.ok(&format!("branchrule rename --dry-run --json {flags}"));
    let plan: Value = serde_json::from_str(&json).unwrap();
    let mut outcomes = BTreeMap::new();
    for (list, key, outcome) in [
        ("renames", "from", "to"),
        ("pruned", "branch", ""),
        ("skipped", "branch", "code"),
    ] {
        for item in plan[list].as_array().unwrap() {
            let outcome = item[outcome].as_str().unwrap_or(list);
            outcomes.insert(item[key].as_str().unwrap().into(), outcome.into());
        }
    }
    outcomes
}

/// A shell function that makes a branch with one commit, pushes it, and goes back to `main`.
pub(crate) const PUBLISH: &str = r#"publish() {
    git switch -qc $1 main; echo $1 > ${1##*/}.rs; git add -A; git commit -qm "feat: $1"
    git push -qu origin HEAD; git switch -q main
}"#;

/// The refs, worktrees and config of `app`, and the branches of `hub.git`: what an undo puts back.
pub(super) fn names_and_config(home: &Home) -> String {
    home.ok(
        "git for-each-ref --format='%(refname) %(objectname) %(symref)'; git worktree list
         git config --local --list | sort; git -C ../hub.git for-each-ref",
    )
}

/// Branches with a worktree, reflogs, config, a follower, an alias, and a name in the way of a folder.
pub(crate) const ATTACHED: &str = "
    git worktree add -q -b sam/busy-bee ../tree; git -C ../tree commit -q --allow-empty -m buzz; echo dirty >> ../tree/notes.txt
    git config branch.sam/busy-bee.description 'a # b'; git config branch.sam/busy-bee.base origin/main
    git branch -q --track feat/follower sam/busy-bee; git config branch.feat/follower.base sam/busy-bee
    git branch docs; git tag -am tag v1; git pack-refs --all; git branch sam/readme
    git symbolic-ref refs/heads/feat/alias refs/heads/sam/readme";

pub(crate) fn assert_attached_moved(home: &Home) {
    let facts = "git -C ../tree status -sb; git reflog --format=%gs feat/busy-bee | grep -v ^branchrule | grep -v ^Branch:
        git config --get-regexp 'busy-bee|follower' | sort; git reflog docs/docs docs/readme | grep -c Created; git fsck 2>&1";
    let expected = "## feat/busy-bee\n M notes.txt\ncommit: buzz\nbranch: Created from HEAD
branch.feat/busy-bee.base origin/main\nbranch.feat/busy-bee.description a # b
branch.feat/follower.base feat/busy-bee\nbranch.feat/follower.merge refs/heads/feat/busy-bee\nbranch.feat/follower.remote .\n2";
    assert_eq!(home.ok(facts), expected);
}
