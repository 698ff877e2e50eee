//! An install keeps its form, and a name is checked once however many forms there are.

use branchrule_tests::{Home, assert_snapshot, released, str};
use serde_json::json;

use super::support::{WAYS, assert_changes_nothing, assert_guarded, diagnosis};

const WITH_OLDER_GIT: &str = "PATH=$PATH:$OLDER_GIT";

/// It reads the whole of `.git/config`, and writes it again in its own way.
const DULWICH: &str = "dulwich config user.name Sam";

#[test]
fn push_only_stays_until_an_uninstall() {
    for flags in ["", "--hooks-path", "--global"] {
        let scope = flags.replace("--hooks-path", "");
        let home = Home::after(&format!("branchrule install {flags} --push-only"));
        assert_changes_nothing(
            &home,
            &format!("branchrule install {scope}; branchrule doctor"),
        );
        home.ok("git branch Local_Name");
        home.refused("git push origin Local_Name");
        home.ok(&format!(
            "branchrule uninstall {scope}; branchrule install {scope}"
        ));
        assert_guarded(&home, "app");
    }
}

#[test]
fn scripts_stay_on_a_current_git_and_doctor_says_how_to_change_that() {
    let mut found = String::new();
    for flags in ["", "--hooks-path", "--global"] {
        let scope = flags.replace("--hooks-path", "");
        let Some(home) =
            Home::with_current_git(&format!("{WITH_OLDER_GIT} branchrule install {flags}"))
        else {
            return;
        };
        assert_changes_nothing(&home, &format!("branchrule install {scope}"));
        assert_guarded(&home, "app");
        let note = diagnosis(&home, "app");
        let uninstall = note.split('`').nth(1).unwrap();
        home.ok(&format!("{uninstall}; branchrule install {scope}"));
        assert_eq!(home.ok("find ~ -name pre-push"), "");
        assert_guarded(&home, "app");
        found += &note;
    }
    assert_snapshot(
        found,
        str![[r#"
status 0
note git hooks they are scripts; unless an app brings an older git, git's config alone would do
fix: to change, run `branchrule uninstall`, and install again with your options
status 0
note git hooks they are scripts; unless an app brings an older git, git's config alone would do
fix: to change, run `branchrule uninstall`, and install again with your options
status 0
note git hooks they are scripts; unless an app brings an older git, git's config alone would do
fix: to change, run `branchrule uninstall --global`, and install again with your options

"#]],
    );
}

#[test]
fn outside_a_repository_doctor_says_where_to_uninstall_its_scripts() {
    let script = format!("{WITH_OLDER_GIT} branchrule install; branchrule install --global");
    let Some(home) = Home::with_current_git(&script) else {
        return;
    };
    let report = home.ok("cd ~; branchrule doctor");
    home.ok(&format!("cd ~; {}", report.split('`').nth(1).unwrap()));
    assert_eq!(home.ok("find .git -name pre-push"), "", "{report}");
}

#[test]
fn an_older_git_that_turns_up_is_reported_and_gets_scripts_beside_the_sections() {
    for flags in ["", "--global"] {
        let Some(home) = Home::with_current_git(&format!("branchrule install {flags}")) else {
            return;
        };
        let start = |prefix: &str| {
            let event = home.event("SessionStart", json!({}));
            home.answer(&format!("{prefix} branchrule claude-hook"), &event)
                .to_string()
        };
        assert!(!start("").contains("branchrule install"));
        assert!(start(WITH_OLDER_GIT).contains("older/git is older than git 2.54"));
        for dir in ["~/app", if flags.is_empty() { "~/app/lib" } else { "~" }] {
            let doctor = home.run(&format!("cd {dir}; {WITH_OLDER_GIT} branchrule doctor"));
            assert!(
                doctor.code == 1 && doctor.out.contains("older/git is older"),
                "{doctor}"
            );
        }
        home.ok(&format!("{WITH_OLDER_GIT}; branchrule install {flags}; branchrule doctor
                          test -x .git/hooks/reference-transaction; git config hook.branchrule-create.event"));
        assert!(!start(WITH_OLDER_GIT).contains("branchrule install"));
        assert_guarded(&home, "app");
        let warned = home.run("git switch -qc Elsewhere HEAD~");
        assert_eq!(
            (warned.code, warned.err.matches("branchrule:").count()),
            (0, 1)
        );
    }
}

#[test]
fn forwarders_beside_any_other_install_check_once() {
    for first in ["branchrule install", "branchrule install --global"] {
        for way in &WAYS[1..] {
            assert_guarded(&Home::after(&format!("{first}; {way}")), "app");
        }
    }
}

#[test]
fn forwarders_that_were_not_asked_for_come_with_their_reason() {
    let mut reasons = String::new();
    for cause in [
        "git config core.hooksPath mine",
        "mkdir .husky",
        "mv .git/hooks mine; ln -s ../mine .git/hooks",
        "echo 'find $0.d' > .git/hooks/pre-push",
    ] {
        reasons += &Home::with_older_git(cause)
            .run("branchrule install | grep because")
            .out;
    }
    assert_snapshot(
        reasons,
        str![[r#"
  - The hooks go through core.hooksPath, and pass each call on to yours, because that setting already hides .git/hooks.
  - The hooks go through core.hooksPath, and pass each call on to yours, because husky hides .git/hooks each time that it is set up.
  - The hooks go through core.hooksPath, and pass each call on to yours, because .git/hooks is a link, and may lead to files that others share.
  - The hooks go through core.hooksPath, and pass each call on to yours, because one of yours would not find its files if it were moved.

"#]],
    );
}

#[test]
#[ignore = "needs dulwich"]
fn a_commit_and_a_push_work_after_dulwich_has_rewritten_the_config() {
    for flags in ["", "--hooks-path", "--global"] {
        let home = Home::after(&format!(
            "branchrule install {flags}; {DULWICH}; dulwich config --global user.name Sam"
        ));
        home.ok("git switch -qc feat/new; git commit -q --allow-empty -m x; git push -q origin HEAD; branchrule doctor");
        assert_guarded(&home, "app");
    }
}

#[test]
#[ignore = "needs dulwich and the released builds"]
fn install_mends_the_section_of_0_3_0_that_dulwich_has_cut() {
    let old = released("0.3.0").join("branchrule");
    let home = Home::after(&format!("'{}' install; {DULWICH}", old.display()));
    assert_eq!(
        home.run("git push origin main:feat/new").code != 0,
        home.git_is_at_least(54)
    );
    assert!(
        diagnosis(&home, "app")
            .contains("fault pre-push git's hook.branchrule.command was edited or cut short")
    );
    home.ok(&format!(
        "branchrule install; {DULWICH}; branchrule doctor; git push origin main:feat/new"
    ));
    assert_guarded(&home, "app");
}
