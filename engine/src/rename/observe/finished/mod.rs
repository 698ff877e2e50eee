//! Finding the branches whose work the default branch already has.
//!
//! A merge shows in the ancestry. A squash or a rebase makes new commits, so there the proof is a
//! commit of the default branch that holds every line which the branch changed, byte for byte. What
//! came later may edit those lines, but must not have put any of them back as they were. Nor may the
//! default branch have kept anything that the branch's later commits took back.

mod default_tip;
mod drafts;
mod landing;
mod lines;
mod mainline;
mod objects;
mod work;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;

use self::default_tip::DefaultTip;
use self::objects::ObjectReader;
use super::unmerged::Unmerged;
use crate::rename::plan::proof::Proof;
use crate::repo::Repo;

/// How some tips stand to the default branch.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    /// The tips whose work it has.
    pub(crate) proofs: HashMap<ObjectId, Proof>,
    /// The tips that have no history in common with it.
    pub(crate) unrelated: HashSet<ObjectId>,
    /// The commits that the last of the default tips lacks.
    pub(crate) unmerged: Option<Rc<Unmerged>>,
}

/// Compares `tips` with the default branch, which is at `default_tips` here and on remotes.
/// `progress` is told how many of how many are judged.
///
/// Nothing is fetched. Where a partial or shallow clone lacks the proof, a tip is not finished.
pub(crate) fn find(
    repo: &Repo,
    tips: &HashSet<ObjectId>,
    default_tips: &[ObjectId],
    progress: &dyn Fn(usize, usize),
) -> Result<Findings> {
    let objects = ObjectReader::new(repo);
    let tips = objects.commits_among(tips)?;
    let mut newest = objects.commits_among(default_tips)?;
    if tips.is_empty() || newest.is_empty() {
        return Ok(Findings::default());
    }
    // A `main` that is behind `origin/main` knows of no later revert.
    if newest.len() > 1 {
        newest = merge_base(repo, "--independent", &newest)?;
    }
    let mut findings = Findings {
        unrelated: tips.iter().copied().collect(),
        ..Findings::default()
    };
    let mut lacking_in_one = BTreeSet::new();
    for &commit in &newest {
        let default_tip = DefaultTip::read(repo, &objects, commit, &tips)?;
        for (done, &tip) in tips.iter().enumerate() {
            progress(done, tips.len());
            if default_tip.shares_history_with(tip) {
                findings.unrelated.remove(&tip);
            }
            if default_tip.has_commit(tip) {
                findings.proofs.insert(tip, Proof::Ancestry);
            } else if default_tip.has_changes_of(tip)? {
                findings.proofs.entry(tip).or_insert(Proof::Content);
            } else {
                lacking_in_one.insert(tip);
            }
        }
        findings.unmerged = Some(Rc::new(default_tip.unmerged));
    }

    // Work that was there before the default tips parted, and that one of them lacks, was reverted.
    lacking_in_one.retain(|tip| findings.proofs.get(tip) == Some(&Proof::Content));
    if !lacking_in_one.is_empty() {
        for parting in merge_base(repo, "--octopus", &newest)? {
            let before = DefaultTip::read(repo, &objects, parting, &lacking_in_one)?;
            for tip in &lacking_in_one {
                if before.has_changes_of(*tip)? {
                    findings.proofs.remove(tip);
                }
            }
        }
    }
    Ok(findings)
}

fn merge_base(
    repo: &Repo,
    option: &str,
    commits: &BTreeSet<ObjectId>,
) -> Result<BTreeSet<ObjectId>> {
    let git = repo.git(["--no-replace-objects", "merge-base", option]);
    let git = git.args(commits.iter().map(ObjectId::to_string));
    let mut found = BTreeSet::new();
    for line in git.offline().bytes_if_found()?.unwrap_or_default().lines() {
        found.insert(ObjectId::from_hex(line)?);
    }
    Ok(found)
}
