//! Making the part of a batch that is on remotes, and taking it back.

pub(super) mod overtaken;
mod push;
mod stage;
pub(super) mod tracking;

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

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
}

/// Asks which of a batch's branches have changed on the remotes, and says in `lines` what each push
/// URL has. It is an error if they disagree about one.
pub(super) fn changed_branches(
    repo: &Repo,
    batch: &Batch,
    lines: &mut Vec<String>,
) -> Result<BTreeSet<BranchName>> {
    let (mut changed, mut unchanged) = (BTreeSet::new(), BTreeSet::new());
    for (url, steps) in by_push_url(repo, batch)? {
        let tips = url.list(repo)?.branches;
        let is_done = |&step: &BranchStep<'_>| RemoteStage::of(step, &tips) == RemoteStage::Done;
        let (done, waiting): (Vec<_>, Vec<_>) = steps.into_iter().partition(is_done);
        for (verb, steps, all) in [
            ("has", done, &mut changed),
            ("has not", waiting, &mut unchanged),
        ] {
            let branches: BTreeSet<_> = steps.iter().map(|step| step.branch().clone()).collect();
            let quoted: Vec<_> = branches.iter().map(|name| format!("'{name}'")).collect();
            if !quoted.is_empty() {
                lines.push(format!("{url} {verb} changed {}.", quoted.join(", ")));
            }
            all.extend(branches);
        }
    }
    ensure!(changed.is_disjoint(&unchanged), "the push URLs disagree");
    Ok(changed)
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
