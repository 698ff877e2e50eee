//! Installs that an earlier release made, once its program has been replaced with today's.

use branchrule_tests::{Home, released};

use super::support::{LOGGING_HOOK, assert_guarded, copy_program, diagnosis, files, take_log};

/// Each kind: what the repository has beforehand, and how it was installed.
const KINDS: [(&str, &str); 12] = [
    ("true", "branchrule install"),
    ("true", "branchrule install --push-only"),
    ("true", "branchrule install --hooks-path"),
    (
        "true",
        r#"git config core.hooksPath "$(branchrule hooks-path)""#,
    ),
    (
        "echo 'on-create = \"rename\"' > .branchrule.toml",
        "branchrule install",
    ),
    (
        "mv .git/hooks mine; git config core.hooksPath mine",
        "branchrule install",
    ),
    (
        "mv .git/hooks mine; git config core.hooksPath mine",
        r#"git config core.hooksPath "$(branchrule hooks-path)""#,
    ),
    ("mkdir .husky", "branchrule install"),
    ("mkdir .husky", "branchrule install --global"),
    ("true", "branchrule install --global"),
    (
        "true",
        "branchrule install --global --push-only --under ~/app",
    ),
    (
        "mv .git/hooks ~/mine; git config --global core.hooksPath '~/mine'",
        "branchrule install --global",
    ),
];

const RELEASES: [&str; 3] = ["0.1.0", "0.2.0", "0.3.0"];

pub(super) fn install_released(home: &Home, release: &str, install: &str) {
    let folder = released(release);
    home.ok(&format!(
        "mkdir -p ~/bin; cp '{}'/branchrule* ~/bin; {install}; rm ~/bin/branchrule*",
        folder.display()
    ));
    copy_program(home, "bin/branchrule");
}

/// The files, less the programs.
fn files_but_programs(home: &Home) -> Vec<String> {
    files(home)
        .lines()
        .filter(|line| !line.contains("./bin/"))
        .map(String::from)
        .collect()
}

#[track_caller]
fn assert_guards_beside_own_hooks(home: &Home, install: &str) {
    if install.contains("--push-only") {
        home.refused("git push origin main:Nope");
    } else {
        assert_guarded(home, "app");
    }
    assert_own_hooks_run(home);
}

#[track_caller]
fn assert_own_hooks_run(home: &Home) {
    home.ok("rm -f ~/log; git hook run pre-commit; git hook run post-merge; git push -q");
    assert_eq!(take_log(home), "pre-commit\npost-merge\npre-push origin");
}

#[test]
#[ignore = "needs the released builds"]
fn every_kind_of_0_1_0_does_no_harm_is_brought_up_to_date_and_is_removed_whole() {
    check_every_kind("0.1.0");
}

#[test]
#[ignore = "needs the released builds"]
fn every_kind_of_0_2_0_keeps_guarding_is_brought_up_to_date_and_is_removed_whole() {
    check_every_kind("0.2.0");
}

#[test]
#[ignore = "needs the released builds"]
fn every_kind_of_0_3_0_keeps_guarding_is_brought_up_to_date_and_is_removed_whole() {
    check_every_kind("0.3.0");
}

