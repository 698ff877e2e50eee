//! What the git hooks do when the rule file or the repository is broken.

use branchrule_tests::{Home, assert_snapshot, str};

use super::refusal;

#[test]
fn a_broken_rule_file_stops_only_new_branches() {
    let home = Home::after("branchrule install; printf '\\nslugg = 1' > .branchrule.toml");
    assert_snapshot(
        refusal(&home, "git switch -c feat/new"),
        str![[r#"
branchrule: branch 'feat/new' is refused: the rule file is broken: ~/app/.branchrule.toml, line 2: unknown key `slugg`; the nearest is `slug`
The command was stopped in git's reference-transaction hook.
"#]],
    );
    assert_snapshot(
        refusal(&home, "git push origin main:feat/new"),
        str![[r#"
branchrule: branch 'feat/new' is refused: the rule file is broken: ~/app/.branchrule.toml, line 2: unknown key `slugg`; the nearest is `slug`
The push was stopped in git's pre-push hook.
error: failed to push some refs to '../hub.git'
"#]],
    );
    let run = home.run("git commit -qam x --allow-empty && git push -q && git fetch -q && git switch -q Kim/Spike && git gc -q && git branch -f main");
    assert_eq!((run.code, run.err.as_str()), (0, ""));
}

#[test]
fn an_error_inside_a_git_hook_lets_git_go_on() {
    let home = Home::after("echo garbage > .git/packed-refs");
    let creation = format!("{} {} refs/heads/New\n", "0".repeat(40), "1".repeat(40));
    home.feed(
        "branchrule git-hook reference-transaction prepared",
        creation,
    )
    .shows(str![[r#"
status 0
--- stderr
branchrule: Invalid packed reference, input="garbage", line=1: Malformed packed reference; git goes on

"#]]);
}
