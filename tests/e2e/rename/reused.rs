//! An undo takes back the branch that was renamed, and no other that has its name now.

use branchrule_tests::{Home, names, released};

use super::support::{PUBLISH, plan};

const KIM: &str = "git clone -q ../hub.git ../kim; git -C ../kim config user.email kim@example.com
    git -C ../kim remote set-url origin ../hub.git";
const WORK: &str = r#"work() { echo $1 >> $1; git add -A; git commit -qm $1; }"#;

/// `sam/lint`, which builds on `feat/epic`, has become `feat/lint` on the remote, and only there.
fn renamed_by(program: &str) -> Home {
    Home::after(&format!(
        "{WORK}; git switch -qc feat/epic; work epic; git switch -qc sam/lint; work lint
         git push -q origin feat/epic sam/lint; git switch -q main; git branch -qD sam/lint
         {program} rename --remote sam/lint --to feat/lint; {KIM}"
    ))
}

fn assert_only_the_same_branch_goes_back(template: &Home) {
    let anew = "git push -q origin :feat/lint; git switch -qc feat/lint";
    for (change, is_the_same) in [
        ("git switch -q feat/lint; work more".into(), true),
        (
            "git switch -q feat/lint; echo x >> lint; git commit -qa --amend -m other".into(),
            true,
        ),
        (
            "work news; git push -q; git switch -q feat/lint; git rebase -q --onto main HEAD~"
                .into(),
            true,
        ),
        (anew.into(), false),
        (format!("{anew}; work hers"), false),
        (format!("{anew} origin/feat/epic; work hers"), false),
        (
            format!("git config user.email sam@example.com; {anew}; work another"),
            false,
        ),
        (
            format!(
                "git merge -q --no-ff --no-edit origin/feat/lint; git push -q; {anew}; work hers"
            ),
            false,
        ),
        (
            format!("git merge -q origin/feat/lint; git push -q; {anew}; work hers"),
            false,
        ),
        (
            format!(
                "git switch -q feat/epic; git merge -q --no-ff --no-edit origin/feat/lint; git push -q; {anew}; work hers"
            ),
            false,
        ),
    ] {
        for fetch in [":", "git fetch -q"] {
            let home = template.copy();
            let tip = home.ok(&format!(
                "{WORK}; cd ../kim; {change}; git push -qf origin HEAD; git rev-parse HEAD; cd ../app; {fetch}"
            ));
            let undo = home.run("branchrule rename --undo --yes");
            let name = if is_the_same { "sam/lint" } else { "feat/lint" };
            let there = home.ok("git -C ../hub.git for-each-ref --format='%(refname:short) %(objectname)' 'refs/heads/*/lint'");
            assert_eq!(there, format!("{name} {tip}"), "{change}; {fetch}: {undo}");
            assert_eq!(undo.code, i32::from(!is_the_same));
            assert_eq!(home.ok("ls .git/branchrule/rename-done"), "");
        }
    }
}

#[test]
fn on_a_remote_a_branch_goes_back_with_new_commits_and_a_strangers_stays() {
    assert_only_the_same_branch_goes_back(&renamed_by("branchrule"));
}

#[test]
#[ignore = "needs the released build"]
fn a_released_programs_journal_tells_them_apart_too() {
    let program = format!("'{}/branchrule'", released("0.3.0").display());
    assert_only_the_same_branch_goes_back(&renamed_by(&program));
}

#[test]
fn a_local_name_that_was_deleted_and_reused_stays() {
    let template = Home::after(&format!(
        "{PUBLISH}; publish sam/lint; git branch sam/empty; branchrule rename --remote sam/lint sam/empty"
    ));
    let forget = "git reflog expire --expire=now --all";
    let anew = "git branch -qD feat/lint; git switch -qc feat/lint; work new";
    let redo = "git switch -q feat/lint; git reset -q --hard main; work redone; git push -qf";
    for (change, name, expected) in [
        (anew.into(), "feat/lint", "reused"),
        (format!("{anew}; {forget}"), "feat/lint", "reused"),
        (
            "git branch -qD feat/empty; git branch feat/empty".into(),
            "feat/empty",
            "reused",
        ),
        (redo.into(), "feat/lint", "sam/lint"),
        (
            "git branch -qD feat/lint; git switch -q feat/lint; work more".into(),
            "feat/lint",
            "sam/lint",
        ),
        (
            format!("git switch -q feat/lint; git commit -q --amend -m new; {forget}"),
            "feat/lint",
            "sam/lint",
        ),
        (
            format!("git switch -q feat/empty; work first; {forget}"),
            "feat/empty",
            "sam/empty",
        ),
    ] {
        let home = template.copy();
        home.ok(&format!("{WORK}; {change}"));
        assert_eq!(plan(&home, "--undo")[name], expected, "{change}");
    }
}

#[test]
fn the_local_branch_goes_back_without_a_strangers_of_the_same_name() {
    for rename in ["--remote", "--local"] {
        let home = Home::after(&format!(
            "{PUBLISH}; {WORK}; publish sam/lint; branchrule rename {rename} sam/lint; {KIM}
             cd ../kim; git switch -q --no-track -c feat/lint; work hers; git push -qf origin HEAD"
        ));
        let there = home.branches("hub.git");
        let undo = home.run("branchrule rename --undo --remote --yes");
        assert!(undo.out.contains("another branch on origin"), "{undo}");
        assert_eq!(home.branches("hub.git"), there);
        assert_eq!(
            home.branches("app"),
            names("main feat/shared sam/old-way sam/lint")
        );
    }
}
