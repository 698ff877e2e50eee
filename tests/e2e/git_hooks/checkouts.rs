//! A bad name in a command that has already changed something, and each setting of `on-create`.

use branchrule_tests::{Home, Run, assert_snapshot, names, offered, str};

/// `feat/other` differs from `main` by an added, a removed and a changed file. `.env` is tracked
/// there, and ignored on `main`.
const OTHER_BRANCH: &str = "
    git switch -qc feat/other; git rm -q notes.txt; echo theirs > .env; echo more >> lib/code.rs
    git add -A; git commit -qm other; git switch -q main
    echo .env > .gitignore; git add -A; git commit -qm ignore; branchrule install; rm -r .claude";

fn with_setting(setting: &str) -> Home {
    let home = Home::default();
    home.write(".branchrule.toml", &format!("on-create = '{setting}'"));
    home.ok("branchrule install");
    home
}

/// Asserts that the warning about `Nope` stands among git's own lines.
#[track_caller]
fn assert_warns(run: &Run) {
    assert_snapshot(
        run,
        str![[r#"
...
[..]branchrule: warning: branch 'Nope' cannot be pushed under that name: it has no type. Use feat/nope.
To rename it, run:
  branchrule rename Nope
...
"#]],
    );
}

#[test]
fn a_checkout_that_has_moved_files_ends_as_git_alone_would_and_warns() {
    let template = Home::after(OTHER_BRANCH);
    for (before, command) in [
        ("echo mine > .env", "checkout -b Nope feat/other"),
        (
            "echo new > new; git add new; echo more >> new",
            "switch -c Nope feat/other",
        ),
        ("echo mine >> notes.txt", "checkout -f -b Nope"),
        ("echo mine >> lib/code.rs", "checkout -m -b Nope feat/other"),
        ("git sparse-checkout set lib", "checkout -b Nope feat/other"),
        (
            "git submodule -q add ~/hub.git sub; git commit -qm sub",
            "checkout -b Nope HEAD~",
        ),
        (
            "echo mine >> notes.txt; git stash -q; git switch -q feat/other",
            "stash branch Nope",
        ),
        (
            "git switch -q --orphan Nope",
            "commit --allow-empty -m root",
        ),
    ] {
        let hooked = template.copy();
        hooked.ok(before);
        let alone = hooked.copy();
        alone.ok(&format!("git -c core.hooksPath=/dev/null {command}"));

        let run = hooked.run(&format!("git {command}"));
        assert_eq!(run.code, 0, "{command}: {}", run.err);
        assert_eq!(
            hooked.index_and_files(),
            alone.index_and_files(),
            "{command}"
        );
        assert_warns(&run);
        assert_eq!(hooked.ok("git branch --show-current"), "Nope");
    }
}

#[test]
fn commits_that_an_app_is_moving_to_a_new_branch_arrive_there() {
    // These are lazygit's steps. The reset leaves HEAD at another commit with the start's files.
    let home = Home::after(
        "git switch -q feat/shared; git commit -q --allow-empty -m empty; git push -q
         echo mine > new; git add new; git commit -qm mine; branchrule install",
    );
    let run = home.run(
        "moved=$(git rev-parse HEAD); git reset -q --hard @{u}
         git checkout -b Nope origin/main --no-track && git cherry-pick $moved",
    );
    assert_warns(&run);
    assert_eq!(home.ok("git log -1 --format=%s Nope"), "mine");
}

#[test]
fn an_editor_opens_a_pull_request_under_a_name_that_stays_here() {
    let home = Home::installed();
    home.ok("git branch pr/7; git switch -qc pr/kim/7");
    home.refused("git push origin pr/7");
    home.refused("git branch pr/login");
}

#[test]
fn an_editors_git_status_never_finds_another_commit_staged() {
    let home = Home::installed();
    home.ok(
        "(while [ ! -e ~/stop ]; do git status -s > /dev/null 2>&1 || true; sleep 0.01; done) &
         trap 'touch ~/stop; wait' EXIT
         for n in 1 2 3 4 5 6 7 8; do
             git checkout -qb Nope$n main~ 2> /dev/null || true
             git --no-optional-locks diff --cached --quiet
             until git checkout -q main 2> /dev/null; do :; done
         done",
    );
}

#[test]
fn a_script_finds_the_name_that_it_asked_for_and_hears_that_its_push_failed() {
    let home = Home::after("git tag v1.0 HEAD~; branchrule install");
    home.run("git checkout -qb Login_Crash v1.0").shows(str![[r#"
status 0
--- stderr
branchrule: warning: branch 'Login_Crash' cannot be pushed under that name: it has no type. Use fix/login-crash.
To rename it, run:
  branchrule rename Login_Crash

"#]]);
    home.ok(
        "git commit -q --allow-empty -m 'fix: it'; git switch -q main; git switch -q Login_Crash",
    );
    home.unchanged_by("git push origin Login_Crash")
        .shows(str![[r#"
status 1
--- stderr
branchrule: branch 'Login_Crash' is refused: it has no type. Use fix/login-crash.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The push was stopped in git's pre-push hook. Run:
  branchrule rename Login_Crash
error: failed to push some refs to '../hub.git'

"#]]);
}

#[test]
fn what_cannot_be_refused_cleanly_is_refused_at_the_push() {
    let template = with_setting("refuse");
    for command in [
        "git checkout -b Nope HEAD~",
        "git switch --orphan Nope; git commit --allow-empty -m root",
        "git fast-export main | sed s,heads/main,heads/Nope, | git fast-import --quiet",
        "GIT_SEQUENCE_EDITOR='echo update-ref refs/heads/Nope >>' git rebase -i HEAD~",
    ] {
        let home = template.copy();
        let run = home.run(command);
        assert_eq!(run.code, 0, "{command}: {}", run.err);
        assert_warns(&run);
        home.ok("git commit -q --allow-empty -m later");
        home.refused("git push origin Nope");
    }
}

#[test]
fn on_request_the_checked_out_branch_is_renamed_at_its_first_push_and_no_other_is() {
    let home = with_setting("rename");
    home.refused("git branch Nope");
    home.ok("git switch -qc Other; git switch -qc develop");
    home.refused("git push origin HEAD");
    home.ok("git switch -qc backup");
    home.refused("git push origin HEAD");

    home.ok(
        "git switch -qc Login_Crash --track origin/main; git commit -q --allow-empty -m 'fix: it'",
    );
    home.refused("git push origin Other");
    let run = home.run("git push origin Login_Crash");
    run.shows(str![[r#"
status 1
--- stderr
branchrule: branch 'Login_Crash' is refused: it has no type.
Renamed the branch 'Login_Crash' to fix/login-crash.
For another name, run `git branch -m NAME` before it is pushed.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The push was stopped in git's pre-push hook. Run:
  git push -u origin HEAD
error: failed to push some refs to '../hub.git'

"#]]);
    home.ok(offered(&run.err));
    assert_eq!(
        home.branches("hub.git"),
        names("main feat/shared sam/old-way Kim/Spike fix/login-crash")
    );
}
