//! What a branch is about: a type, and the words for its slug.

use anyhow::Result;
use gix::bstr::BString;

use super::choice::{self, Basis};
use super::evidence::Evidence;
use super::vocabulary::{is_marker, type_named};
use super::wording::{Wording, is_ticket_key};
use crate::rule::Rule;

/// The slug for text with no usable word.
const FALLBACK: &str = "work";

/// The meaning of a name, apart from its spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Topic {
    /// The type; `None` where nothing tells it.
    pub(crate) kind: Option<String>,
    /// Lower-case ASCII words.
    words: Vec<String>,
    /// The type that makes the first word needless, as `docs/` does in `docs-setup`.
    first_words_type: Option<String>,
}

impl Topic {
    /// The topic of a name or a sentence, with no commits to go by.
    pub(crate) fn read(rule: &Rule, text: &str) -> Self {
        let read = Self::of_branch(rule, text, &[], || Ok(Vec::new()));
        let (topic, _) = read.expect("there are no files to fail on");
        topic
    }

    /// The topic of a branch, and what told its type. The files that it changes are asked for
    /// only if they matter.
    pub(crate) fn of(
        rule: &Rule,
        evidence: &Evidence<'_>,
        changed_files: impl FnOnce() -> Result<Vec<BString>>,
    ) -> Result<(Self, Basis)> {
        Self::of_branch(rule, evidence.text, &evidence.subjects(), changed_files)
    }

    /// The topic of a branch, and what told its type. `subjects` are those of its own commits,
    /// oldest first. The files that they change are asked for only if they matter.
    pub(crate) fn of_branch(
        rule: &Rule,
        text: &str,
        subjects: &[&str],
        changed_files: impl FnOnce() -> Result<Vec<BString>>,
    ) -> Result<(Self, Basis)> {
        let wording = Wording::read(rule, text);
        let (kind, basis) = match choice::choose(rule, &wording, subjects, changed_files)? {
            Some((kind, basis)) => (Some(kind.to_owned()), basis),
            None => (None, Basis::Default),
        };
        let mut topic = Self {
            kind,
            words: wording.words,
            first_words_type: None,
        };
        if wording.declared.is_none()
            && let Some(first) = topic.words.first()
            && let Some(kind) = type_named(rule, first)
        {
            if is_marker(first) {
                topic.words.remove(0);
            } else if kind.eq_ignore_ascii_case(first) {
                topic.first_words_type = Some(kind.into());
            }
        }
        Ok((topic, basis))
    }

    /// The words for the slug of a name of this type; never none.
    pub(super) fn words_under(&self, kind: &str) -> Vec<String> {
        let mut words = self.words.clone();
        if self.first_words_type.as_deref() == Some(kind) {
            words.remove(0);
        }
        if words.is_empty() {
            words.push(FALLBACK.into());
        }
        words
    }
}

/// The words as they are, then with a ticket key in capitals: in its place, and first.
pub(super) fn phrasings(words: &[String]) -> Vec<Vec<String>> {
    let mut all = vec![words.to_vec()];
    let mut pairs = words.windows(2);
    if let Some(at) = pairs.position(|pair| is_ticket_key(&pair[0], &pair[1])) {
        let mut words = words.to_vec();
        words[at].make_ascii_uppercase();
        all.push(words.clone());
        words[..at + 2].rotate_right(2);
        all.push(words);
    }
    all
}

/// Ways to say nearly the same, best first: without any one of the words, then with none of them.
pub(super) fn shortenings(words: &[String]) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    if words.len() > 1 {
        for at in 0..words.len() {
            all.push([&words[..at], &words[at + 1..]].concat());
        }
    }
    all.push(vec![FALLBACK.into()]);
    all
}
