//! Beside the real git-lfs, which installs no hook where it finds one of ours.

use branchrule_tests::{Home, assert_snapshot, str};

use super::support::{assert_guarded, diagnosis, take_log};

/// Notes each hook of git-lfs's that is run.
const SPY: &str = r#"#!/bin/sh
case $1 in pre-push | post-*) echo $1 >> ~/log ;; esac
PATH=${PATH#*$HOME/bin:} exec git-lfs "$@"
"#;

/// Runs all four hooks, and prints how many files the remote then has.
const WORK: &str =
    "git switch -q feat/shared; echo $RANDOM$$ > big.bin; git add -A; git commit -qm big
    git switch -q main; git merge -q feat/shared; git push -q > /dev/null
    find ../hub.git/lfs/objects -type f | wc -l";

fn with_lfs(set_up: &str) -> Home {
    with_lfs_in(Home::with_older_git(""), set_up)
}

fn with_lfs_in(home: Home, set_up: &str) -> Home {
    home.write("../bin/git-lfs", SPY);
    home.ok(&format!(
        "git remote set-url origin file://$HOME/hub.git; git lfs install --skip-repo
         {set_up}; git lfs track '*.bin'"
    ));
    home
}

#[test]
#[ignore = "needs git-lfs"]
fn each_of_its_hooks_runs_once() {
    for set_up in [
        "git lfs install; branchrule install",
        "git lfs install; branchrule install --hooks-path",
        "git lfs track '*.bin'; rm .git/hooks/*; branchrule install",
        "git lfs track '*.bin'; rm .git/hooks/*; branchrule install --global",
        "branchrule install; git lfs track '*.bin'; branchrule install",
        "branchrule install --hooks-path",
        "branchrule install; git lfs install --force; branchrule install",
        "git lfs install; branchrule install --hooks-path; git lfs install --force; branchrule install",
    ] {
        let home = with_lfs(set_up);
        assert_eq!(home.ok(WORK), "1", "{set_up}");
        assert_eq!(
            take_log(&home),
            "post-checkout\npost-commit\npost-checkout\npost-merge\npre-push",
            "{set_up}"
        );
        assert_guarded(&home, "app");
        home.ok("branchrule uninstall --global; branchrule uninstall; test -x .git/hooks/pre-push");
        assert_eq!(home.ok(WORK), "2", "{set_up}");
    }
}

#[test]
#[ignore = "needs git-lfs"]
fn it_uploads_whatever_has_become_of_branchrule() {
    for set_up in [
        "branchrule install; git config branchrule.enabled false",
        "branchrule install; rm -r .git/hooks/branchrule",
        "git config lfs.storage ~/store; branchrule install",
        "printf '#!/bin/sh\\n# git lfs pre-push \"$@\"\\ncat >/dev/null' > .git/hooks/pre-push; chmod +x .git/hooks/*; branchrule install",
    ] {
        assert_eq!(with_lfs(set_up).ok(WORK), "1", "{set_up}");
    }
}

#[test]
#[ignore = "needs git-lfs"]
fn without_it_a_push_stops_only_while_its_filter_is_set_up() {
    let home = with_lfs("branchrule install");
    home.ok(
        "echo big > big.bin; git add -A; git commit -qm big; mkdir ~/few
             for name in git sh; do ln -s \"$(command -v $name)\" ~/few; done",
    );
    home.unchanged_by("PATH=~/few git push -q").shows(str![[r#"
status 1
--- stderr
branchrule: this repository uses Git LFS, but git-lfs is not on PATH
error: failed to push some refs to 'file://~/hub.git'

"#]]);
    home.ok("git lfs uninstall --skip-repo; PATH=~/few git push -q");
}

#[test]
#[ignore = "needs git-lfs"]
fn doctor_says_when_lockable_files_need_its_other_hooks() {
    let home = with_lfs("branchrule install");
    home.write(".git/hooks/post-merge", "#!/bin/sh\n");
    assert_eq!(diagnosis(&home, "app"), "status 0\n");
    home.ok("git lfs track --lockable '*.psd'");
    assert_snapshot(
        diagnosis(&home, "app"),
        str![[r#"
status 0
note Git LFS lockable files stay writable until ~/app/.git/hooks/post-checkout runs git-lfs
fix: branchrule install
note Git LFS lockable files stay writable until ~/app/.git/hooks/post-commit runs git-lfs
fix: branchrule install
note Git LFS lockable files stay writable until ~/app/.git/hooks/post-merge runs git-lfs
fix: add this line to it: git lfs post-merge "$@"

"#]],
    );

    home.ok("rm .git/hooks/post-merge; branchrule install");
    assert_eq!(diagnosis(&home, "app"), "status 0\n");
    home.ok("echo art > a.psd; git add -A; git commit -qm art");
    assert_eq!(home.ok("find a.psd -perm -200"), "");
    home.ok("branchrule uninstall; git lfs install");
}

#[test]
#[ignore = "needs git-lfs"]
fn a_later_clone_gets_its_hooks_and_a_moved_repository_keeps_them() {
    let home = with_lfs("branchrule install --global");
    home.ok("echo big > big.bin; git add -A; git commit -qm big; git push -q
             git clone -q file://$HOME/hub.git ../later; cd ../later
             for hook in post-checkout post-commit post-merge; do grep -q \"^git lfs $hook\" .git/hooks/$hook; done
             branchrule install --hooks-path; echo bigger > big.bin; git commit -qam bigger
             mv ~/later ~/moved; git -C ~/moved push -q");
    assert_eq!(home.ok("find ../hub.git/lfs/objects -type f | wc -l"), "2");
}

#[test]
#[ignore = "needs git-lfs"]
fn adopted_behind_forwarders_it_still_uploads_after_a_move() {
    let home = with_lfs("branchrule install --hooks-path; git commit -q --allow-empty -m before");
    home.ok("echo big > big.bin; git add -A; git commit -qm big; mv ~/app ~/moved; mkdir ~/app; git -C ~/moved push -q");
    assert_eq!(home.ok("find ../hub.git/lfs/objects -type f | wc -l"), "1");
}

#[test]
#[ignore = "needs git-lfs"]
fn it_uploads_beside_sections_and_after_scripts_have_given_way_to_them() {
    for flags in ["", "--global"] {
        let install = format!("branchrule install {flags}");
        for set_up in [
            format!("git lfs install; {install}"),
            format!("{install}; git lfs install"),
            format!(
                "PATH=$PATH:$OLDER_GIT {install}; git lfs track '*.bin'; branchrule uninstall {flags}; {install}"
            ),
        ] {
            let Some(home) = Home::with_current_git("") else {
                return;
            };
            let home = with_lfs_in(home, &set_up);
            home.ok("! grep -r branchrule .git/hooks || exit; branchrule doctor");
            assert_eq!(home.ok(WORK), "1", "{set_up}");
            assert_eq!(
                take_log(&home),
                "post-checkout\npost-commit\npost-checkout\npost-merge\npre-push"
            );
            assert_guarded(&home, "app");
        }
    }
}
