//! Whether git runs our hooks in a repository, and whether they find the program.

use anyhow::Result;
use branchrule_engine::repo::{Repo, Scope};
use branchrule_git_hooks::install::{self, Global, Health, State};

use super::finding::Finding;
use crate::output;

const SUBJECT: &str = "git hooks";

pub(super) fn findings(repo: &Repo, health: &Health) -> Result<Vec<Finding>> {
    let fix = format!("branchrule {}", install_arguments(repo, health)?);
    let mut findings = Vec::new();
    let is_lost = is_program_lost(health)?;
    if is_lost {
        findings.push(Finding::fault(
            SUBJECT,
            "on a desktop app's short PATH they find no branchrule that runs",
            &fix,
        ));
    }
    for (hook, state) in &health.hooks {
        let hook = hook.name();
        findings.push(match state {
            State::InPlace if is_lost => continue,
            State::InPlace => Finding::fine(hook, "fires"),
            State::Outdated => Finding::note(hook, "an earlier release installed it", &fix),
            State::WiredByHand => Finding::note(
                hook,
                "a hook of yours calls branchrule; it was not run",
                "try it with a bad name",
            ),
            State::Broken(trouble) => Finding::fault(hook, trouble.to_string(), &fix),
        });
    }
    for hook in &health.hidden_hooks {
        let text = format!("core.hooksPath hides {}", output::path(hook));
        findings.push(Finding::fault("own hooks", text, &fix));
    }
    for hook in health.lacking_for_lfs_locks(repo)? {
        let (path, name) = (
            output::path(&hook),
            hook.file_name().unwrap_or_default().display(),
        );
        let fix = if hook.exists() {
            format!("add this line to it: git lfs {name} \"$@\"")
        } else {
            fix.clone()
        };
        let text = format!("lockable files stay writable until {path} runs git-lfs");
        findings.push(Finding::note("Git LFS", text, fix));
    }
    if health.is_borrowed {
        findings.push(Finding::note(
            SUBJECT,
            "their folder was made for another repository",
            &fix,
        ));
    } else if health.is_set_by_hand {
        let text =
            "core.hooksPath names their folder, so your own hooks would stop if it were lost";
        findings.push(Finding::note(SUBJECT, text, &fix));
    }
    if health.trouble().is_none() {
        findings.extend(other_worktrees(repo, &fix)?);
    }
    Ok(findings)
}

/// Whether git runs our scripts, and they then find no program.
pub(super) fn is_program_lost(health: &Health) -> Result<bool> {
    let is_ours = |(_, state): &(_, State)| matches!(state, State::InPlace | State::Outdated);
    Ok(health.hooks.iter().any(is_ours) && !health.finds_program()?)
}

/// The command, less the program's name, that fixes the hooks and keeps the kind of install.
pub(super) fn install_arguments(repo: &Repo, health: &Health) -> Result<String> {
    let installed = install::installed(repo)?;
    let mut arguments = String::from("install");
    if health.scope() == Some(Scope::Global) && installed.is_none() && Global::read()?.is_released {
        arguments += " --global";
    }
    if health.is_push_only() || installed.is_some_and(|options| options.push_only) {
        arguments += " --push-only";
    }
    Ok(arguments)
}

/// A worktree with a config of its own can send git elsewhere.
fn other_worktrees(repo: &Repo, fix: &str) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for worktree in repo.worktrees()? {
        let Some(top) = &worktree.work_dir else {
            continue;
        };
        if !worktree.git_dir.join("config.worktree").exists() {
            continue;
        }
        if let Some(trouble) = Health::of_worktree(repo, &worktree.git_dir, Some(top))?.trouble() {
            let text = format!("in {}, {trouble}", output::path(top));
            findings.push(Finding::fault(SUBJECT, text, fix));
        }
    }
    Ok(findings)
}
