//! The user's own `reference-transaction` hook has its say in a rename.

use branchrule_tests::{Home, assert_snapshot, str};

use super::prune::with_a_squashed_branch;

const GUARD: &str = r#"#!/bin/sh
if [ "$1" = prepared ] && grep -q ' 00* refs/heads/sam/done'; then echo 'sam/done stays' >&2; exit 1; fi"#;

#[test]
fn its_refusal_stops_a_pruning_and_a_rename_on_both_sides() {
    let home = with_a_squashed_branch();
    home.write(".git/hooks/reference-transaction", GUARD);
    home.ok("branchrule install --no-agents");
    for flags in ["--prune --remote", "--prune --local", "--remote"] {
        home.unchanged_by(&format!("branchrule rename --yes {flags} > /dev/null"))
            .shows(str![[r#"
status 2
--- stderr
branchrule: nothing was renamed: this repository's reference-transaction hook refused the change: sam/done stays
To rename only some branches, give their names.

"#]]);
    }
    assert_eq!(home.ok("find .git/branchrule -name '*.pack'"), "");
    home.ok("branchrule rename --remote sam/old-way");
}

#[test]
fn it_is_found_wherever_git_finds_it() {
    let home = with_a_squashed_branch();
    home.write("own hooks/reference-transaction", GUARD);
    let mut settings = vec!["git config core.hooksPath 'own hooks'"];
    if home.git_is_at_least(54) {
        settings.push(
            r#"git config --unset core.hooksPath; git config hook.guard.event reference-transaction
            git config hook.guard.command "'own hooks/reference-transaction'""#,
        );
    }
    for setting in settings {
        home.ok(setting);
        let run = home.unchanged_by("cd lib; branchrule rename --prune --local sam/done");
        assert_eq!(run.code, 2, "{setting}");
    }
}

#[test]
fn it_hears_of_each_ref_before_and_after() {
    let home = Home::after("git branch Idea");
    home.write(
        ".git/hooks/reference-transaction",
        "#!/bin/sh\n[ $1 = preparing ] || sed -E \"s/0{40}/none/; s/[0-9a-f]{40}/tip/; s/^/$1 /\" >> ~/heard",
    );
    home.ok("branchrule rename Idea");
    assert_snapshot(
        home.read("../heard"),
        str![[r#"
prepared tip none refs/heads/Idea
prepared none tip refs/heads/feat/idea
committed tip none refs/heads/Idea
committed none tip refs/heads/feat/idea

"#]],
    );
}
