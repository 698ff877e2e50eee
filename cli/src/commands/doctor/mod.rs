//! `branchrule doctor`: what is in force here, and whether each hook runs.

mod global;
mod repository;

use anyhow::Result;
use branchrule_engine::finding::{Finding, Severity};
use branchrule_engine::repo::Repo;
use branchrule_git_hooks::install::HookHealth;

use crate::output::{self, BAD, GOOD, NOTE, PLAIN, STRONG};
use crate::status::Status;

pub(super) fn run() -> Result<Status> {
    let findings = match Repo::find_here()? {
        Some(repo) => {
            let mut findings = repository::of_the_hooks(&repo, &HookHealth::of(&repo)?)?;
            if repo.work_dir().is_some() {
                findings.extend(branchrule_claude_hook::install::findings(Some(&repo)));
            }
            findings.extend(repository::of_the_branches(&repo)?);
            findings
        }
        None => global::findings()?,
    };
    print(&findings)?;
    Ok(Status::fine_if(!findings.iter().any(Finding::is_fault)))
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
