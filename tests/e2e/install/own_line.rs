//! A line of the user's that calls `branchrule git-hook`, as beside vite-plus on an older git.

use branchrule_tests::{Home, assert_snapshot, str};
use serde_json::json;

use super::support::{assert_guarded, diagnosis};

const LINE: &str = "branchrule git-hook pre-push \"$@\"\n";

/// What husky and vite-plus set up: their hook runs the user's, one folder above.
fn set_up_in(home: &Home, folder: &str) {
    let hook = format!("#!/bin/sh\n[ ! -f {folder}/pre-push ] || sh -e {folder}/pre-push \"$@\"\n");
    home.write(&format!("{folder}/_/pre-push"), &hook);
    home.ok(&format!("git config core.hooksPath {folder}/_"));
}

#[test]
fn it_counts_as_an_install_unless_it_is_a_comment() {
    let home = Home::default();
    set_up_in(&home, ".husky");
    let start = || {
        home.answer(
            "branchrule claude-hook",
            &home.event("SessionStart", json!({})),
        )
        .to_string()
    };
    home.write(".husky/pre-push", &format!("# {LINE}"));
    assert!(
        start().contains("branchrule install")
            && diagnosis(&home, "app").contains("fault pre-push")
    );
    home.write(".husky/pre-push", LINE);
    home.refused("git push origin main:Nope");
    assert!(!start().contains("branchrule install"));
    assert_snapshot(
        diagnosis(&home, "app"),
        str![[r#"
status 1
note pre-push your own hook calls branchrule, and doctor does not run it
fix: to test it, try a bad name

"#]],
    );
    assert_eq!(
        home.decide("Bash", json!({"command": "rm .husky/pre-push"}))
            .0,
        "ask"
    );
}

#[test]
fn beside_an_install_the_name_is_checked_once() {
    let home = Home::default();
    set_up_in(&home, ".husky");
    home.write(".husky/pre-push", LINE);
    home.ok("branchrule install; branchrule doctor");
    assert_guarded(&home, "app");
    let push = format!(
        "HEAD {} refs/heads/Nope {}\n",
        home.ok("git rev-parse HEAD"),
        "0".repeat(40)
    );
    assert_eq!(
        home.feed("branchrule git-hook pre-push origin url", push)
            .code,
        1
    );
}

#[test]
fn vite_plus_keeps_its_hooks_path_and_the_user_is_given_the_line() {
    for (flags, is_set_up) in [("", true), ("", false), ("--global", true)] {
        let home = Home::with_older_git("mkdir .vite-hooks");
        if is_set_up {
            set_up_in(&home, ".vite-hooks");
        }
        let before = home.run("git config core.hooksPath");
        let said = home.ok(&format!("branchrule install {flags} | grep vite-plus"));
        assert_eq!(home.run("git config core.hooksPath"), before);
        assert_snapshot(
            diagnosis(&home, "app"),
            str![[r#"
status 1
fault pre-push vite-plus has core.hooksPath, and a git older than 2.54 runs no hook beside it
fix: add this line at the top of ~/app/.vite-hooks/pre-push: ! command -v branchrule >/dev/null || branchrule git-hook pre-push "$@"

"#]],
        );

        home.write(".vite-hooks/pre-push", said.rsplit(": ").next().unwrap());
        set_up_in(&home, ".vite-hooks");
        home.ok("branchrule doctor; PATH=/usr/bin:/bin sh -e .vite-hooks/pre-push");
        assert_eq!(
            home.refused("git push origin main:Nope")
                .matches("is refused")
                .count(),
            1
        );
    }
}

#[test]
#[ignore = "needs lefthook"]
fn it_may_stand_in_lefthooks_config() {
    let home = Home::default();
    let config = "pre-push:\n  commands:\n    names:\n      run: branchrule git-hook pre-push {1} {2}\n      use_stdin: true\n";
    home.write("lefthook.yml", config);
    home.ok("lefthook install");
    assert!(diagnosis(&home, "app").contains("note pre-push your own hook calls branchrule"));
}

#[test]
fn it_may_be_quoted_or_stand_in_a_section_of_the_users() {
    let home = Home::after(
        "git config hook.mine.command 'branchrule git-hook pre-push'; git config hook.mine.event pre-push",
    );
    let is_known = || diagnosis(&home, "app").contains("your own hook calls branchrule");
    assert!(is_known());
    home.ok("git config --remove-section hook.mine");
    assert!(!is_known());
    let hook = "#!/bin/sh\n\"$HOME/bin/branchrule\"  git-hook pre-push \"$@\"\n";
    home.write(".git/hooks/pre-push", hook);
    assert!(is_known());
}
