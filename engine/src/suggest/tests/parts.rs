//! Suggestions under a team's own formats, parts and slug.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::name::Namespace;

const TICKETS: &str = "formats = ['{type}/{ticket}-{slug}', 'release/{version}']";
const TICKET_IN_SLUG: &str = "slug = '[A-Z]+-[0-9]+(-[a-z0-9]+)*'";

#[test]
fn under_an_open_key_a_ticket_is_in_capitals_and_names_no_standard() {
    for file in [TICKETS, TICKET_IN_SLUG] {
        assert_suggestions(
            file,
            &[
                "fix ABC-12 login crash -> fix/ABC-12-login-crash",
                "[ABC-12] fix: login -> fix/ABC-12-login",
                "ABC-12/bugfix/Login -> fix/ABC-12-login",
                "sam/add-menu_ABC-12 -> feat/ABC-12-add-menu",
                "fix/ABC-12-Login_Crash -> fix/ABC-12-login-crash",
                "fix UTF-8 crash ABC-12 -> fix/ABC-12-utf-8-crash",
                "fix ABC-12 and ABC-13 -> fix/ABC-12-and-abc-13",
                "sam/upgrade-to-react-19 -> chore/<ticket>-upgrade-to-react-19",
                "UPGRADE-TO-REACT-19 -> chore/<ticket>-upgrade-to-react-19",
                "fix THE API ABC-12 -> fix/ABC-12-the-api",
                "fix RS-232 -> fix/<ticket>-rs-232",
                "fix abc-12 login -> fix/<ticket>-abc-12-login",
                "fix UTF-8 crash -> fix/<ticket>-utf-8-crash",
                "fix/SHA-256-Sums -> fix/<ticket>-sha-256-sums",
                "fix PYSEC-2026-41 -> fix/<ticket>-pysec-2026-41",
                "fix OSX-10.15 -> fix/<ticket>-osx-10-15",
                "fix X-1 -> fix/<ticket>-x-1",
                "fix login #18 -> fix/<ticket>-login-18",
            ],
        );
    }
}

#[test]
fn a_fixed_key_matches_in_any_case() {
    let in_a_part = format!("{TICKETS}\nparts.ticket = '(ENG|SHA)-[0-9]+'");
    let beside_the_slug = format!("{TICKET_IN_SLUG}\nparts.ticket = '(ENG|SHA)-[0-9]+'");
    for file in [
        &in_a_part,
        &beside_the_slug,
        "slug = '(ENG|SHA)-[0-9]+(-[a-z0-9]+)*'",
    ] {
        assert_suggestions(
            file,
            &[
                "sam/eng-88-add-player -> feat/ENG-88-add-player",
                "fix Sha-7 login -> fix/SHA-7-login",
                "fix login | Expire it (eng-88) -> fix/ENG-88-login",
                "fix ABC-12 login -> fix/<ticket>-abc-12-login",
                "fix 88 login -> fix/<ticket>-88-login",
                "fix reeng-88 -> fix/<ticket>-reeng-88",
            ],
        );
    }
}

#[test]
fn a_ticket_may_have_any_form() {
    for (regex, row) in [
        ("sc-[0-9]+", "fix SC-9 menu -> fix/sc-9-menu"),
        ("[a-z]+-[0-9]+", "fix ENG-9 menu -> fix/eng-9-menu"),
        ("[a-z]+-[0-9]+", "fix react-19 -> fix/<ticket>-react-19"),
        ("(?i)[a-z]+-[0-9]+", "fix vue-3 -> fix/<ticket>-vue-3"),
        ("AB#[0-9]+", "fix menu ab#9 -> fix/AB#9-menu"),
        (
            "[A-Z]+[0-9]+",
            "fix S3 SHA256 PAY123 -> fix/PAY123-s3-sha256",
        ),
        ("[0-9]+", "fix 404 page #9 -> fix/9-404-page"),
    ] {
        assert_suggestions(&format!("{TICKETS}\nparts.ticket = '{regex}'"), &[row]);
    }
}

