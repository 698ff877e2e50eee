//! `post-checkout` and `post-commit`: renaming a branch that was let in, and following a workspace.
//!
//! These are the moments at which git is done with a branch's name. Only the branch that is checked
//! out in the hook's own worktree is ever renamed.

use anyhow::{Context, Result};
use branchrule_engine::name::BranchName;
use branchrule_engine::processes;
use branchrule_engine::rename::provisional::{Notes, Treatment, Workspace};
use branchrule_engine::rename::{self, history};
use branchrule_engine::repo::Repo;
use branchrule_engine::rule::OnCreate;
use branchrule_engine::verdict::{Facts, Gate, is_misnamed, judge_without_suggestion};

use super::call::Call;
use super::caller::Caller;
use super::orca;
use super::report::Report;

pub(super) fn post_checkout(call: &Call<'_>, repo: &Repo, report: &mut Report<'_>) -> Result<()> {
    let is_checkout_of_files = call.args.get(2).is_some_and(|flag| flag == "0");
    let Some(current) = repo.current_branch()?.filter(|_| !is_checkout_of_files) else {
        return Ok(());
    };
    let unannounced = unannounced_workspace(repo, &current)?;
    if unannounced.is_none() && !Notes::exist(repo) {
        return Ok(());
    }
    let notes = Notes::lock(repo)?;
    let admitted = notes
        .take_admitted(&current)?
        .map(|admitted| admitted.treatment);
    match admitted.or(unannounced) {
        Some(treatment) => treat_new_branch(repo, &notes, &current, treatment, report),
        None => remove_stale_notes(repo, &notes),
    }
}

pub(super) fn post_commit(repo: &Repo, report: &mut Report<'_>) -> Result<()> {
    let Some(current) = repo.current_branch()?.filter(|_| Notes::exist(repo)) else {
        return Ok(());
    };
    let notes = Notes::lock(repo)?;
    if let Some(admitted) = notes.take_admitted(&current)? {
        // A commit is the moment for which a workspace under a link was waiting.
        let treatment = match admitted.treatment {
            Treatment::WorkspaceUnderALink => Treatment::Workspace,
            treatment => treatment,
        };
        return treat_new_branch(repo, &notes, &current, treatment, report);
    }
    match Workspace::here(repo)? {
        Some(workspace) => follow(repo, &notes, workspace, &current, report).map(drop),
        None => remove_stale_notes(repo, &notes),
    }
}

/// Renames the current branch if Orca has given it a bad name since its last commit, and returns
/// the new name. That comes too late for the push which is under way.
pub(super) fn before_refused_push(
    repo: &Repo,
    current: &BranchName,
    report: &mut Report<'_>,
) -> Result<Option<BranchName>> {
    let Some(workspace) = Workspace::here(repo)? else {
        return Ok(None);
    };
    follow(repo, &Notes::lock(repo)?, workspace, current, report)
}

/// Makes a workspace's name final as it is pushed. A tracking ref would tell later, but a push to a
/// URL or from a single-branch clone leaves none.
pub(super) fn before_first_push(repo: &Repo, pushed: &BranchName) -> Result<()> {
    let Some(mut workspace) = Workspace::here(repo)? else {
        return Ok(());
    };
    let is_dry_run = || Caller::find().is_some_and(|caller| caller.nearest.action().is_none());
    if !repo.is_local(pushed)? || !workspace.is_its_branch(repo, pushed)? || is_dry_run() {
        return Ok(());
    }
    let notes = Notes::lock(repo)?;
    move_late_config(repo, &mut workspace, pushed)?;
    notes.remove_workspace(&workspace)
}

/// Under `--push-only` no `reference-transaction` announces a workspace, so the command must tell.
fn unannounced_workspace(repo: &Repo, current: &BranchName) -> Result<Option<Treatment>> {
    let Ok(rule) = repo.rule() else {
        return Ok(None);
    };
    if !repo.is_linked_worktree()
        || rule.file().on_create == OnCreate::Refuse
        || !is_ours_to_rename(repo, current)?
    {
        return Ok(None);
    }
    let caller =
        Caller::find().filter(|caller| orca::makes_a_workspace(&caller.command, current, true));
    Ok(caller.map(|caller| orca::treatment(&caller.command, repo)))
}

/// Whether a name breaks the rule, and nobody else knows the branch by it.
fn is_ours_to_rename(repo: &Repo, branch: &BranchName) -> Result<bool> {
    Ok(is_misnamed(branch, repo)?
        && !judge_without_suggestion(branch, Gate::TypedPush, repo)?.passes()
        && !repo.is_published(branch)?)
}

