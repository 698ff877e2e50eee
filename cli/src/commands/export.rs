//! `branchrule export`.

use anyhow::{Result, anyhow, bail};
use branchrule_engine::hint::WithHint;
use branchrule_engine::name::HEADS;
use branchrule_engine::repo::{Repo, default_branch};
use branchrule_engine::rule::{ANNEX_NAMES, Rule, export};
use branchrule_engine::verdict::Facts;
use serde_json::{Value, json};

use super::here::CurrentFolder;
use crate::output::{self, NOTE};

/// The most characters in the regex of a GitLab push rule.
const GITLAB_LIMIT: usize = 511;

/// Print the rule in a form that a forge enforces
#[derive(clap::Args)]
pub(super) struct ExportArgs {
    /// The forge
    forge: Forge,
    /// For GitHub without an Enterprise plan: a ruleset that checks only a new branch's type
    #[arg(long)]
    types_only: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Forge {
    /// A ruleset to import
    Github,
    /// The regex for a push rule's branch name
    Gitlab,
}

impl ExportArgs {
    pub(super) fn run(self) -> Result<()> {
        let here = CurrentFolder::open()?;
        let facts = here.facts();
        let rule = facts.required_rule()?;
        let exempt = exempt_in(here.repo())?;
        match (self.forge, self.types_only) {
            (Forge::Github, false) => print_regex_ruleset(rule, &exempt),
            (Forge::Github, true) => print_creation_ruleset(rule, &exempt),
            (Forge::Gitlab, false) => print_push_rule(rule, &exempt),
            (Forge::Gitlab, true) => bail!("--types-only is for GitHub"),
        }
    }
}

/// Globs of the names that pass in this repository, whatever its rule.
fn exempt_in(repo: Option<&Repo>) -> Result<Vec<String>> {
    let Some(repo) = repo else {
        return Ok(Vec::new());
    };
    let mut exempt = Vec::from_iter(default_branch::names(repo)?.iter().map(ToString::to_string));
    if repo.uses_annex() {
        exempt.extend(ANNEX_NAMES.iter().map(ToString::to_string));
    }
    Ok(exempt)
}

fn print_regex_ruleset(rule: &Rule, exempt: &[String]) -> Result<()> {
    let parameters = json!({
        "name": rule.to_string(),
        "operator": "regex",
        "pattern": regex_with_notes(rule, exempt)?,
        "negate": false,
    });
    let name_rule = json!({"type": "branch_name_pattern", "parameters": parameters});
    output::json(&ruleset(&[], name_rule))?;
    output::stderr("This ruleset needs GitHub Enterprise.");
    if export::creation_globs(rule, exempt).is_ok() {
        output::stderr(
            "For one that does not, and checks only the type, run:\n  \
         branchrule export github --types-only",
        );
    }
    Ok(())
}

/// Forbids creating any branch but those that the ruleset leaves out.
fn print_creation_ruleset(rule: &Rule, exempt: &[String]) -> Result<()> {
    let patterns = export::creation_globs(rule, exempt)?;
    output::json(&ruleset(&patterns, json!({"type": "creation"})))
}

fn print_push_rule(rule: &Rule, exempt: &[String]) -> Result<()> {
    let regex = regex_with_notes(rule, exempt)?;
    let length = regex.chars().count();
    if length > GITLAB_LIMIT {
        let error = anyhow!("the regex has {length} characters, and GitLab takes {GITLAB_LIMIT}");
        return Err(error.with_hint("Shorten `allow`, `formats` or the regexes of their parts."));
    }
    output::raw_stdout(regex + "\n")
}

/// The rule's regex. What it leaves out is said on stderr.
fn regex_with_notes(rule: &Rule, exempt: &[String]) -> Result<String> {
    let exported = export::regex(rule, exempt)?;
    for gap in exported.gaps {
        output::stderr(format_args!(
            "{NOTE}note:{NOTE:#} {gap}; `branchrule check` in CI enforces it"
        ));
    }
    Ok(exported.regex)
}

/// A ruleset with one rule, for every branch but the default one and those that match a pattern.
fn ruleset(except: &[String], rule: Value) -> Value {
    let mut exclude = vec!["~DEFAULT_BRANCH".to_owned()];
    exclude.extend(except.iter().map(|pattern| format!("{HEADS}{pattern}")));
    json!({
        "name": "branchrule",
        "target": "branch",
        "enforcement": "active",
        "conditions": {"ref_name": {"include": ["~ALL"], "exclude": exclude}},
        "rules": [rule],
        "bypass_actors": [],
    })
}
