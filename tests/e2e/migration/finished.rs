//! Which branches `--prune` takes for finished.

use std::collections::BTreeSet;

use branchrule_tests::{Home, names};

use super::COMMITS;

/// A case makes the branch `me/NAME` with `start`, and works in the file `$f`, of twelve lines.
const STEPS: &str = r#"
    start() { git switch -qc me/$f; }
    main() { git switch -q main; }
    squash() { main; git merge -q --squash me/$f > /dev/null; git commit -qm Squash; }
    pick() { main; git cherry-pick "$@" > /dev/null; }
    revert() { git revert --no-edit "$1" > /dev/null; }
"#;

#[rustfmt::skip]
const FINISHED: &[(&str, &str)] = &[
    ("merged", "start; edit $f s/^2/x/; main; git merge -q --no-ff --no-edit me/$f"),
    ("squashed", "start; edit $f s/^2/x/; add $f.new; git rm -q notes.txt; git commit -qm rm; squash"),
    ("beside-others", "start; edit $f s/^2/x/; main; edit $f s/^8/y/; squash; edit $f s/^5/z/"),
    ("edited-since", "start; edit $f s/^2/x/; add $f.new; main; edit $f s/^8/y/; squash; edit $f s/x/z/; edit $f.new s/e/E/"),
    ("rebased", "start; edit $f s/^2/x/; edit $f s/x/y/; main; edit $f s/^8/w/; pick ..me/$f; edit $f s/y/z/"),
    ("caught-up", "start; edit $f s/^2/x/; squash; git switch -q me/$f; git merge -q --no-edit main"),
    ("kept-up", "start; edit $f s/^2/x/; main; edit $f s/^8/y/; git switch -q me/$f; git merge -q --no-edit main; edit $f s/y/w/; squash; edit $f s/x/z/"),
    ("updated-last", "start; edit $f s/^2/x/; main; edit $f s/^8/y/; git switch -q me/$f; git merge -q --no-edit main; squash"),
    ("took-back", "start; add $f.key; edit $f s/^2/x/; git rm -q $f.key; git commit -qm rm; squash; edit $f s/x/z/"),
    ("in-parts", "start; edit $f s/^2/x/; squash; edit $f s/x/z/; git switch -q me/$f; edit $f s/^8/y/; pick me/$f"),
    ("reverted", "start; edit $f s/^2/x/; edit $f s/^8/y/; main; edit $f s/^5/w/; pick ..me/$f; revert HEAD~"),
    ("reverted-and-edited", "start; edit $f s/^2/x/; squash; edit $f s/^8/y/; revert HEAD~; edit $f s/^2/z/"),
    ("undone-and-edited", "start; edit $f s/^2/x/; squash; edit $f s/x/2/; edit $f s/^2/z/"),
    ("files-gone", "start; add $f.note; edit $f s/^2/x/; squash; git rm -q $f $f.note; git commit -qm release"),
    ("on-a-side-line", "start; edit $f s/^2/x/; git switch -qc side main; add $f.new; git cherry-pick me/$f; main; git merge -q --no-ff --no-edit side"),
    ("partly-there", "start; edit $f 's/^2/x/; s/^8/y/'; main; edit $f 's/^2/x/; s/^5/w/'; squash"),
    ("mode-by-others", "start; edit $f s/^2/x/; main; chmod +x $f; git commit -qam mode; squash"),
];

