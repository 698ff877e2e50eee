//! A clone whose branch has been renamed on the remote by someone else.

use branchrule_tests::{Home, offered};

use super::COMMITS;
use crate::rename::plan;

/// `app` has pushed `me/login`, and `mate` is on it. `move NEW` renames it on the remote.
fn team(before: &str, after: &str) -> Home {
    Home::after(&format!(
        r#"{COMMITS}
        move() {{ git branch -m me/login $1; git push -q origin $1 :me/login; }}
        mate() {{ cd ~/mate; }}
        git switch -qc me/login; {before}
        git push -qu origin me/login; git clone -q ../hub.git ../mate
        git -C ../mate switch -q me/login; {after}
        mate; branchrule install"#
    ))
}

/// The current branch of `mate`, and its upstream.
fn mates_branch(home: &Home) -> String {
    home.ok("cd ../mate; b=$(git branch --show-current); echo $b $(git config branch.$b.merge)")
}

#[test]
fn a_teammate_is_pointed_to_the_new_name_and_follows() {
    #[rustfmt::skip]
    let cases = [
        ("add a", "move fix/login; mate; add b; git fetch -qp", "fix/login"),
        ("add a", "move feat/login; add c; git push -q origin HEAD; mate; add b; git fetch -qp", "feat/login"),
        ("add a; git push -q origin main:refs/heads/feat/login", "move feat/login-2; mate; add b; git fetch -qp", "feat/login-2"),
        ("add a", "move feat/login; git switch -qc feat/top; add c; git push -q origin HEAD; mate; git fetch -qp", "feat/login"),
        ("add a", "move feat/login; add c; git push -q origin HEAD; mate; git commit -q --amend -m new; git fetch -qp", "feat/login"),
        ("true", "move feat/login; mate; add b; git fetch -qp", "feat/login"),
    ];
    for (before, after, new) in cases {
        let home = team(before, after);
        let tip = home.ok("git -C ../mate rev-parse HEAD");
        let refusal = home.refused_in("mate", "git push");
        let news = format!("On 'origin', 'me/login' is now {new}.");
        assert_eq!(refusal.lines().nth(1), Some(news.as_str()), "{refusal}");
        home.ok("cd ../mate; branchrule rename --yes");
        let expected = format!("{new} refs/heads/{new}");
        assert_eq!(mates_branch(&home), expected, "{after}");
        assert_eq!(home.ok("git -C ../mate rev-parse HEAD"), tip);
    }
}

#[test]
fn the_offered_command_follows_a_rename_that_has_not_been_fetched() {
    for narrow in ["true", "git remote set-branches origin me/login"] {
        let steps =
            format!("move fix/login; add c; git push -q origin HEAD; mate; {narrow}; add b");
        let home = team("add a", &steps);
        let refusal = home.refused_in("mate", "git push");
        home.ok(&format!("cd ../mate; {}", offered(&refusal)));
        assert_eq!(mates_branch(&home), "fix/login refs/heads/fix/login");
        home.ok("cd ../mate; git pull -q --rebase; git push -q");
    }
}

#[test]
fn where_it_may_be_other_work_a_person_decides() {
    let delete = "git push -q origin :me/login; mate; git fetch -qp";
    let base = |name: &str| format!("add a; git push -q origin HEAD:refs/heads/{name}; add b");
    #[rustfmt::skip]
    let cases = [
        ("add a".into(), "move feat/sign-in; mate; git fetch -qp", "feat/sign-in"),
        ("add a".into(), "move feat/login; add c; git push -q origin HEAD HEAD:main; mate; add b; git fetch -qp", "feat/login"),
        ("add a".into(), "move feat/sign-in; add c; git push -q origin HEAD; mate; add b; git fetch -qp", "feat/sign-in"),
        // Someone else has stacked a branch on it.
        ("add a".into(), "move docs/login; GIT_AUTHOR_EMAIL=kim@example.com add c; git push -q origin HEAD; mate; git fetch -qp", "docs/login"),
        // It was squashed, and the other is a later piece of work.
        ("add a".into(), "move fix/login; git switch -q main; git merge -q --squash fix/login; git commit -qm s; git push -q; mate; git fetch -qp", "fix/login"),
        ("add a".into(), "git switch -qc feat/login main; add b; git push -q origin feat/login :me/login; mate; git fetch -qp", "feat/login"),
        (base("feat/login"), delete, "feat/login"),
        ("add a".into(), "move feat/login; echo x > a; git commit -qa --amend --no-edit; git push -qf origin HEAD; mate; git fetch -qp", "feat/login"),
    ];
    for (before, after, candidate) in cases {
        let home = team(&before, after);
        let command = format!("branchrule rename me/login --to {candidate}");
        assert_eq!(offered(&home.refused_in("mate", "git push")), command);
        let said = home.ok("cd ../mate; branchrule rename --yes | grep -A1 '^  me/login'");
        let expected = format!("me/login\nTo follow, run: {command}");
        assert_eq!(said.trim(), expected, "{after}");
        assert_eq!(mates_branch(&home), "me/login refs/heads/me/login");
    }
}

