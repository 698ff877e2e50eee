//! `pre-push` and `pre-receive`.

use branchrule_tests::{Home, assert_snapshot, offered, str};

use super::refusal;

#[test]
fn the_remotes_word_counts_over_a_stale_tracking_ref() {
    let home = Home::after("git -C ../hub.git branch -qD sam/old-way; branchrule install");
    let message = home.refused("git push origin sam/old-way");
    home.ok(&format!(
        "{}; git push origin feat/old-way",
        offered(&message)
    ));
}

#[test]
fn a_hint_keeps_a_name_with_shell_characters_as_text() {
    let home = Home::after(r#"git branch "it's/\$(touch\${IFS}boom)&x"; branchrule install"#);
    home.ok(offered(&home.refused("git push --all origin")));
    home.ok("test ! -e boom; git push --all origin");
}

#[test]
fn an_offered_command_touches_only_its_branch_whatever_the_name_looks_like() {
    let template = Home::after("git branch sam/other; git branch y; branchrule install");
    for name in ["-y", "--prune", "+y", "refs/heads/y"] {
        let home = template.copy();
        home.ok(&format!(
            "BRANCHRULE_SKIP=1 git update-ref refs/heads/{name} HEAD"
        ));
        home.ok(offered(&home.refused(&format!(
            "git push origin refs/heads/{name}:refs/heads/{name}"
        ))));
        let branches = home.branches("app");
        assert!(!branches.contains(name), "{name}");
        assert!(branches.is_superset(&template.branches("app")), "{name}");
    }
}

#[test]
fn a_server_sees_what_the_client_skips() {
    let home = Home::after(
        "echo 'types = [\"epic\"]' > .branchrule.toml; git add -A; git commit -qm rule; git push -q; cd ../hub.git; branchrule install",
    );
    assert_snapshot(
        refusal(
            &home,
            "BRANCHRULE_SKIP=1 git push --no-verify origin main:feat/x",
        ),
        str![[r#"
remote: branchrule: branch 'feat/x' is refused: 'feat' is not a type.
remote: Branch names are epic/ plus a kebab-case slug.
remote: The push was stopped in git's pre-receive hook. Run:
remote:   git push origin [..]:refs/heads/epic/x
To ../hub.git
 ! [remote rejected] main -> feat/x (pre-receive hook declined)
error: failed to push some refs to '../hub.git'
"#]],
    );
    home.ok("git push origin main:epic/x main:renovate/Any main:sam/old-way :Kim/Spike");
}

#[test]
fn a_remote_that_gives_no_answer_is_not_taken_for_an_empty_one() {
    let home = Home::after("git remote remove origin; branchrule install");
    // Only `ls-remote` starts upload-pack, so the push itself can still reach the remote.
    home.ok("git config --global uploadpack.packObjectsHook x; git config --global uploadpack.allowFilter broken");
    assert_ne!(home.run("git ls-remote ../hub.git").code, 0);
    home.refused("git push ../hub.git main:Nope");
}

#[test]
fn a_tools_branch_is_pushed_under_one_good_name_and_keeps_its_own() {
    let home = Home::after("branchrule install; git switch -qc claude/dark-mode");
    for _ in 0..2 {
        home.ok("git commit -q --allow-empty -m 'feat: more'");
        let message = home.refused("git push origin HEAD");
        assert_eq!(offered(&message), "git push -u origin HEAD:feat/dark-mode");
        home.ok(offered(&message));
    }
    assert_eq!(home.ok("git branch --show-current"), "claude/dark-mode");
}

#[test]
fn many_refusals_are_counted_and_not_spelt_out() {
    let home = Home::installed();
    home.add_branches("sam/task-", 25);
    let message = home.refused("git push --all origin");
    assert_eq!(message.matches("is refused").count(), 20);
    assert!(message.contains("\nbranchrule: 5 more names break the rule.\n"));
}
