//! Suggestions and types, with no repository.

mod parts;

use super::*;

fn rule(text: &str) -> Rule {
    Rule::parse(text.as_bytes(), "rule.toml").unwrap()
}

fn free(_: &BranchName) -> Result<Availability> {
    Ok(Availability::Free)
}

/// The suggestion as text: a whole name, an incomplete one, or `none`.
fn shown(suggestion: Result<Suggestion>) -> String {
    match suggestion.unwrap() {
        Suggestion::Name(name) => name.to_string(),
        Suggestion::Incomplete(name) => name.to_string(),
        Suggestion::NoneFree => "none".into(),
    }
}

/// The suggestion for the user `sam`, given a text and then each commit's message behind ` | `.
fn suggest(
    rule: &Rule,
    text_and_messages: &str,
    availability: impl Fn(&BranchName) -> Result<Availability>,
) -> Result<Suggestion> {
    let fields = Vec::from_iter(text_and_messages.split(" | "));
    let evidence = Evidence {
        text: fields[0],
        messages: &fields[1..],
        user: Some("sam"),
        ..Evidence::default()
    };
    suggestion_for(rule, &evidence, availability)
}

/// Checks rows of the evidence, ` -> `, and its suggestion.
#[track_caller]
fn assert_suggestions(file: &str, rows: &[&str]) {
    let rule = rule(file);
    let mut wrong = Vec::new();
    for row in rows {
        let (text, expected) = row.split_once(" -> ").unwrap();
        let name = shown(suggest(&rule, text, free));
        if name != expected {
            wrong.push(format!("{row}, but it is {name}"));
        }
    }
    assert!(wrong.is_empty(), "under `{file}`:\n{}", wrong.join("\n"));
}

/// The name of a branch with these commits, which change these files, and what told its type.
fn name_of(file: &str, text: &str, messages: &[&str], paths: &str) -> (String, Basis) {
    let rule = rule(file);
    let files = || Ok(paths.split_whitespace().map(Into::into).collect());
    let evidence = Evidence {
        text,
        messages,
        ..Evidence::default()
    };
    let (topic, basis) = Topic::of(&rule, &evidence, files).unwrap();
    let name = Ok(Namer::plain(&rule, &topic));
    (shown(name), basis)
}

#[test]
fn a_prefix_goes_unless_it_says_what_the_work_is() {
    assert_suggestions(
        "[aliases]\nstory = 'feat'",
        &[
            "sam/dark-mode -> feat/dark-mode",
            "sam/fix/timeout -> fix/timeout",
            "sam-fix-timeout -> fix/timeout",
            "Sam_18_export -> feat/18-export",
            "SAM-18-export -> feat/sam-18-export",
            "sample-export -> feat/sample-export",
            "users/sam/export -> feat/export",
            "hotfix/NullPointer -> fix/null-pointer",
            "story/checkout -> feat/checkout",
            "refactor/parser -> chore/refactor-parser",
            "sam/ci/cache -> chore/ci-cache",
            "bump/v2.7.0 -> chore/bump-v2-7-0",
            "release/2.1 -> chore/release-2-1",
            "add/search -> feat/add-search",
            "PAY-41/refunds -> feat/pay-41-refunds",
            "issue/77 -> feat/issue-77",
            "sam/77 -> feat/77",
            "worktree-fix+cache -> fix/cache",
            "claude/dark-mode-AbCdE -> feat/dark-mode",
            "claude/add-oauth2 -> feat/add-oauth2",
            "sam/add-AbCdE -> feat/add-ab-cd-e",
            "feature: dark mode -> feat/dark-mode",
            "fix(auth): don't drop naïve sign-in/out -> fix/auth-dont-drop-naive-sign-in-out",
            "... -> feat/work",
        ],
    );
}

#[test]
fn a_first_word_goes_only_if_the_type_says_as_much() {
    assert_suggestions(
        "[aliases]\nspike = 'chore'",
        &[
            "fix-login -> fix/login",
            "sam/hotfix-login -> fix/login",
            "sam/docs-setup -> docs/setup",
            "sam/feature-flags-admin -> feat/feature-flags-admin",
            "sam/bug-report-template -> fix/bug-report-template",
            "sam/spike-detector -> chore/spike-detector",
            "refactor-parser -> chore/refactor-parser",
            "hotfix -> fix/hotfix",
            "sam/docs -> docs/docs",
            "spike -> chore/spike",
        ],
    );
    let (name, _) = name_of("", "sam/docs-site", &["feat: serve it"], "");
    assert_eq!(name, "feat/docs-site");
}

#[test]
fn telling_words_give_the_type() {
    for (kind, slugs) in [
        (
            "fix",
            "crash typo login-crash fixing-links memory-leak-in-worker parser-regression \
             panic-on-empty-input wrong-total-in-cart",
        ),
        (
            "chore",
            "deps cleanup bump-serde bump-tokio ci-cache upgrade-react update-dependencies lint-rules",
        ),
        (
            "docs",
            "readme changelog update-readme update-docs readme-badges",
        ),
        ("feat", "add-crash-reports add-lint-command add-hooks"),
    ] {
        for slug in slugs.split(' ') {
            let (name, _) = name_of("", &format!("sam/{slug}"), &[], "");
            assert_eq!(name, format!("{kind}/{slug}"));
        }
    }
}

