//! A team's own formats, at every gate.

use branchrule_tests::{Home, assert_snapshot, released, str};
use serde_json::json;

const TICKETS: &str = "formats = ['{type}/{ticket}-{slug}', 'release/{version}']";
const TICKET_IN_SLUG: &str = "slug = '[A-Z]+-[0-9]+(-[a-z0-9]+)*'";

fn denial(home: &Home, command: &str) -> String {
    let (_, reason) = home.decide("Bash", json!({"command": command}));
    reason
}

#[test]
fn each_gate_follows_the_formats_and_asks_for_what_is_missing() {
    let home = Home::installed();
    home.write(".branchrule.toml", TICKETS);
    let good = "git branch release/1.4.0 && git push -q origin release/1.4.0";
    assert_eq!(denial(&home, good), "");
    assert_eq!(denial(&home, "git branch fix/$(cat ticket)-login"), "");
    home.ok(good);

    assert_snapshot(
        denial(&home, "git switch -c fix/login"),
        str![
            "Branch 'fix/login' is blocked. Use fix/<ticket>-login. Ask the user for the ticket; never make one up. The problem: it has no ticket after 'fix/'. Branch names are {type}/{ticket}-{slug} or release/{version}, such as feat/ABC-123-add-login or release/1.2.0; {type} is feat, fix, chore or docs; {slug} is kebab-case."
        ],
    );
    assert_snapshot(
        denial(&home, "git switch -c fix/$(cat ticket)-Login"),
        str![
            "Branch 'fix/…-Login' is blocked. Use fix/$(cat ticket)-login. The problem: no value of its computed part makes it right. Branch names are {type}/{ticket}-{slug} or release/{version}, such as feat/ABC-123-add-login or release/1.2.0; {type} is feat, fix, chore or docs; {slug} is kebab-case."
        ],
    );
    assert_snapshot(
        home.shown("git branch fix/login"),
        str![[r#"
branchrule: branch 'fix/login' is refused: it has no ticket after 'fix/'.
Fill in the missing <ticket> before you run the command below.
Branch names are
  {type}/{ticket}-{slug}, such as feat/ABC-123-add-login
  release/{version}, such as release/1.2.0
where
  {type} is feat, fix, chore or docs
  {slug} is kebab-case
The command was stopped in git's reference-transaction hook. Run:
  git branch 'fix/<ticket>-login'

"#]],
    );
    home.refused("git push origin main:release/1.4.0-next");
    home.run("branchrule check fix/login fix/ABC-12-Login")
        .shows(str![[r#"
status 1
--- stdout
bad  fix/login: it has no ticket after 'fix/'. The ticket is missing: use fix/<ticket>-login.
bad  fix/ABC-12-Login: 'Login' is not a valid slug. Use fix/ABC-12-login.
Branch names are
  {type}/{ticket}-{slug}, such as feat/ABC-123-add-login
  release/{version}, such as release/1.2.0
where
  {type} is feat, fix, chore or docs
  {slug} is kebab-case

"#]]);
    home.run("branchrule check --json fix/login")
        .shows(str![[r#"
status 1
--- stdout
{
  "names": [
    {
      "name": "fix/login",
      "ok": false,
      "fault": {
        "part": "no-ticket"
      },
      "suggestion": null,
      "incomplete": "fix/<ticket>-login",
      "missing": [
        "ticket"
      ]
    }
  ]
}

"#]]);
}

#[test]
fn nothing_is_created_while_a_part_is_missing() {
    let home = Home::default();
    home.write(".branchrule.toml", "formats = ['{user}/{issue}-{slug}']");
    home.unchanged_by("branchrule new login crash")
        .shows(str![[r#"
status 1
--- stderr
The user name and the issue number are missing: use <user>/<issue>-login-crash.
To set it once, run: git config --global github.user YOUR-NAME
Put its number among the words, as in: issue 18
Branch names are
  {user}/{issue}-{slug}, such as sam/123-add-login
where
  {slug} is kebab-case

"#]]);
    home.ok("git config github.user sam; branchrule new login crash issue 18");
    assert_eq!(home.ok("git branch --show-current"), "sam/18-login-crash");
}

#[test]
fn every_command_takes_a_part_from_the_branchs_own_commits() {
    let home = Home::after(
        "git commit -q --allow-empty -m 'ABC-1 is on main' -m 'Fixes #1'; git switch -qc sam/login
         git commit -q --allow-empty -m 'fix: ABC-77 expire logins' -m 'Closes #18'
         git config github.user kim",
    );
    for (file, expected) in [
        (TICKETS, "fix/ABC-77-login"),
        (TICKET_IN_SLUG, "fix/ABC-77-login"),
        ("formats = ['{user}/{issue}-{slug}']", "kim/18-login"),
    ] {
        home.write(".branchrule.toml", file);
        for (command, pointer) in [
            ("check --json", "/names/0/suggestion"),
            ("check --all --json", "/names/2/suggestion"),
            ("rename --dry-run --json sam/login", "/renames/0/to"),
        ] {
            let printed = home.run(&format!("branchrule {command}")).out;
            let printed: serde_json::Value = serde_json::from_str(&printed).unwrap();
            assert_eq!(printed.pointer(pointer).unwrap(), expected, "{command}");
        }
        assert_eq!(home.ok("branchrule suggest sam/login"), expected);
    }
}

#[test]
#[ignore = "needs a build of release 0.2.0"]
fn a_rule_with_no_formats_judges_as_the_release_did() {
    let home = Home::default();
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = ["a", "ab", "AB", "-", "-", "12", "_", "/", ".", "é", "ſ"];
    for file in [
        "max-length = 9",
        TICKET_IN_SLUG,
        r"slug = '^[A-Z]+-\d+$|^a$'",
        r"slug = '(?i)\A[a-z]+(-\w+)*\z'",
        r"slug = '((^|-)[a-z]+)+'",
        r"slug = '\b([a-z.]+(/|$))+'",
    ] {
        home.write(".branchrule.toml", file);
        let mut names = String::new();
        for _ in 0..500 {
            names += random.choice([" fix/", " fix/", " sam/", " x"]).unwrap();
            names.extend((0..random.usize(1..5)).filter_map(|_| random.choice(pieces)));
        }
        let faults = |program: &str| {
            let printed = home.run(&format!("{program} check --json {names}")).out;
            let printed: serde_json::Value = serde_json::from_str(&printed).unwrap();
            let verdicts = printed["names"].as_array().unwrap().iter();
            Vec::from_iter(verdicts.map(|verdict| verdict["fault"].clone()))
        };
        let release = released("0.2.0").join("branchrule").display().to_string();
        assert_eq!(faults("branchrule"), faults(&release), "{file}");
    }
}
