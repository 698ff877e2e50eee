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

/// The changes that have been pushed, or may have been, by where they went.
#[derive(Default)]
pub(super) struct SentSteps<'a>(Vec<(PushUrl, Vec<BranchStep<'a>>)>);

/// How far a batch has come at one address.
pub(super) struct AddressReport {
    pub(super) address: PushUrl,
    pub(super) changed: BTreeSet<BranchName>,
    pub(super) unchanged: BTreeSet<BranchName>,
}

/// Whether a batch pushes anything.
pub(super) fn is_needed(batch: &Batch) -> bool {
    !BranchStep::by_remote(batch).is_empty()
}

/// Pushes the changes that have not been made yet, and notes them in `sent`.
pub(super) fn apply<'a>(
    repo: &Repo,
    batch: &'a Batch,
    sent: &mut SentSteps<'a>,
    progress: &dyn Progress,
) -> Result<()> {
    // Every address is asked before any is changed.
    let mut work = Vec::new();
    for (address, changes) in by_address(repo, batch)? {
        progress.doing(&format!("Asking {address}"));
        let tips = address.list(repo)?.branches;
        for &change in &changes {
            if let RemoteStage::Blocked(how) = RemoteStage::of(change, &tips) {
                bail!("{address} {how}");
            }
        }
        work.push((address, changes, tips));
    }
    for (address, changes, tips) in work {
        let mut pushed = Vec::new();
        let activity = format!("Pushing to {address}");
        progress.count(&activity, 0, changes.len());
        let outcome = push_waiting(repo, &address, &changes, &tips, &mut |part| {
            pushed.extend(part.iter().map(|&(change, _)| change));
            progress.count(&activity, pushed.len(), changes.len());
        });
        sent.0.push((address, pushed));
        outcome?;
    }
    Ok(())
}

impl<'a> SentSteps<'a> {
    /// All of a batch, of which a killed run may have pushed any part.
    pub(super) fn perhaps_all_of(repo: &Repo, batch: &'a Batch) -> Result<Self> {
        by_address(repo, batch).map(Self)
    }

    /// Takes back those of the changes that have been made.
    pub(super) fn take_back(&self, repo: &Repo) -> Result<()> {
        for (address, changes) in self.0.iter().rev() {
            if changes.is_empty() {
                continue;
            }
            let tips = address.list(repo)?.branches;
            let mut back: Vec<_> = changes.iter().rev().map(|step| step.reversed()).collect();
            back.retain(|&change| {
                matches!(RemoteStage::of(change, &tips), RemoteStage::Waiting(_))
            });
            push_waiting(repo, address, &back, &tips, &mut |_| ())?;
        }
        Ok(())
    }

    /// One line for each address that was sent something.
    pub(super) fn describe(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (address, changes) in self.0.iter().filter(|(_, changes)| !changes.is_empty()) {
            let branches = changes.iter().map(|change| change.branch());
            lines.push(format!(
                "{address} was sent the change to {}.",
                quoted(branches)
            ));
        }
        lines
    }
}

/// Asks each address how far the batch has come there.
pub(super) fn reports(repo: &Repo, batch: &Batch) -> Result<Vec<AddressReport>> {
    let mut reports = Vec::new();
    for (address, changes) in by_address(repo, batch)? {
        let tips = address.list(repo)?.branches;
        let (mut changed, mut unchanged) = (BTreeSet::new(), BTreeSet::new());
        for change in changes {
            if RemoteStage::of(change, &tips) == RemoteStage::Done {
                changed.insert(change.branch().clone());
            } else {
                unchanged.insert(change.branch().clone());
            }
        }
        reports.push(AddressReport {
            address,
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
    for (remote, changes) in BranchStep::by_remote(batch) {
        if !repo.remotes().contains(remote) {
            overtaken.extend(changes.iter().map(|change| change.branch().clone()));
            continue;
        }
        for address in PushUrl::all_of(repo, remote)? {
            let listing = address.list(repo)?;
            let requests = address.open_requests(repo, &listing);
            for &change in &changes {
                let Some(old) = change.old_name() else {
                    continue;
                };
                if RemoteStage::of(change, &listing.branches) == RemoteStage::Done {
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

fn by_address<'a>(repo: &Repo, batch: &'a Batch) -> Result<Vec<(PushUrl, Vec<BranchStep<'a>>)>> {
    let mut all = Vec::new();
    for (remote, changes) in BranchStep::by_remote(batch) {
        for address in PushUrl::all_of(repo, remote)? {
            all.push((address, changes.clone()));
        }
    }
    Ok(all)
}

/// Pushes those of the changes that wait, and records all that are made in the tracking refs.
fn push_waiting<'a>(
    repo: &Repo,
    address: &PushUrl,
    changes: &[BranchStep<'a>],
    tips: &Tips,
    sent: &mut dyn FnMut(&[push::WaitingStep<'a>]),
) -> Result<()> {
    let (mut waiting, mut made) = (Vec::new(), Vec::new());
    for &change in changes {
        if let RemoteStage::Waiting(tip) = RemoteStage::of(change, tips) {
            waiting.push((change, tip));
            made.push((change, Some(tip)));
        } else {
            let tip = change.new_name().and_then(|new| tips.get(new));
            made.push((change, tip.copied()));
        }
    }
    // git can push a teammate's newer tip only once it has that commit.
    let old_names = waiting.iter().filter_map(|(change, _)| change.old_name());
    address.download(repo, old_names.filter_map(|old| tips.get_key_value(old)))?;
    push::push_all(repo, address, &waiting, sent)?;
    tracking::record(repo, &address.remote, &made)
}
