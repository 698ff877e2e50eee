//! `branchrule suggest`.

use anyhow::Result;
use branchrule_engine::name::BranchName;
use branchrule_engine::rename::advice;
use branchrule_engine::rename::history::Uncommitted;
use branchrule_engine::repo::Repo;
use branchrule_engine::rule::Rule;
use branchrule_engine::suggest::Suggestion;
use branchrule_engine::verdict::{Facts, fault_of};

use super::here::CurrentFolder;
use crate::output;
use crate::status::Status;

/// Print a free name that meets the rule
#[derive(clap::Args)]
pub(super) struct SuggestArgs {
    /// A bad name, or a few words about the work
    #[arg(required = true)]
    text: Vec<String>,
}

impl SuggestArgs {
    pub(super) fn run(self) -> Result<Status> {
        let text = self.text.join(" ");
        let here = CurrentFolder::open()?;
        let facts = here.facts();
        let branch = BranchName::parse(&text);
        let suggestion = match here.repo() {
            Some(repo) if is_a_branch_to_rename(repo, &branch)? => {
                advice::suggest_for(repo, &branch, &Uncommitted::default())?
            }
            _ => facts.suggestion(&text, Some(&branch))?,
        };
        let Some(name) = whole_name(suggestion, facts.required_rule()?) else {
            return Ok(Status::Fault);
        };
        output::raw_stdout(format!("{name}\n"))?;
        Ok(Status::Fine)
    }
}

fn is_a_branch_to_rename(repo: &Repo, name: &BranchName) -> Result<bool> {
    let exists = repo.is_local(name)? || repo.is_on_remote(name, None)?;
    Ok(exists && fault_of(name, repo)?.is_some())
}

/// The suggested name. If there is none, the reason is said on stderr.
pub(super) fn whole_name(suggestion: Suggestion, rule: &Rule) -> Option<BranchName> {
    if let Suggestion::Name(name) = suggestion {
        return Some(name);
    }
    output::stderr(&suggestion);
    if let Suggestion::Incomplete(incomplete) = &suggestion {
        for hint in incomplete.hints() {
            output::stderr(hint);
        }
    } else if !rule.has_part("slug") {
        output::stderr("A format with no {slug} has no room for other words, or for a `-2`.");
    }
    output::stderr(rule.in_lines());
    None
}
