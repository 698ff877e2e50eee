//! The rule's verdicts, faults and words, with no repository.

use super::*;
use crate::word::{Segment, Word};

const TICKETS: &str = "formats = ['{type}/{ticket}-{slug}', 'release/{version}']";

fn rule(text: &str) -> Rule {
    Rule::parse(text.as_bytes(), "rule.toml").unwrap()
}

/// Checks rows of a name, ` -> `, and `ok` or its fault.
#[track_caller]
fn assert_faults(file: &str, rows: &[&str]) {
    let rule = rule(file);
    for row in rows {
        let (name, expected) = row.split_once(" -> ").unwrap();
        let fault = rule.fault(&name.into());
        let found = fault.map_or("ok".into(), |fault| fault.to_string());
        assert_eq!(found, expected, "{name} under `{file}`");
    }
}

#[test]
fn a_fault_names_the_part_that_is_wrong() {
    assert_faults(
        "max-length = 12",
        &[
            "feat/a-1 -> ok",
            "wip -> it has no type",
            "sam/login -> 'sam' is not a type",
            "fix/Login -> 'Login' is not a valid slug",
            "fix/a/b -> 'a/b' is not a valid slug",
            "fix/a\n -> 'a\\n' is not a valid slug",
            "fix/far-too-long -> it is longer than 12 characters",
        ],
    );
    assert_faults(
        TICKETS,
        &[
            "fix/ABC-12-login -> ok",
            "release/1.2.0 -> ok",
            "login -> it has no type",
            "sam/ABC-12-login -> 'sam' is not a type",
            "fix/login -> it has no ticket after 'fix/'",
            "fix/abc-12-login -> it has no ticket after 'fix/'",
            "fix/ABC-12 -> it has no slug after 'fix/ABC-12'",
            "fix/ABC-12_login -> it has no '-' after 'fix/ABC-12'",
            "fix/ABC-12-Login -> 'Login' is not a valid slug",
            "release/1.2.0-next -> '1.2.0-next' is not a valid version",
        ],
    );
    assert_faults(
        "formats = ['{user}/{type}/{slug}']",
        &[
            "Sam-B/fix/login -> ok",
            "fix/login -> it has no user name at its start",
            "sam/login -> it has no type after 'sam/'",
            "sam_b/fix/login -> 'sam_b' is not a valid user name",
        ],
    );
    assert_faults(
        "formats = ['feature/{slug}', 'v{version}', '{type}-{slug}.x']",
        &[
            "v1.2.0 -> ok",
            "fix-login.x -> ok",
            "fix-loginax -> it has no '.x' after 'fix-loginax'",
            "fixture -> it has no type",
        ],
    );
    assert_faults(
        "formats = ['work/{slug}']",
        &["login -> it fits none of the formats"],
    );
}

