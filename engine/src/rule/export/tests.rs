//! The exports against the rule. `tests/e2e/naming/export.rs` does the same with RE2 itself.

use ::regex::Regex;
use gix::glob::wildmatch::Mode;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::name::BranchName;
use crate::rule::{Rule, is_bot_name};

/// The most characters that GitLab takes.
const GITLAB_LIMIT: usize = 511;

fn rule(text: &str) -> Rule {
    Rule::parse(text.as_bytes(), "rule.toml").unwrap()
}

fn passes(rule: &Rule, name: &BranchName) -> bool {
    let is_good = rule.fault(name).is_none() && !rule.is_local_only(name);
    is_good || rule.allows(name) || is_bot_name(name)
}

#[test]
fn usual_rules_are_exact_and_fit_into_gitlab() {
    let all_types =
        "types = ['feat', 'fix', 'chore', 'docs', 'refactor', 'test', 'ci', 'build', 'perf']";
    for file in [
        "",
        "max-length = 60\nallow = ['develop', 'release/*']\nlocal-only = ['scratch/*']",
        &format!("{all_types}\nmax-length = 60"),
        r"slug = '(?i)^[a-z]+-\d+(-\w+)*$'",
        "slug = '[a-z]{3,20}'\nmax-length = 40",
        "formats = ['{type}/{ticket}-{slug}', 'release/{version}']",
        "formats = ['{type}-{slug}', 'team/{slug}/{type}']\nmax-length = 60",
        "types = ['feat', 'wip']\nlocal-only = ['wip/*', '*_tmp']",
    ] {
        let exported = regex(&rule(file), &["trunk".into()]).unwrap();
        assert_eq!(exported.gaps, [], "{file}");
        assert!(
            exported.regex.chars().count() <= GITLAB_LIMIT,
            "{}",
            exported.regex
        );
    }
}

#[test]
fn what_a_regex_leaves_out_is_named() {
    for (file, gap) in [
        ("slug = '[a-z]+'\nmax-length = 40", Gap::Length),
        (
            "formats = ['{ticket}-{slug}']\nmax-length = 40",
            Gap::Length,
        ),
        (
            "formats = ['{user}/{slug}']\nlocal-only = ['wip/*']",
            Gap::LocalOnly("wip/*".into()),
        ),
        ("local-only = ['*-wip']", Gap::LocalOnly("*-wip".into())),
    ] {
        assert_eq!(regex(&rule(file), &[]).unwrap().gaps, [gap]);
    }
}

#[test]
fn a_ruleset_of_types_asks_for_each_formats_type_and_fixed_start() {
    let globs = |formats: &str| {
        let file = format!("types = ['fix']\nbuiltin-allow = false\nformats = [{formats}]");
        creation_globs(&rule(&file), &[])
    };
    let found = globs("'{type}/{ticket}-{slug}', 'release/{version}', '{user}/{type}/{slug}'");
    let expected = ["fix/**/*", "release/**/*", "**/*/fix/**/*"];
    assert_eq!(found.unwrap()[..3], expected);
    assert_eq!(
        globs("'{ticket}-{slug}'").unwrap_err().to_string(),
        "the format {ticket}-{slug} has no type and no fixed start, so such a ruleset would check nothing"
    );
}

/// Regexes over a few letters, with flags, anchors and groups anywhere.
fn slugs() -> impl Strategy<Value = String> {
    let atoms = r"a b B 1 é - / \. . [ab] [^a] [a-z&&[^b]] \d (?-u:\w) ^ $ \A \b (?i) (?m) (?s)";
    let atom = prop::sample::select(Vec::from_iter(atoms.split(' ').map(String::from)));
    atom.prop_recursive(3, 12, 3, |inner| {
        let count = prop::sample::select(&["*", "+", "?", "+?", "{2}", "{1,3}"][..]);
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.join("|")),
            (inner.clone(), count).prop_map(|(part, count)| format!("({part}){count}")),
            inner.prop_map(|part| format!("(?x: {part} )")),
        ]
    })
}

