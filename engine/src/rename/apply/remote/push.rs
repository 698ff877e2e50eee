//! Pushing steps to one push URL: atomically, under leases, and in pushes as small as it wants.

use std::collections::HashSet;

use anyhow::{Result, bail};
use gix::ObjectId;
use gix::bstr::ByteSlice;

use crate::name::{BranchName, RefName};
use crate::rename::apply::step::BranchStep;
use crate::rename::observe::push_url::PushUrl;
use crate::repo::{Repo, SKIP_VARIABLE};

/// Keeps a command line under the 32,767 characters that Windows allows.
const MOST_BRANCHES_PER_PUSH: usize = 64;

/// A step, and the commit that its branch is at.
pub(super) type WaitingStep<'a> = (BranchStep<'a>, ObjectId);

/// Pushes the steps. `sent` hears of each push that the remote has taken, or may have.
pub(super) fn push_all<'a>(
    repo: &Repo,
    url: &PushUrl,
    mut waiting: &[WaitingStep<'a>],
    sent: &mut dyn FnMut(&[WaitingStep<'a>]),
) -> Result<()> {
    let mut size = MOST_BRANCHES_PER_PUSH;
    while !waiting.is_empty() {
        let (part, rest) = waiting.split_at(size.min(waiting.len()));
        let outcome = push(repo, url, part);
        // Unless the remote has said no, the push may have arrived even though git failed.
        if !matches!(&outcome, Ok(Some(failure)) if !failure.rejections.is_empty()) {
            sent(part);
        }
        let Some(failure) = outcome? else {
            waiting = rest;
            continue;
        };
        // Forges word a limit on the refs of one push in many ways, but all decline it as a whole.
        if failure.is_declined_whole() && part.len() > 1 {
            size = part.len() / 2;
            continue;
        }
        bail!(
            "{url} did not {}:\n{}",
            failure.what_failed(part),
            failure.message
        );
    }
    Ok(())
}

/// Makes one push, and says how it failed if it did.
fn push(repo: &Repo, url: &PushUrl, part: &[WaitingStep<'_>]) -> Result<Option<PushFailure>> {
    let (mut leases, mut refspecs) = (Vec::new(), Vec::new());
    for (step, tip) in part {
        let tip = tip.to_string();
        if let Some(new) = step.new_name().map(RefName::local) {
            leases.push([b"--force-with-lease=", new.as_ref(), b":"].concat());
            refspecs.push([tip.as_bytes(), b":", new.as_ref()].concat());
        }
        if let Some(old) = step.old_name().map(RefName::local) {
            leases.push([b"--force-with-lease=", old.as_ref(), b":", tip.as_bytes()].concat());
            refspecs.push([b":", old.as_ref()].concat());
        }
    }
    let (setting, remote) = url.to_push();
    let git = repo.git(["-c".into(), setting]).args([
        "push",
        "--atomic",
        "--porcelain",
        "--no-follow-tags",
        "--recurse-submodules=no",
    ]);
    let git = git.byte_args(leases).args(["--".into(), remote]);
    // The old names that `--undo` restores break the rule.
    let output = git.byte_args(refspecs).env(SKIP_VARIABLE, "1").output()?;
    if output.status.success() {
        return Ok(None);
    }
    Ok(Some(PushFailure::read(&output.stdout, &output.stderr)))
}

struct PushFailure {
    /// Each branch that was rejected, with git's summary of why.
    rejections: Vec<(BranchName, String)>,
    message: String,
}

impl PushFailure {
    /// Reads git's report, in which a rejection is `!`, `FROM:TO` and a summary, between tabs.
    fn read(report: &[u8], errors: &[u8]) -> Self {
        let mut rejections = Vec::new();
        for line in report.lines() {
            if let Some(line) = line.strip_prefix(b"!\t")
                && let Some((refspec, summary)) = line.split_once_str("\t")
                && let Some((_, target)) = refspec.split_once_str(":")
                && let Some(branch) = BranchName::from_ref(target)
            {
                rejections.push((branch, summary.to_str_lossy().into_owned()));
            }
        }
        let message = errors.to_str_lossy().trim_end().into();
        Self {
            rejections,
            message,
        }
    }

    /// Whether the remote has turned the push down without singling out a branch.
    fn is_declined_whole(&self) -> bool {
        let Some((_, first)) = self.rejections.first() else {
            return false;
        };
        first.starts_with("[remote rejected]")
            && self.rejections.iter().all(|(_, why)| why == first)
    }

    /// The steps at fault. The others of an atomic push were rejected only for their sake.
    fn what_failed(&self, part: &[WaitingStep<'_>]) -> String {
        let at_fault = self.rejections.iter();
        let at_fault = at_fault.filter(|(_, why)| !why.contains("atomic"));
        let at_fault: HashSet<&BranchName> = at_fault.map(|(branch, _)| branch).collect();
        let mut failed = Vec::new();
        for (step, _) in part {
            let mut names = step.old_name().into_iter().chain(step.new_name());
            if at_fault.is_empty() || names.any(|name| at_fault.contains(name)) {
                let verb = match step {
                    BranchStep::Rename { .. } => "rename",
                    BranchStep::Delete(..) => "delete",
                    BranchStep::Create(..) => "restore",
                };
                failed.push(format!("{verb} '{}'", step.branch()));
            }
        }
        failed.join(", ")
    }
}
