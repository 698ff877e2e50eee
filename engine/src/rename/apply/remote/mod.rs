//! Making the part of a batch that is on remotes, and taking it back.

mod push;
mod stage;
pub(super) mod tracking;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};

use self::stage::RemoteStage;
use super::step::BranchStep;
use crate::name::BranchName;
use crate::rename::observe::push_url::PushUrl;
use crate::rename::observe::tips::Tips;
use crate::rename::plan::batch::Batch;
use crate::rename::plan::progress::Progress;
use crate::repo::Repo;

/// The steps that have been pushed, or may have been, by where they went.
#[derive(Default)]
pub(super) struct SentSteps<'a>(Vec<(PushUrl, Vec<BranchStep<'a>>)>);

/// How far a batch has come at one push URL.
pub(super) struct PushUrlReport {
    pub(super) url: PushUrl,
    pub(super) changed: BTreeSet<BranchName>,
    pub(super) unchanged: BTreeSet<BranchName>,
}

/// Whether a batch pushes anything.
pub(super) fn is_needed(batch: &Batch) -> bool {
    !BranchStep::by_remote(batch).is_empty()
}

/// Pushes the steps that have not been made yet, and notes them in `sent`.
pub(super) fn apply<'a>(
    repo: &Repo,
    batch: &'a Batch,
    sent: &mut SentSteps<'a>,
    progress: &dyn Progress,
) -> Result<()> {
    // Every push URL is asked before any is changed.
    let mut work = Vec::new();
    for (url, steps) in by_push_url(repo, batch)? {
        progress.doing(&format!("Asking {url}"));
        let tips = url.list(repo)?.branches;
        for &step in &steps {
            if let RemoteStage::Blocked(how) = RemoteStage::of(step, &tips) {
                bail!("{url} {how}");
            }
        }
        work.push((url, steps, tips));
    }
    for (url, steps, tips) in work {
        let mut pushed = Vec::new();
        let activity = format!("Pushing to {url}");
        progress.count(&activity, 0, steps.len());
        let outcome = push_waiting(repo, &url, &steps, &tips, &mut |part| {
            pushed.extend(part.iter().map(|&(step, _)| step));
            progress.count(&activity, pushed.len(), steps.len());
        });
        sent.0.push((url, pushed));
        outcome?;
    }
    Ok(())
}

impl<'a> SentSteps<'a> {
    /// All of a batch, of which a killed run may have pushed any part.
    pub(super) fn perhaps_all_of(repo: &Repo, batch: &'a Batch) -> Result<Self> {
        by_push_url(repo, batch).map(Self)
    }

    /// Takes back those of the steps that have been made.
    pub(super) fn take_back(&self, repo: &Repo) -> Result<()> {
        for (url, steps) in self.0.iter().rev() {
            if steps.is_empty() {
                continue;
            }
            let tips = url.list(repo)?.branches;
            let mut back: Vec<_> = steps.iter().rev().map(|step| step.reversed()).collect();
            back.retain(|&step| matches!(RemoteStage::of(step, &tips), RemoteStage::Waiting(_)));
            push_waiting(repo, url, &back, &tips, &mut |_| ())?;
        }
        Ok(())
    }

    /// One line for each push URL that was sent something.
    pub(super) fn describe(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (url, steps) in self.0.iter().filter(|(_, steps)| !steps.is_empty()) {
            let branches = steps.iter().map(|step| step.branch());
            lines.push(format!(
                "{url} was sent the change to {}.",
                quoted(branches)
            ));
        }
        lines
    }
}

/// Asks each push URL how far the batch has come there.
pub(super) fn reports(repo: &Repo, batch: &Batch) -> Result<Vec<PushUrlReport>> {
    let mut reports = Vec::new();
    for (url, steps) in by_push_url(repo, batch)? {
        let tips = url.list(repo)?.branches;
        let (mut changed, mut unchanged) = (BTreeSet::new(), BTreeSet::new());
        for step in steps {
            if RemoteStage::of(step, &tips) == RemoteStage::Done {
                changed.insert(step.branch().clone());
            } else {
                unchanged.insert(step.branch().clone());
            }
        }
        reports.push(PushUrlReport {
            url,
            changed,
            unchanged,
        });
    }
    Ok(reports)
}

/// The branches of an interrupted batch that no remote has changed yet, and that must now stay:
/// a request may have been opened since, or their remote has been removed.
pub(super) fn overtaken(repo: &Repo, batch: &Batch) -> Result<HashSet<BranchName>> {
    let (mut overtaken, mut begun) = (HashSet::new(), HashSet::new());
    for (remote, steps) in BranchStep::by_remote(batch) {
        if !repo.remotes().contains(remote) {
            overtaken.extend(steps.iter().map(|step| step.branch().clone()));
            continue;
        }
        for url in PushUrl::all_of(repo, remote)? {
            let listing = url.list(repo)?;
            let requests = url.open_requests(repo, &listing);
            for &step in &steps {
                let Some(old) = step.old_name() else {
                    continue;
                };
                if RemoteStage::of(step, &listing.branches) == RemoteStage::Done {
                    begun.insert(old.clone());
                } else if !requests.as_ref().is_ok_and(|open| !open.contains(old)) {
                    overtaken.insert(old.clone());
                }
            }
        }
    }
    Ok(&overtaken - &begun)
}

/// Names in quotes, with commas between them.
pub(super) fn quoted<'a>(branches: impl IntoIterator<Item = &'a BranchName>) -> String {
    let quoted = branches.into_iter().map(|name| format!("'{name}'"));
    quoted.collect::<Vec<_>>().join(", ")
}

fn by_push_url<'a>(repo: &Repo, batch: &'a Batch) -> Result<Vec<(PushUrl, Vec<BranchStep<'a>>)>> {
    let mut all = Vec::new();
    for (remote, steps) in BranchStep::by_remote(batch) {
        for url in PushUrl::all_of(repo, remote)? {
            all.push((url, steps.clone()));
        }
    }
    Ok(all)
}

/// Pushes those of the steps that wait, and records all that are made in the tracking refs.
fn push_waiting<'a>(
    repo: &Repo,
    url: &PushUrl,
    steps: &[BranchStep<'a>],
    tips: &Tips,
    sent: &mut dyn FnMut(&[push::WaitingStep<'a>]),
) -> Result<()> {
    let (mut waiting, mut made) = (Vec::new(), Vec::new());
    for &step in steps {
        if let RemoteStage::Waiting(tip) = RemoteStage::of(step, tips) {
            waiting.push((step, tip));
            made.push((step, Some(tip)));
        } else {
            let tip = step.new_name().and_then(|new| tips.get(new));
            made.push((step, tip.copied()));
        }
    }
    // git can push a teammate's newer tip only once it has that commit.
    let old_names = waiting.iter().filter_map(|(step, _)| step.old_name());
    url.download(repo, old_names.filter_map(|old| tips.get_key_value(old)))?;
    push::push_all(repo, url, &waiting, sent)?;
    tracking::record(repo, &url.remote, &made)
}
