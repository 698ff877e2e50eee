//! Installs that go through `core.hooksPath`.

use branchrule_tests::{Home, assert_snapshot, str};

use super::support::{LOGGING_HOOK, WAYS, assert_guarded, diagnosis, files, take_log};

const COMMIT: &str = "git commit -q --allow-empty -m x";

fn with_own_hook(script: &str) -> Home {
    let home = Home::with_older_git("");
    home.write(".git/hooks/pre-commit", LOGGING_HOOK);
    home.write("tracked/pre-commit", "#!/bin/sh\necho tracked >> ~/log\n");
    home.ok(script);
    home
}

#[test]
fn own_hooks_run_with_our_folder_gone_and_install_brings_ours_back() {
    for way in [WAYS[1].into(), format!("{}; branchrule install", WAYS[2])] {
        let home = with_own_hook(&way);
        home.ok(&format!(
            "test ! -e ~/.local/share/branchrule; rm -r .git/branchrule-hooks; {COMMIT}"
        ));
        assert_eq!(take_log(&home), "pre-commit");
        assert_eq!(home.run("branchrule doctor").code, 1);
        home.ok("branchrule install; git config core.hooksPath");
        assert_guarded(&home, "app");
    }
}

#[test]
fn a_moved_or_copied_repository_keeps_its_own_hooks_and_is_told_of_ours() {
    let home = with_own_hook(&format!(
        "{}; {COMMIT}; cp -R . ../copy; cp -R . ../left; mv ~/app ~/'déjà [vu]'; mkdir ~/app",
        WAYS[1]
    ));
    take_log(&home);
    for dir in ["copy", "déjà [vu]"] {
        home.ok(&format!("cd ~/'{dir}'; {COMMIT}"));
        assert_eq!(take_log(&home), "pre-commit");
        assert_snapshot(
            diagnosis(&home, dir),
            str![[r#"
status 1
fault reference-transaction git no longer runs it, because the repository was moved or copied
fix: branchrule install
fault pre-push git no longer runs it, because the repository was moved or copied
fix: branchrule install

"#]],
        );
        home.ok(&format!(
            "cd ~/'{dir}'; branchrule install; branchrule doctor; {COMMIT}"
        ));
        assert_eq!(take_log(&home), "pre-commit");
        assert_eq!(
            home.ok(&format!("grep -c includeIf ~/'{dir}'/.git/config")),
            "2"
        );
        assert_guarded(&home, dir);
    }
    home.ok("cd ../left; branchrule uninstall; ! grep branchrule .git/config || exit; test ! -e .git/branchrule-hooks");
}

#[test]
fn a_saved_value_that_names_the_forwarders_of_before_a_move_is_removed() {
    for command in ["install", "uninstall"] {
        let home = with_own_hook(WAYS[1]);
        home.ok(&format!(
            r#"git config core.hooksPath "$(git config core.hooksPath)"
            mv ~/app ~/moved; cd ~/moved; branchrule {command}; {COMMIT}; mv ~/moved ~/app"#
        ));
        assert_eq!(take_log(&home), "pre-commit", "{command}");
    }
}

#[test]
fn whoever_can_read_the_repository_can_read_the_install_whatever_the_umask() {
    for way in &WAYS[..2] {
        let home = Home::with_older_git("");
        home.write(".git/hooks/pre-push", LOGGING_HOOK);
        home.ok(&format!("chmod -R a+rX .git; umask 077; {way} --no-agents"));
        let closed = "find .git/*hooks* ! -perm -044 -o -perm -100 ! -perm -011";
        assert_eq!(home.ok(closed), "", "{way}");
        assert_eq!(
            home.ok("grep -rl pin.gitconfig ~ --exclude-dir=app || true"),
            ""
        );
    }
}

#[test]
fn a_package_that_only_has_husky_in_its_name_gets_the_plain_install() {
    let home = Home::with_older_git("");
    for (manifest, is_husky) in [
        (r#"{"name": "husky-rescue", "keywords": ["husky"]}"#, false),
        (r#"{"devDependencies": {"husky": "9"}}"#, true),
    ] {
        home.write("package.json", manifest);
        assert_eq!(
            home.run("branchrule install; git config core.hooksPath")
                .code
                == 0,
            is_husky
        );
    }
}

#[test]
fn a_value_that_was_overwritten_by_hand_keeps_running_and_comes_back() {
    let home = with_own_hook(&format!("git config core.hooksPath tracked; {}", WAYS[2]));
    assert_snapshot(
        diagnosis(&home, "app"),
        str![[r#"
status 1
note git hooks core.hooksPath names a folder outside the repository; without it, your own hooks would stop too
fix: branchrule install

"#]],
    );
    home.ok(&format!("{COMMIT}; branchrule install; {COMMIT}"));
    assert_eq!(take_log(&home), "tracked\ntracked");
    assert_eq!(home.ok("git config --local core.hooksPath"), "tracked");
    assert_guarded(&home, "app");
}

#[test]
fn a_later_hooks_path_is_followed_wherever_other_includes_stand() {
    for prepare in [
        "true",
        "git config include.path other; printf '[core]\\n\\tpager = cat\\n' >> .git/config",
    ] {
        let home = with_own_hook(&format!(
            "{prepare}; git add -A; git commit -qm hooks; rm ~/log; {}",
            WAYS[1]
        ));
        home.ok(&format!("branchrule hooks-path; git config core.hooksPath tracked; {COMMIT}; git diff --exit-code"));
        assert_eq!(take_log(&home), "tracked");
        assert_guarded(&home, "app");
    }
}

#[test]
fn a_copy_of_the_repository_never_takes_the_folder_that_was_set_by_hand() {
    let home = with_own_hook(&format!("{}; cp -R . ../first; cp -R . ../second", WAYS[2]));
    home.ok("cd ../first; branchrule uninstall; git branch Free");
    assert_snapshot(
        diagnosis(&home, "second"),
        str![[r#"
status 1
note git hooks core.hooksPath names a folder that was made for another repository
fix: branchrule install

"#]],
    );
    home.ok("cd ../second; branchrule install");
    assert_guarded(&home, "second");
    home.ok(&format!("branchrule -C ../second uninstall; {COMMIT}"));
    assert_eq!(take_log(&home), "pre-commit");
    assert_guarded(&home, "app");
}

#[test]
fn a_moved_repository_keeps_the_folder_that_was_set_by_hand_and_its_successor_gets_another() {
    let home = with_own_hook(WAYS[2]);
    home.ok(&format!(
        "cd ..; mv app moved; git clone -q hub.git app; cd app; {}; branchrule uninstall",
        WAYS[2]
    ));
    assert_guarded(&home, "moved");
    home.ok(&format!(
        "cd ../moved; {COMMIT}; branchrule uninstall; test ! -e ~/.local/share/branchrule"
    ));
    assert_eq!(take_log(&home), "pre-commit");
}

#[test]
fn a_worktrees_own_hooks_path_is_covered_too() {
    let home = with_own_hook(
        "git config extensions.worktreeConfig true; git worktree add -q --detach ../tree
         branchrule install; git -C ../tree config --worktree core.hooksPath ~/app/tracked",
    );
    assert_snapshot(
        diagnosis(&home, "app"),
        str![[r#"
status 1
fault reference-transaction in ~/tree, core.hooksPath sends git to ~/app/tracked, which lacks branchrule's script
fix: branchrule install

"#]],
    );
    home.ok(&format!(
        "branchrule install; {COMMIT}; cd ../tree; {COMMIT}"
    ));
    assert_eq!(take_log(&home), "pre-commit\ntracked");
    home.refused("git -C ../tree branch Nope");
    home.ok("branchrule uninstall; ! grep -r pin.gitconfig .git/config .git/worktrees || exit");
}

#[test]
fn install_fails_where_git_would_not_run_the_hooks() {
    Home::with_older_git("").run(
        "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/dev/null branchrule install",
    ).shows(str![[r#"
status 2
--- stderr
branchrule: the hooks are written, but git will not run them: core.hooksPath sends git to /dev/null, which lacks branchrule's script
To see what sets the folder: git config --show-origin --get-all core.hooksPath

"#]]);
}

#[test]
fn a_hooks_folder_that_links_to_tracked_files_is_left_alone() {
    let home = with_own_hook(
        "git add -A; git commit -qm hooks; rm -r ~/log .git/hooks; ln -s ../tracked .git/hooks",
    );
    assert_eq!(
        home.ok(&format!(
            "branchrule install >/dev/null; {COMMIT}; git status --short tracked"
        )),
        ""
    );
    assert_eq!(take_log(&home), "tracked");
    assert_guarded(&home, "app");
}

#[test]
fn a_push_into_a_checked_out_branch_still_updates_its_files_and_runs_its_hooks() {
    let home = Home::with_older_git(
        "git config receive.denyCurrentBranch updateInstead; branchrule install --hooks-path",
    );
    home.write(
        ".git/hooks/post-receive",
        "#!/bin/sh\ncut -d' ' -f3 >> ~/log",
    );
    home.ok("git clone -q . ../other; cd ../other; echo new > new; git add new; git commit -qm new; git push -q; test -e ../app/new");
    assert_eq!(take_log(&home), "refs/heads/main");
}

#[test]
fn a_hook_that_matters_by_existing_is_forwarded_once_it_does() {
    let home = Home::with_older_git(WAYS[1]);
    home.write(".git/hooks/push-to-checkout", LOGGING_HOOK);
    assert_snapshot(
        diagnosis(&home, "app"),
        str![[r#"
status 1
fault your hooks core.hooksPath keeps git from running ~/app/.git/hooks/push-to-checkout
fix: branchrule install

"#]],
    );
    home.ok("branchrule install; branchrule doctor; git hook run push-to-checkout");
    assert_eq!(take_log(&home), "push-to-checkout");
}

#[test]
fn a_folder_set_by_hand_for_all_repositories_becomes_a_global_install() {
    let home = with_own_hook("git config --global core.hooksPath ~/app/tracked");
    let before = files(&home);
    home.ok(r#"cd ..; git config --global core.hooksPath "$(branchrule hooks-path)""#);
    for step in ["true", "branchrule install --global"] {
        home.ok(&format!("{step}; git hook run pre-commit"));
        assert_eq!(take_log(&home), "tracked");
        assert_guarded(&home, "app");
    }
    home.ok("branchrule uninstall --global");
    assert_eq!(files(&home), before);
}
