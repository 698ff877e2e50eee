//! A forwarder remembers which folder it hides, and must notice whatever changes that.

use branchrule_tests::Home;

use super::support::{WAYS, take_log};

/// Each change, and the folder whose hook must run after it. `sets NAME` prints a config file.
const CHANGES: [(&str, &str); 17] = [
    ("true", "own"),
    ("mkdir ~/etc; sets a > ~/etc/system", "own"),
    (
        "unset GIT_CONFIG_NOSYSTEM; export GIT_CONFIG_SYSTEM=~/etc/system",
        "a",
    ),
    ("mkdir -p ~/.config/git; sets b > ~/.config/git/config", "b"),
    ("sets c > ~/.config/git/config", "c"),
    (
        "sets a > ~/old; touch -t 200101010000 ~/old; mv ~/old ~/.config/git/config",
        "a",
    ),
    (
        "mkdir -p ~/xdg/git; sets b > ~/xdg/git/config; export XDG_CONFIG_HOME=~/xdg",
        "b",
    ),
    ("rm ~/xdg/git/config", "a"),
    ("git config --global include.path '~/later'", "a"),
    (
        "sets b > ~/b.conf; sets c > ~/c.conf; touch -t 197001020000 ~/?.conf; ln -s b.conf ~/later",
        "b",
    ),
    ("ln -sf c.conf ~/later", "c"),
    ("sets a > ~/c.conf; touch -t 203701010000 ~/c.conf", "a"),
    (
        "cp ~/.gitconfig ~/other; sets c >> ~/other; export GIT_CONFIG_GLOBAL=~/other",
        "c",
    ),
    (
        "git config --global includeIf.onbranch:feat/*.path ~/b.conf",
        "c",
    ),
    ("git symbolic-ref HEAD refs/heads/feat/shared", "b"),
    ("unset GIT_CONFIG_GLOBAL", "a"),
    ("export GIT_CONFIG=~/b.conf", "a"),
];

const SET_UP: &str = r#"
    sets() { printf '[core]\nhooksPath = ~/%s\n' $1; }
    hook() { mkdir -p "$1"; printf '#!/bin/sh\necho %s >> ~/log\n' $2 > "$1/pre-commit"; chmod +x "$1/pre-commit"; }
    hook .git/hooks own; for name in a b c; do hook ~/$name $name; done
"#;

fn follows_every_change(way: &str, shell: &str) {
    let home = Home::with_older_git(way);
    let mut script = format!(
        r#"{SET_UP} perl -pi -e 's,^#!/bin/sh,#!/usr/bin/env -S {shell},' "$(git rev-parse --git-path hooks/pre-commit)""#
    );
    let mut expected = Vec::new();
    for (change, folder) in CHANGES {
        // The first call finds the change, and the last has an answer to rely on.
        script += &format!("\n{change}; for call in 1 2 3; do git hook run pre-commit; done");
        expected.extend([folder; 3]);
    }
    home.ok(&script);
    assert_eq!(take_log(&home), expected.join("\n"), "{shell}");
}

#[test]
fn a_forwarder_follows_every_change() {
    follows_every_change(WAYS[1], "sh");
}

#[test]
#[ignore = "needs dash, busybox and zsh"]
fn it_does_so_in_every_shell() {
    for shell in ["dash", "busybox sh", "zsh", "bash --posix -eu"] {
        follows_every_change(WAYS[1], shell);
        follows_every_change(WAYS[2], shell);
    }
}

#[test]
fn each_worktree_has_its_own_answer_and_a_relative_path_stays_relative() {
    let home = Home::with_older_git(&format!(
        "{SET_UP} git config core.hooksPath mine; git worktree add -q --detach ../tree; branchrule install
         hook mine main; hook ../tree/mine linked
         for call in 1 2 3; do git hook run pre-commit; git -C ../tree hook run pre-commit; done"
    ));
    assert_eq!(take_log(&home), ["main\nlinked"; 3].join("\n"));
    home.ok("git worktree remove -f ../tree; git config core.pager cat; git hook run pre-commit");
    assert_eq!(
        home.ok("ls .git/branchrule-hooks/branchrule/cache"),
        "for-.git"
    );
}

#[test]
fn an_include_that_holds_only_through_a_link_is_followed() {
    let home = Home::with_older_git(&format!(
        "{SET_UP} ln -s . ~/link; sets a > ~/a.conf
         git config --global 'includeIf.gitdir:~/link/.path' ~/a.conf
         touch -t 202001010000 ~/.gitconfig ~/a.conf
         cd ~/link/app; branchrule install; touch -t 202001010000 .git/config
         for top in link/app app link/app; do cd ~/$top; git hook run pre-commit; git hook run pre-commit; done"
    ));
    assert_eq!(take_log(&home), "a\na\nown\nown\na\na");
    assert_ne!(home.run("cd ~/link/app; git branch Nope").code, 0);
}

#[test]
fn with_an_answer_it_starts_no_git_and_a_damaged_one_does_no_harm() {
    for way in &WAYS[1..] {
        let home = Home::with_older_git(&format!(
            "{SET_UP} {way}; touch -t 202001010000 .git/config ~/.gitconfig"
        ));
        let traced = home.ok(
            "git hook run pre-commit; GIT_TRACE=1 git hook run pre-commit 2>&1 | grep -c built-in",
        );
        assert_eq!(traced, "1", "{way}");
        home.ok(r#"echo 'if (' > "$(git rev-parse --git-path hooks)"/branchrule/cache/for-.git/answer.sh; git hook run pre-commit"#);
        assert_eq!(take_log(&home), "own\nown\nown");
    }
}

/// A Mac's bash 3.2 ends a hook under `errexit` if the file fails, whatever follows the `.`.
#[test]
fn reading_an_answer_that_no_longer_holds_is_no_failure() {
    let home = Home::with_older_git(&format!("{SET_UP} {}", WAYS[1]));
    let read = r#"git hook run pre-commit; hooks=$(git rev-parse --git-path hooks)
        sh -c '. "$0"; echo "status $?, cached: $br_cached"' "$hooks/branchrule/cache/for-.git/answer.sh""#;
    assert_eq!(home.ok(read), "status 0, cached:");
}
