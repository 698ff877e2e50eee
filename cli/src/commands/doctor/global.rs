//! Outside a repository: the global install, and each repository that it covers.

use anyhow::Result;
use branchrule_engine::finding::{Finding, Severity};
use branchrule_engine::repo::{Repo, Scope, scope};
use branchrule_engine::text::command_line;
use branchrule_git_hooks::install::scan::ScanTarget;
use branchrule_git_hooks::install::{self, GlobalInstall, HookHealth};

use super::repository;
use crate::commands::install::everywhere::Repositories;
use crate::output;

pub(super) fn findings() -> Result<Vec<Finding>> {
    let global = GlobalInstall::read()?;
    if global.folders.is_empty() {
        let text = "there is none, and no git repository here";
        let fix = "run doctor in a repository, or: branchrule install --global";
        return Ok(vec![Finding::fault("global install", text, fix)]);
    }
    let mut findings = global.findings()?;
    findings.extend(branchrule_claude_hook::install::findings(None));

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
        let failure = |error| {
            vec![Finding::fault(
                "doctor",
                format!("{error:#}"),
                "branchrule doctor",
            )]
        };
        let Some(found) = outcome.unwrap_or_else(|error| Some(failure(error))) else {
            continue;
        };
        fine += usize::from(found.is_empty());
        let there = format!("branchrule -C {}", command_line([top.display()]));
        for finding in found {
            findings.push(Finding {
                subject: output::path(&top),
                text: format!("{}: {}", finding.subject, finding.text),
                fix: finding
                    .fix
                    .map(|fix| match fix.strip_prefix("branchrule ") {
                        Some(rest) => format!("{there} {rest}"),
                        None => fix.replace("`branchrule ", &format!("`{there} ")),
                    }),
                ..finding
            });
        }
    }
    if fine > 0 {
        let text = format!("{fine} with working hooks and no bad name");
        findings.push(Finding::fine("repositories", text));
    }
    Ok(findings)
}

/// What is wrong in one repository; `None` if the hooks are meant to leave it alone.
fn of_repository(repo: &Repo) -> Result<Option<Vec<Finding>>> {
    let has_its_own = install::installed(repo)?.is_some_and(|it| it.scope == Scope::Repository);
    let exemption = if has_its_own {
        scope::exemption(repo, Scope::Repository)?
    } else {
        scope::exemption_if_covered(repo)?
    };
    if exemption.is_some() {
        return Ok(None);
    }
    // One finding about the hooks is enough, and a note on the global install has been made once.
    let mut hooks = repository::of_the_hooks(repo, &HookHealth::of(repo)?)?;
    hooks.retain(|finding| has_its_own || finding.is_fault());
    let worst = hooks.into_iter().rev().max_by_key(|it| it.severity);
    let mut findings = Vec::from_iter(worst);
    findings.extend(repository::of_the_branches(repo)?);
    findings.retain(|finding| finding.severity != Severity::Fine);
    Ok(Some(findings))
}
