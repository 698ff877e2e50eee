//! What the git hooks refuse, and what they let by.

use branchrule_tests::{Home, assert_snapshot, offered, str};

use super::refusal;

#[test]
fn a_refusal_says_what_is_wrong_and_what_to_run() {
    let home = Home::installed();
    assert_snapshot(
        refusal(&home, "git switch -c feature/DarkMode"),
        str![[r#"
branchrule: branch 'feature/DarkMode' is refused: 'feature' is not a type.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The command was stopped in git's reference-transaction hook. Run:
  git switch -c feat/dark-mode
"#]],
    );
}

#[test]
fn each_way_to_a_bad_branch_is_refused_and_the_offered_command_works() {
    let template = Home::after(
        "git config alias.start 'switch -c'; echo wip >> notes.txt; git stash -q; branchrule install",
    );
    for command in [
        "git branch Nope",
        "git branch -f Nope HEAD~",
        "git checkout -qbNope HEAD",
        "git checkout -B Nope",
        "git switch --create=Nope",
        "git start Nope",
        "git update-ref refs/heads/Nope HEAD ''",
        "git stash branch Nope",
        "git update-ref refs/heads/Nope HEAD",
        "echo create refs/heads/Nope HEAD | git update-ref --stdin",
        "git fetch -q origin main:Nope",
        "git pull -q origin main:Nope",
        "git push origin HEAD:Nope",
        "git push origin 'HEAD@{0}:refs/heads/Nope'",
        "cd lib; GIT_DIR=../.git git branch Nope",
    ] {
        let home = template.copy();
        let message = home.refused(command);
        home.ok(offered(&message));
        assert!(
            home.branches("app")
                .union(&home.branches("hub.git"))
                .any(|name| name == "feat/nope"),
            "{command}\n{message}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_empty_argument_does_not_hide_the_command() {
    let home = Home::installed();
    for command in ["git -C '' branch Nope 'HEAD~'", "git -C '' switch -c Nope"] {
        let expected = command.replace("Nope", "feat/nope");
        assert_eq!(offered(&home.refused(command)), expected);
    }
}

#[test]
fn a_refused_branch_leaves_the_index_alone() {
    Home::after("branchrule install; git reset -q --soft HEAD~")
        .refused("git branch Nope ORIG_HEAD");
}

#[test]
fn names_that_nobody_here_chose_pass_in_silence() {
    let home = Home::after(
        "git push -q origin main:refs/pull/3/head main:refs/heads/Theirs; git branch -qdr origin/Theirs; branchrule install",
    );
    let run = home.run(
        "set -e; git switch -q Kim/Spike; git fetch -q origin pull/3/head:PR_3; git tag Any_Tag; git push -q origin Any_Tag
         git fetch -q ../hub.git Theirs; git branch Theirs FETCH_HEAD; git branch -qD Theirs; git fetch -q ../hub.git Theirs:Theirs
         git init -q --bare ../mirror.git; git push -q --mirror ../mirror.git
         git init -q --bare ../fork.git; git remote add fork ../fork.git; git push -q fork Kim/Spike
         git init -q --bare ../new.git; git init -q -b trunk ../new; cd ../new; branchrule install > /dev/null
         git commit -q --allow-empty -m first; git push -q ../new.git trunk",
    );
    assert_eq!((run.code, run.err.as_str()), (0, ""));
    home.refused_in("new", "git push ../new.git trunk:Second");
}

#[test]
fn a_branch_at_a_pull_requests_head_passes_only_straight_after_it_was_asked_for() {
    let home = Home::after(
        "git push -q origin main~:refs/pull/3/head main~:refs/merge-requests/3/head; branchrule install",
    );
    for request in ["pull/3/head", "refs/merge-requests/3/head"] {
        home.ok(&format!(
            "git fetch -q origin {request}; git branch Theirs FETCH_HEAD; git branch -qD Theirs"
        ));
        home.refused("git branch Mine main");
    }
    home.ok(
        "git config --add remote.origin.fetch 'refs/pull/*/head:refs/remotes/pr/*'; git fetch -q",
    );
    home.refused("git branch Mine pr/3");
}

#[test]
fn a_person_can_skip_once_or_turn_a_repository_off() {
    let home = Home::installed();
    home.ok("export BRANCHRULE_SKIP=1; git branch Once; git push origin Once");
    home.ok("git -c branchrule.enabled=no branch Also_Once");
    home.refused("git branch Twice");
    home.ok("git config branchrule.enabled false; git branch Twice");
}

#[test]
fn the_rule_comes_from_the_first_place_that_has_one() {
    let home = Home::default();
    let rule = |kind: &str, file: &str| home.ok(&format!("echo \"types = ['{kind}']\" > {file}"));
    let expect = |kind: &str| {
        assert_eq!(
            home.ok("cd ../tree; branchrule suggest x"),
            format!("{kind}/x")
        )
    };
    home.ok("git worktree add -q --detach ../tree; mkdir -p ~/.config/branchrule");
    expect("feat");
    rule("user", "~/.config/branchrule/config.toml");
    expect("user");
    rule("remote", ".branchrule.toml");
    home.ok("git add -A; git commit -qm rule; git push -q; git reset -q --hard HEAD~");
    expect("remote");
    rule("local", ".branchrule.toml");
    home.ok("git add -A; git commit -qm rule; git switch -q feat/shared");
    expect("local");
    rule("first", ".branchrule.toml");
    expect("first");
    rule("own", "../tree/.branchrule.toml");
    expect("own");
}

#[test]
fn only_a_person_at_a_terminal_is_told_the_ways_past() {
    let home = Home::installed();
    assert_snapshot(
        home.on_terminal("git worktree add -q ../Nope", ""),
        str![[r#"
branchrule: branch 'Nope' is refused: it has no type.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The command was stopped in git's reference-transaction hook. Run:
  git worktree add -q ../Nope -b feat/nope
To use the name anyway, set BRANCHRULE_SKIP=1 for one command, or list it under `allow` or `local-only` in .branchrule.toml.
fatal: [..]

"#]],
    );
    assert!(!home.refused("git branch Nope").contains("SKIP"));
    assert!(
        !home
            .on_terminal("GEMINI_CLI=1 git branch Nope", "")
            .contains("SKIP")
    );
}

#[test]
fn a_suggestion_differs_from_each_loose_packed_and_remote_branch_by_more_than_case() {
    let home = Home::after(
        "git branch feat/Packed; git branch feat/Folder/inner; git branch Docs; git pack-refs --all
         git branch feat/Loose; git push -q origin main:refs/heads/feat/Far; branchrule install",
    );
    for slug in ["packed", "folder", "loose", "far"] {
        let message = home.refused(&format!("git branch sam/{slug}"));
        assert_eq!(offered(&message), format!("git branch feat/{slug}-2"));
    }
    assert!(
        !home
            .refused("git branch doc/guide")
            .contains("git branch docs/")
    );
}

#[test]
fn safety_copies_stay_local_and_git_annex_keeps_its_branches() {
    let home = Home::after("branchrule install; git branch backup-before-rebase");
    home.refused("git push origin backup-before-rebase");
    home.refused("git branch git-annex");
    home.ok("git config annex.uuid 1; git branch git-annex; git branch synced/main; git push -q origin git-annex synced/main");
}

#[test]
fn on_request_a_hook_says_what_it_saw_and_why_it_decided() {
    let home = Home::installed();
    home.run("BRANCHRULE_DEBUG=1 git branch claude/tool")
        .shows(str![[r#"
status 0
--- stderr
branchrule (debug): reference-transaction ["prepared"], with 105 bytes of input
branchrule (debug): the rule is from the built-in default
branchrule (debug): 'claude/tool' at Created: it is in `local-only`.

"#]]);
}
