//! Outside a repository: the global install, and each repository that it covers.

use std::fmt::Display;
use std::path::Path;

use anyhow::Result;
use branchrule_engine::changes::Changes;
use branchrule_engine::repo::{Repo, Scope};
use branchrule_engine::text::{branches, command_line};
use branchrule_git_hooks::install::scan::ScanTarget;
use branchrule_git_hooks::install::{
    self, GlobalInstall, HookFault, HookHealth, HookSettings, HookState, ProgramLookup,
};

use super::branches::misnamed_on_remotes_only;
use super::finding::Finding;
use super::git_hooks::{install_arguments, scripts_are_not_needed};
use crate::commands::install::everywhere::Repositories;
use crate::output;

const SUBJECT: &str = "global install";
const PREVIEW_REMOTE: &str = "rename --remote --dry-run";

pub(super) fn findings() -> Result<Vec<Finding>> {
    let global = GlobalInstall::read()?;
    if global.folders.is_empty() {
        return Ok(vec![Finding::fault(
            SUBJECT,
            "there is none, and no git repository here",
            "run doctor in a repository, or: branchrule install --global",
        )]);
    }
    let mut findings = of_the_install(&global)?;
    findings.extend(super::agents::user_findings()?);

    let repositories = Repositories::below(&global.folders, ScanTarget::Covered);
    for line in &repositories.unreadable {
        findings.push(Finding::note(
            "passed over",
            line,
            "see whether git works there",
        ));
    }
    let mut fine = 0;
    for (top, outcome) in repositories.each("Checking", of_repository) {
        match outcome {
            Ok(Some(found)) if found.is_empty() => fine += 1,
            Ok(found) => findings.extend(found.unwrap_or_default()),
            Err(error) => {
                let fix = command_in(&top, "doctor");
                findings.push(Finding::fault(
                    &output::path(&top),
                    format!("{error:#}"),
                    fix,
                ));
            }
        }
    }
    if fine > 0 {
        findings.push(Finding::fine(
            "repositories",
            format!("{fine} with working hooks and no bad name"),
        ));
    }
    Ok(findings)
}

fn of_the_install(global: &GlobalInstall) -> Result<Vec<Finding>> {
    let fix = "branchrule install --global";
    let mut changes = Changes::default();
    let settings = HookSettings::new(Scope::Global, global.push_only)?;
    global.install(&settings, false, &mut changes)?;
    let folders: Vec<String> = global
        .folders
        .iter()
        .map(|folder| folder.display().to_string())
        .collect();

    let mut findings = vec![if global.is_outdated()? {
        Finding::note(SUBJECT, "an earlier release made it", fix)
    } else if let Some(git) = install::older_git().filter(|_| !global.has_scripts) {
        Finding::fault(SUBJECT, HookFault::OlderGit(git.into()).to_string(), fix)
    } else if changes.is_empty() {
        Finding::fine(SUBJECT, format!("it covers {}", folders.join(", ")))
    } else {
        Finding::fault(
            SUBJECT,
            "its config or its template for new clones is out of date",
            fix,
        )
    }];
    if global.has_scripts && install::older_git().is_none() {
        findings.push(scripts_are_not_needed(Scope::Global));
    }
    if global.has_scripts
        && let Some(obstacle) = install::obstacle_to_clones()?
    {
        let text = format!("a new clone has no hooks, because {obstacle}");
        findings.push(Finding::note(
            SUBJECT,
            text,
            format!("after each clone, run: {fix}"),
        ));
    }
    Ok(findings)
}

/// What is wrong in one repository; `None` if the hooks are meant to leave it alone.
fn of_repository(repo: &Repo) -> Result<Option<Vec<Finding>>> {
    let scope = install::installed(repo)?.map(|installed| installed.scope);
    let exemption = match scope {
        Some(Scope::Repository) => repo.exemption(Scope::Repository)?,
        Some(Scope::Global) | None => repo.exemption_if_covered()?,
    };
    if exemption.is_some() {
        return Ok(None);
    }
    let top = repo.work_dir().unwrap_or(repo.git_dir());
    let findings = [of_hooks(repo, top)?, of_names(repo, top)?];
    Ok(Some(findings.into_iter().flatten().collect()))
}

fn of_hooks(repo: &Repo, top: &Path) -> Result<Option<Finding>> {
    let subject = output::path(top);
    let health = HookHealth::of(repo)?;
    let fix = command_in(top, install_arguments(repo, &health)?);
    let unguarded =
        |why: &dyn Display| Finding::fault(&subject, format!("names are not checked: {why}"), &fix);
    if let Some(fault) = health.fault() {
        let mut finding = unguarded(fault);
        finding.fix = fault.fix_by_hand().or(finding.fix);
        return Ok(Some(finding));
    }
    if let Some(exemption) = repo.exemption(health.scope())? {
        return Ok(Some(unguarded(&exemption)));
    }
    if health.program()? == Some(ProgramLookup::Missing) {
        return Ok(Some(unguarded(&"its hooks do not find branchrule")));
    }
    // If it is the global install that is old, that has been said once.
    let is_outdated = health
        .hooks
        .iter()
        .any(|(_, state)| *state == HookState::Outdated);
    if is_outdated && health.scope() == Scope::Repository {
        return Ok(Some(Finding::note(
            &subject,
            "an earlier release installed its hooks",
            fix,
        )));
    }
    Ok(None)
}

fn of_names(repo: &Repo, top: &Path) -> Result<Option<Finding>> {
    let subject = output::path(top);
    if let Err(broken) = &repo.found_rule().rule {
        return Ok(Some(Finding::fault(
            &subject,
            broken.to_string(),
            "correct that file",
        )));
    }
    let local = repo.misnamed_branches()?.len();
    let remote = misnamed_on_remotes_only(repo)?.len();
    let (which, arguments) = match (local, remote) {
        (0, 0) => return Ok(None),
        (_, 0) => (branches(local), "rename --dry-run"),
        (0, _) => (
            format!("{} that only a remote has", branches(remote)),
            PREVIEW_REMOTE,
        ),
        _ => (
            format!(
                "{} here, and {remote} that only a remote has",
                branches(local)
            ),
            PREVIEW_REMOTE,
        ),
    };
    let text = format!("the rule rejects {which}");
    Ok(Some(Finding::note(
        &subject,
        text,
        command_in(top, arguments),
    )))
}

fn command_in(top: &Path, arguments: &str) -> String {
    format!(
        "branchrule -C {} {arguments}",
        command_line([top.display()])
    )
}
