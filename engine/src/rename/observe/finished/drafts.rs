//! What a branch's earlier commits changed, and its later ones changed again or took back.
//!
//! The difference between a branch's two ends does not show a file that one commit added and the
//! next removed. If the first commit landed and the second did not, the branch is not finished.

use std::cell::RefCell;
use std::collections::HashMap;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::{BStr, BString, ByteSlice};
use gix::objs::tree::EntryMode;

use super::lines::{Presence, RevisedLines};
use super::objects::ObjectReader;
use super::work::BranchWork;
use crate::rename::observe::trees::{Difference, FileVersion};

/// One of a branch's own commits that is no merge.
pub(super) struct OwnCommit {
    pub(super) id: ObjectId,
    pub(super) parent: ObjectId,
    /// The commit of the default branch that it builds on.
    pub(super) base: ObjectId,
}

/// A version of a file that the branch has moved on from. Each place in which it did so is a
/// *revision*, which another commit has `Whole`, or is `Missing` because it has the draft there.
pub(super) struct Draft<'a> {
    objects: &'a ObjectReader,
    pub(super) path: BString,
    /// Whether all of the branch's work was done before it. That work may then land without it.
    pub(super) is_afterthought: bool,
    draft: FileVersion,
    /// The version at the branch's tip.
    last: FileVersion,
    revised: RevisedPart,
    judged: RefCell<HashMap<FileVersion, Vec<Presence>>>,
}

enum RevisedPart {
    Mode(EntryMode),
    /// The content as a whole, where it cannot be compared line by line.
    Content,
    Lines(RevisedLines),
}

/// The drafts in `commits`, which are oldest first. `None` if a tree has not been fetched.
///
/// `is_settled` saves comparing a file's lines. It is given the file's path, its last version, and
/// whether the draft is an afterthought.
pub(super) fn find<'a>(
    objects: &'a ObjectReader,
    work: &BranchWork<'_>,
    commits: &[OwnCommit],
    tip: ObjectId,
    is_settled: impl Fn(&BStr, FileVersion, bool) -> Result<bool>,
) -> Result<Option<Vec<Draft<'a>>>> {
    let mut drafts = Vec::new();
    let mut first_versions = HashMap::new();
    let mut is_afterthought = false;
    for commit in commits.iter().filter(|commit| commit.id != tip) {
        let Some(differences) = objects.differences(commit.parent, commit.id)? else {
            return Ok(None);
        };
        for Difference { path, after, .. } in differences {
            let version_in = |commit| objects.version(commit, path.as_bstr());
            let last = version_in(tip)?;
            let first = *first_versions.entry(path.clone()).or_insert(after);
            if after == last || is_settled(path.as_bstr(), last, is_afterthought)? {
                continue;
            }
            // A file that the branch adds is compared with its first version.
            let base = match version_in(commit.base)? {
                FileVersion::Absent if after != first => first,
                base => base,
            };
            for revised in revisions(objects, base, after, last)? {
                drafts.push(Draft {
                    objects,
                    path: path.clone(),
                    is_afterthought,
                    draft: after,
                    last,
                    revised,
                    judged: RefCell::default(),
                });
            }
        }
        is_afterthought = is_afterthought || work.first_not_whole_in(commit.id)?.is_none();
    }
    Ok(Some(drafts))
}

fn revisions(
    objects: &ObjectReader,
    base: FileVersion,
    draft: FileVersion,
    last: FileVersion,
) -> Result<Vec<RevisedPart>> {
    let mut revisions = Vec::new();
    if let (Some(mode), Some(last_mode)) = (draft.mode(), last.mode())
        && mode != last_mode
        && base.mode() != Some(mode)
    {
        revisions.push(RevisedPart::Mode(mode));
    }
    if draft.content() == base.content() || draft.content() == last.content() {
        return Ok(revisions);
    }
    let texts = (
        objects.text(base)?,
        objects.text(draft)?,
        objects.text(last)?,
    );
    revisions.push(match texts {
        (Some(base), Some(draft), Some(last)) => {
            RevisedPart::Lines(RevisedLines::new(base, &draft, &last))
        }
        _ => RevisedPart::Content,
    });
    Ok(revisions)
}

impl Draft<'_> {
    pub(super) fn revision_count(&self) -> usize {
        match &self.revised {
            RevisedPart::Lines(lines) => lines.len(),
            RevisedPart::Mode(_) | RevisedPart::Content => 1,
        }
    }

    /// How much a commit has of the revision with this number.
    pub(super) fn presence_in(&self, commit: ObjectId, revision: usize) -> Result<Presence> {
        let version = self.objects.version(commit, self.path.as_bstr())?;
        if !self.judged.borrow().contains_key(&version) {
            let presences = self.judge(version)?;
            self.judged.borrow_mut().insert(version, presences);
        }
        Ok(self.judged.borrow()[&version][revision])
    }

    fn judge(&self, later: FileVersion) -> Result<Vec<Presence>> {
        if let RevisedPart::Lines(lines) = &self.revised
            && let Some(text) = self.objects.text(later)?
        {
            return Ok(lines.presences_in(&text));
        }
        let presence = match self.revised {
            _ if later == FileVersion::Unknown => Presence::Missing,
            RevisedPart::Mode(mode) if later.mode() == Some(mode) => Presence::Missing,
            RevisedPart::Mode(_) => Presence::Whole,
            _ if later.content() == self.draft.content() => Presence::Missing,
            _ if later.content() == self.last.content() => Presence::Whole,
            _ => Presence::Overwritten,
        };
        Ok(vec![presence; self.revision_count()])
    }
}
