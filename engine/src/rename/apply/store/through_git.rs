//! Moving local branches with git's own commands, where its files are not as we know them.
//!
//! Only `git branch -m` carries a reflog along, and it takes one branch at a time. So a failure
//! moves the earlier ones back.

use std::collections::HashMap;

use anyhow::{Context, Result};
use gix::ObjectId;

use super::record_files;
use super::ref_move::{Purpose, RefMove};
use super::refs::Refs;
use crate::name::{BranchName, RefName};
use crate::rename::apply::journal::Journal;
use crate::rename::apply::transaction::Transaction;
use crate::repo::{Repo, SKIP_VARIABLE};

pub(super) fn apply(repo: &Repo, journal: &Journal, moves: &[RefMove]) -> Result<()> {
    let refs = Refs::verified(repo, moves, journal.kind)?;
    // git moves only a HEAD that spells the branch's name as it is told to.
    let misfiled = refs.misfiled()?;
    point_links(repo, &refs, &misfiled.iter().collect())?;
    if let Err(error) = move_refs(repo, moves) {
        move_refs(repo, &RefMove::all_of(&journal.batch.reversed())?)
            .with_context(|| format!("{error:#}, and cannot move the others back"))?;
        return Err(error);
    }
    record_files::rewrite(repo, &journal.batch, &journal.token)
}

/// Makes those of the moves that have not been made.
fn move_refs(repo: &Repo, moves: &[RefMove]) -> Result<()> {
    let refs = Refs::read(repo)?;
    let (mut deletions, mut restorations) = (Transaction::default(), Transaction::default());
    let mut renames = Vec::new();
    for (step, tip) in refs.unmoved(moves) {
        match step.purpose {
            Purpose::Rename => renames.push(step),
            Purpose::Delete(finished_at) => add_move(&mut deletions, step, finished_at),
            Purpose::Restore => add_move(&mut restorations, step, tip),
        }
    }
    deletions.commit(repo)?;
    for step in renames {
        git_branch_move(repo, step)?;
    }
    restorations.commit(repo)?;

    // git leaves aliases behind, and a HEAD too if it is killed.
    let refs_now = Refs::read(repo)?;
    let mut new_names = HashMap::new();
    for step in moves {
        if step.purpose == Purpose::Rename && !refs_now.tips.contains_key(&step.from) {
            new_names.insert(&step.from, &step.to);
        }
    }
    point_links(repo, &refs, &new_names)
}

fn add_move(transaction: &mut Transaction, step: &RefMove, tip: ObjectId) {
    transaction.set(&step.to, tip);
    transaction.delete(&step.from, Some(tip));
}

fn git_branch_move(repo: &Repo, step: &RefMove) -> Result<()> {
    let to = BranchName::from_ref(&step.to).context("only a branch can be renamed")?;
    // Where letter case does not count, git takes the branch itself for another that is in the way.
    let is_respelling = repo.ignores_case() && step.branch.folded() == to.folded();
    let option = if is_respelling { "-M" } else { "-m" };
    let git = repo.git(["branch", option, "--"]).env(SKIP_VARIABLE, "1");
    let output = git.byte_args([&step.branch, &to]).bytes();
    output.with_context(|| format!("cannot rename '{}'", step.branch))?;
    Ok(())
}

/// Gives each HEAD and alias that points to one of these refs its new target.
fn point_links(
    repo: &Repo,
    refs: &Refs<'_>,
    new_targets: &HashMap<&RefName, &RefName>,
) -> Result<()> {
    let symbolic_ref = || repo.git(["symbolic-ref"]).env(SKIP_VARIABLE, "1");
    for (alias, target) in &refs.aliases {
        if let Some(new) = new_targets.get(target) {
            symbolic_ref().byte_args([alias, new]).bytes()?;
        }
    }
    // In a reftable, one question for all worktrees saves one for each.
    let is_old = |branch: &BranchName| new_targets.contains_key(&RefName::local(branch));
    if new_targets.is_empty() || !repo.checked_out()?.iter().any(is_old) {
        return Ok(());
    }
    for worktree in repo.worktrees()? {
        if let Some(branch) = repo.branch_of(&worktree)?
            && let Some(new) = new_targets.get(&RefName::local(&branch))
        {
            let git = symbolic_ref().env("GIT_DIR", &worktree.git_dir);
            git.args(["HEAD"]).byte_args([new]).bytes()?;
        }
    }
    Ok(())
}
