//! `OLD :delete` in a plan, and what a plan deletes without it.

use branchrule_tests::{Home, names, str};

use super::support::{PUBLISH, names_and_config, plan};

#[test]
fn an_abandoned_branch_goes_on_each_side_that_is_asked_for_and_comes_back() {
    let home = Home::after(&format!(
        "{PUBLISH}; for name in sam/both sam/far sam/near feat/good; do publish $name; done
         git push -q origin :sam/near :feat/good; git branch -qD sam/far
         printf '%s :delete\\n' sam/both sam/far sam/near feat/good > ../plan"
    ));
    let before = names_and_config(&home);
    let unasked = plan(&home, "--prune --plan ../plan");
    assert_eq!(
        ["sam/both", "sam/far", "sam/near"].map(|name| &unasked[name]),
        ["published", "remote-only", "pruned"]
    );
    home.run("branchrule rename --prune --remote --yes --plan ../plan")
        .shows(str![[r#"
status 0
--- stdout
Deleted, as the plan says:
  sam/both   here and on origin, not finished
  sam/far    only on origin, not finished
  sam/near   here, not finished
  feat/good  here, not finished

Deleted 4 branches.
To take it back: branchrule rename --undo

"#]]);
    assert_eq!(home.branches("app"), names("main feat/shared sam/old-way"));
    home.ok("git reflog expire --expire=now --all; git gc -q --prune=now; git -C ../hub.git gc -q --prune=now
             branchrule rename --undo --yes");
    assert_eq!(names_and_config(&home), before);
}

#[test]
fn a_deletion_past_the_limits_stops_the_whole_plan() {
    let home = Home::after(&format!(
        "{PUBLISH}; publish sam/mine; git branch develop; git branch gh-pages
         (export GIT_AUTHOR_EMAIL=lee@example.com; publish lee/idea; publish sam/joint)
         git switch -q --detach sam/joint; git commit -q --allow-empty -m mine; git push -q origin HEAD:sam/joint
         git switch -q main"
    ));
    home.unchanged_by(
        "echo 'sam/mine :delete' | branchrule rename --remote --yes --plan -
         branchrule rename sam/mine --to :delete
         printf '%s :delete\\n' sam/mine main develop gh-pages lee/idea sam/joint |
             branchrule rename --prune --remote --yes --plan -",
    )
    .shows(str![[r#"
status 2
--- stderr
branchrule: 'sam/mine' cannot be deleted: `:delete` needs --prune
branchrule: ':delete', the new name for 'sam/mine', breaks the rule: it has no type
branchrule: there are 5 mistakes:
  'main' is the default branch
  'develop' cannot be deleted: it looks long-lived
  'gh-pages' cannot be deleted: the rule has it in `allow`
  'lee/idea' cannot be deleted: it is published, and not all of its commits are yours
  'sam/joint' cannot be deleted: it is published, and not all of its commits are yours

"#]]);
    home.ok("echo 'lee/idea :delete' | branchrule rename --prune --local --yes --plan -");
    assert!(!home.branches("app").contains("lee/idea"));
    assert!(home.branches("hub.git").contains("lee/idea"));
}

#[test]
fn every_other_check_still_holds() {
    let home = Home::after(&format!(
        "{PUBLISH}; for name in in-use in-review unknown stacked; do publish sam/$name; done
         git push -q origin :sam/in-use sam/in-review:refs/pull/1/head; git worktree add -q ../tree sam/in-use
         git update-ref refs/stacks/sam/stacked HEAD
         printf 'sam/%s :delete\\n' in-use in-review unknown stacked > ../plan"
    ));
    for side in ["--remote", "--local"] {
        let run = home.unchanged_by(&format!(
            "branchrule rename --prune {side} --yes --plan ../plan"
        ));
        assert_eq!(run.code, 1, "{run:?}");
    }
    let outcomes = plan(&home, "--prune --remote --without-forge --plan ../plan");
    assert_eq!(
        Vec::from_iter(outcomes.values()),
        ["request-ref", "checked-out", "stack-tool", "pruned"]
    );
}

#[test]
fn a_pair_is_deleted_only_if_its_branch_is_finished() {
    let home = Home::after(&format!(
        "{PUBLISH}; publish sam/open; git branch sam/done; git branch sam/unlisted
         printf 'sam/open fix/open\\nsam/done fix/done\\n' | branchrule rename --prune --local --yes --plan -"
    ));
    let expected = names("main feat/shared sam/old-way fix/open sam/unlisted");
    assert_eq!(home.branches("app"), expected);
}

#[test]
fn a_finished_branch_that_gets_a_commit_while_the_editor_is_open_is_kept() {
    let home = Home::after("git branch sam/done; git branch sam/resumed");
    home.write(
        "../bin/editor",
        "#!/bin/sh\ngit switch -q sam/resumed; echo x > new.rs; git add -A; git commit -qm new; git switch -q main",
    );
    home.on_terminal("GIT_EDITOR=editor branchrule rename --prune", "e\ny\n");
    let expected = names("main feat/shared sam/old-way feat/resumed");
    assert_eq!(home.branches("app"), expected);
}

#[test]
fn a_teammates_commits_count_unless_the_remote_keeps_them_in_another_branch() {
    let home = Home::after(&format!(
        "{PUBLISH}; (export GIT_AUTHOR_EMAIL=lee@example.com; publish lee/base)
         git switch -qc sam/top lee/base; git commit -q --allow-empty -m mine; git push -qu origin HEAD
         git switch -q main; echo 'sam/top :delete' > ../plan"
    ));
    assert_eq!(
        plan(&home, "--prune --remote --plan ../plan")["sam/top"],
        "pruned"
    );
    home.ok("git push -q origin :lee/base");
    let run = home.unchanged_by("branchrule rename --prune --remote --yes --plan ../plan");
    assert!(
        run.err.contains("not all of its commits are yours"),
        "{run}"
    );
}