#[test]
fn a_branch_that_the_remote_still_has_is_not_taken_for_renamed() {
    for after in [
        "git push -q origin HEAD:refs/heads/feat/login; mate; git fetch -q",
        "git push -q origin HEAD:refs/heads/feat/login; mate; git fetch -q origin feat/login",
        // It is newer than the last fetch.
        "move feat/login; mate; git fetch -qp; add b; git push -q",
    ] {
        let home = team("add a", after);
        home.ok("cd ../mate; branchrule rename --yes");
        assert_eq!(mates_branch(&home), "me/login refs/heads/me/login");
    }
}

#[test]
fn a_branch_is_not_taken_for_the_one_that_it_was_started_from() {
    let home = Home::after(&format!(
        "{COMMITS}
        git switch -q --detach; add a; git push -q origin HEAD:refs/heads/feat/login
        git switch -qc me/login origin/feat/login; add b
        git push -qu origin HEAD; git push -q origin :me/login
        branchrule rename --yes"
    ));
    assert_eq!(home.ok("git branch --show-current"), "me/login");
}

#[test]
fn the_author_of_the_branch_below_is_not_one_of_the_same_people() {
    for base in [
        "git branch -qD kim/base",
        "git switch -q kim/base; add more; git reflog expire --expire=all --all",
    ] {
        let home = Home::after(&format!(
            "{COMMITS} kim() {{ (export GIT_AUTHOR_EMAIL=kim@example.com; add $1); }}
            git switch -qc kim/base; kim base; git switch -qc me/login; add a; git push -qu origin HEAD
            git switch -q --detach; kim guide; git push -q origin HEAD:refs/heads/docs/login :me/login; {base}"
        ));
        assert_eq!(plan(&home, "")["me/login"], "maybe-renamed", "{base}");
    }
}

#[test]
fn a_copy_in_a_teammates_fork_is_no_successor() {
    let home = Home::after(&format!(
        "{COMMITS} git switch -qc me/login; add a; git init -q --bare ../kim.git
        git -C ../kim.git fetch -q ../app me/login:docs/login; git remote add kim ../kim.git; git fetch -q kim"
    ));
    assert_eq!(plan(&home, "")["me/login"], "feat/login");
}

#[test]
fn a_branch_with_no_upstream_follows_only_its_own_commits() {
    let home = Home::after(&format!(
        "{COMMITS}
        git switch -qc me/login; add a; git push -q origin HEAD:refs/heads/fix/login; add b
        git switch -q --detach main; add c; git push -q origin HEAD:refs/heads/feat/page
        git switch -q --no-track -c me/page origin/feat/page; add d
        branchrule rename --yes"
    ));
    let upstreams = "git for-each-ref --format='%(refname:short):%(upstream:short)' 'refs/heads/*/login*' 'refs/heads/*/page*'";
    assert_eq!(
        home.ok(upstreams),
        "feat/page-2:\nfix/login:origin/fix/login"
    );
}

#[test]
fn a_new_name_is_recognised_under_any_format() {
    for (format, new) in [
        ("{type}-{slug}", "fix-login"),
        ("{type}/{ticket}-{slug}", "fix/ABC-12-login"),
    ] {
        let home = Home::after(&format!(
            "{COMMITS} git switch -qc me/login; add a; git push -qu origin HEAD; git push -q origin HEAD:{new} :me/login"
        ));
        home.write(".branchrule.toml", &format!("formats = ['{format}']"));
        assert_eq!(plan(&home, "")["me/login"], new);
    }
}
