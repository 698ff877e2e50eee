use super::*;
use crate::name::TypedName;
use crate::rule::BrokenRule;
use crate::word::tests::word;

/// A repository whose branches are named for their situation.
struct SampleRepo {
    rule: Result<Rule, BrokenRule>,
    has_branches: bool,
    uses_annex: bool,
}

impl SampleRepo {
    fn with_rule(text: &str) -> Self {
        Self {
            rule: Rule::parse(text.as_bytes(), "rule.toml"),
            has_branches: true,
            uses_annex: false,
        }
    }

    /// `+` for each gate that passes the name: typed, typed push, created, pushed, received, checked.
    fn signs(&self, name: &str) -> String {
        let origin = Remote::new("origin");
        let gates = [
            Gate::Typed,
            Gate::TypedPush,
            Gate::Created,
            Gate::Pushed(&origin),
            Gate::Received,
            Gate::Checked,
        ];
        let mut signs = String::new();
        for gate in gates {
            let verdict = judge(&name.into(), gate, self).unwrap();
            signs.push(if verdict.passes() { '+' } else { '-' });
        }
        signs
    }
}

impl Facts for SampleRepo {
    fn rule(&self) -> Result<&Rule, &BrokenRule> {
        self.rule.as_ref()
    }
    fn is_default(&self, name: &BranchName) -> Result<bool> {
        Ok(*name == "default")
    }
    fn is_local(&self, name: &BranchName) -> Result<bool> {
        Ok(*name == "local")
    }
    fn is_on_remote(&self, name: &BranchName, except: Option<&Remote>) -> Result<bool> {
        let remote = name.as_bstr().strip_prefix(b"on-").map(Remote::new);
        Ok(remote.is_some() && remote.as_ref() != except)
    }
    fn is_fetched(&self, name: &BranchName) -> Result<bool> {
        Ok(*name == "fetched")
    }
    fn has_branches(&self) -> Result<bool> {
        Ok(self.has_branches)
    }
    fn is_assigned(&self, name: &BranchName) -> bool {
        *name == "claude/assigned"
    }
    fn uses_annex(&self) -> bool {
        self.uses_annex
    }
    fn branches_near(&self, _: &BranchName) -> Result<Vec<BranchName>> {
        Ok(["feat/Cased", "feat/taken", "docs"]
            .map(BranchName::from)
            .into())
    }
}

#[test]
fn the_verdict_table() {
    let sample = SampleRepo::with_rule("local-only = ['feat/wip-*']");
    for (name, expected) in [
        ("feat/good", "++++++"),
        ("gh-pages", "++++++"),
        ("default", "++++++"),
        ("on-upstream", "++++--"),
        ("on-origin", "+++---"),
        ("local", "+-+---"),
        ("fetched", "+-+---"),
        ("claude/x", "--+---"),
        ("claude/assigned", "++++--"),
        ("backup", "--+---"),
        ("backup-before-rebase", "--+---"),
        ("feat/wip-login", "--+---"),
        ("renovate/x", "----++"),
        ("revert-12-feat/x", "----++"),
        ("git-annex", "------"),
        ("Other", "------"),
    ] {
        assert_eq!(sample.signs(name), expected, "{name}");
    }
}

#[test]
fn git_annex_has_its_branches_only_where_it_is_used() {
    let sample = SampleRepo {
        uses_annex: true,
        ..SampleRepo::with_rule("")
    };
    for name in [
        "git-annex",
        "synced/main",
        "adjusted/main(unlocked)",
        "views/main(tag=_)",
    ] {
        assert_eq!(sample.signs(name), "++++++", "{name}");
    }
    assert_eq!(sample.signs("Other"), "------");
}

#[test]
fn a_first_branch_may_have_any_name() {
    let sample = SampleRepo {
        has_branches: false,
        ..SampleRepo::with_rule("")
    };
    assert_eq!(sample.signs("Trunk"), "+-+-+-");
}

#[test]
fn a_broken_rule_stops_only_new_names() {
    let sample = SampleRepo::with_rule("typs = 1");
    for (name, expected) in [
        ("feat/good", "------"),
        ("local", "+-+---"),
        ("default", "++++++"),
    ] {
        assert_eq!(sample.signs(name), expected, "{name}");
    }
}

#[test]
fn a_suggestion_differs_from_every_other_branch_by_more_than_case() {
    for (name, expected) in [
        ("me/cased", "feat/cased-2"),
        ("me/taken", "feat/taken-2"),
        ("feat/Cased", "feat/cased"),
    ] {
        let suggestion = SampleRepo::with_rule("").suggestion(name, Some(&name.into()));
        assert_eq!(suggestion.unwrap().name(), Some(&expected.into()), "{name}");
    }
}

#[test]
fn a_computed_name_fails_only_if_no_value_could_save_it() {
    let sample = SampleRepo::with_rule("allow = ['release/*']");
    let passes = |text: &str| {
        let TypedName::Partial(name) = word(text).into() else {
            panic!("{text} is known");
        };
        judge_partial(&name, Gate::Typed, &sample).unwrap().passes()
    };
    for name in [
        "…",
        "feat/…",
        "…/login",
        "fe…",
        "chore/backup-…",
        "rel…",
        "…/Any_Thing",
    ] {
        assert!(passes(name), "{name}");
    }
    for name in ["sam/…", "feat/Bad-…", "feat/…_x", "wip-…", "fix/…/x"] {
        assert!(!passes(name), "{name}");
    }
}