#[test]
fn commits_give_a_ticket_only_if_their_subjects_name_just_one() {
    for file in [TICKETS, TICKET_IN_SLUG] {
        assert_suggestions(
            file,
            &[
                "sam/login | fix: ABC-77 expire | [ABC-77] test UTF-8 -> fix/ABC-77-login",
                "sam/abc-77-login | fix: ABC-77 expire -> fix/ABC-77-login",
                "sam/ABC-1-login | fix: ABC-77 expire -> fix/ABC-1-login",
                "sam/login | fix: ABC-77 | fix: ABC-78 -> fix/<ticket>-login",
                "sam/login | fix: expire\n\nLike ABC-77. -> fix/<ticket>-login",
            ],
        );
    }
}

#[test]
fn an_issue_is_a_marked_number() {
    for file in [
        "formats = ['{type}/{issue}-{slug}']",
        "slug = '[0-9]+(-[a-z0-9]+)+'",
    ] {
        assert_suggestions(
            file,
            &[
                "fix login crash #18 -> fix/18-login-crash",
                "Issue 18: fix login -> fix/18-login",
                "bugfix/GH-18-login -> fix/18-login",
                "fix/issue-18-login -> fix/18-login",
                "fix/18-Login -> fix/18-login",
                "fix login | Expire it\n\nFixes: #18 -> fix/18-login",
                "fix login | Expire it (#18) -> fix/<issue>-login",
                "fix login | closes #18 | fixes #19 -> fix/<issue>-login",
                "fix login | fixes other/repo#18 -> fix/<issue>-login",
                "fix the 404 page -> fix/<issue>-the-404-page",
                "fix C#7 syntax -> fix/<issue>-c-7-syntax",
            ],
        );
    }
}

#[test]
fn a_bare_number_counts_only_in_its_place_before_the_slug() {
    assert_suggestions(
        "formats = ['{type}/issue-{issue}-{slug}']",
        &["fix/issue-18-Login -> fix/issue-18-login"],
    );
    assert_suggestions(
        "formats = ['{type}/{slug}-{issue}']",
        &["fix/React-19 -> fix/react-19-<issue>"],
    );
}

#[test]
fn a_format_with_no_slug_must_leave_no_word_over() {
    assert_suggestions(
        TICKETS,
        &[
            "release 1.2.0 -> release/1.2.0",
            "sam/release-v1.2.0 -> release/1.2.0",
            "Release/V1.2.0 -> release/1.2.0",
            "release -> release/<version>",
            "bump serde to 1.0.2 -> chore/<ticket>-bump-serde-to-1-0-2",
            "releases/1.2.0 -> release/1.2.0",
            "hotfix/1.2.0 -> fix/<ticket>-1-2-0",
            "serde/1.0.2 -> feat/<ticket>-1-0-2",
            "release/1.2.0-next -> chore/<ticket>-release-1-2-0-next",
            "release 10.0.0.1 -> chore/<ticket>-release-10-0-0-1",
        ],
    );
    assert_suggestions(
        "formats = ['{type}/{ticket}-{slug}', '{type}/{ticket}']",
        &["fix ABC-1 -> fix/ABC-1", "fix ABC-1 menu -> fix/ABC-1-menu"],
    );
    assert_suggestions(
        "formats = ['{type}/{ticket}']",
        &["fix ABC-1 menu -> none", "fix menu -> fix/<ticket>"],
    );
    assert_suggestions("formats = ['next', '{slug}']", &["... -> work"]);
}

