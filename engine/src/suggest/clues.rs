//! The clues in a branch's name, commits and files, and what they add up to.
//!
//! `tools/fit_weights.py` draws the same clues from public repositories, to fit their weights.

use std::collections::{BTreeMap, BTreeSet};

use gix::bstr::{BString, ByteSlice};

use super::vocabulary::split_conventional;
use super::weights::{Scores, is_neutral, weights_of};
use super::words::words_of;
use crate::text::matches_glob;

/// How many words of one text count.
const MOST_WORDS: usize = 12;

/// How many commits count, from the oldest.
const MOST_COMMITS: usize = 8;

/// The lead, in log odds, that a type needs where the longest text has no word, one, two, and so
/// on. `redirects` alone says little, whichever way it leans.
const MARGINS: [f32; 6] = [1.6, 1.6, 0.65, 0.25, 0.1, 0.05];

/// The further lead that it needs on a branch with commits, whose many words lean by chance.
const MARGIN_FOR_COMMITS: f32 = 0.4;

/// On each line, a kind of file and then the globs of its paths in lower case. The first line that
/// fits counts, and any other file is code.
const FILE_KINDS: &str = include_str!("file-kinds.txt");

/// How far each source of clues speaks for each type.
#[derive(Default)]
pub(super) struct Clues {
    pub(super) name: Scores,
    pub(super) commits: Scores,
    pub(super) files: Scores,
    /// How much of each word has counted. However often it is repeated, that is at most all of it.
    counted: BTreeMap<String, f32>,
    /// How many words the longest text has, neutral ones aside.
    most_words: usize,
    has_commits: bool,
}

impl Clues {
    pub(super) fn gather(name: &[String], subjects: &[&str], files: &[BString]) -> Self {
        let mut clues = Self::default();
        clues.name = clues.weigh_words(name, 1.0);
        if starts_with_an_issue(name) {
            add(&mut clues.name, weights_of("name:issue"), 1.0);
        }
        clues.has_commits = !subjects.is_empty();
        clues.add_subjects(&subjects[..subjects.len().min(MOST_COMMITS)]);
        clues.add_files(files);
        clues
    }

    /// The score of the type in one column of the weights.
    pub(super) fn total(&self, column: usize) -> f32 {
        self.name[column] + self.commits[column] + self.files[column]
    }

    /// The lead below which the clues are too weak.
    pub(super) fn margin(&self) -> f32 {
        let margin = MARGINS[self.most_words.min(MARGINS.len() - 1)];
        if self.has_commits {
            return margin + MARGIN_FOR_COMMITS;
        }
        margin
    }

    /// Together the subjects count as much as the name: half for the first, and half shared by all.
    fn add_subjects(&mut self, subjects: &[&str]) {
        for (index, &subject) in subjects.iter().enumerate() {
            let text = match split_conventional(subject) {
                Some((_, rest)) => rest.split_once(':').map_or(rest, |(_, text)| text),
                None => subject,
            };
            let mut share = 0.5 / subjects.len() as f32;
            if index == 0 {
                share += 0.5;
            }
            let scores = self.weigh_words(&words_of(text), share);
            add(&mut self.commits, scores, 1.0);
        }
        add(
            &mut self.commits,
            weights_of("size:commits"),
            size(subjects.len()),
        );
    }

    fn add_files(&mut self, files: &[BString]) {
        let kinds: Vec<Option<&str>> = files.iter().map(|path| kind_of_file(path)).collect();
        let code_files = kinds.iter().filter(|kind| kind.is_none()).count();
        add(&mut self.files, weights_of("size:code"), size(code_files));
        let others: BTreeSet<&str> = kinds.into_iter().flatten().collect();
        let extent = if code_files == 0 && others.len() == 1 {
            "only"
        } else {
            "some"
        };
        for kind in others {
            add(
                &mut self.files,
                weights_of(&format!("{extent}:{kind}")),
                1.0,
            );
        }
    }

    /// Each word is a clue, and the first is another for being first.
    fn weigh_words(&mut self, words: &[String], share: f32) -> Scores {
        let stems = stems_of(words);
        let telling = stems.iter().filter(|stem| !is_neutral(stem));
        self.most_words = self.most_words.max(telling.count());
        let mut clues = BTreeSet::from_iter(stems.first().map(|first| format!("^{first}")));
        clues.extend(stems);
        let mut scores = Scores::default();
        for clue in clues {
            let weights = weights_of(&clue);
            let counted = self.counted.entry(clue).or_default();
            let share = share.min(1.0 - *counted);
            *counted += share;
            add(&mut scores, weights, share);
        }
        scores
    }
}

/// True of `41-refunds` and of `issue-41-refunds`.
fn starts_with_an_issue(name: &[String]) -> bool {
    let first = name.iter().find(|word| *word != "issue");
    first.is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
}

fn add(sum: &mut Scores, scores: Scores, share: f32) {
    for (sum, score) in sum.iter_mut().zip(scores) {
        *sum += score * share;
    }
}

/// The words without numbers and endings, so that `fixes`, `fixed` and `fixing` are one clue.
fn stems_of(words: &[String]) -> Vec<String> {
    words
        .iter()
        .flat_map(|word| word.split(|c: char| c.is_ascii_digit()))
        .filter(|letters| !letters.is_empty())
        .take(MOST_WORDS)
        .map(|letters| stem_of(letters).into())
        .collect()
}

fn stem_of(word: &str) -> &str {
    for ending in ["ing", "ed", "es", "s", "e"] {
        if let Some(stem) = word.strip_suffix(ending)
            && stem.len() >= 3
        {
            return stem;
        }
    }
    word
}

/// Nothing for one, and a half more with each doubling.
fn size(count: usize) -> f32 {
    count.max(1).ilog2() as f32 / 2.0
}

/// A file's kind, unless it is code.
fn kind_of_file(path: &[u8]) -> Option<&'static str> {
    let path = path.to_lowercase();
    for line in FILE_KINDS.lines() {
        let mut fields = line.split(' ');
        let kind = fields.next();
        if fields.any(|glob| matches_glob(glob, &path)) {
            return kind;
        }
    }
    None
}
