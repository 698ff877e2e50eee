//! One repository: its rule, its git hooks, and the branches that break the rule.

use std::collections::BTreeSet;

use anyhow::Result;
use branchrule_engine::finding::Finding;
use branchrule_engine::rename;
use branchrule_engine::repo::{
    ENABLED_KEY, Exemption, RefValue, Repo, misnamed_branches, rule_lookup, scope, spelling,
};
use branchrule_engine::rule::OnCreate;
use branchrule_engine::text::branches;
use branchrule_engine::verdict::is_misnamed;
use branchrule_git_hooks::answer::orca_setting;
use branchrule_git_hooks::install::HookHealth;

use crate::output;

/// A longer list is cut short.
const MOST_NAMES: usize = 20;

pub(super) fn of_the_hooks(repo: &Repo, health: &HookHealth<'_>) -> Result<Vec<Finding>> {
    let found = rule_lookup::find(repo);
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
    if let Some(why) = scope::exemption(repo, health.scope())? {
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
    findings.extend(health.findings()?);
    Ok(findings)
}

pub(super) fn of_the_branches(repo: &Repo) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    if rename::is_unfinished(repo) {
        findings.push(Finding::fault(
            "rename",
            "the last one was interrupted, and may have left lock files",
            "branchrule rename",
        ));
    }
    if rule_lookup::find(repo).rule.is_err() {
        return Ok(findings);
    }
    let local = misnamed_branches(repo)?;
    if !local.is_empty() {
        findings.push(Finding::note(
            "branches",
            format!("the rule rejects {}", branches(local.len())),
            "branchrule rename --dry-run",
        ));
    }
    let remote = misnamed_on_remotes_only(repo)?;
    if !remote.is_empty() {
        let mut names = remote[..remote.len().min(MOST_NAMES)].join(", ");
        if remote.len() > MOST_NAMES {
            names += &format!(" and {} more", remote.len() - MOST_NAMES);
        }
        findings.push(Finding::note(
            "branches",
            format!(
                "the rule rejects {} that only a remote has: {names}",
                branches(remote.len())
            ),
            "branchrule rename --remote --dry-run",
        ));
    }
    if local.is_empty() && remote.is_empty() {
        findings.push(Finding::fine("branches", "none breaks the rule"));
    }
    Ok(findings)
}

/// Each as `REMOTE/NAME`, by what the last fetch saw.
fn misnamed_on_remotes_only(repo: &Repo) -> Result<Vec<String>> {
    let local = BTreeSet::from_iter(spelling::branch_names(repo)?);
    let mut names = Vec::new();
    for remote in repo.remotes() {
        for (name, value) in repo.tracking_branches(remote)? {
            let is_a_branch = !matches!(value, RefValue::Symbolic(_));
            if is_a_branch && !local.contains(&name) && is_misnamed(&name, repo)? {
                names.push(format!("{remote}/{name}"));
            }
        }
    }
    Ok(names)
}