#[test]
fn the_format_that_uses_the_most_evidence_wins_and_then_the_first() {
    assert_suggestions(
        "formats = ['{type}/{slug}', '{type}-{slug}', '{type}/{ticket}-{slug}', 'release/{version}']",
        &[
            "fix login -> fix/login",
            "fix ABC-12 login -> fix/ABC-12-login",
            "release 1.2.0 -> release/1.2.0",
            "bump serde to 1.0.2 -> chore/bump-serde-to-1-0-2",
        ],
    );
    assert_suggestions(
        "formats = ['{ticket}-{slug}', '{type}/{ticket}-{slug}']",
        &[
            "ABC-1 menu -> ABC-1-menu",
            "fix/ABC-1-Menu -> fix/ABC-1-menu",
        ],
    );
    assert_suggestions(
        "formats = ['{type}/{ticket}-{slug}', 'chore/{slug}', 'docs/{slug}']",
        &[
            "update readme -> docs/update-readme",
            "readme ABC-1 -> docs/ABC-1-readme",
        ],
    );
    assert_suggestions(
        "formats = ['{type}/{ticket}-{slug}', 'hotfix/{ticket}-{slug}']",
        &["fix login -> fix/<ticket>-login"],
    );
    assert_suggestions(
        "formats = ['{type}/{slug}', 'hotfix/{slug}']",
        &["fix login -> fix/login", "hotfix/Login -> hotfix/login"],
    );
    assert_suggestions(
        "formats = ['feature/{slug}', 'bugfix/{slug}', 'release/{version}', 'hotfix/{version}']",
        &[
            "add a release button -> feature/add-a-release-button",
            "fix login -> bugfix/login",
            "sam/login | fix: expire it -> bugfix/login",
            "hotfix/v1.2.1 -> hotfix/1.2.1",
            "release 1.3.0 -> release/1.3.0",
        ],
    );
}

#[test]
fn a_format_with_no_type_keeps_the_word_for_it() {
    assert_suggestions(
        "formats = ['{ticket}-{slug}']",
        &[
            "fix ABC-12 login crash -> ABC-12-fix-login-crash",
            "feature/ABC-12-login -> ABC-12-login",
            "feat/login -> <ticket>-login",
        ],
    );
    assert_eq!(name_of(TICKETS, "v1.2.0", &[], "").1, Basis::Given);
}

#[test]
fn the_user_comes_from_the_config_or_else_from_its_place_in_a_name() {
    let file = "formats = ['{user}/{type}/{slug}']";
    assert_suggestions(
        file,
        &[
            "fix login crash -> sam/fix/login-crash",
            "kim/fix-login -> sam/fix/login",
            "sam-fix-login -> sam/fix/login",
            "kim/fix/Login -> sam/fix/login",
        ],
    );
    for (text, with_no_config) in [
        ("kim/fix/It", "kim/fix/it"),
        ("kim/fix-it", "<user>/fix/it"),
        ("claude/fix/It", "<user>/fix/it"),
        ("bugfix/fix/It", "<user>/fix/fix-it"),
    ] {
        assert_eq!(name_of(file, text, &[], "").0, with_no_config);
    }
    assert_suggestions("formats = ['{user}/{slug}']", &["wip/Menu -> sam/menu"]);
}

#[test]
fn someone_elses_branch_keeps_the_handle_that_its_name_has() {
    for (format, text, expected) in [
        ("{user}/{type}/{slug}", "kl/fix/It", "kl/fix/it"),
        ("{user}/{type}/{slug}", "users/kl/fix-it", "kl/fix/it"),
        ("{user}/{type}/{slug}", "kim-lee-fix-it", "kim-lee/fix/it"),
        ("{user}/{type}/{slug}", "bugfix/it", "sam/fix/it"),
        ("{user}/{type}/{slug}", "claude/fix-it", "sam/fix/it"),
        ("{type}/{user}/{slug}", "fix/kl/It", "fix/kl/it"),
        ("{user}/{slug}", "kl/Menu", "kl/menu"),
    ] {
        let evidence = Evidence {
            text,
            user: Some("sam"),
            other_author: Some("7+kim-lee@example.com"),
            ..Evidence::default()
        };
        let rule = rule(&format!("formats = ['{format}']"));
        assert_eq!(shown(suggestion_for(&rule, &evidence, free)), expected);
    }
}

