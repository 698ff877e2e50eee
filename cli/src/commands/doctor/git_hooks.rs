//! Whether git runs our hooks in a repository, and whether they find the program.

use anyhow::Result;
use branchrule_engine::repo::{Repo, Scope};
use branchrule_git_hooks::install::{self, GlobalInstall, HookHealth, HookState, ProgramLookup};

use super::finding::Finding;
use crate::output;

const SUBJECT: &str = "git hooks";

pub(super) fn findings(repo: &Repo, health: &HookHealth) -> Result<Vec<Finding>> {
    let fix = format!("branchrule {}", install_arguments(repo, health)?);
    let mut findings = Vec::new();
    let program = health.program()?;
    match &program {
        Some(ProgramLookup::Missing) => {
            let text =
                "they do not find branchrule when a desktop app starts git, and so check nothing";
            findings.push(Finding::fault(SUBJECT, text, &fix));
        }
        Some(ProgramLookup::Other(path)) => {
            let text = format!(
                "they start another copy of branchrule, {}",
                output::path(path)
            );
            findings.push(Finding::note(SUBJECT, text, &fix));
        }
        Some(ProgramLookup::This) | None => {}
    }
    for (hook, state) in &health.hooks {
        let hook = hook.name();
        findings.push(match state {
            HookState::InPlace if program == Some(ProgramLookup::Missing) => continue,
            HookState::InPlace => Finding::fine(hook, "git runs it"),
            HookState::Outdated => Finding::note(hook, "an earlier release installed it", &fix),
            HookState::WiredByHand => Finding::note(
                hook,
                "your own hook calls branchrule, and doctor does not run it",
                "to test it, try a bad name",
            ),
            HookState::Broken(fault) => Finding::fault(hook, fault.to_string(), &fix),
        });
    }
    for hook in &health.hidden_hooks {
        let text = format!(
            "core.hooksPath keeps git from running {}",
            output::path(hook)
        );
        findings.push(Finding::fault("your hooks", text, &fix));
    }
    for hook in &health.misled_hooks {
        let text = format!(
            "{} asks git for the hooks folder, and gets branchrule's",
            output::path(hook)
        );
        let fix = r#"make it find the files beside it with "$(dirname "$0")""#;
        findings.push(Finding::note("your hooks", text, fix));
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
            "core.hooksPath names a folder that was made for another repository",
            &fix,
        ));
    } else if health.is_set_by_hand {
        let text = "core.hooksPath names a folder outside the repository; without it, your own hooks would stop too";
        findings.push(Finding::note(SUBJECT, text, &fix));
    }
    if health.fault().is_none() {
        findings.extend(other_worktrees(repo, &fix)?);
    }
    Ok(findings)
}

/// The command, less the program's name, that fixes the hooks and keeps the kind of install.
pub(super) fn install_arguments(repo: &Repo, health: &HookHealth) -> Result<String> {
    let installed = install::installed(repo)?;
    let mut arguments = String::from("install");
    if health.scope() == Some(Scope::Global)
        && installed.is_none()
        && GlobalInstall::read()?.is_released
    {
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
        if let Some(fault) = HookHealth::of_worktree(repo, &worktree.git_dir, Some(top))?.fault() {
            let text = format!("in {}, {fault}", output::path(top));
            findings.push(Finding::fault(SUBJECT, text, fix));
        }
    }
    Ok(findings)
}