#[rustfmt::skip]
const UNFINISHED: &[(&str, &str)] = &[
    ("open", "start; edit $f s/^2/x/"),
    ("empty", "start; git commit -q --allow-empty -m plan"),
    ("went-on", "start; edit $f s/^2/x/; squash; git switch -q me/$f; edit $f s/^8/y/"),
    ("file-taken-back", "start; add $f.key; edit $f s/^2/x/; squash; git switch -q me/$f; git rm -q $f.key; git commit -qm rm"),
    ("line-taken-back", "start; edit $f 's/^2/x/; s/^8/y/'; squash; edit $f s/y/z/; git switch -q me/$f; edit $f s/y/8/"),
    ("mode-taken-back", "start; chmod +x $f; edit $f s/^2/x/; squash; git switch -q me/$f; chmod -x $f; git commit -qam mode"),
    ("half-picked", "start; edit $f s/^2/x/; edit $f s/^8/y/; pick me/$f"),
    ("white-space", "start; edit $f 's/^2/ x/'; main; edit $f 's/^2/  x/'"),
    ("elsewhere", "start; edit $f s/^2/x/; main; edit $f s/^8/x/"),
    ("other-mode", "start; chmod +x $f; edit $f s/^2/x/; main; edit $f s/^2/x/"),
    ("undoes-main", "start; edit $f s/^2/x/; main; edit $f s/^8/y/; git switch -q me/$f; git merge -q --no-edit main; edit $f s/y/8/; main; edit $f s/^2/x/"),
    ("elsewhere-beside-others", "start; edit $f '2s/$/\\\nx/'; main; edit $f s/^5/w/; edit $f '8s/$/\\\nx/'"),
    ("out-of-order", "start; edit $f s/^2/x/; edit $f s/^8/y/; main; add $f.new; pick me/$f me/$f~"),
    ("among-more-files", "start; edit $f s/^2/x/; main; git merge -q --squash me/$f; add $f.new"),
    ("redone-after-a-revert", "edit $f s/^2/x/; revert HEAD; start; edit $f s/^2/x/"),
    ("picked-from-main", "start; main; edit $f s/^2/x/; git switch -q me/$f; GIT_COMMITTER_DATE=2090-01-01T00:00 git cherry-pick main"),
    ("unrelated", "git checkout -q --orphan me/$f; git commit -qm copy"),
];

fn home_with(cases: &[(&str, &str)]) -> Home {
    let mut script = format!("{COMMITS}{STEPS}");
    for (name, _) in cases {
        script += &format!("printf '%s\\n' 1 2 3 4 5 6 7 8 9 10 11 12 > {name}\n");
    }
    script += "git add -A; git commit -qm files\n";
    for (name, steps) in cases {
        script += &format!("f={name}; {steps}; main\n");
    }
    Home::after(&(script + "git push -q"))
}

/// The cases whose branches are left, under any name.
fn left_in(home: &Home, repo: &str, cases: &[(&str, &str)]) -> BTreeSet<String> {
    let mut left = BTreeSet::new();
    for branch in home.branches(repo) {
        if let Some((_, slug)) = branch.split_once('/')
            && cases.iter().any(|(name, _)| *name == slug)
        {
            left.insert(slug.into());
        }
    }
    left
}

#[test]
fn work_that_the_default_branch_has_is_pruned() {
    let home = home_with(FINISHED);
    home.ok("branchrule rename --prune --yes");
    assert_eq!(left_in(&home, "app", FINISHED), names(""));
}

#[test]
fn work_that_it_lacks_in_any_part_is_kept() {
    let home = home_with(UNFINISHED);
    home.ok("branchrule rename --prune --yes");
    let all = UNFINISHED.iter().map(|(name, _)| name.to_string());
    assert_eq!(left_in(&home, "app", UNFINISHED), all.collect());
}

