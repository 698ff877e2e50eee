//! Naming an Orca workspace after an agent's work: the note at its first edit, and the rename at
//! the end of its turn.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use branchrule_engine::name::BranchName;
use branchrule_engine::rename::history::Uncommitted;
use branchrule_engine::rename::workspace::DueRename;
use branchrule_engine::repo::Repo;
use branchrule_engine::suggest::Suggestion;
use branchrule_engine::verdict::Facts;

use super::branch_line;
use super::push_rename::{RunsGitHooks, due_at_push};
use super::session_files::SessionFiles;
use crate::decision::Decision;
use crate::event::{Session, TurnEnd};

/// Orca asks an agent for its slug, so a second session that is this new shows that it is at work.
const ORCAS_CALL_TAKES: Duration = Duration::from_secs(60);

const LONGEST_WAIT: Duration = Duration::from_secs(20);
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// Asks the main agent, once in a session, to name the work in a workspace that could be renamed.
pub(super) fn ask_for_name(
    repo: &Repo,
    session: &Session,
    runs_git_hooks: RunsGitHooks,
) -> Result<Option<Decision>> {
    let files = SessionFiles::new(repo, &session.id);
    if !repo.is_linked_worktree()
        || files.was_asked()
        || !due_at_push(repo, runs_git_hooks)?.is_some_and(|due| due.is_of_a_workspace())
    {
        return Ok(None);
    }
    files.record_asking()?;
    Ok(branch_line::note(repo.required_rule()?).map(Decision::Inform))
}

/// Renames a workspace that has some work in it, now that nobody is using its name.
pub(super) fn rename_after_turn(
    repo: &Repo,
    due: &DueRename<'_>,
    session: &Session,
    turn: &TurnEnd,
) -> Result<Option<Decision>> {
    let mut work = due.uncommitted()?;
    if !due.has_work(&work)? {
        log::debug!("the workspace has no work to be named after");
        return Ok(None);
    }
    work.proposal = branch_line::read(&turn.reply, repo.required_rule()?);
    let files = SessionFiles::new(repo, &session.id);
    if due.placeholder().is_none() || !files.another_started_within(ORCAS_CALL_TAKES)? {
        return rename(due, work);
    }
    // Orca would drop its slug if the name changed first, and the workspace would get no title.
    let repo = wait_for_orca(repo, due.branch())?;
    match DueRename::at_push(&repo)? {
        Some(due) => rename(&due, work),
        None => Ok(None),
    }
}

/// The repository once Orca has renamed the branch, or the time is up.
fn wait_for_orca(repo: &Repo, branch: &BranchName) -> Result<Repo> {
    log::debug!("waiting for Orca to rename '{branch}'");
    let start = Instant::now();
    loop {
        let now = repo.reopen()?;
        // The config is the last thing that `git branch -m` moves.
        let is_renamed = now.branch_config(branch, "base").is_none();
        if is_renamed || start.elapsed() + BETWEEN_LOOKS > LONGEST_WAIT {
            return Ok(now);
        }
        thread::sleep(BETWEEN_LOOKS);
    }
}

fn rename(due: &DueRename<'_>, mut work: Uncommitted) -> Result<Option<Decision>> {
    // A word with a number may also be a ticket that the user typed, as `eng-4` is.
    if let Some(proposal) = &mut work.proposal
        && due.placeholder().is_none_or(|slug| slug.contains('-'))
    {
        proposal.slug = None;
    }
    if let Some(renamed) = due.rename(&work)? {
        return Ok(Some(Decision::Warn(format!("branchrule: {renamed}"))));
    }
    let Suggestion::Incomplete(name) = due.new_name(&work)? else {
        return Ok(None);
    };
    Ok(Some(Decision::Warn(format!(
        "branchrule: '{}' cannot be renamed for you. {}",
        due.branch(),
        name.advice()
    ))))
}
