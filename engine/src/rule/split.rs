//! Laying a name against a format, piece by piece, to see where its parts are or where it goes wrong.
//!
//! No verdict depends on this: a format's own regex gives that.

use std::collections::BTreeMap;
use std::ops::Range;

use super::fault::Fault;
use super::format::FormatPiece;

/// Every stretch of a name is tried for a part, so a longer name is not taken apart.
const LONGEST_NAME: usize = 250;

/// How far the first pieces of a format fit a name.
pub(super) struct Split<'a> {
    name: &'a str,
    pieces: &'a [FormatPiece],
    /// For each piece that fits: where it may end, and where it then starts.
    ends: Vec<BTreeMap<usize, usize>>,
}

impl<'a> Split<'a> {
    /// `accepts` says whether a part may have a value.
    pub(super) fn new(
        name: &'a str,
        pieces: &'a [FormatPiece],
        accepts: impl Fn(&str, &str) -> bool,
    ) -> Self {
        let mut split = Self {
            name,
            pieces,
            ends: Vec::new(),
        };
        if name.len() > LONGEST_NAME {
            return split;
        }
        let mut starts = vec![0];
        for (index, piece) in pieces.iter().enumerate() {
            let mut ends = BTreeMap::new();
            for end in split.possible_ends(index) {
                let fits = |&&start: &&usize| match (piece, name.get(start..end)) {
                    (FormatPiece::Text(text), Some(found)) => found == text,
                    (FormatPiece::Part(part), Some(found)) => accepts(part, found),
                    (_, None) => false,
                };
                ends.extend(starts.iter().find(fits).map(|&start| (end, start)));
            }
            if ends.is_empty() {
                break;
            }
            starts = ends.keys().copied().collect();
            split.ends.push(ends);
        }
        split
    }

    /// The last piece ends with the name. A part ends with a word, unless what follows has no gap.
    fn possible_ends(&self, index: usize) -> Vec<usize> {
        let can_end = |&end: &usize| {
            let Some(rest) = self.name.get(end..) else {
                return false;
            };
            match &self.pieces[index..] {
                [_] => rest.is_empty(),
                [FormatPiece::Part(_), FormatPiece::Text(next), ..]
                    if next == "/" && rest.contains('/') =>
                {
                    rest.starts_with('/')
                }
                [FormatPiece::Part(_), FormatPiece::Text(next), ..] => {
                    rest.starts_with(next) || !rest.starts_with(char::is_alphanumeric)
                }
                _ => true,
            }
        };
        (0..=self.name.len()).filter(can_end).collect()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.ends.len() == self.pieces.len()
    }

    /// How many pieces fit, which tells the format that the author most likely meant.
    pub(super) fn progress(&self) -> usize {
        self.ends.len()
    }

    /// Where each piece is, if all of them fit.
    pub(super) fn ranges(&self) -> Option<Vec<Range<usize>>> {
        if !self.is_whole() {
            return None;
        }
        let mut ranges = Vec::new();
        let mut end = self.name.len();
        for ends in self.ends.iter().rev() {
            let start = *ends.get(&end)?;
            ranges.insert(0, start..end);
            end = start;
        }
        Some(ranges)
    }

    /// What is wrong at the first piece that does not fit.
    pub(super) fn fault(&self) -> Fault {
        if self.name.len() > LONGEST_NAME {
            return Fault::Format;
        }
        let last_end = self.ends.last().and_then(|ends| ends.keys().next_back());
        let (start, rest) = self.name.split_at(last_end.copied().unwrap_or(0));
        match &self.pieces[self.ends.len()..] {
            [FormatPiece::Part(part), ..] | [_, FormatPiece::Part(part), ..] if rest.is_empty() => {
                Fault::missing(part, start)
            }
            [FormatPiece::Part(part)] => Fault::wrong(part, rest),
            [FormatPiece::Part(part), following @ ..] => match (following, rest.split_once('/')) {
                ([FormatPiece::Text(next), ..], Some((folder, _))) if next.starts_with('/') => {
                    Fault::wrong(part, folder)
                }
                _ => Fault::missing(part, start),
            },
            [FormatPiece::Text(text), ..] if !start.is_empty() && !rest.starts_with(text) => {
                Fault::Text {
                    expected: text.clone(),
                    after: start.into(),
                }
            }
            _ => Fault::Format,
        }
    }
}
