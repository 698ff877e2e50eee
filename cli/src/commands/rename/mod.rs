//! `branchrule rename`: plan, show, ask, apply.

mod preview;
mod question;
mod summary;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use branchrule_engine::files;
use branchrule_engine::hint::WithHint;
use branchrule_engine::name::BranchName;
use branchrule_engine::rename::{
    self, BranchChoice, Fate, Pattern, Plan, PlanFile, Published, RenameRequest, Renamer, Resumed,
    Skip, plan_file,
};
use branchrule_engine::repo::Repo;
use branchrule_engine::text::branches;
use branchrule_engine::verdict::Facts;

use self::question::{agree_on, make_plan};
use self::summary::Tense;
use crate::output::{self, stderr, stdout};
use crate::progress::ProgressLine;
use crate::status::Status;

const NAMES: &str = "Choosing names yourself";
const RARE: &str = "Special cases";

/// Rename the branches that break the rule, after a preview and a question
#[derive(clap::Args)]
pub(super) struct RenameArgs {
    /// Only these: exact names, even of long-lived or local-only branches, or globs such as 'sam/*'
    #[arg(value_name = "BRANCH|GLOB", conflicts_with = "plan")]
    branches: Vec<OsString>,
    /// Show the plan, and change nothing
    #[arg(long, short = 'n')]
    dry_run: bool,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
    /// Rename published branches on their remote too
    #[arg(long, conflicts_with = "local")]
    remote: bool,
    /// Delete the branches whose work the default branch has, instead of renaming them
    #[arg(long, conflicts_with = "undo")]
    prune: bool,
    /// Take the last batch back; again for the one before it
    #[arg(long)]
    undo: bool,
    /// Give this name to one branch, or to the current one
    #[arg(long, value_name = "NEW", conflicts_with_all = ["plan", "undo", "prune"], help_heading = NAMES)]
    to: Option<OsString>,
    /// Read `OLD NEW` lines from this file, or `-` for stdin; with --prune, `OLD :delete` too
    #[arg(long, value_name = "FILE", conflicts_with = "undo", help_heading = NAMES)]
    plan: Option<PathBuf>,
    /// Print the plan as JSON, with each branch's age and last subject
    #[arg(long, help_heading = NAMES)]
    json: bool,
    /// Only follow a teammate's renames on the remote, and delete finished copies of these branches
    #[arg(long, value_name = "DELETED", num_args = 0.., help_heading = RARE)]
    #[arg(conflicts_with_all = ["branches", "to", "plan", "undo", "prune", "local"])]
    follow: Option<Vec<OsString>>,
    /// Rename published branches here only
    #[arg(long, help_heading = RARE)]
    local: bool,
    /// Go on where the forge cannot say which pull requests are open, at the risk of closing one
    #[arg(long, help_heading = RARE)]
    without_forge: bool,
}

impl RenameArgs {
    pub(super) fn run(self) -> Result<Status> {
        let repo = Repo::here()?;
        let mut request = self.request(&repo)?;
        if self.dry_run {
            if rename::is_unfinished(&repo) {
                stderr("An interrupted rename comes first. `branchrule rename` finishes it.");
            }
            let plan = make_plan(&repo, &request)?;
            let cannot_ask =
                !question::is_possible() || self.plan.as_deref() == Some(Path::new("-"));
            let next = summary::after_preview(&plan, &request, cannot_ask && !self.has_consent());
            self.show(&repo, &plan, Tense::Would, &next)?;
            return Ok(Status::Fine);
        }

        let mut renamer = Renamer::new(&repo)?;
        if let Some(resumed) =
            ProgressLine::during(|progress| renamer.finish_interrupted(progress))?
        {
            let count = branches(resumed.branches.len());
            stderr(format_args!("Finished an interrupted rename of {count}."));
            leave_out(&mut request.selection, &resumed);
        }
        // Finishing a rename changes the config.
        let mut plan = make_plan(&repo.reopen()?, &request)?;
        let asks = !self.yes && !plan.changes_nothing() && question::is_possible();
        if asks {
            // The hooks' own renames must not wait for a person.
            drop(renamer);
            let Some(agreed) = agree_on(&plan, &repo.reopen()?, &request)? else {
                stderr("Nothing was renamed.");
                return Ok(Status::Fine);
            };
            plan = agreed;
            renamer = Renamer::new(&repo)?;
        } else if !self.has_consent() && !plan.changes_nothing() {
            self.show(&repo, &plan, Tense::Would, "")?;
            let error = anyhow!("there is no terminal to ask on, so nothing was renamed");
            return Err(error.with_hint("Add --yes, or give the branches' exact names."));
        }

        ProgressLine::during(|progress| renamer.apply(&plan, progress))?;
        let mut next = String::new();
        if !self.undo && !plan.changes_nothing() {
            next = summary::after_batch(&plan);
        }
        if asks && !self.json {
            stdout(summary::summary(&plan, Tense::Done) + &next)?;
        } else {
            self.show(&repo, &plan, Tense::Done, &next)?;
        }
        let mut asked_for = plan.skipped.iter().filter(|it| it.is_named || self.undo);
        Ok(Status::fine_if(
            asked_for.all(|it| matches!(it.reason, Skip::Fine | Skip::Gone)),
        ))
    }

