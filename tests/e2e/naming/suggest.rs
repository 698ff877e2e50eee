//! `suggest` and `new`.

use branchrule_tests::{Home, orca_workspace, str};

#[test]
fn new_starts_a_free_branch() {
    let home = Home::installed();
    home.ok("branchrule new Shared");
    assert_eq!(home.ok("git branch --show-current"), "feat/shared-2");
    assert_eq!(
        home.ok("branchrule suggest fix Slow start"),
        "fix/slow-start"
    );
}

#[test]
fn a_branch_is_in_the_way_of_every_name_but_its_own_replacement() {
    let home = Home::after("git branch feat/Cased");
    assert_eq!(home.ok("branchrule suggest feat/Cased"), "feat/cased");
    assert_eq!(home.ok("branchrule suggest sam/cased"), "feat/cased-2");
    home.ok("branchrule new feat/Cased");
    assert_eq!(home.ok("git branch --show-current"), "feat/cased-2");
}

#[test]
fn new_picks_no_other_type_than_the_one_that_is_asked_for() {
    let home = Home::after("git branch fix");
    home.unchanged_by("branchrule new fix login").shows(str![[r#"
status 2
--- stderr
branchrule: cannot create fix/login, because there is a branch named 'fix'
git cannot keep a branch 'fix' beside branches under fix/. Rename or delete it first, here and on any remote that has it.

"#]]);
    home.ok("git push -q origin fix; git branch -qD fix");
    assert_eq!(home.unchanged_by("branchrule new bugfix/login").code, 2);
    home.ok("branchrule new login crash");
    assert_eq!(home.ok("git branch --show-current"), "feat/login-crash");
}

#[test]
fn with_no_free_name_nothing_is_printed_on_stdout() {
    let home = Home::after("git branch release/1.2.0");
    home.write(".branchrule.toml", "formats = ['release/{version}']");
    home.run("branchrule suggest release 1.2.0").shows(str![[r#"
status 1
--- stderr
No free name that meets the rule can be made of it.
A format with no {slug} has no room for other words, or for a `-2`.
Branch names are
  release/{version}, such as release/1.2.0

"#]]);
}

#[test]
fn every_command_gives_a_branch_the_same_name() {
    let template = Home::after(
        "git config github.user sam; git switch -qc sam/login; git commit -q --allow-empty -m 'fix: it'",
    );
    let bot = "git clone -qb fix/login ../hub.git ../bot; cd ../bot
        git -c user.email=bot@example.com commit -q --allow-empty -m format; git push -q; cd ../app; git fetch -q";
    let create = orca_workspace("sam/otter", "otter");
    let workspace: &str = &format!("{create}; echo text > ../otter/GUIDE.md");
    let teammates = "echo 'formats = [\"{user}/{type}/{slug}\"]' > .branchrule.toml; git switch -q --detach main
        git -c user.email=kim@example.com commit -q --allow-empty -m 'fix: it'; git push -q origin HEAD:refs/heads/kim/menu";
    let pushed = "git push -q origin HEAD:fix/login";
    for (steps, branch, expected) in [
        (
            "git push -q origin main:refs/heads/fix/login",
            "sam/login",
            "fix/login-2",
        ),
        (pushed, "sam/login", "fix/login"),
        (
            &format!("{pushed}; git commit -q --amend --allow-empty -m 'feat: it'"),
            "sam/login",
            "fix/login",
        ),
        (&format!("{pushed}; {bot}"), "sam/login", "fix/login"),
        (
            "git push -q origin HEAD; git switch -q main; git branch -qD sam/login",
            "sam/login",
            "fix/login",
        ),
        ("git branch docs main", "docs", "docs/docs"),
        (
            "git branch docs main; git push -q origin docs",
            "docs",
            "feat/docs",
        ),
        ("git branch -m sam-login", "sam-login", "fix/login"),
        (workspace, "sam/otter", "docs/otter"),
        (teammates, "kim/menu", "kim/fix/menu"),
    ] {
        let home = template.copy();
        home.ok(steps);
        let field = |command: &str, pointer: &str| {
            let output = home
                .run(&format!("branchrule {command} --json {branch}"))
                .out;
            let json: serde_json::Value = serde_json::from_str(&output).unwrap();
            json.pointer(pointer).cloned().unwrap_or_default()
        };
        assert_eq!(
            home.ok(&format!("branchrule suggest {branch}")),
            expected,
            "{steps}"
        );
        assert_eq!(field("check", "/names/0/suggestion"), expected, "{steps}");
        assert_eq!(
            field("rename --remote --dry-run", "/renames/0/to"),
            expected,
            "{steps}"
        );
    }
}
