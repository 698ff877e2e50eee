//! Whether replaying some changes on a commit's parent gives exactly that commit.
//!
//! git has no safe way to ask. `patch-id` takes a hunk in one place for the same hunk in another,
//! and `merge-tree` obeys a `merge=ours` attribute.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;
use imara_diff::{Algorithm, Diff, InternedInput};

use crate::rename::observe::trees::{Change, Changes, File};

/// A larger file is compared only as a whole.
const LARGEST_TEXT: u64 = 4 << 20;

pub(super) struct Replayer<'a> {
    objects: &'a gix::Repository,
    /// The sum of the hashes of each text's lines.
    sums: HashMap<ObjectId, u64>,
}

impl<'a> Replayer<'a> {
    pub(super) fn new(objects: &'a gix::Repository) -> Self {
        let sums = HashMap::new();
        Self { objects, sums }
    }

    /// Both must be changes to the same paths.
    pub(super) fn gives(
        &mut self,
        own: &Changes,
        landed: &[Change],
        is_one_of_many: bool,
    ) -> Result<bool> {
        for (own, landed) in own.values().zip(landed) {
            if own.after == landed.after {
                continue;
            }
            // The default branch has changed the file too, since the branch left it.
            let versions = [own.before, own.after, landed.before, landed.after];
            let [Some(base), Some(own), Some(parent), Some(result)] = versions else {
                return Ok(false);
            };
            let expected = if own.mode == base.mode { parent } else { own };
            // Hundreds of commits change just a lock file, and merging each would take minutes.
            if result.mode != expected.mode
                || (is_one_of_many && self.growth(base, own)? != self.growth(parent, result)?)
            {
                return Ok(false);
            }
            let [base, own, parent, result] = [base, own, parent, result].map(|it| self.text(it));
            match [base?, own?, parent?, result?] {
                [Some(base), Some(own), Some(parent), result @ Some(_)]
                    if merge(&base, &own, &parent) == result => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// A number that is the same for all edits that add and remove the same lines.
    fn growth(&mut self, before: File, after: File) -> Result<u64> {
        for file in [before, after] {
            if !self.sums.contains_key(&file.id) {
                let text = self.text(file)?.unwrap_or_default();
                let sum = text.lines().map(hash).fold(0, u64::wrapping_add);
                self.sums.insert(file.id, sum);
            }
        }
        Ok(self.sums[&after.id].wrapping_sub(self.sums[&before.id]))
    }

    /// `None` for a file that the repository lacks, or that cannot be merged line by line.
    fn text(&self, file: File) -> Result<Option<Vec<u8>>> {
        let header = self.objects.try_find_header(file.id)?;
        if !file.mode.is_blob() || header.is_none_or(|header| header.size() > LARGEST_TEXT) {
            return Ok(None);
        }
        let content = self.objects.find_blob(file.id)?.take_data();
        Ok(Some(content).filter(|content| !content.contains(&0)))
    }
}

fn hash(line: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(line);
    hasher.finish()
}

/// A text with both sides' edits. `None` if they conflict, which for git includes touching.
fn merge(base: &[u8], one: &[u8], other: &[u8]) -> Option<Vec<u8>> {
    let mut edits = [edits(base, one), edits(base, other)].concat();
    edits.sort_by_key(|(replaced, _)| replaced.start);
    edits.dedup();
    let lines = Vec::from_iter(base.lines_with_terminator());
    let (mut merged, mut done) = (Vec::new(), None);
    for (replaced, text) in edits {
        if done >= Some(replaced.start) {
            return None;
        }
        merged.extend(lines[done.unwrap_or(0)..replaced.start].concat());
        merged.extend(text);
        done = Some(replaced.end);
    }
    merged.extend(lines[done.unwrap_or(0)..].concat());
    Some(merged)
}

/// Each range of lines that is replaced, with the text that takes its place.
fn edits(before: &[u8], after: &[u8]) -> Vec<(Range<usize>, Vec<u8>)> {
    let input = InternedInput::new(before, after);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    let lines = Vec::from_iter(after.lines_with_terminator());
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks()
        .map(|hunk| (widen(hunk.before), lines[widen(hunk.after)].concat()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_merge_unless_they_differ_and_touch() {
        // One line for each letter.
        let text = |letters: &str| Vec::from_iter(letters.bytes().flat_map(|it| [it, b'\n']));
        for (one, other, expected) in [
            ("aBcdef", "0abcdEf", Some("0aBcdEf")),
            ("acdef", "abcdefg", Some("acdefg")),
            ("aBcdEf", "aBcdef", Some("aBcdEf")),
            ("abXcdef", "abcdXef", Some("abXcdXef")),
            ("aBcdef", "aXcdef", None),
            ("aBcdef", "abCdef", None),
            ("abXcdef", "abYcdef", None),
        ] {
            let merged = merge(&text("abcdef"), &text(one), &text(other));
            assert_eq!(merged, expected.map(text), "{one} and {other}");
        }
    }
}
