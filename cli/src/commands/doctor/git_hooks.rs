//! Whether git runs our hooks in a repository, and whether they find the program.

use anyhow::Result;
use branchrule_engine::repo::{Repo, Scope};
use branchrule_git_hooks::install::{self, HookHealth, HookState, ProgramLookup};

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
        Some(ProgramLookup::InWorkingTree(path)) => {
            let text = format!(
                "they start {}, which another branch could replace",
                output::path(path)
            );
            findings.push(Finding::fault(SUBJECT, text, &fix));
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
            HookState::Broken(fault) => Finding::fault(
                hook,
                fault.to_string(),
                fault.fix_by_hand().unwrap_or(fix.clone()),
            ),
        });
    }
    for hook in &health.scripts.hidden_hooks {
        let text = format!(
            "core.hooksPath keeps git from running {}",
            output::path(hook)
        );
        findings.push(Finding::fault("your hooks", text, &fix));
    }
    for hook in &health.scripts.misled_hooks {
        let text = format!(
            "{} asks git for the hooks folder, and gets branchrule's",
            output::path(hook)
        );
        let fix = r#"make it find the files beside it with "$(dirname "$0")""#;
        findings.push(Finding::note("your hooks", text, fix));
    }
    for hook in health.scripts.lacking_for_lfs_locks(repo)? {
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
    if health.scripts.is_borrowed {
        findings.push(Finding::note(
            SUBJECT,
            "core.hooksPath names a folder that was made for another repository",
            &fix,
        ));
    } else if health.scripts.is_set_by_hand {
        let text = "core.hooksPath names a folder outside the repository; without it, your own hooks would stop too";
        findings.push(Finding::note(SUBJECT, text, &fix));
    }
    if health.scripts.are_there && repo.work_dir().is_some() && install::older_git().is_none() {
        findings.push(scripts_are_not_needed(health.scope()));
    }
    if health.fault().is_none() {
        findings.extend(other_worktrees(repo, &fix)?);
    }
    Ok(findings)
}

pub(super) fn scripts_are_not_needed(scope: Scope) -> Finding {
    let flag = if scope == Scope::Global {
        " --global"
    } else {
        ""
    };
    let text = "they are scripts, and with your git its config alone would do";
    let fix = format!("branchrule uninstall{flag} && branchrule install{flag}");
    Finding::note(SUBJECT, text, fix)
}

/// The command, less the program's name, that brings the hooks up to date.
pub(super) fn install_arguments(repo: &Repo, health: &HookHealth) -> Result<&'static str> {
    // A global install that is only config, or is that of release 0.1.0, has nothing in the repository.
    let is_global = health.scope() == Scope::Global && install::installed(repo)?.is_none();
    Ok(if is_global {
        "install --global"
    } else {
        "install"
    })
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
        if let Some(other) = Repo::holding(top)?
            && let Some(fault) = HookHealth::of(&other)?.fault()
        {
            let text = format!("in {}, {fault}", output::path(top));
            findings.push(Finding::fault(
                SUBJECT,
                text,
                fault.fix_by_hand().unwrap_or(fix.into()),
            ));
        }
    }
    Ok(findings)
}
