//! Deleting finished branches, and bringing them back.

use branchrule_tests::{Home, names, str};

use super::support::{PUBLISH, names_and_config, plan};

/// `sam/done` is published and squashed into `main`, and has a description.
pub(super) fn with_a_squashed_branch() -> Home {
    Home::after(&format!(
        "{PUBLISH}; publish sam/done; git config branch.sam/done.description 'a # b'
         git merge -q --squash sam/done; git commit -qm squash; git push -q"
    ))
}

#[test]
fn undo_brings_back_both_sides_the_config_and_the_reflog_even_after_gc() {
    let home = with_a_squashed_branch();
    let before = names_and_config(&home);
    home.run("branchrule rename --prune --remote --yes 'sam/*'")
        .shows(str![[r#"
status 0
--- stdout
Deleted, since the default branch has the work:
  sam/done     here and on origin, squashed or rebased
  sam/old-way  here and on origin, no commits of its own

Deleted 2 branches.
To take it back: branchrule rename --undo
Send this to your teammates: git fetch --prune && branchrule rename --follow sam/done sam/old-way

"#]]);
    assert_eq!(home.branches("app"), names("main feat/shared"));
    assert_eq!(
        home.branches("hub.git"),
        names("main feat/shared Kim/Spike")
    );
    assert!(!home.read(".git/config").contains("sam/"));

    home.ok(
        "git reflog expire --expire=now HEAD; git gc -q --prune=now; git -C ../hub.git gc -q --prune=now
         branchrule rename --undo --yes; git fsck",
    );
    assert_eq!(names_and_config(&home), before);
    assert_eq!(
        home.ok("git reflog --format=%gs sam/done | grep commit"),
        "commit: feat: sam/done"
    );
}

#[test]
fn work_on_either_side_keeps_a_branch() {
    let template = with_a_squashed_branch();
    for work in [
        "git switch -q sam/done; echo more >> done.rs; git commit -qam more; git switch -q main",
        "git clone -qb sam/done ../hub.git ../kim; cd ../kim; echo more >> done.rs; git commit -qam more; git push -q",
        "git push -qf origin main~:main",
        "git worktree add -q ../tree sam/done",
    ] {
        let home = template.copy();
        home.ok(work);
        assert_eq!(
            plan(&home, "--prune --remote")["sam/done"],
            "feat/done",
            "{work}"
        );
    }
}

#[test]
fn a_commit_made_since_the_preview_stops_the_batch() {
    let home = Home::after("git branch Idea");
    home.write(
        ".git/hooks/pre-push",
        "#!/bin/sh\ngit update-ref refs/heads/Idea $(git commit-tree -m new -p Idea Idea^{tree})",
    );
    home.run("branchrule rename --prune --remote Idea sam/old-way")
        .shows(str![[r#"
status 2
--- stderr
branchrule: nothing was renamed: 'Idea' is no longer finished: it has a new commit, or is checked out

"#]]);
    assert!(
        home.branches("app").contains("Idea") && home.branches("hub.git").contains("sam/old-way")
    );
}

#[test]
fn only_the_remotes_on_which_work_is_merged_count() {
    let home = Home::after(&format!(
        "{PUBLISH}; publish sam/deployed; publish sam/accepted
         for remote in staging upstream; do git init -q --bare ../$remote.git; git remote add $remote ../$remote.git; done
         git push -q staging sam/deployed:main; git remote set-head staging main
         git switch -q --detach; git merge -q --no-ff --no-edit sam/accepted; git push -q upstream HEAD:refs/heads/main"
    ));
    let plan = plan(&home, "--prune --remote");
    assert_eq!(
        [&plan["sam/deployed"], &plan["sam/accepted"]],
        ["feat/deployed", "pruned"]
    );
}

#[test]
fn a_branch_on_the_first_parent_line_is_kept_on_the_remote_whatever_its_date() {
    let home = Home::after(&format!(
        "{PUBLISH}; GIT_COMMITTER_DATE=2090-01-01T00:00 publish sam/forwarded; git merge -q sam/forwarded
         publish sam/merged; git merge -q --no-ff --no-edit sam/merged; git push -q"
    ));
    let plan = plan(&home, "--prune --remote");
    let outcomes = ["sam/old-way", "sam/forwarded", "sam/merged"].map(|name| &plan[name]);
    assert_eq!(outcomes, ["no-commits", "no-commits", "pruned"]);
}

#[test]
fn a_newcomer_is_not_overwritten_and_a_deleted_backup_holds_nothing_up() {
    let home = with_a_squashed_branch();
    home.ok("git push -q origin :sam/done; branchrule rename --prune sam/done; git branch sam/done main~");
    home.unchanged_by("branchrule rename --undo --yes")
        .shows(str![[r#"
status 1
--- stdout
1 branch stays because another branch is in the way of 'sam/done':
  sam/done

Nothing to rename; 1 stays.

"#]]);
    home.run(
        "rm -r .git/branchrule/rename-done/1; git reflog expire --expire=now --all; git gc -q --prune=now
         branchrule rename --undo --yes; branchrule rename --undo --yes",
    )
    .shows(str![[r#"
status 2
--- stdout
1 branch stays because it no longer exists:
  sam/done

Nothing to rename; 1 stays.
--- stderr
branchrule: there is no rename to undo

"#]]);
}
