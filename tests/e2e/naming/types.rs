//! Which commits are a branch's own, and so choose its type.

use branchrule_tests::Home;
use serde_json::Value;

const COMMIT: &str = r#"commit() { git commit -q --allow-empty -m "$1"; }; "#;

/// The name that a hook would give `sam/otter`.
fn name_for_one(home: &Home) -> Value {
    let printed = home.run("branchrule check --json sam/otter").out;
    serde_json::from_str::<Value>(&printed).unwrap()["names"][0]["suggestion"].take()
}

/// The name that a batch would give it.
fn name_in_a_batch(home: &Home) -> Value {
    let printed = home.ok("branchrule rename --dry-run --json sam/otter");
    serde_json::from_str::<Value>(&printed).unwrap()["renames"][0]["to"].take()
}

/// Puts so many `feat` commits on `main`.
fn add_features(home: &Home, count: usize) {
    let commit =
        "commit refs/heads/main\ncommitter Kim <kim@example.com> 1 +0000\ndata 8\nfeat: x\n";
    let stream = format!(
        "{commit}from refs/heads/main^0\n{}",
        commit.repeat(count - 1)
    );
    assert_eq!(home.feed("git fast-import --quiet", stream).code, 0);
}

#[test]
fn what_came_from_the_default_branch_is_not_a_branchs_own() {
    let template = Home::after(&format!(
        "{COMMIT} commit 'feat: before'; git switch -qc sam/otter; commit 'fix: own'
         git switch -q main; echo new > lib/new.rs; git add -A; commit 'feat: later'
         commit 'feat: latest'; git switch -q sam/otter"
    ));
    for (script, expected) in [
        ("true", "fix/otter"),
        ("git merge -q --no-edit main; commit 'docs: x'", "fix/otter"),
        ("git rebase -q main", "fix/otter"),
        ("git rebase -q main~1", "fix/otter"),
        ("commit 'docs: x'; git rebase -q -f HEAD~1", "fix/otter"),
        ("git reset -q --hard main; commit 'docs: x'", "docs/otter"),
        ("git reflog expire --expire=all --all", "fix/otter"),
    ] {
        let home = template.copy();
        home.ok(&format!("{COMMIT} {script}"));
        assert_eq!(name_for_one(&home), expected, "{script}");
        assert_eq!(name_in_a_batch(&home), expected, "{script}");
    }
}

#[test]
fn a_workspace_owns_nothing_of_its_base() {
    let home = Home::after(&format!(
        "{COMMIT} git switch -q feat/shared; commit 'feat: base'; git push -q
         git worktree add -q --no-track -b sam/otter ../tree origin/feat/shared
         git config branch.sam/otter.base origin/feat/shared
         cd ../tree; commit 'fix: own'"
    ));
    assert_eq!(name_for_one(&home), "fix/otter");
    home.ok(&format!(
        "{COMMIT} commit 'feat: more of the base'; git push -q
         git -C ../tree rebase -q origin/feat/shared"
    ));
    assert_eq!(name_for_one(&home), "fix/otter");
}

#[test]
fn an_old_fork_is_found_with_a_reflog_or_without() {
    let home = Home::default();
    add_features(&home, 1000);
    home.ok(&format!(
        "{COMMIT} git switch -qc sam/otter main~500; commit 'fix: own'; commit 'docs: own'"
    ));
    assert_eq!(name_for_one(&home), "fix/otter");
    home.ok("git reflog expire --expire=all --all");
    assert_eq!(name_for_one(&home), "fix/otter");
    assert_eq!(name_in_a_batch(&home), "fix/otter");
}

#[test]
fn the_files_of_a_merge_say_nothing_of_a_branch() {
    let home = Home::after(&format!(
        "{COMMIT} echo more >> lib/code.rs; git add -A; commit work
         git switch -qc sam/otter main~1; mkdir docs; echo a > docs/a.html; git add -A; commit work
         git merge -q --no-edit main; echo b > README; git add -A; commit work"
    ));
    assert_eq!(name_for_one(&home), "docs/otter");
    assert_eq!(name_in_a_batch(&home), "docs/otter");
}

#[test]
fn a_partial_clone_fetches_nothing_to_choose_a_type() {
    let home = Home::after(&format!(
        "{COMMIT} git switch -qc sam/otter; echo a > README; git add -A; commit work
         git push -q origin HEAD; git -C ../hub.git config uploadpack.allowFilter true
         cd ..; rm -rf app; git clone -q --no-checkout --filter=tree:0 \"file://$PWD/hub.git\" app
         git -C app update-ref refs/heads/sam/otter origin/sam/otter"
    ));
    let objects = home.ok("git count-objects -v");
    assert_eq!(name_for_one(&home), "feat/otter");
    home.ok("branchrule rename --dry-run --local sam/otter | grep feat/otter");
    assert_eq!(home.ok("git count-objects -v"), objects);
}
