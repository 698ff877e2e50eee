//! The batch rename of published branches.

use branchrule_tests::{Home, names, str};

use super::support::{PUBLISH, plan};

const HUB: &str = "main feat/shared sam/old-way Kim/Spike";

#[test]
fn without_remote_nothing_asks_the_network() {
    let home = Home::after(
        "git branch Here; git config remote.origin.uploadpack 'touch ~/asked; git-upload-pack'",
    );
    home.ok("branchrule rename --yes; branchrule rename --yes --local; test ! -e ~/asked");
    assert_eq!(
        home.branches("app"),
        names("main feat/shared feat/old-way feat/here")
    );
    assert_eq!(home.branches("hub.git"), names(HUB));
}

#[test]
fn both_sides_move_and_each_keeps_its_own_commits() {
    let home = Home::after(
        "git clone -qb sam/old-way ../hub.git ../kim; git -C ../kim commit -q --allow-empty -m theirs; git -C ../kim push -q
         git switch -q sam/old-way; git commit -q --allow-empty -m unpushed
         git branch -q --track On_Main origin/main; git branch -q --track feat/top origin/sam/old-way; branchrule install",
    );
    home.ok("branchrule rename --remote --yes");
    assert_eq!(
        home.branches("hub.git"),
        names("main feat/shared feat/old-way Kim/Spike")
    );
    assert_eq!(
        home.ok("git log -1 --format=%s; git log -1 --format=%s @{u}"),
        "unpushed\ntheirs"
    );
    assert_eq!(
        home.ok("git rev-parse --abbrev-ref @{u} feat/on-main@{u} feat/top@{u}"),
        "origin/feat/old-way\norigin/main\norigin/feat/old-way"
    );
    home.ok("branchrule rename --undo --yes");
    assert_eq!(home.branches("hub.git"), names(HUB));
    assert_eq!(
        home.ok("git rev-parse --abbrev-ref @{u}"),
        "origin/sam/old-way"
    );
}

#[test]
fn a_teammates_branch_stays_unless_named() {
    let home = Home::after(
        "git switch -q Kim/Spike; git commit -q --allow-empty -m x --author 'Kim <kim@example.com>'; git push -q",
    );
    assert_eq!(plan(&home, "--remote")["Kim/Spike"], "other-authors");
    assert_eq!(plan(&home, "--remote Kim/Spike")["Kim/Spike"], "feat/spike");
}

#[test]
fn a_push_that_is_rejected_late_takes_the_earlier_ones_back() {
    let home = Home::default();
    home.add_branches("a/task-", 70);
    home.ok("git push -q --all origin; git branch Unpublished");
    home.write(
        "../hub.git/hooks/update",
        "#!/bin/sh\ntest $1 != refs/heads/feat/old-way",
    );
    let before = (home.branches("app"), home.branches("hub.git"));
    home.run("branchrule rename --remote --yes > /dev/null")
        .shows(str![[r#"
status 2
--- stderr
branchrule: nothing was renamed: 'origin' did not rename 'sam/old-way':
remote: error: hook declined to update refs/heads/feat/old-way[..]
error: failed to push some refs to '../hub.git'

"#]]);
    assert_eq!((home.branches("app"), home.branches("hub.git")), before);
}

#[test]
fn a_commit_that_lands_during_the_push_is_not_dropped() {
    let home = Home::default();
    let race = "cd ~/hub.git; unset GIT_DIR; git update-ref refs/heads/sam/old-way $(git commit-tree -m raced -p main main^{tree})";
    home.write(".git/hooks/pre-push", &format!("#!/bin/sh\n{race}"));
    assert_eq!(home.run("branchrule rename --remote --yes").code, 2);
    assert_eq!(
        home.ok("git -C ../hub.git log -1 --format=%s sam/old-way"),
        "raced"
    );
    assert!(home.branches("app").contains("sam/old-way"));
}

#[test]
fn a_locked_local_branch_keeps_the_remote_from_moving() {
    Home::after("touch .git/refs/heads/sam/old-way.lock")
        .unchanged_by("branchrule rename --remote --yes > /dev/null")
        .shows(str![[r#"
status 2
--- stderr
branchrule: nothing was renamed: ~/app/.git/refs/heads/sam/old-way.lock is in the way
If no git command is running, remove that file.

"#]]);
}

#[test]
fn a_remote_that_cannot_be_listed_is_not_taken_for_empty() {
    let home = Home::after("git branch Here; git config remote.origin.uploadpack false");
    home.unchanged_by("branchrule rename --remote --yes")
        .shows(str![[r#"
status 2
--- stderr
branchrule: cannot reach 'origin': git failed: [..]
...
"#]]);
}

#[test]
fn the_users_branches_that_only_the_remote_has_move_there_and_come_back() {
    let home = Home::after(&format!(
        "git clone -q ../hub.git ../laptop; cd ../laptop; {PUBLISH}; publish sam/far
         GIT_AUTHOR_EMAIL=lee@example.com publish lee/theirs"
    ));
    let before = (home.branches("app"), home.branches("hub.git"));
    let state = home.state();
    assert_eq!(plan(&home, "--remote")["lee/theirs"], "not-only-yours");
    assert_eq!(home.state(), state);
    home.ok("branchrule rename --remote --yes; branchrule rename --remote lee/theirs");
    assert_eq!(
        home.branches("hub.git"),
        names("main feat/shared feat/old-way feat/far feat/theirs Kim/Spike")
    );
    assert_eq!(home.branches("app"), names("main feat/shared feat/old-way"));
    home.ok("branchrule rename --undo --yes; branchrule rename --undo --yes");
    assert_eq!((home.branches("app"), home.branches("hub.git")), before);
}

#[test]
fn the_remote_catches_up_with_a_branch_that_was_renamed_here_only() {
    let home = Home::after(&format!("{PUBLISH}; publish sam/login"));
    home.ok("branchrule rename --local sam/login --to fix/login; branchrule rename --remote --yes");
    assert_eq!(
        home.ok("git rev-parse --abbrev-ref fix/login@{u}"),
        "origin/fix/login"
    );
}

#[test]
fn what_a_server_will_not_take_back_is_renamed_here_too_and_named() {
    let home =
        Home::after("git branch a/first; git branch z/last; git push -qu origin a/first z/last");
    home.write(
        "../hub.git/hooks/pre-receive",
        "#!/bin/sh\n! grep -q -e '^00* .* refs/heads/a/' -e feat/old-way",
    );
    home.run("branchrule rename --remote --yes > /dev/null")
        .shows(str![[r#"
status 2
--- stderr
branchrule: some changes could not be taken back, so those, and no others, are made here too: 'origin' did not rename 'sam/old-way':
error: failed to push some refs to '../hub.git'
'origin' has changed 'a/first'.
'origin' has not changed 'sam/old-way', 'z/last'.

"#]]);
    let expected = names("main feat/shared feat/first sam/old-way z/last");
    assert_eq!(home.branches("app"), expected);
    home.ok("branchrule rename --remote z/last");
}
