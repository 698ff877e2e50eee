//! Changing local branches with git's own commands, where its files are not as we know them.
//!
//! Only `git branch -m` carries a reflog along, and it takes one branch at a time. So a failure
//! moves the earlier ones back.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::locks::GitLocks;
use super::record_files;
use super::refs::LocalRefs;
use crate::name::{BranchName, RefName};
use crate::rename::apply::journal::Journal;
use crate::rename::apply::step::BranchStep;
use crate::rename::apply::transaction::RefTransaction;
use crate::repo::{Repo, SKIP_VARIABLE, spelling, worktrees};

/// A reftable has one lock for all refs, so a commit in any worktree can make git give up.
const TRIES: u32 = 50;

pub(super) fn apply(repo: &Repo, journal: &Journal, steps: &[BranchStep<'_>]) -> Result<()> {
    let refs = LocalRefs::verified(repo, steps, journal.kind)?;
    // git moves only a HEAD that spells the branch's name as it is told to.
    point_links(repo, &refs, &refs.misfiled()?)?;
    if let Err(error) = take_steps(repo, steps) {
        take_steps(repo, &BranchStep::local(&journal.batch.reversed()))
            .with_context(|| format!("{error:#}, and cannot move the others back"))?;
        return Err(error);
    }
    record_files::rewrite(repo, &journal.batch, GitLocks::new(repo, &journal.token))
}

/// Takes those of the steps that have not been taken.
fn take_steps(repo: &Repo, steps: &[BranchStep<'_>]) -> Result<()> {
    let refs = LocalRefs::read(repo)?;
    let (mut deletions, mut creations) = (RefTransaction::default(), RefTransaction::default());
    let mut renames = Vec::new();
    for (step, _) in refs.unfinished(steps) {
        match step {
            BranchStep::Rename { from, to } => renames.push((from, to)),
            BranchStep::Delete(name, tip) => deletions.delete(&RefName::local(name), Some(tip)),
            BranchStep::Create(name, tip) => creations.create(&RefName::local(name), tip),
        }
    }
    deletions.commit(repo)?;
    for (from, to) in renames {
        git_branch_move(repo, from, to)?;
    }
    creations.commit(repo)?;

    // git leaves aliases behind, and a HEAD too if it is killed.
    let refs_now = LocalRefs::read(repo)?;
    let mut new_names = HashMap::new();
    for &step in steps {
        if let BranchStep::Rename { from, to } = step
            && !refs_now.tips.contains_key(from)
        {
            new_names.insert(RefName::local(from), to.clone());
        }
    }
    point_links(repo, &refs, &new_names)
}

fn git_branch_move(repo: &Repo, from: &BranchName, to: &BranchName) -> Result<()> {
    // Where letter case does not count, git takes the branch itself for another that is in the way.
    let is_respelling = spelling::ignores_case(repo) && from.folded() == to.folded();
    let option = if is_respelling { "-M" } else { "-m" };
    let mut tries_left = if repo.uses_reftable() { TRIES } else { 1 };
    loop {
        let git = repo.git(["branch", option, "--"]).env(SKIP_VARIABLE, "1");
        let Err(error) = git.byte_args([from, to]).bytes() else {
            return Ok(());
        };
        tries_left -= 1;
        repo.refresh()?;
        if tries_left == 0 || !repo.has(&RefName::local(from))? {
            return Err(error).with_context(|| format!("cannot rename '{from}'"));
        }
    }
}

/// Gives each HEAD and alias that points to one of these refs its new target.
fn point_links(
    repo: &Repo,
    refs: &LocalRefs<'_>,
    new_targets: &HashMap<RefName, BranchName>,
) -> Result<()> {
    let symbolic_ref = || repo.git(["symbolic-ref"]).env(SKIP_VARIABLE, "1");
    for (alias, target) in &refs.aliases {
        if let Some(new) = new_targets.get(target).map(RefName::local) {
            symbolic_ref().byte_args([alias, &new]).bytes()?;
        }
    }
    // In a reftable, one question for all worktrees saves one for each.
    let is_old = |branch: &BranchName| new_targets.contains_key(&RefName::local(branch));
    if new_targets.is_empty() || !worktrees::checked_out(repo)?.iter().any(is_old) {
        return Ok(());
    }
    for worktree in worktrees::all(repo)? {
        if let Some(branch) = worktrees::branch_of(repo, &worktree)?
            && let Some(new) = new_targets.get(&RefName::local(&branch))
        {
            let git = symbolic_ref().env("GIT_DIR", &worktree.git_dir);
            git.args(["HEAD"])
                .byte_args([RefName::local(new)])
                .bytes()?;
        }
    }
    Ok(())
}
