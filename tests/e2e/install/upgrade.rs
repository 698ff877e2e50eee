//! Installs that release 0.1.0 made, once its program has been replaced with today's.

use branchrule_tests::{Home, assert_has, released};

use super::support::{LOGGING_HOOK, assert_guarded, copy_program, files, take_log};

/// Each kind: what the repository has beforehand, and how it was installed.
const KINDS: [(&str, &str); 10] = [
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

fn install_released(home: &Home, install: &str) {
    let folder = released("0.1.0");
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
#[ignore = "needs the released build"]
fn every_kind_keeps_guarding_is_brought_up_to_date_and_is_removed_whole() {
    for (prepare, install) in KINDS {
        for is_updated in [true, false] {
            let home = Home::default();
            for hook in ["pre-commit", "post-merge", "pre-push"] {
                home.write(&format!(".git/hooks/{hook}"), LOGGING_HOOK);
            }
            home.ok(&format!("{prepare}; git push -q"));
            let before = files_but_programs(&home);
            install_released(&home, install);
            assert_guards_beside_own_hooks(&home, install);

            let flags = ["--global", "--push-only"]
                .map(|flag| if install.contains(flag) { flag } else { "" });
            if is_updated {
                assert_has(
                    &home.run("branchrule doctor").out,
                    &["from branchrule 0.1.0"],
                );
                home.ok(&format!(
                    "branchrule install {}; branchrule doctor",
                    flags.join(" ")
                ));
                assert_eq!(
                    home.ok("grep -rl 'hook format 1' ~/app ~/.local 2>/dev/null || true"),
                    "",
                    "{install}"
                );
                assert_guards_beside_own_hooks(&home, install);
            }
            home.ok(&format!("branchrule uninstall {}", flags[0]));
            assert_own_hooks_run(&home);
            assert_eq!(files_but_programs(&home), before, "{prepare}; {install}");
        }
    }
}

#[test]
#[ignore = "needs the released build"]
fn a_server_keeps_guarding_and_added_lines_are_kept() {
    let home = Home::default();
    install_released(
        &home,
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

#[test]
#[ignore = "needs the released build, lefthook and pre-commit"]
fn hooks_that_other_tools_have_moved_are_found() {
    for tool in ["lefthook install", "pre-commit install -t pre-push"] {
        let home = Home::default();
        home.write(
            "lefthook.yml",
            "pre-push:\n  commands:\n    ok:\n      run: 'true'\n",
        );
        home.write(".pre-commit-config.yaml", "repos: []\n");
        install_released(
            &home,
            "git add -A; git commit -qm tools; branchrule install",
        );
        for step in [tool, "branchrule install"] {
            home.ok(&format!("{step}; git commit -q --allow-empty -m x"));
            assert_guarded(&home, "app");
        }
        assert_eq!(
            home.ok("branchrule uninstall >/dev/null; ls -d .git/hooks* .git/hooks/*"),
            ".git/hooks\n.git/hooks/pre-push"
        );
    }
}

#[test]
#[ignore = "needs the released build and git-lfs"]
fn git_lfs_still_uploads_once_the_global_install_is_gone() {
    let home =
        Home::after("git remote set-url origin file://$HOME/hub.git; git lfs install --skip-repo");
    install_released(&home, "branchrule install --global");
    home.ok(
        "git lfs track '*.bin'; echo big > big.bin; git add -A; git commit -qm big
             branchrule uninstall --global; git push -q",
    );
    assert_eq!(home.ok("find ../hub.git/lfs/objects -type f | wc -l"), "1");
}