    fn request(&self, repo: &Repo) -> Result<RenameRequest> {
        let patterns = self.patterns();
        let selection = if let Some(new) = &self.to {
            let old = the_one_branch(repo, &patterns)?;
            BranchChoice::Listed(PlanFile {
                lines: vec![(old, Fate::Rename(BranchName::parse(new)))],
                mistakes: Vec::new(),
            })
        } else if let Some(path) = &self.plan {
            BranchChoice::Listed(plan_file::parse(&read_plan(path)?))
        } else if let Some(deleted) = &self.follow {
            BranchChoice::Following(deleted.iter().map(BranchName::parse).collect())
        } else if self.undo {
            BranchChoice::Undo(patterns)
        } else if patterns.is_empty() {
            BranchChoice::Matching(vec![Pattern::all()])
        } else {
            BranchChoice::Matching(patterns)
        };
        let published = match (self.remote, self.local) {
            (true, _) => Published::Both,
            (false, true) => Published::Local,
            (false, false) => Published::Leave,
        };
        Ok(RenameRequest {
            selection,
            published,
            prune: self.prune,
            without_forge: self.without_forge,
            with_last_commits: self.json || question::is_possible(),
        })
    }

    fn patterns(&self) -> Vec<Pattern> {
        let texts = self.branches.iter().map(BranchName::parse);
        texts.map(Pattern::new).collect()
    }

    /// Whether the command line itself says which branches may change. A glob may match any number.
    fn has_consent(&self) -> bool {
        let patterns = self.patterns();
        let are_names = !patterns.is_empty() && patterns.iter().all(|it| it.name().is_some());
        self.yes || are_names || self.to.is_some()
    }

    fn show(&self, repo: &Repo, plan: &Plan, tense: Tense, next_steps: &str) -> Result<()> {
        for glob in &plan.unmatched {
            stderr(format_args!("No branch matches '{glob}'."));
        }
        if self.json {
            return output::json(plan);
        }
        let groups = preview::groups(plan, repo.rule().ok(), tense);
        stdout(groups + &summary::summary(plan, tense) + next_steps)
    }
}

fn the_one_branch(repo: &Repo, patterns: &[Pattern]) -> Result<BranchName> {
    match patterns {
        [Pattern::Name(branch)] => Ok(branch.clone()),
        [] => repo
            .current_branch()?
            .context("HEAD is on no branch; give the one to rename"),
        _ => bail!("--to renames one branch; for several, use --plan"),
    }
}

fn read_plan(path: &Path) -> Result<String> {
    if path == Path::new("-") {
        let text = String::from_utf8(output::read_stdin()?);
        return text.context("the plan on stdin is not UTF-8 text");
    }
    files::read_text(path)?.with_context(|| format!("there is no file {}", path.display()))
}

/// Drops what the interrupted run has now done, so that repeating its command is no error, and
/// undoes no second batch.
fn leave_out(selection: &mut BranchChoice, resumed: &Resumed) {
    match selection {
        BranchChoice::Matching(patterns) => {
            patterns.retain(|it| {
                it.name()
                    .is_none_or(|name| !resumed.branches.contains(name))
            });
        }
        BranchChoice::Listed(file) => file
            .lines
            .retain(|(old, _)| !resumed.branches.contains(old)),
        BranchChoice::Undo(_) if resumed.was_undo => {
            *selection = BranchChoice::Matching(Vec::new())
        }
        BranchChoice::Undo(_) | BranchChoice::Following(_) => {}
    }
}
