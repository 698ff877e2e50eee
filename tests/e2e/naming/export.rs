//! `export`.

use branchrule_tests::{Home, cases, str, workspace};
use serde_json::{Value, json};

/// Prints whether the regex in `../regex` matches each line of the input.
const RE2_PROGRAM: &str = "
import sys, re2
regex = re2.compile(open('../regex').read())
for name in sys.stdin.buffer.read().decode().split():
    print(regex.search(name) is not None)
";

fn json_of(home: &Home, command: &str) -> Value {
    serde_json::from_str(&home.ok(command)).unwrap()
}

#[test]
fn both_forges_get_one_regex_which_knows_this_repository() {
    let home = Home::after("git remote set-head origin Kim/Spike; git config annex.version 10");
    let pattern = home.ok("branchrule export gitlab");
    let ruleset = json_of(&home, "branchrule export github");
    assert_eq!(ruleset["rules"][0]["parameters"]["pattern"], pattern);
    let regex = regex::Regex::new(&pattern).unwrap();
    for name in ["fix/a", "Kim/Spike", "git-annex", "revert-1a2b3c4d"] {
        assert!(regex.is_match(name), "{name}");
    }
    assert!(!regex.is_match("Kim/Other"));
}

#[test]
fn github_is_offered_a_ruleset_that_needs_no_enterprise_plan() {
    let home = Home::default();
    let note = home.run("branchrule export github").err;
    let ruleset = json_of(&home, note.lines().last().unwrap());
    assert_eq!(ruleset["rules"], json!([{"type": "creation"}]));
    let names = &ruleset["conditions"]["ref_name"];
    assert_eq!(names["include"], json!(["~ALL"]));
    for pattern in ["refs/heads/feat/**/*", "refs/heads/dependabot/**/*"] {
        assert!(
            names["exclude"]
                .as_array()
                .unwrap()
                .contains(&json!(pattern))
        );
    }
}

#[test]
fn export_says_why_it_cannot_be_exact() {
    let home = Home::default();
    let export = |file: &str| {
        home.write(".branchrule.toml", file);
        home.run("branchrule export gitlab > /dev/null")
    };
    export("slug = '[a-z]+'\nmax-length = 30\nlocal-only = ['*-wip']").shows(str![[r#"
status 0
--- stderr
note: the regex cannot check max-length for these names, since the forge's regexes have no lookahead; `branchrule check` in CI enforces it

"#]]);
    export("slug = '((^|-)[a-z]+)+'").shows(str![[r#"
status 2
--- stderr
branchrule: the forge's regexes cannot say {type}/{slug}: a `^` in the middle of a part would there mean the start of the whole name

"#]]);
    export(&format!("allow = ['{}']", "a".repeat(500))).shows(str![[r#"
status 2
--- stderr
branchrule: the regex has 828 characters, and GitLab takes 511
Shorten `allow`, `formats` or the regexes of their parts.

"#]]);
}

#[test]
#[ignore = "needs Python's google-re2"]
fn re2_itself_matches_just_what_check_passes() {
    let python = workspace().join("target/ci-tools/python/bin/python");
    let home = Home::default();
    home.write("../match.py", RE2_PROGRAM);
    let mut random = fastrand::Rng::with_seed(1);
    for file in [
        "",
        "max-length = 9",
        "allow = ['a?', 'B/*', '[!a]1*', 'a.[[:digit:]]']\nlocal-only = ['feat/*']",
        r"slug = '^[A-Z]+-\d+$|^a$'",
        r"slug = '(?i)\A[a-z]+(-\w+)*\z'",
        "slug = '''(?x) [a-z]+  # words\n (- \\D)*  # letters'''",
        r"slug = '[\w&&[^a]]{1,3}\S?'",
        r"slug = '\p{Greek}+\p{Lu}*'",
        r"slug = '([a1]|\b-\b)+(?<end>\.a)?'",
        "slug = '[^-]{2}.'\nmax-length = 30",
        "formats = ['{user}/{slug}', '{slug}_{own}']\nparts.own = '^\\w$|^\\d+$'",
        "formats = ['{type}/{issue}-{slug}', '{type}/{ticket}', 'a{issue}']",
        "formats = ['{type}/{slug}-1', 'B/{slug}']\nmax-length = 8",
    ] {
        home.write(".branchrule.toml", file);
        let ruleset = json_of(&home, "branchrule export github");
        let regex = &ruleset["rules"][0]["parameters"]["pattern"];
        home.write("../regex", regex.as_str().unwrap());

        let names = Vec::from_iter((0..cases(400)).map(|_| random_name(&mut random)));
        let command = format!("'{}' ../match.py", python.display());
        let matched = home.feed(&command, names.join("\n"));
        assert_eq!(matched.code, 0, "{}", matched.err);
        let checked = home.run(&format!("branchrule check --json {}", names.join(" ")));
        let checked: Value = serde_json::from_str(&checked.out).unwrap();
        for (index, answer) in matched.out.lines().enumerate() {
            let verdict = &checked["names"][index];
            assert_eq!(verdict["ok"], answer == "True", "{verdict} under {regex}");
        }
    }
}

/// A name that git allows, of characters on which the two kinds of regex could disagree.
fn random_name(random: &mut fastrand::Rng) -> String {
    let starts = ["fix/", "fix/", "fix/", "feat/", "B/", "a", "revert-1"];
    let mut name = random.choice(starts).unwrap().to_owned();
    for _ in 0..random.usize(1..6) {
        name += random
            .choice(["a", "a", "B", "1", "1", "-", "-", "_", "é", "λ", "٣", "ſ"])
            .unwrap();
    }
    name
}