#[test]
fn a_teams_own_part_is_taken_only_where_the_text_plainly_has_it() {
    assert_suggestions(
        "formats = ['{area}/{slug}']\nparts.area = 'cli|web'",
        &[
            "Web login -> web/login",
            "fix(cli): colours -> cli/colours",
            "client login -> <area>/client-login",
        ],
    );
    assert_suggestions(
        "formats = ['{type}/{scope}/{slug}']\nparts.scope = '[a-z0-9-]+'",
        &[
            "fix/api/Login -> fix/api/login",
            "fix api ABC-12 -> fix/<scope>/api-abc-12",
        ],
    );
    assert_suggestions(
        "formats = ['{month}/{slug}']\nparts.month = '[0-9-]+'",
        &["2 menus 2026-01 -> 2026-01/2-menus"],
    );
    assert_suggestions(
        "formats = ['{jira}_{slug}']\nparts.jira = '[A-Z]+-[0-9]+'",
        &["menu for ABC-12 -> ABC-12_menu-for"],
    );
}

#[test]
fn a_custom_slug_gets_the_first_usual_spelling_that_it_accepts() {
    for (regex, row) in [
        ("[a-z]+(_[a-z]+)*", "a/dark-mode -> feat/dark_mode"),
        ("([A-Z][a-z]+)+", "a/dark-mode -> feat/DarkMode"),
        ("[a-z]+(-[a-z]+)*", "a/add-oauth2 -> feat/add-oauth"),
        ("[a-z-]{1,9}", "a/add-every-thing -> feat/add-every"),
        ("[a-z0-9-]+", "fix menu for PAY-41 -> fix/menu-for-pay-41"),
        ("[A-Z]+-[0-9]+/[a-z_]+", "fix a b PAY-4 -> fix/PAY-4/a_b"),
        ("[A-Z]+-[0-9]+_[a-z-]+", "fix a b PAY-4 -> fix/PAY-4_a-b"),
        ("[a-z-]+-[A-Z]+-[0-9]+", "fix PAY-4 a b -> fix/a-b-PAY-4"),
        ("[a-z-]+-[A-Z]+-[0-9]+", "fix a b -> fix/a-b-<ticket>"),
        ("[A-Z]+-[0-9]+", "fix PAY-4 a b -> fix/PAY-4"),
        ("[A-Z]+-[0-9]+", "fix a b -> fix/<ticket>"),
        ("[A-Z]+-[0-9]+(-[a-z]+)*", "fix PAY-4 -> fix/PAY-4"),
        ("([A-Z]+-[0-9]+-)?[a-z-]+", "fix a PAY-4 -> fix/PAY-4-a"),
        ("([A-Z]+-[0-9]+-)?[a-z-]+", "fix a b -> fix/a-b"),
        ("[a-z]+-[0-9]+-[a-z]+", "fix a PAY-4 -> fix/pay-4-a"),
        ("[a-z]+-[0-9]+-[a-z]+", "fix 3 vue -> fix/<ticket>-vue"),
        (r"v\d+\.\d+", "fix menu -> fix/<slug>"),
    ] {
        assert_suggestions(&format!("slug = '{regex}'"), &[row]);
    }
}

#[test]
fn only_the_slug_gives_way_to_the_length_limit() {
    assert_suggestions("max-length = 16", &["a/add-every-thing -> feat/add-every"]);
    assert_suggestions("max-length = 3", &["x -> none"]);
    for file in [TICKETS, TICKET_IN_SLUG] {
        let file = format!("{file}\nmax-length = 20");
        assert_suggestions(&file, &["fix ABC-12 the big menu -> fix/ABC-12-the-big"]);
    }
}

#[test]
fn no_number_that_tells_two_names_apart_becomes_a_ticket_or_a_version() {
    for (file, text, expected) in [
        (TICKETS, "fix/ABC-12-menu", "fix/ABC-12-menu-2"),
        (TICKETS, "release/1.2.0", "none"),
        ("slug = '[A-Z]+-[0-9]+'", "fix/ABC-12", "none"),
        ("slug = '[a-z]+-[0-9]+'", "fix/abc-12", "none"),
    ] {
        let names = Namespace::new([&text.into()]);
        let found = suggest(&rule(file), text, |name| Ok(names.availability(name)));
        assert_eq!(shown(found), expected);
    }
}

