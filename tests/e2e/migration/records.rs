//! git's config and other tools' records, through a rename and back.

use branchrule_tests::{Home, assert_snapshot, str};
use serde_json::Value;

use super::COMMITS;

#[test]
fn a_clone_of_one_branch_still_fetches_and_pushes() {
    let home = Home::after(
        "git clone -q --single-branch -b sam/old-way ../hub.git ../one
        git -C ../one config remote.origin.push sam/old-way",
    );
    let work =
        format!("{COMMITS} cd ../one; git pull -q; add $RANDOM; git push -q; git status -sb");
    home.ok("cd ../one; branchrule rename --remote sam/old-way");
    assert_eq!(home.ok(&work), "## feat/old-way...origin/feat/old-way");
    home.ok("cd ../one; branchrule rename --undo --yes");
    assert_eq!(home.ok(&work), "## sam/old-way...origin/sam/old-way");
}

#[test]
fn config_for_one_branch_still_applies_from_an_included_file() {
    let home = Home::after(
        "git switch -qc me/work
        git config include.path shared; git config -f .git/shared includeIf.onbranch:me/work.path own
        git config -f .git/own user.email work@example.com
        branchrule rename --yes",
    );
    assert_eq!(home.ok("git config user.email"), "work@example.com");
}

/// `me/top` stands on `me/base`, which stands on the merged `me/done`.
fn stack() -> Home {
    Home::after(&format!(
        r"{COMMITS}
        for name in done base top; do git switch -qc me/$name; add $name; done
        git switch -q main; git merge -q me/done; git push -q
        printf 'main\n  me/done PR #1\n    me/base\n      me/top PR #3\n' > .git/machete
        git config git-town-branch.me/done.parent main
        git config git-town-branch.me/base.parent me/done
        git config git-town-branch.me/top.parent me/base"
    ))
}

#[test]
fn a_stack_closes_over_a_pruned_branch_and_opens_again_on_undo() {
    let home = stack();
    let records = "cat .git/machete .git/config";
    let before = home.ok(records);
    home.ok("branchrule rename --prune --yes");
    let layout = "main\n  feat/base\n    feat/top PR #3\n";
    assert_eq!(home.read(".git/machete"), layout);
    assert_eq!(
        home.ok("git config --get-regexp git-town"),
        "git-town-branch.feat/base.parent main\ngit-town-branch.feat/top.parent feat/base"
    );
    home.ok("branchrule rename --undo --yes");
    assert_eq!(home.ok(records), before);
}

#[test]
#[ignore = "needs git-machete"]
fn git_machete_knows_the_new_names() {
    let home = stack();
    let fork_point = home.ok(
        "git switch -q me/top; git commit -q --allow-empty -m more; git switch -q main
        git machete fork-point --override-to=me/top~ me/top > /dev/null; git rev-parse me/top~",
    );
    home.ok("branchrule rename --prune --yes");
    let status = home.run("git machete status");
    assert!(
        status.code == 0 && !status.err.contains("invalid"),
        "{status:?}"
    );
    assert_eq!(home.ok("git machete anno -b feat/top"), "PR #3");
    assert_eq!(home.ok("git machete show up feat/top"), "feat/base");
    assert_eq!(home.ok("git machete fork-point feat/top"), fork_point);
}

/// Renames all that may be, and says which of the user's branches stay, and why.
fn left_by_a_rename(home: &Home) -> String {
    let plan: Value = serde_json::from_str(&home.ok("branchrule rename --yes --json")).unwrap();
    let mut lines = String::new();
    for entry in plan["skipped"].as_array().unwrap() {
        if entry["code"] == "stack-tool" {
            let [branch, reason] = ["branch", "reason"].map(|key| entry[key].as_str().unwrap());
            lines += &format!("{branch}: {reason}\n");
        }
    }
    lines
}

#[test]
fn a_branch_of_a_stack_tool_is_left_to_that_tool() {
    let home = Home::after(
        r#"for name in graphite spice stgit stacked flow free; do git branch me/$name; done; git branch feature/x
        blob=$(echo '{}' | git hash-object -w --stdin)
        git update-ref refs/branch-metadata/me/graphite $blob
        git update-ref refs/stacks/me/stgit HEAD
        GIT_INDEX_FILE=~/index git update-index --add --cacheinfo 100644,$blob,branches/me/spice
        git update-ref refs/spice/data $(git commit-tree -m data $(GIT_INDEX_FILE=~/index git write-tree))
        echo '{"stacks": [{"trunk": {"branch": "main"}, "branches": [{"branch": "me/stacked"}]}]}' > .git/gh-stack
        git config gitflow.prefix.feature feature/; git config gitflow.branch.me/flow.base main"#,
    );
    assert_snapshot(
        left_by_a_rename(&home),
        str![[r#"
feature/x: git-flow tracks it; to rename it anyway, run: branchrule rename feature/x
me/flow: git-flow tracks it; to rename it anyway, run: branchrule rename me/flow
me/graphite: Graphite tracks it; run: gt checkout me/graphite && gt rename feat/graphite
me/spice: git-spice tracks it; run: gs branch rename me/spice feat/spice
me/stacked: gh stack tracks it; run: git switch me/stacked && gh stack modify
me/stgit: StGit tracks it; run: stg branch --rename me/stgit feat/stgit

"#]],
    );
    home.ok("git rev-parse feat/free; branchrule rename me/flow");
    assert_eq!(home.ok("git config gitflow.branch.feat/flow.base"), "main");
}

#[test]
fn empty_records_track_nothing_and_unreadable_ones_all_that_is_not_named() {
    let home = Home::after("git branch me/a; touch .git/{.graphite_metadata.db,gh-stack}");
    assert_eq!(left_by_a_rename(&home), "");
    let mut reasons = String::new();
    for file in [".graphite_metadata.db", "gh-stack"] {
        home.ok(&format!("branchrule rename --undo --yes; git branch -qD sam/old-way || true; seq 99 > .git/{file}"));
        reasons += &left_by_a_rename(&home);
        home.ok(&format!("branchrule rename me/a; branchrule rename --undo --yes; branchrule rename me/a; rm .git/{file}"));
    }
    assert_snapshot(
        reasons,
        str![[r#"
me/a: Graphite may track it: `sqlite3` is missing, or cannot read Graphite's database; to rename it anyway, run: branchrule rename me/a
me/a: gh stack may track it: its file `gh-stack` in the git folder cannot be read; to rename it anyway, run: branchrule rename me/a

"#]],
    );
}

#[test]
#[ignore = "needs sqlite3"]
fn graphites_database_says_which_branches_it_tracks() {
    let home =
        Home::after("git branch me/a; sqlite3 .git/.graphite_metadata.db 'CREATE TABLE other (x)'");
    assert_eq!(left_by_a_rename(&home), "");
    home.ok(r#"git branch me/tracked; git branch me/seen
        sqlite3 .git/.graphite_metadata.db "
            CREATE TABLE branch_metadata (branch_name TEXT PRIMARY KEY, parent_branch_name TEXT);
            INSERT INTO branch_metadata VALUES ('me/tracked', 'main'), ('me/seen', NULL)""#);
    assert_snapshot(
        left_by_a_rename(&home),
        str![[r#"
me/tracked: Graphite tracks it; run: gt checkout me/tracked && gt rename feat/tracked

"#]],
    );
}
