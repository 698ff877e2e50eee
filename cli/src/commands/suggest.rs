//! `branchrule suggest`.

use anyhow::{Context, Result};
use branchrule_engine::suggest::suggest;

use super::facts_here;
use crate::output;

/// Print a free name that meets the rule
#[derive(clap::Args)]
pub(super) struct Args {
    /// A bad name, or a few words about the work
    #[arg(required = true)]
    text: Vec<String>,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        output::emit(name_for(&self.text)? + "\n");
        Ok(())
    }
}

pub(super) fn name_for(words: &[String]) -> Result<String> {
    let facts = facts_here();
    let rule = facts.rule().map_err(Clone::clone)?;
    suggest(rule, &words.join(" "), |name| facts.place(name))
        .with_context(|| format!("no free name meets the rule. {rule}"))
}