#[test]
fn weak_evidence_leaves_the_first_type() {
    let slugs = "nautilus task-7 nope cache legacy topic login same taken cased in-review shared \
        spike existing old-way busy-bee on-top stuck racing slipped ticket-1234 bad-name wip-login \
        quoted-name with-comment their-work remote-only merged squashed reverted missing dead \
        rate-limits checkout-flow purple-monkey-dishwasher-otter";
    for slug in slugs.split(' ') {
        let text = format!("sam/{slug}");
        for subjects in [&[][..], &["work"], &["wip", "More work"]] {
            let paths = if subjects.is_empty() { "" } else { "a.txt" };
            let found = name_of("", &text, subjects, paths);
            assert_eq!(found, (format!("feat/{slug}"), Basis::Default));
        }
    }
    let (name, _) = name_of("types = ['chore', 'feat']", "sam/nautilus", &[], "");
    assert_eq!(name, "chore/nautilus");
}

#[test]
fn conventional_commits_outrank_the_words_of_a_name() {
    for (text, subjects, expected) in [
        (
            "sam/a",
            &["docs: x", "fix: x", "feat(ui)!: x"][..],
            "feat/a",
        ),
        ("sam/a", &["docs: x", "Tidy", "Fix: x", "docs: x"], "fix/a"),
        (
            "sam/a",
            &["Tidy", "docs: x", "chore: x", "chore: x"],
            "docs/a",
        ),
        ("sam/a", &["refactor: x", "docs: x"], "chore/a"),
        (
            "sam/a",
            &["README: x", "fixup! feat: x", "🐛 fix: x"],
            "fix/a",
        ),
        ("sam/crash-reporter", &["feat: x"], "feat/crash-reporter"),
        ("sam/fix-login", &["feat: x"], "feat/login"),
        ("sam/fix-login", &["test: reproduce it"], "fix/login"),
        ("bugfix/Login", &["feat: x"], "fix/login"),
    ] {
        assert_eq!(name_of("", text, subjects, "").0, expected, "{subjects:?}");
    }
}

#[test]
fn plain_subjects_and_files_are_weighed_with_the_name() {
    use Basis::{Files, SubjectWords};
    for (text, subject, paths, expected, basis) in [
        ("cart", "Fix the total", "cart.rs", "fix", SubjectWords),
        ("cart", "Prevent a crash", "a.rs", "fix", SubjectWords),
        ("otter", "Write it", "GUIDE.md", "docs", Files),
        ("otter", "work", "docs/a.html README", "docs", Files),
        ("otter", "work", "Cargo.lock", "chore", Files),
        ("otter", "work", ".github/workflows/a.yml", "chore", Files),
    ] {
        let found = name_of("", &format!("sam/{text}"), &[subject], paths);
        assert_eq!(found, (format!("{expected}/{text}"), basis), "{subject}");
    }
    let subjects = ["Add a crash reporter", "Upload reports"];
    let (name, _) = name_of("", "crash-reporter", &subjects, "a.rs b.rs README.md");
    assert_eq!(name, "feat/crash-reporter");
}

#[test]
fn a_team_gets_its_own_types() {
    let stories = "types = ['story', 'defect', 'perf']\n[aliases]\nbug = 'defect'";
    assert_suggestions(
        stories,
        &[
            "sam/login-crash -> defect/login-crash",
            "hotfix/login -> defect/login",
            "sam/perf-startup -> perf/startup",
            "sam/update-readme -> story/update-readme",
        ],
    );
    for (subjects, expected) in [
        (&["fix: x", "feat: x"], "story/a"),
        (&["perf: x", "fix: x"], "defect/a"),
        (&["chore: x", "perf: x"], "perf/a"),
    ] {
        assert_eq!(name_of(stories, "a", subjects, "").0, expected);
    }
    assert_suggestions(
        "types = ['bugfix', 'feature']",
        &["fix/a -> bugfix/a", "add-search -> feature/add-search"],
    );
}

#[test]
fn a_suggestion_steps_past_taken_names_and_blocked_folders() {
    let availability = |name: &BranchName| {
        Ok(match &*name.to_str_lossy() {
            "feat/x" | "feat/x-2" => Availability::Taken,
            name if name.starts_with("docs/") => Availability::UnderABranch,
            _ => Availability::Free,
        })
    };
    for (text, expected) in [("X", "feat/x-3"), ("readme", "feat/readme")] {
        let name = suggest(&Rule::default(), text, availability);
        assert_eq!(shown(name), expected);
    }
}

#[test]
fn a_suggestion_is_never_local_only() {
    assert_suggestions(
        "local-only = ['*wip*', 'chore/*']",
        &[
            "feat/wip-login -> feat/login",
            "sam/login-wip -> feat/login",
            "wip -> feat/work",
            "chore/tools -> feat/tools",
        ],
    );
    assert_suggestions("local-only = ['*-wip']", &["feat/menu-wip -> feat/menu"]);
    assert_suggestions("types = ['backup']", &["backup/Disk -> backup/disk"]);
    assert_suggestions("local-only = ['*']", &["x -> none"]);
}