#[test]
fn an_agent_gives_the_type_and_the_slugs_words_and_no_other_part() {
    let issues = "formats = ['{type}/{issue}-{slug}']";
    let lower_case = "slug = '[a-z]+-[0-9]+-[a-z]+'";
    for (file, commit, kind, slug, expected) in [
        ("", "feat: x", "fix", None, "fix/sprat"),
        ("", "", "fix", Some("Fix_Login"), "fix/login"),
        ("", "", "fix", Some("..."), "fix/sprat"),
        ("", "docs: x", "TYPE", Some("SLUG"), "docs/sprat"),
        (TICKETS, "", "fix", Some("AB-1-menu"), "fix/<ticket>-menu"),
        (TICKETS, "AB-7", "fix", Some("AB-1-menu"), "fix/AB-7-menu"),
        (TICKETS, "AB-7", "fix", Some("ab-7-menu"), "fix/AB-7-menu"),
        (TICKET_IN_SLUG, "AB-7", "fix", Some("AB-1-a"), "fix/AB-7-a"),
        (issues, "", "fix", Some("18-menu"), "fix/<issue>-menu"),
        (lower_case, "", "fix", Some("ab-1-a"), "fix/<ticket>-sprat"),
    ] {
        let (kind, slug) = (kind.into(), slug.map(String::from));
        let evidence = Evidence {
            text: "sam/sprat",
            messages: &[commit],
            proposal: Some(&Proposal { kind, slug }),
            ..Evidence::default()
        };
        let name = suggestion_for(&rule(file), &evidence, free);
        assert_eq!(shown(name), expected);
    }
}

const RULES: &[&str] = &[
    "",
    "slug = '[a-z]+'",
    r"slug = '[\w-]{1,50}'",
    "slug = '^[A-Z][a-z]*$'",
    "slug = '[a-z.]+'",
    "slug = '[A-Z]{2,4}-[0-9]+(-[a-z0-9]+)*'",
    r"slug = '\d{3}_[a-z_]+'",
    r"slug = '\p{Greek}+-[a-z]+'",
    TICKETS,
    "formats = ['{user}/{type}/{slug}', '{issue}-{slug}']",
    "formats = ['{slug}-{issue}', '{type}.{version}']",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_whole_name_is_good_and_free_and_has_no_number_that_the_text_lacks(
        text in r"\PC{0,40}|[ -~]{0,60}|([a-z]{1,5}|AB-[0-9]{2}|#?[0-9]{3}|1\.2\.3|[ /_.é-]){0,9}",
        types in prop::collection::vec("[a-zA-Z][a-z+_-]{0,5}", 1..4),
        file in prop::sample::select(RULES),
        max_length in prop::option::of(18..60usize),
        taken in 0..4usize,
    ) {
        let limit = max_length.map(|limit| format!("max-length = {limit}")).unwrap_or_default();
        let rule = rule(&format!("types = {types:?}\n{file}\n{limit}"));
        let mut names = Namespace::default();
        for round in 0..=taken {
            let found = suggest(&rule, &text, |name| Ok(names.availability(name))).unwrap();
            let Suggestion::Name(name) = found else {
                prop_assert!(!file.is_empty(), "{}", found);
                break;
            };
            prop_assert_eq!(rule.fault(&name), None, "{}", name);
            prop_assert_eq!(names.availability(&name), Availability::Free);
            if round == 0 && text.is_ascii() {
                let written = text.replace('\'', "");
                for number in name.to_string().split(|c: char| !c.is_ascii_digit()) {
                    prop_assert!(written.contains(number), "{}", name);
                }
            }
            names.add(&name);
        }
    }
}