/// Formats of any pieces in any order. `{own}` is the team's own part.
fn formats() -> impl Strategy<Value = Vec<String>> {
    let piece =
        r"\{type\}|\{slug\}|\{slug\}|\{own\}|\{issue\}|\{user\}|\{ticket\}|\{version\}|[aé]";
    prop::collection::vec(
        prop::string::string_regex(&format!("({piece})([/._-]?({piece})){{0,2}}")).unwrap(),
        1..4,
    )
}

/// Names in the shape of the formats, whose parts are right or nearly so.
fn names_like(formats: &[String], fillers: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for (index, pair) in fillers.windows(2).enumerate() {
        let mut name = formats[index % formats.len()].clone();
        for (part, value) in [
            ("{type}", ["fix", "c++", "claude", "b"][index % 4]),
            ("{slug}", &pair[0]),
            ("{own}", &pair[1]),
            ("{issue}", ["1", "11", "a"][index % 3]),
            ("{user}", &pair[1]),
            ("{ticket}", ["BB-1", "B-1"][index % 5 / 4]),
            ("{version}", ["1.1.1", "1.1"][index % 7 / 6]),
        ] {
            name = name.replace(part, value);
        }
        names.push(name);
    }
    names
}

fn globs() -> impl Strategy<Value = Vec<String>> {
    let glob = r"(fix/)?([ab/.*?é]|\*\*|\[a-b\]|\[!a\]|\[\]a\]|\[\[:digit:\]\]|\\a){1,4}";
    prop::collection::vec(glob, 0..3)
}

fn names() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(r"(fix/|fix/|c\+\+/|claude/)?[abB1é/.-]{1,4}", 60)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 80,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_export_takes_all_that_check_does_and_no_more_unless_it_says_so(
        formats in prop::option::weighted(0.7, formats()),
        own in slugs(),
        slug in prop::option::weighted(0.6, slugs()),
        max_length in prop::option::weighted(0.4, 4..12usize),
        allow in globs(),
        local_only in prop::option::weighted(0.3, globs()),
        mut names in names(),
        fillers in prop::collection::vec("[ab1-]{1,5}|[abB1é/.-]{1,2}", 60),
    ) {
        let mut file = format!("types = ['fix', 'c++', 'claude']\nallow = {allow:?}\n");
        file.extend(slug.map(|slug| format!("slug = '{slug}'\n")));
        file.extend(max_length.map(|limit| format!("max-length = {limit}\n")));
        file.extend(local_only.map(|globs| format!("local-only = {globs:?}\n")));
        if let Some(formats) = formats {
            file += &format!("formats = {formats:?}\n");
            if formats.concat().contains("{own}") {
                file += &format!("parts.own = '{own}'\n");
            }
            names.extend(names_like(&formats, &fillers));
        }
        let rule = Rule::parse(file.as_bytes(), "rule.toml");
        prop_assume!(rule.is_ok());
        let rule = rule.unwrap();
        let exported = regex(&rule, &[]);
        prop_assume!(exported.is_ok());
        let exported = exported.unwrap();
        let compiled = Regex::new(&exported.regex.replace(r"\b", r"(?-u:\b)")).unwrap();
        let patterns = creation_globs(&rule, &[]);

        for text in names {
            let name = BranchName::from(text.as_str());
            if !name.is_valid() {
                continue;
            }
            if exported.gaps.is_empty() || passes(&rule, &name) {
                let is_match = compiled.is_match(&text);
                prop_assert_eq!(is_match, passes(&rule, &name), "{} {}", name, exported.regex);
            }
            // Only a `*` is spelt out for slashes, and this matcher's `?` takes a byte.
            if let Ok(patterns) = &patterns
                && passes(&rule, &name)
                && !allow.concat().contains(['?', '!']) {
                let is_match = |pattern: &String| {
                    let mode = Mode::NO_MATCH_SLASH_LITERAL;
                    gix::glob::wildmatch(pattern.as_str().into(), name.as_bstr(), mode)
                };
                prop_assert!(patterns.iter().any(is_match), "{} {:?}", name, patterns);
            }
        }
    }
}