fn check_every_kind(release: &str) {
    for (prepare, install) in KINDS {
        for is_updated in [true, false] {
            let home = Home::default();
            for hook in ["pre-commit", "post-merge", "pre-push"] {
                home.write(&format!(".git/hooks/{hook}"), LOGGING_HOOK);
            }
            home.ok(&format!("{prepare}; git push -q"));
            let before = files_but_programs(&home);
            install_released(&home, release, install);
            assert_own_hooks_run(&home);
            if release != "0.1.0" {
                assert_guards_beside_own_hooks(&home, install);
            }

            let global = if install.contains("--global") {
                "--global"
            } else {
                ""
            };
            if is_updated {
                let note = "note pre-push an earlier release installed it";
                let found = diagnosis(&home, "app");
                assert!(found.lines().any(|line| line == note), "{install}: {found}");
                home.ok(&format!("branchrule install {global}"));
                let doctor = home.ok("PATH=$PATH:$OLDER_GIT branchrule doctor");
                assert!(
                    !doctor.contains("earlier release") && !doctor.contains("git hooks"),
                    "{install}: {doctor}"
                );
                home.ok(r#"test -x "$(git rev-parse --git-path hooks/pre-push)"; ! git config hook.branchrule-create.event"#);
                let is_push_only = !doctor.contains("reference-transaction");
                assert_eq!(is_push_only, install.contains("--push-only"));
                let old = "grep -rl 'hook format [12]' ~/app ~/.local; find ~ -name 'edited-*' -o -name backstop; ls ~/.local/share/branchrule/hooks";
                assert_eq!(home.run(old).out, "", "{install}");
                assert_guards_beside_own_hooks(&home, install);
            }
            home.ok(&format!("branchrule uninstall {global}"));
            assert_own_hooks_run(&home);
            assert_eq!(files_but_programs(&home), before, "{prepare}; {install}");
        }
    }
}

#[test]
#[ignore = "needs the released builds"]
fn the_notes_and_extra_hooks_of_0_2_0_are_harmless_and_then_cleared_away() {
    let home = Home::with_older_git("");
    install_released(
        &home,
        "0.2.0",
        "branchrule install; git worktree add -q --no-track -b sam/tidy ../tree; ls .git/branchrule/auto-rename/*",
    );
    let work = home.run("cd ../tree; git commit -q --allow-empty -m 'fix: x'; git switch -q --detach; git switch -q -");
    assert_eq!(work.to_string(), "status 0\n");
    home.ok("branchrule install");
    assert_eq!(
        home.ok("ls .git/hooks | xargs; find .git -name 'auto-rename*'"),
        "branchrule pre-push reference-transaction"
    );
}

#[test]
#[ignore = "needs the released builds"]
fn what_the_user_did_to_the_scripts_of_0_2_0_is_kept() {
    for flags in ["", "--hooks-path"] {
        let home = Home::with_older_git("");
        home.write(".git/hooks/post-commit", LOGGING_HOOK);
        home.ok("cd .git/hooks; ln -s post-commit pre-commit; ln -s post-commit pre-push");
        install_released(
            &home,
            "0.2.0",
            &format!(
                r#"branchrule install {flags}; cd "$(git rev-parse --git-path hooks)"
               echo 'echo added >> ~/log' >> post-checkout; perl -pi -e 's/^br_input=$/br_input= # mine/' pre-push"#
            ),
        );
        for command in ["install", "install", "uninstall"] {
            home.ok(&format!("branchrule {command}; git commit -q --allow-empty -m x; git checkout -q; git push -q"));
            assert_eq!(
                take_log(&home),
                "pre-commit\npost-commit\nadded\npre-push origin",
                "{flags} {command}"
            );
            home.ok("grep -rq '# mine' .git/*hooks*");
        }
    }
}

#[test]
#[ignore = "needs the released builds"]
fn a_server_keeps_guarding_and_added_lines_are_kept() {
    for release in RELEASES {
        let home = Home::with_older_git("");
        install_released(
            &home,
            release,
            "cd ../hub.git; branchrule install; echo 'echo added >> ~/log' >> hooks/pre-receive",
        );
        for (round, step) in ["true", "branchrule -C ../hub.git install"]
            .into_iter()
            .enumerate()
        {
            home.ok(&format!("{step}; git push -q origin main:feat/n{round}"));
            assert_eq!(take_log(&home), "added");
            home.refused("git push origin main:Nope");
        }
        assert_eq!(
            home.ok("cd ../hub.git; branchrule uninstall >/dev/null; ls hooks"),
            "pre-receive"
        );
    }
}

#[test]
#[ignore = "needs the released builds, lefthook and pre-commit"]
fn hooks_that_other_tools_have_moved_are_found() {
    for release in RELEASES {
        for tool in ["lefthook install", "pre-commit install -t pre-push"] {
            let home = Home::with_older_git("");
            home.write(
                "lefthook.yml",
                "pre-push:\n  commands:\n    ok:\n      run: 'true'\n",
            );
            home.write(".pre-commit-config.yaml", "repos: []\n");
            install_released(
                &home,
                release,
                "git add -A; git commit -qm tools; branchrule install",
            );
            home.ok(&format!(
                "{tool}; git commit -q --allow-empty -m x; branchrule install"
            ));
            assert_guarded(&home, "app");
            assert_eq!(
                home.ok("branchrule uninstall >/dev/null; ls -d .git/hooks* .git/hooks/*"),
                ".git/hooks\n.git/hooks/pre-push"
            );
        }
    }
}

#[test]
#[ignore = "needs the released builds and git-lfs"]
fn git_lfs_gets_its_hooks_back_from_an_earlier_install() {
    for release in RELEASES {
        for command in ["install", "uninstall"] {
            let home = Home::with_older_git(
                "git remote set-url origin file://$HOME/hub.git; git lfs install --skip-repo",
            );
            install_released(&home, release, "branchrule install --global");
            home.ok(&format!(
                "git lfs track '*.bin'; echo big > big.bin; git add -A; git commit -qm big
                 branchrule {command} --global; git push -q; grep -q '^git lfs' .git/hooks/post-merge"
            ));
            assert_eq!(home.ok("find ../hub.git/lfs/objects -type f | wc -l"), "1");
        }
    }
}