fn treat_new_branch(
    repo: &Repo,
    notes: &Notes<'_>,
    branch: &BranchName,
    treatment: Treatment,
    report: &mut Report<'_>,
) -> Result<()> {
    log::debug!("'{branch}' was let in for {treatment:?}");
    if repo.is_published(branch)? {
        return Ok(());
    }
    let workspace = Workspace::new(repo, branch).filter(|_| treatment != Treatment::RenameOnce);
    let Some(workspace) = workspace else {
        rename_or_hold(repo, branch, branch, report);
        return Ok(());
    };
    hand_over_name(repo, notes, &workspace)?;
    notes.save_workspace(&workspace)?;
    if treatment == Treatment::Workspace {
        follow(repo, notes, workspace, branch, report)?;
    }
    Ok(())
}

/// Once a placeholder is renamed, Orca may use it again. Any config under it is the earlier owner's.
fn hand_over_name(repo: &Repo, notes: &Notes<'_>, new: &Workspace) -> Result<()> {
    for mut earlier in notes.all_workspaces()? {
        if earlier.worktree != new.worktree && earlier.awaits_config_of == new.awaits_config_of {
            if repo.has_branch_config(&new.branch)
                && earlier.branch != new.branch
                && repo.is_local(&earlier.branch)?
            {
                rename::move_config(repo, &new.branch, &earlier.branch)?;
            }
            earlier.awaits_config_of = None;
            notes.save_workspace(&earlier)?;
        }
    }
    Ok(())
}

/// Brings a workspace's name up to date, and returns the new one if it changed.
fn follow(
    repo: &Repo,
    notes: &Notes<'_>,
    noted: Workspace,
    current: &BranchName,
    report: &mut Report<'_>,
) -> Result<Option<BranchName>> {
    if repo.rule().is_err() || !noted.is_its_branch(repo, current)? {
        return Ok(None);
    }
    let mut workspace = noted.clone();
    move_late_config(repo, &mut workspace, current)?;
    if !workspace.is_still_provisional(repo, current)? {
        log::debug!("'{current}' is final");
        notes.remove_workspace(&workspace)?;
        return Ok(None);
    }
    if *current != workspace.branch {
        workspace.orcas_name = current.clone();
    }
    let renamed = rename_or_hold(repo, current, &workspace.orcas_name, report);
    workspace.branch = renamed.clone().unwrap_or_else(|| current.clone());
    if workspace != noted {
        notes.save_workspace(&workspace)?;
    }
    Ok(renamed)
}

fn move_late_config(repo: &Repo, workspace: &mut Workspace, current: &BranchName) -> Result<()> {
    if let Some(first_name) = &workspace.awaits_config_of
        && repo.has_branch_config(first_name)
        && !repo.is_local(first_name)?
    {
        rename::move_config(repo, first_name, current)?;
        workspace.awaits_config_of = None;
    }
    Ok(())
}

/// Gives a branch the name that `wording` and its commits call for, and returns that if it is new.
fn rename_or_hold(
    repo: &Repo,
    branch: &BranchName,
    wording: &BranchName,
    report: &mut Report<'_>,
) -> Option<BranchName> {
    match rename_if_needed(repo, branch, wording) {
        Ok(Some(new)) => {
            report.renamed(branch, &new);
            return Some(new);
        }
        Ok(None) => {}
        // A bad name that is left is the user's to hear of. A type can wait for the next commit.
        Err(error) if branch == wording => report.hold(branch, &format!("{error:#}.")),
        Err(error) => log::debug!("'{branch}' keeps its type: {error:#}"),
    }
    None
}

fn rename_if_needed(
    repo: &Repo,
    branch: &BranchName,
    wording: &BranchName,
) -> Result<Option<BranchName>> {
    let new = history::name_for(repo, branch, &wording.to_str_lossy())?;
    let new = new.context("no name that meets the rule can be made from it")?;
    // A good name changes only with its type, and not because a lower number has come free.
    if !is_misnamed(branch, repo)? && branch.folders().next() == new.folders().next() {
        return Ok(None);
    }
    rename::rename_checked_out(repo, branch, || Ok(Some(new.clone())))?;
    Ok(Some(new))
}

/// Removes the notes on what is gone, so that the folder can go and the scripts stop starting us.
fn remove_stale_notes(repo: &Repo, notes: &Notes<'_>) -> Result<()> {
    for admitted in notes.all_admitted()? {
        if !repo.is_local(&admitted.branch)? && !processes::is_running(admitted.creator) {
            notes.take_admitted(&admitted.branch)?;
        }
    }
    for workspace in notes.all_workspaces()? {
        if !repo
            .common_dir()
            .join("worktrees")
            .join(&workspace.worktree)
            .is_dir()
        {
            notes.remove_workspace(&workspace)?;
        }
    }
    Ok(())
}