#[test]
fn a_faults_json_has_a_word_for_its_part() {
    let json = |file, name: &str| serde_json::to_string(&rule(file).fault(&name.into())).unwrap();
    assert_eq!(json("", "wip"), r#"{"part":"no-type"}"#);
    assert_eq!(json("", "a/b"), r#"{"part":"type","value":"a"}"#);
    assert_eq!(json(TICKETS, "fix/a"), r#"{"part":"no-ticket"}"#);
}

#[test]
fn a_part_keeps_its_flags_anchors_and_alternatives_to_itself() {
    assert_faults(
        "formats = ['{area}/{ticket}-{slug}']\nslug = '^[a-zé]+$'\n\
         [parts]\narea = '(?i)cli|web'\nticket = '^(?<a>ENG-[0-9]+)$|^NONE$'",
        &[
            "CLI/ENG-1-café -> ok",
            "web/NONE-a -> ok",
            "cli -> it has no ticket after 'cli'",
            "cli/eng-1-a -> it has no ticket after 'cli/'",
            "api/ENG-1-a -> 'api' is not a valid area",
        ],
    );
    assert_faults("slug = '((^|-)[a-z]+)+'", &["fix/a-b -> ok"]);
}

#[test]
fn a_slug_may_have_comments_and_line_breaks() {
    let rule = rule("slug = '''(?x)\n  [A-Z]+ - [0-9]+  # ticket\n  (-[a-z]+)*  # words'''");
    assert_eq!(rule.fault(&"fix/PAY-41-refunds".into()), None);
    assert!(rule.fault(&"fix/PAY-41-".into()).is_some());
    assert!(rule.can_meet(&[Segment::Known("fix/PAY-41".into())]));
    assert!(!rule.can_meet(&[Segment::Known("fix/pay".into())]));
    let sentence = rule.to_string();
    assert!(sentence.ends_with("matches [A-Z]+-[0-9]+(-[a-z]+)*."));
}

#[test]
fn a_computed_name_can_meet_any_format() {
    for (name, expected) in [
        ("fix/…-login", true),
        ("release/…", true),
        ("fix/login-…", false),
        ("release/v…", false),
    ] {
        let word = Word::from(name).replace("…", &Word::unknown());
        assert_eq!(rule(TICKETS).can_meet(word.parts()), expected, "{name}");
    }
}

#[test]
fn the_sentence_shows_each_format_with_an_example() {
    assert_eq!(
        rule(TICKETS).to_string(),
        "Branch names are {type}/{ticket}-{slug} or release/{version}, such as \
         feat/ABC-123-add-login or release/1.2.0; {type} is feat, fix, chore or docs; \
         {slug} is kebab-case."
    );
    let file = "formats = ['{ticket}_{slug}']\nmax-length = 40\nparts.ticket = '(ENG|OPS)-\\d+'";
    assert_eq!(
        rule(file).to_string(),
        "Branch names are {ticket}_{slug}, such as ENG-1_add-login; {ticket} matches \
         (ENG|OPS)-\\d+; {slug} is kebab-case; a name has at most 40 characters."
    );
}

#[test]
fn the_fixed_starts_of_good_names_are_known() {
    let folders = ["feat", "fix", "chore", "docs", "release"];
    assert_eq!(rule(TICKETS).first_folders(), folders);
    assert_eq!(rule(TICKETS).fixed_prefix(), None);
    assert_eq!(rule("").fixed_prefix().unwrap(), "feat");
    let rule = rule("formats = ['{user}/{slug}', 'team/{type}/{slug}']");
    assert_eq!(rule.first_folders(), ["team"]);
    assert_eq!(rule.fixed_prefix().unwrap(), "team/feat");
}

#[test]
fn only_a_teams_own_local_only_globs_cover_a_name_that_meets_the_rule() {
    for (file, name, expected) in [
        ("", "claude/a/b", true),
        ("", "backup-monday", true),
        ("builtin-local-only = false", "claude/a/b", false),
        ("allow = ['claude/*']", "claude/a/b", false),
        ("local-only = ['*/wip-*']", "feat/wip-menu", true),
        ("types = ['backup', 'claude']", "backup/disk", false),
        ("types = ['backup', 'claude']", "claude/menu", false),
        ("types = ['backup', 'claude']", "claude/menu-AbCdE", true),
    ] {
        let is_local_only = rule(file).is_local_only(&name.into());
        assert_eq!(is_local_only, expected, "{name} under `{file}`");
    }
}

#[test]
fn the_built_in_allow_list_can_be_switched_off() {
    assert!(Rule::default().allows(&"gh-pages".into()));
    assert!(!rule("builtin-allow = false").allows(&"gh-pages".into()));
}

/// Checks rows of a rule file, ` -> `, and the start of its error.
#[track_caller]
fn assert_broken(rows: &[&str]) {
    for row in rows {
        let (text, expected) = row.split_once(" -> ").unwrap();
        let error = Rule::parse(text.as_bytes(), "rule.toml").unwrap_err();
        let expected = format!("rule.toml, line {expected}");
        assert!(error.to_string().starts_with(&expected), "{error}");
    }
}

#[test]
fn a_broken_rule_file_gives_the_line_and_the_cause() {
    assert_broken(&[
        "\n\nalow = [] -> 3: unknown key `alow`; the nearest is `allow`",
        "max_length = 3 -> 1: unknown key `max_length`; the nearest is `max-length`",
        "# x\ntypes = [] -> 2: `types` is empty",
        "types = ['feat/'] -> 1: the type `feat/` is not one word",
        "slug = '(a' -> 1: `slug` is not a regex: unclosed group",
        "on-create = 'warn' -> 1: unknown variant `warn`",
        "types = 'feat' -> 1: invalid type",
        "[aliases]\nstory = 'epic' -> 2: the alias `story` stands for `epic`",
        "\ntypes = [ -> 2: ",
    ]);
}

#[test]
fn a_wrong_format_or_part_is_an_error_with_its_line() {
    assert_broken(&[
        "formats = [] -> 1: `formats` is empty",
        "formats = [\n'{slug}',\n'{tikcet}'] -> 3: the format `{tikcet}` has an unknown part, \
         {tikcet}; the nearest is {ticket}",
        &format!("formats = {:?} -> 1: `formats` is over", ["a"; 101]),
        "formats = ['{a}']\nparts.a = '(a{100}){100}' -> 1: no name that git allows",
        "formats = ['{type/{slug}'] -> 1: the format `{type/{slug}` has a brace with no partner",
        "formats = ['type}'] -> 1: the format `type}` has a brace with no partner",
        "formats = ['{a}']\n[parts]\na = '(' -> 3: the part `a` is not a regex",
        "[parts]\n\nslug = 'a' -> 3: {slug} is set by `slug`",
        "[parts]\ntikcet = 'a' -> 2: `tikcet` is in `[parts]`, but no format has {tikcet}",
        "formats = ['a/{b}']\nparts.b = '(^a|-)+' -> 1: {b} has a `^` or `$` in its middle",
        "formats = ['release/{version}']\nmax-length = 12 -> 1: no name can fit the format",
    ]);
    let impossible = "|{type} {slug}|{type}//{slug}|{slug}/|/{slug}|{slug}.lock|-{slug}|a..{slug}|\
        .{slug}|{type}:{slug}|{slug}.|HEAD|a/{space}";
    for format in impossible.split('|') {
        let file = format!("\nformats = ['{{space}}a', '{format}']\nparts.space = ' *'");
        assert_broken(&[&format!("{file} -> 2: no name that git allows")]);
    }
    for file in [
        "formats = ['release/{version}']\nmax-length = 13",
        "formats = ['{a}']\nmax-length = 2\nparts.a = '\\p{Greek}{2}'",
        "formats = ['a{b}']\nparts.b = '[./]+|[./]x'",
        "formats = ['{a}']\nparts.a = '[^[:ascii:]]'",
    ] {
        rule(file);
    }
}

#[test]
fn a_file_saved_on_windows_reads_as_a_clean_one() {
    let text = "\u{feff}\r\ntypes = ['epic']\r\n\r\n";
    assert_eq!(rule(text).file().types, ["epic"]);
    assert_broken(&["\u{feff}\r\nformats = []\r\n -> 2: `formats` is empty"]);
}
