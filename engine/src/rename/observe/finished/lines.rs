//! Whether a later version of a file has the lines that a branch changed.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// How much of some changes a later version has. The order is from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Presence {
    /// Something is still, or again, as it was before the changes.
    Missing,
    /// Nothing is as it was, but not all is as the changes left it.
    Overwritten,
    /// Every change is there.
    Whole,
}

/// Some lines of the base version, and the text that takes their place.
#[derive(Clone, PartialEq, Eq)]
struct Hunk {
    replaced: Range<u32>,
    text: Vec<u8>,
}

/// The changes that a branch made to one text file.
pub(super) struct LineChanges {
    base: Vec<u8>,
    hunks: Vec<Hunk>,
}

impl LineChanges {
    pub(super) fn new(base: Vec<u8>, changed: &[u8]) -> Self {
        let hunks = hunks(&base, changed);
        Self { base, hunks }
    }

    /// Both versions are compared with the base, so a change counts only in its very place.
    pub(super) fn presence_in(&self, later: &[u8]) -> Presence {
        let theirs = hunks(&self.base, later);
        let mut presence = Presence::Whole;
        for ours in &self.hunks {
            let touching = ours.touching_in(&theirs);
            if touching.first() == Some(ours) {
                continue;
            }
            if !touching.iter().any(|hunk| hunk.overwrites(ours)) {
                return Presence::Missing;
            }
            presence = Presence::Overwritten;
        }
        presence
    }
}

/// The changes in a draft of a text file that its last version does not have.
pub(super) struct RevisedLines {
    base: Vec<u8>,
    /// Each with the changes, if any, that the last version has in its place.
    drafted: Vec<(Hunk, Vec<Hunk>)>,
}

impl RevisedLines {
    pub(super) fn new(base: Vec<u8>, draft: &[u8], last: &[u8]) -> Self {
        let kept = hunks(&base, last);
        let mut drafted = Vec::new();
        for hunk in hunks(&base, draft) {
            let instead = hunk.touching_in(&kept).to_vec();
            if instead.first() != Some(&hunk) {
                drafted.push((hunk, instead));
            }
        }
        Self { base, drafted }
    }

    pub(super) fn len(&self) -> usize {
        self.drafted.len()
    }

    /// For each place, whether a later version is as the last version or as the draft.
    pub(super) fn presences_in(&self, later: &[u8]) -> Vec<Presence> {
        let theirs = hunks(&self.base, later);
        let mut presences = Vec::new();
        for (hunk, instead) in &self.drafted {
            presences.push(match hunk.touching_in(&theirs) {
                there if there == instead => Presence::Whole,
                there if there.contains(hunk) => Presence::Missing,
                _ => Presence::Overwritten,
            });
        }
        presences
    }
}

impl Hunk {
    /// Those of some hunks, in order and of the same base, that overlap this one or lie next to it.
    fn touching_in<'a>(&self, others: &'a [Self]) -> &'a [Self] {
        let start = others.partition_point(|other| other.replaced.end < self.replaced.start);
        let end = others.partition_point(|other| other.replaced.start <= self.replaced.end);
        &others[start..end]
    }

    /// For a hunk that touches `other`. One that lies only next to replaced lines has left them be.
    fn overwrites(&self, other: &Self) -> bool {
        let (own, other) = (&self.replaced, &other.replaced);
        other.is_empty() || (own.start < other.end && other.start < own.end)
    }
}

fn hunks(before: &[u8], after: &[u8]) -> Vec<Hunk> {
    let input = InternedInput::new(before, after);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    let mut hunks = Vec::new();
    for hunk in diff.hunks() {
        let mut text = Vec::new();
        for &line in &input.after[hunk.after.start as usize..hunk.after.end as usize] {
            text.extend_from_slice(input.interner[line]);
        }
        hunks.push(Hunk {
            replaced: hunk.before,
            text,
        });
    }
    hunks
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Presence::{Missing, Overwritten, Whole};
    use super::*;

    /// One line for each character.
    fn text(letters: &str) -> Vec<u8> {
        letters.bytes().flat_map(|letter| [letter, b'\n']).collect()
    }

    #[test]
    fn a_change_counts_only_with_the_same_bytes_in_the_same_place() {
        for (changed, later, expected) in [
            ("aBcdef", "aBcdef", Whole),
            ("aBcdef", "0aBcdEf", Whole),
            ("acdef", "acdefg", Whole),
            ("abXcdef", "abXcde", Whole),
            ("aBcdef", "abcdef", Missing),
            ("aBcdef", "abCdef", Missing),
            ("aBcdEf", "aBcdef", Missing),
            ("abXcdef", "abcdXef", Missing),
            ("acdef", "abcdefg", Missing),
            ("aBcdef", "aXcdef", Overwritten),
            ("aBcdef", "aBCdef", Overwritten),
            ("abXcdef", "abXYcdef", Overwritten),
        ] {
            let changes = LineChanges::new(text("abcdef"), &text(changed));
            let presence = changes.presence_in(&text(later));
            assert_eq!(presence, expected, "{changed} in {later}");
        }
    }

    /// Line `n` of the base is kept, dropped, or replaced in one of two ways, as `edits[n]` says.
    fn edited(edits: &[usize]) -> Vec<u8> {
        let mut text = String::new();
        for (n, edit) in edits.iter().enumerate() {
            match edit {
                0 => {}
                1 | 2 => text += &format!("edit {edit} of {n}\n"),
                _ => text += &format!("line {n}\n"),
            }
        }
        text.into()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn no_change_is_ever_taken_for_present_where_it_is_not(
            ours in prop::array::uniform5(0..8usize),
            later in prop::array::uniform5(0..8usize),
        ) {
            let changes = LineChanges::new(edited(&[3; 5]), &edited(&ours));
            let has_all = ours.iter().zip(&later).all(|(our, their)| *our > 2 || our == their);
            prop_assert!(has_all || changes.presence_in(&edited(&later)) != Whole);
            prop_assert_eq!(changes.presence_in(&edited(&ours)), Whole);
        }
    }

    #[test]
    fn white_space_and_line_ends_count() {
        let changes = LineChanges::new(b"a\n".into(), b"a\n  b\n");
        for later in ["a\n\tb\n", "a\n  b \n", "a\n  b\r\n", "a\n  b"] {
            assert_ne!(changes.presence_in(later.as_bytes()), Whole, "{later:?}");
        }
    }
}
