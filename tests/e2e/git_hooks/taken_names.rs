//! A name that branchrule gave never lands on someone else's branch.

use branchrule_tests::{Home, assert_snapshot, offered, orca_workspace, str};
use serde_json::json;

use super::refusal;

/// Kim pushes `fix/lint` from her own clone.
const KIM_PUSHES: &str = "git clone -q ~/hub.git ~/kim; cd ~/kim; git switch -qc fix/lint
    git -c user.email=kim@example.com commit -q --allow-empty -m hers; git push -q origin HEAD";

/// `sam/fix-lint` in `~/tree`, with a commit, after this has renamed it to `fix/lint`.
fn renamed_by(home: Home, rename: &str) -> Home {
    home.ok(&format!(
        "git remote set-url origin ~/hub.git; branchrule install; {}
         cd ~/tree; echo mine > mine; git add mine; git commit -qm mine; {rename}; git rev-parse fix/lint",
        orca_workspace("sam/fix-lint", "tree")
    ));
    home
}

fn renamed() -> Home {
    renamed_by(Home::default(), "git push -q origin HEAD || true")
}

fn agents_denial(home: &Home, command: &str) -> String {
    home.decide("Bash", json!({"command": format!("cd ~/tree; {command}")}))
        .1
}

#[track_caller]
fn assert_kept_off_kims_branch(home: &Home) {
    home.ok(KIM_PUSHES);
    for (before, push) in [
        ("true", "-f origin HEAD"),
        ("git fetch -q", "--force-with-lease -u origin HEAD"),
        ("true", "origin +HEAD~:fix/lint"),
        ("true", "-f ~/hub.git fix/lint"),
        ("git pull -q --rebase origin fix/lint", "-u origin HEAD"),
    ] {
        home.ok(&format!("cd ~/tree; {before}"));
        let message = home.refused(&format!("git -C ~/tree push {push}"));
        assert_eq!(offered(&message), "git branch -m fix/lint fix/lint-2");
    }
}

#[test]
fn neither_force_nor_a_pull_gets_a_hooks_name_or_the_batchs_onto_it() {
    assert_kept_off_kims_branch(&renamed());
    assert_kept_off_kims_branch(&renamed_by(
        Home::default(),
        "branchrule rename sam/fix-lint",
    ));
    let follows_main = "git branch -qu origin/main; branchrule rename sam/fix-lint";
    assert_kept_off_kims_branch(&renamed_by(Home::default(), follows_main));
}

#[test]
fn nor_in_a_reftable() {
    let home = Home::with_env(&[("GIT_DEFAULT_REF_FORMAT", "reftable")]);
    assert_kept_off_kims_branch(&renamed_by(home, "git push -q origin HEAD || true"));
}

#[test]
fn the_offered_name_is_free_on_the_remote_and_is_guarded_in_its_turn() {
    let home = renamed();
    home.ok(&format!("{KIM_PUSHES} HEAD:fix/lint-2"));
    let message = refusal(&home, "git -C ~/tree push -qf origin HEAD");
    assert_snapshot(
        &message,
        str![[r#"
branchrule: branch 'fix/lint' is refused: 'origin' has another branch of that name, which this clone never pushed. Do not force or pull it.
The push was stopped in git's pre-push hook. Run:
  git branch -m fix/lint fix/lint-3
error: failed to push some refs to '~/hub.git'
"#]],
    );
    home.ok(&format!(
        "{}; git -C ~/kim push -q origin HEAD:fix/lint-3",
        offered(&message)
    ));
    let message = home.refused("git -C ~/tree push -qf origin HEAD");
    home.ok(&format!(
        "{}; git -C ~/tree push -qu origin HEAD",
        offered(&message)
    ));
}

#[test]
fn an_agent_is_denied_once_the_branch_is_fetched_even_past_the_git_hook() {
    let home = renamed();
    home.ok(&format!("{KIM_PUSHES}; git -C ~/app fetch -q"));
    assert_snapshot(
        agents_denial(&home, "git push -f --no-verify origin HEAD"),
        str![
            "Branch 'fix/lint' is blocked. Use fix/lint-2. 'origin' has another branch of that name, which this clone never pushed. Do not force or pull it. Rename yours before the push, with `git branch -m fix/lint fix/lint-2`."
        ],
    );
    assert_ne!(
        agents_denial(&home, "git push origin +HEAD:refs/heads/fix/lint"),
        ""
    );
    let way_out = "git branch -m fix/lint fix/lint-2 && git push -u origin HEAD";
    assert_eq!(agents_denial(&home, way_out), "");
}

#[test]
fn ones_own_branch_can_be_forced() {
    let a_bot_adds = "git clone -qb fix/lint ~/hub.git ~/bot
        git -C ~/bot commit -q --allow-empty -m format; git -C ~/bot push -q";
    for first in [
        format!("git push -q origin HEAD; {a_bot_adds}; git fetch -q"),
        "git push -q ~/hub.git HEAD; git fetch -q".into(),
        "git remote set-branches origin main; git push -q origin HEAD".into(),
        "git remote set-branches origin main; git -C ~/app commit -q --allow-empty -m next
         git -C ~/app push -q; git pull -q --rebase origin main; git push -q origin HEAD"
            .into(),
        format!(
            "git remote set-branches origin main; git push -q origin HEAD; {a_bot_adds}; git pull -q origin fix/lint; git commit -q --allow-empty -m more; echo x > x; git add x"
        ),
        format!("({KIM_PUSHES}); git fetch -q; git branch -qu origin/fix/lint"),
        format!("({KIM_PUSHES} HEAD:fix/shared); git fetch -q; git branch -m fix/shared"),
    ] {
        let home = renamed();
        home.ok(&format!(
            "cd ~/tree; {first}; git commit -q --amend -m again"
        ));
        assert_eq!(
            agents_denial(&home, "git push -f origin HEAD"),
            "",
            "{first}"
        );
        home.ok("git -C ~/tree push -qf origin HEAD");
    }
}

#[test]
fn a_branch_that_the_batch_renamed_on_the_remote_too_is_ones_own() {
    let rename = "git push -q --no-verify origin HEAD; git clone -qb sam/fix-lint ~/hub.git ~/bot
        git -C ~/bot commit -q --allow-empty -m format; git -C ~/bot push -q
        git pull -q origin sam/fix-lint; branchrule rename --remote sam/fix-lint";
    let home = renamed_by(Home::default(), rename);
    home.ok("cd ~/tree; git commit -q --amend --allow-empty -m again; git push -qf origin HEAD");
}

#[test]
fn a_branch_that_starts_from_the_remotes_may_take_its_name_in_a_reftable_too() {
    let home = Home::with_env(&[("GIT_DEFAULT_REF_FORMAT", "reftable")]);
    home.ok(&format!(
        "({KIM_PUSHES}); branchrule install; git fetch -q; git switch -qc feat/try --no-track origin/fix/lint
         git commit -q --allow-empty -m more; git branch -m fix/lint; git push -q origin HEAD"
    ));
}

#[test]
fn under_the_pre_commit_framework_the_remote_is_asked() {
    let home = renamed();
    home.ok(KIM_PUSHES);
    let run = home.run(
        "cd ~/tree; export PRE_COMMIT_REMOTE_NAME=origin PRE_COMMIT_REMOTE_URL=~/hub.git
         PRE_COMMIT_LOCAL_BRANCH=HEAD PRE_COMMIT_REMOTE_BRANCH=refs/heads/fix/lint branchrule git-hook pre-push",
    );
    assert_eq!(offered(&run.err), "git branch -m fix/lint fix/lint-2");
}
