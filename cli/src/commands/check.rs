//! `branchrule check`.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;

use anyhow::{Context, Result, anyhow};
use branchrule_engine::hint::WithHint;
use branchrule_engine::name::BranchName;
use branchrule_engine::rename::advice;
use branchrule_engine::rename::history::Uncommitted;
use branchrule_engine::repo::{Repo, spelling};
use branchrule_engine::rule::Rule;
use branchrule_engine::suggest::Suggestion;
use branchrule_engine::text::branches;
use branchrule_engine::verdict::{Facts, Gate, Reason, Verdict, judge};
use serde_json::json;

use super::here::CurrentFolder;
use crate::ci::{Build, Job};
use crate::output::{self, BAD, GOOD};
use crate::status::Status;

/// Check names against the rule
#[derive(clap::Args)]
pub(super) struct CheckArgs {
    /// The names [default: CI's source branch, or the current branch]
    names: Vec<OsString>,
    /// Check every local branch but the local-only ones
    #[arg(long)]
    all: bool,
    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,
}

/// What is to be checked.
enum Selection {
    Names(Vec<BranchName>),
    /// A branch that the CI service knows for the default one.
    DefaultBranch(BranchName),
    /// Nothing, for this reason.
    Nothing(&'static str),
}

type Verdicts = [(BranchName, Verdict)];

/// What to use in place of each name that fails.
type Offers<'a> = HashMap<&'a BranchName, Suggestion>;

impl CheckArgs {
    pub(super) fn run(self) -> Result<Status> {
        let here = CurrentFolder::open()?;
        let facts = here.facts();
        let rule = facts.required_rule()?;
        let job = Job::here();

        let mut verdicts = Vec::new();
        match self.select(here.repo(), &job)? {
            Selection::Names(names) => {
                for name in names {
                    let verdict = judge(&name, Gate::Checked, facts)?;
                    verdicts.push((name, verdict));
                }
            }
            Selection::DefaultBranch(name) => {
                verdicts.push((name, Verdict::Pass(Reason::DefaultBranch)))
            }
            Selection::Nothing(_) if self.json => {}
            Selection::Nothing(reason) => {
                output::stdout(format_args!("{reason}, so there is nothing to check."))?;
                return Ok(Status::Fine);
            }
        }
        let offers = self.offers(&verdicts, &here)?;
        if self.json {
            print_json(&verdicts, &offers)?;
        } else {
            output::stdout(self.text(&verdicts, &offers, rule, &job))?;
        }
        let all_pass = verdicts.iter().all(|(_, verdict)| verdict.passes());
        Ok(Status::fine_if(all_pass))
    }

    fn select(&self, repo: Option<&Repo>, job: &Job) -> Result<Selection> {
        let required_repo = || repo.context("no git repository here");
        let mut names: Vec<BranchName> = self.names.iter().map(BranchName::parse).collect();
        if self.all {
            let repo = required_repo()?;
            let rule = repo.required_rule()?;
            for (name, _) in spelling::branches(repo)? {
                if !rule.is_local_only(&name) {
                    names.push(name);
                }
            }
            if names.is_empty() {
                return Ok(Selection::Nothing("There is no branch"));
            }
        }
        if !names.is_empty() {
            return Ok(Selection::Names(names));
        }
        Ok(match job.build(repo)? {
            Some(Build::Branch(name)) => Selection::Names(vec![name]),
            Some(Build::DefaultBranch(name)) => Selection::DefaultBranch(name),
            Some(Build::Tag) => Selection::Nothing("This is a build of a tag"),
            None => match required_repo()?.current_branch()? {
                Some(name) => Selection::Names(vec![name]),
                None => without_a_branch(required_repo()?, job)?,
            },
        })
    }

    /// The name that a branch is offered follows its commits, as it does in `rename`.
    fn offers<'a>(&self, verdicts: &'a Verdicts, here: &CurrentFolder) -> Result<Offers<'a>> {
        let (facts, are_all_local) = (here.facts(), self.all && self.names.is_empty());
        let (mut offers, mut branches) = (Offers::new(), BTreeSet::new());
        for (name, _) in verdicts.iter().filter(|(_, verdict)| !verdict.passes()) {
            if are_all_local || facts.is_local(name)? || facts.is_on_remote(name, None)? {
                branches.insert(name);
            } else {
                offers.insert(name, facts.suggestion(&name.to_str_lossy(), Some(name))?);
            }
        }
        if let Some(repo) = here.repo() {
            let branches = Vec::from_iter(branches);
            let suggestions = advice::suggest_for_each(repo, &branches, &Uncommitted::default())?;
            offers.extend(branches.into_iter().zip(suggestions));
        }
        Ok(offers)
    }

    fn text(&self, verdicts: &Verdicts, offers: &Offers<'_>, rule: &Rule, job: &Job) -> String {
        let may_have_a_request = job.is_in_ci() && verdicts.len() == 1 && !self.all;
        let mut lines = Vec::new();
        let mut faults = 0;
        for (name, verdict) in verdicts {
            let Verdict::Fail(fault) = verdict else {
                if !self.all {
                    lines.push(format!("{GOOD}ok{GOOD:#}   {name}: {verdict}"));
                }
                continue;
            };
            faults += 1;
            let mut finding = verdict.with(offers.get(name));
            if may_have_a_request {
                let warning = if job.is_for_a_request() {
                    format!("{fault}.\nA new name would close this pull request.")
                } else {
                    format!("{finding}\nIf it has a pull request, a new name would close that.")
                };
                finding = format!("{warning} {}", rule.how_to_allow(&[name]));
            }
            lines.push(format!("{BAD}bad{BAD:#}  {name}: {finding}"));
            lines.extend(job.annotation(&format!("Branch '{name}': {finding}")));
        }
        if faults > 0 {
            lines.push(rule.in_lines());
        }
        if self.all {
            let count = branches(verdicts.len());
            lines.push(format!("Checked {count}: {faults} at fault."));
        }
        lines.join("\n")
    }
}

/// What to check on a detached HEAD. A job that passed without checking would look like a guard, and be none.
fn without_a_branch(repo: &Repo, job: &Job) -> Result<Selection> {
    if !job.is_in_ci() {
        return Ok(Selection::Nothing("HEAD is detached"));
    }
    if !repo.git(["tag", "--points-at", "HEAD"]).bytes()?.is_empty() {
        return Ok(Selection::Nothing("This is a build of a tag"));
    }
    Err(
        anyhow!("HEAD is detached, and this CI job does not say which branch it builds").with_hint(
            "Pass the name from your service's own variable: branchrule check \"$BRANCH\"",
        ),
    )
}

fn print_json(verdicts: &Verdicts, offers: &Offers<'_>) -> Result<()> {
    let mut names = Vec::new();
    for (name, verdict) in verdicts {
        let mut entry = json!({"name": name, "ok": verdict.passes()});
        if let Verdict::Fail(fault) = verdict {
            entry["fault"] = json!(fault);
            entry["suggestion"] = json!(offers[name].name());
            if let Suggestion::Incomplete(incomplete) = &offers[name] {
                entry["incomplete"] = json!(incomplete.to_string());
                entry["missing"] = json!(incomplete.missing());
            }
        }
        names.push(entry);
    }
    output::json(&json!({"names": names}))
}
