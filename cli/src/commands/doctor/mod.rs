//! `branchrule doctor`: what is in force here, and whether each hook runs.

mod agents;
mod branches;
mod finding;
mod git_hooks;
mod global;

use anyhow::Result;
use branchrule_engine::rename;
use branchrule_engine::repo::{ENABLED_KEY, Exemption, Repo};
use branchrule_engine::rule::OnCreate;
use branchrule_git_hooks::answer::orca_setting;
use branchrule_git_hooks::install::HookHealth;

use self::finding::{Finding, Severity};
use crate::output::{self, BAD, GOOD, NOTE, PLAIN, STRONG};
use crate::status::Status;

pub(super) fn run() -> Result<Status> {
    let findings = match Repo::find_here()? {
        Some(repo) => in_repository(&repo)?,
        None => global::findings()?,
    };
    print(&findings)?;
    Ok(Status::fine_if(
        findings
            .iter()
            .all(|finding| finding.severity != Severity::Fault),
    ))
}

fn in_repository(repo: &Repo) -> Result<Vec<Finding>> {
    let health = HookHealth::of(repo)?;
    let mut findings = rule(repo, &health)?;
    findings.extend(git_hooks::findings(repo, &health)?);
    findings.extend(agents::findings(repo)?);
    if repo.found_rule().rule.is_ok() {
        findings.extend(branches::findings(repo)?);
    }
    if rename::is_unfinished(repo) {
        findings.push(Finding::fault(
            "rename",
            "the last one was interrupted, and may have left lock files",
            "branchrule rename",
        ));
    }
    Ok(findings)
}

fn rule(repo: &Repo, health: &HookHealth) -> Result<Vec<Finding>> {
    let found = repo.found_rule();
    let mut findings = Vec::new();
    match &found.rule {
        Ok(rule) => {
            let origin = output::path(found.origin.as_ref());
            findings.push(Finding::fine("rule", format!("{rule} From {origin}.")));
            if rule.file().on_create == OnCreate::Refuse {
                findings.push(Finding::note(
                    "rule",
                    "on-create is \"refuse\", so Orca's own names for workspaces are refused too",
                    format!("if you use Orca, set {}", orca_setting(rule)),
                ));
            }
        }
        Err(broken) => findings.push(Finding::fault(
            "rule",
            broken.to_string(),
            "correct that file; until then, no branch can be created",
        )),
    }
    if let Some(why) = repo.exemption(health.scope())? {
        let fix = match why {
            Exemption::Outside => "branchrule install".into(),
            _ => format!("git config {ENABLED_KEY} true"),
        };
        findings.push(Finding::fault(
            "rule",
            format!("it is off here: {why}"),
            fix,
        ));
    }
    Ok(findings)
}

fn print(findings: &[Finding]) -> Result<()> {
    let mut rows = Vec::new();
    for finding in findings {
        let (style, word) = match finding.severity {
            Severity::Fine => (GOOD, "ok"),
            Severity::Note => (NOTE, "note"),
            Severity::Fault => (BAD, "fault"),
        };
        rows.push([
            (style, word.into()),
            (STRONG, finding.subject.clone()),
            (PLAIN, finding.text.clone()),
        ]);
        if let Some(fix) = &finding.fix {
            let blank = (PLAIN, String::new());
            rows.push([blank.clone(), blank, (style, format!("fix: {fix}"))]);
        }
    }
    output::stdout(output::table(&rows))
}