#[test]
fn only_a_merge_finishes_what_may_be_a_backport() {
    let cases = [FINISHED[1]];
    let template = home_with(&cases);
    for (long_lived, expected) in [
        ("git branch release/1.0 $fork", "squashed"),
        (
            "git push -q origin $(git commit-tree -m own -p $fork $fork^{tree}):refs/heads/1.x",
            "squashed",
        ),
        (
            "git branch client $fork; git config git-town.perennial-branches client",
            "squashed",
        ),
        (
            "git branch client $fork; echo 'allow = [\"client\"]' > .branchrule.toml",
            "squashed",
        ),
        ("git branch release/1.0 $fork~; git branch develop main", ""),
        (
            "git remote add fork ../fork.git; git update-ref refs/remotes/fork/develop $fork",
            "",
        ),
        ("git reset -q --hard $fork", ""),
        (
            "git branch release/1.0 $fork; git merge -q --no-edit me/squashed",
            "",
        ),
    ] {
        let home = template.copy();
        home.ok(&format!(
            "fork=$(git merge-base main me/squashed); {long_lived}; branchrule rename --prune --yes"
        ));
        assert_eq!(
            left_in(&home, "app", &cases),
            names(expected),
            "{long_lived}"
        );
    }
}

#[test]
fn a_branch_that_another_tool_marks_to_be_kept_is_long_lived() {
    let home = Home::after(
        r#"for name in listed matched typed locked in-file matched-in-file plain; do git branch me/$name; done
        git config git-town.perennial-branches 'other me/listed'; git config git-town.perennial-regex 'matched$'
        git config git-town-branch.me/typed.branchtype perennial; git config branch.me/locked.gh-poi-locked true
        printf '[branches]\nperennials = ["me/in-file"]\nperennial-regex = "ed-in"\n' > git-town.toml
        branchrule rename --prune --yes"#,
    );
    let mut left = home.branches("app");
    left.retain(|name| name.starts_with("me/"));
    let kept = "me/listed me/matched me/typed me/locked me/in-file me/matched-in-file";
    assert_eq!(left, names(kept));
}

#[test]
fn a_shallow_clone_renames_a_topic_whose_start_it_lacks() {
    let cases = [FINISHED[1], UNFINISHED[0]];
    let home = home_with(&cases);
    home.ok(
        "git push -q --all; git clone -q --depth 1 --no-single-branch file://$HOME/hub.git ../part; cd ../part
        for name in squashed open; do git branch -q --no-track you/$name origin/me/$name; done
        branchrule rename --prune --yes",
    );
    assert_eq!(left_in(&home, "part", &cases), names("squashed open"));
    assert!(!home.ok("git -C ../part branch").contains("you/"));

    home.ok(
        "cd ../part; branchrule install --no-agents; git worktree add -q --no-track -b you/fix-it ../tree origin/me/open
        git config branch.you/fix-it.base refs/remotes/origin/me/open; ! git -C ../tree push -q origin HEAD",
    );
    assert_eq!(home.ok("git -C ../tree branch --show-current"), "fix/it");
}

#[test]
fn a_partial_clone_fetches_nothing() {
    let cases = [FINISHED[1], FINISHED[3], UNFINISHED[0]];
    let home = home_with(&cases);
    home.ok("git push -q --all; git -C ../hub.git config uploadpack.allowFilter true");
    for (filter, expected) in [
        ("blob:none", "edited-since open"),
        ("tree:0", "squashed edited-since open"),
    ] {
        let count = "git count-objects -v";
        let before = home.ok(&format!(
            "rm -rf ../part; git clone -q --filter={filter} file://$HOME/hub.git ../part; cd ../part
            for name in squashed edited-since open; do git branch -q --no-track you/$name origin/me/$name; done
            {count}"
        ));
        home.ok("cd ../part; branchrule rename --prune --yes");
        assert_eq!(home.ok(&format!("cd ../part; {count}")), before);
        assert_eq!(left_in(&home, "part", &cases), names(expected), "{filter}");
    }
}

#[test]
fn git_towns_file_counts_in_a_worktree_from_before_it() {
    let home = Home::after("git worktree add -qd ../tree; git branch client/one");
    home.write("git-town.toml", "[branches]\nperennials = ['client/one']");
    let preview = home.ok("branchrule -C ../tree rename --prune --dry-run --json 'client/*'");
    assert!(preview.contains(r#""code": "long-lived""#), "{preview}");
}
