//! `branchrule new`.

use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use branchrule_engine::hint::WithHint;
use branchrule_engine::name::BranchName;
use branchrule_engine::suggest::{asks_for_folder, plain_suggestion};
use branchrule_engine::verdict::Facts;

use super::here::CurrentFolder;
use super::suggest::whole_name;
use crate::status::Status;

/// Create a branch from a few words, and switch to it
#[derive(clap::Args)]
pub(super) struct NewArgs {
    /// The work, such as: fix Login crash on Safari
    #[arg(required = true)]
    text: Vec<String>,
}

impl NewArgs {
    pub(super) fn run(self) -> Result<Status> {
        let text = self.text.join(" ");
        let here = CurrentFolder::open()?;
        let facts = here.facts();
        let rule = facts.required_rule()?;
        let suggestion = facts.suggestion(&text, None)?;
        // Another type may stand in for one that was guessed, but not for one that was asked for.
        if let Some((wanted, branch)) = blocked_name(facts, &text)?
            && (asks_for_folder(rule, &text, &branch) || suggestion.name().is_none())
        {
            let error =
                anyhow!("cannot create {wanted}, because there is a branch named '{branch}'");
            return Err(error.with_hint(format!(
                "git cannot keep a branch '{branch}' beside branches under {branch}/. \
                 Rename or delete it first, here and on any remote that has it."
            )));
        }
        let Some(name) = whole_name(suggestion, rule) else {
            return Ok(Status::Fault);
        };
        let status = Command::new("git")
            .args(["switch", "-c", &name.to_str_lossy()])
            .status()
            .context("cannot run git")?;
        ensure!(status.success(), "git could not create {name}");
        Ok(Status::Fine)
    }
}

/// The name that a text would get if there were no branches, and a branch that has the name of one
/// of its folders.
fn blocked_name(facts: &dyn Facts, text: &str) -> Result<Option<(BranchName, BranchName)>> {
    let wanted = plain_suggestion(facts.required_rule()?, text, facts.user().as_deref());
    let Some(wanted) = wanted.into_name() else {
        return Ok(None);
    };
    let folders = Vec::from_iter(wanted.folded().folders());
    let mut near = facts.branches_near(&wanted)?.into_iter();
    let in_the_way = near.find(|branch| folders.contains(&branch.folded()));
    Ok(in_the_way.map(|branch| (wanted, branch)))
}
