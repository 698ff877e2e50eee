//! Taking batches back.

use branchrule_tests::{Home, released, str};

use super::support::{ATTACHED, assert_attached_moved, names_and_config};

#[test]
fn everything_attached_moves_and_comes_back() {
    let home = Home::after(&format!("{ATTACHED}; branchrule install"));
    let without_reflogs = || {
        home.ok("git for-each-ref --format='%(refname) %(objectname) %(symref)'; git worktree list; cat .git/config")
    };
    let before = without_reflogs();
    home.ok("branchrule rename --yes");
    assert_attached_moved(&home);
    assert_eq!(
        home.ok("git symbolic-ref --short refs/heads/feat/alias; git cat-file -t v1"),
        "docs/readme\ntag"
    );
    home.ok("branchrule rename --undo --yes; git fsck");
    assert_eq!(without_reflogs(), before);
    home.run("branchrule rename --undo --yes").shows(str![[r#"
status 2
--- stderr
branchrule: there is no rename to undo

"#]]);
}

#[test]
fn undo_keeps_later_commits_and_never_overwrites_a_newcomer() {
    let home = Home::after(
        "git branch One; git branch Two; branchrule rename --yes; git switch -q feat/one; git commit -q --allow-empty -m later",
    );
    assert_eq!(
        home.run("git branch Two HEAD~2; branchrule rename --undo --yes")
            .code,
        1
    );
    assert_eq!(
        home.ok("git log -1 --format=%s One; git log -1 --format=%s Two; git log -1 --format=%s feat/two"),
        "later\none\ntwo"
    );
    home.ok("git branch -qD Two; branchrule rename --undo --yes; git rev-parse Two");
}

#[test]
fn batches_are_undone_one_by_one_and_a_deleted_branch_holds_none_up() {
    let home = Home::after("git branch First");
    let before = names_and_config(&home);
    home.ok("branchrule rename --yes");
    let between = names_and_config(&home);
    home.ok(
        "branchrule rename --remote --yes; git branch Third; branchrule rename Third
         git branch -qD feat/third; branchrule rename --undo --yes; branchrule rename --undo --yes",
    );
    assert_eq!(names_and_config(&home), between);
    home.ok("branchrule rename --undo --yes");
    assert_eq!(names_and_config(&home), before);
}

#[test]
fn a_named_branch_is_undone_alone_from_whichever_batch_has_it() {
    let home = Home::after(
        "git branch A; git branch B; branchrule rename --yes; git branch C; branchrule rename C",
    );
    home.unchanged_by("branchrule rename --undo A C")
        .shows(str![[r#"
status 2
--- stderr
branchrule: 'A' is not in the same batch as the others, so undo it on its own

"#]]);
    home.ok("branchrule rename --undo feat/a; git rev-parse A feat/b feat/c");
    home.ok("branchrule rename --undo --yes; branchrule rename --undo --yes; git rev-parse A B C");
}

#[test]
fn a_broken_rule_file_does_not_stand_in_the_way() {
    let home = Home::after("git branch A; branchrule rename A; echo 'typs = 1' > .branchrule.toml");
    home.ok("branchrule rename --undo --yes; git rev-parse A");
}

#[test]
#[ignore = "needs the released build"]
fn a_released_programs_batch_is_undone_after_later_ones() {
    for version in ["0.1.0", "0.2.0", "0.3.0"] {
        let home = Home::after(&format!(r"{ATTACHED}; git branch $'caf\xe9' || true"));
        let before = names_and_config(&home);
        home.ok(&format!(
            "'{}/branchrule' rename --remote --yes; git branch Later; branchrule rename Later
             branchrule rename --undo --yes; git branch -qD Later; branchrule rename --undo --yes",
            released(version).display()
        ));
        assert_eq!(names_and_config(&home), before, "{version}");
    }
}
