//! Remotes as people really have them.

use branchrule_tests::{Home, names, str};

use super::support::{PUBLISH, names_and_config, plan};

const RENAMED: &str = "main feat/shared feat/old-way Kim/Spike";

const TWO_URLS: &str = "git clone -q --bare ../hub.git ../mirror.git
    git remote set-url --push origin ../hub.git; git remote set-url --push --add origin ../mirror.git";

#[test]
fn the_push_url_is_the_one_that_moves() {
    let home = Home::after(&format!(
        "git init -q --bare ../fork.git; git remote set-url --push origin ../fork.git
         {PUBLISH}; publish sam/login; git fetch -q --prune"
    ));
    let hub = home.branches("hub.git");
    assert_eq!(plan(&home, "")["sam/login"], "published");
    assert_eq!(plan(&home, "--remote")["sam/old-way"], "not-at-push-url");
    home.ok("branchrule rename --remote --yes");
    assert_eq!(home.branches("fork.git"), names("feat/login"));
    assert_eq!(home.branches("hub.git"), hub);
}

#[test]
fn several_push_urls_move_together_each_at_its_own_tip() {
    let home = Home::after(&format!(
        "{TWO_URLS}; git -C ../mirror.git branch -f sam/old-way main~"
    ));
    let before = names_and_config(&home);
    home.ok("branchrule rename --remote --prune --yes; git rev-parse feat/old-way@{u}");
    assert_eq!(home.branches("hub.git"), names(RENAMED));
    assert_eq!(
        home.ok("git -C ../mirror.git log -1 --format=%s feat/old-way"),
        "one"
    );
    home.ok("branchrule rename --undo --yes");
    assert_eq!(names_and_config(&home), before);
    assert_eq!(home.branches("mirror.git"), home.branches("hub.git"));
}

#[test]
fn where_one_push_url_refuses_the_other_goes_back_or_is_named() {
    let home = Home::after(&format!(
        "{TWO_URLS}; git -C ../mirror.git config receive.denyDeletes true"
    ));
    let before = names_and_config(&home);
    home.run("branchrule rename --remote --yes > /dev/null")
        .shows(str![[r#"
status 2
--- stderr
branchrule: nothing was renamed: 'origin' at ../mirror.git did not rename 'sam/old-way':
remote: error: denying ref deletion for refs/heads/sam/old-way[..]
error: failed to push some refs to '../mirror.git'

"#]]);
    assert_eq!(names_and_config(&home), before);

    home.write(
        "../hub.git/hooks/pre-receive",
        "#!/bin/sh\n! grep -q '^00* .* refs/heads/sam/'",
    );
    home.run("branchrule rename --remote --yes > /dev/null")
        .shows(str![[r#"
status 2
--- stderr
branchrule: the rename stopped halfway and lost nothing: 'origin' at ../mirror.git did not rename 'sam/old-way':
remote: error: denying ref deletion for refs/heads/sam/old-way[..]
error: failed to push some refs to '../mirror.git'
'origin' at ../hub.git has changed 'sam/old-way'.
'origin' at ../mirror.git has not changed 'sam/old-way'.
To finish it, run: branchrule rename

"#]]);
    home.ok("git -C ../mirror.git config receive.denyDeletes false; branchrule rename --yes");
    assert_eq!(home.branches("mirror.git"), names(RENAMED));
    assert!(home.branches("app").contains("feat/old-way"));
}

#[test]
fn a_remote_that_limits_the_refs_of_a_push_gets_smaller_ones() {
    let home = Home::default();
    home.add_branches("sam/task-", 6);
    home.ok("git push -q --all origin");
    home.write(
        "../hub.git/hooks/pre-receive",
        "#!/bin/sh\ntest $(wc -l) -le 2",
    );
    home.ok("branchrule rename --remote --yes");
    assert!(
        !home
            .branches("hub.git")
            .iter()
            .any(|name| name.starts_with("sam/"))
    );
}

#[test]
fn a_clone_of_one_branch_has_an_upstream_at_once() {
    let home = Home::after("git clone -q --single-branch -b sam/old-way ../hub.git ../one");
    let upstream = "cd ../one; branchrule rename --remote sam/old-way > /dev/null; git rev-parse --abbrev-ref @{u}";
    assert_eq!(home.ok(upstream), "origin/feat/old-way");
    home.ok(
        "cd ../one; git pull -q; branchrule rename --undo --yes; git rev-parse @{u}; git pull -q",
    );
}

#[test]
fn it_works_from_inside_the_git_folder_and_in_bare_repositories() {
    let home = Home::after(
        "git config --global safe.bareRepository explicit
         git clone -q --bare ../hub.git ../bare.git; git clone -q --mirror ../hub.git ../mirror.git",
    );
    for folder in [".git/refs", "../bare.git", "../mirror.git"] {
        home.ok(&format!("cd {folder}; branchrule rename --remote sam/old-way; git --git-dir ~/hub.git rev-parse feat/old-way"));
        home.ok(&format!("cd {folder}; branchrule rename --undo --yes"));
        home.ok(&format!("cd {folder}; branchrule rename --remote --prune sam/old-way; branchrule rename --undo --yes"));
    }
    home.ok("git config --global --unset safe.bareRepository");
    for repository in ["hub.git", "bare.git", "mirror.git"] {
        assert_eq!(
            home.branches(repository),
            names("main feat/shared sam/old-way Kim/Spike")
        );
    }
}

#[test]
fn a_mirror_keeps_its_unpushed_commits() {
    let home = Home::after(
        "git clone -q --mirror ../hub.git ../mirror.git; git commit -q --allow-empty -m unpushed
         git push -q ../mirror.git HEAD:sam/old-way",
    );
    home.ok("cd ../mirror.git; branchrule rename --remote sam/old-way");
    assert_eq!(
        home.ok("git -C ../mirror.git log -1 --format=%s feat/old-way"),
        "unpushed"
    );
}
