//! `branchrule suggest`.

use anyhow::Result;
use branchrule_engine::name::BranchName;
use branchrule_engine::rule::Rule;
use branchrule_engine::suggest::Suggestion;

use super::here::facts_here;
use crate::output;
use crate::status::Status;

/// Print a free name that meets the rule
#[derive(clap::Args)]
pub(super) struct Args {
    /// A bad name, or a few words about the work
    #[arg(required = true)]
    text: Vec<String>,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let text = self.text.join(" ");
        let facts = facts_here()?;
        // If the text is a branch's name, that branch is the one to get the new name.
        let suggestion = facts.suggestion(&text, Some(&BranchName::parse(&text)))?;
        let Some(name) = whole_name(suggestion, facts.required_rule()?) else {
            return Ok(Status::Fault);
        };
        output::raw_stdout(format!("{name}\n"))?;
        Ok(Status::Fine)
    }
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
    }
    output::stderr(rule);
    None
}
