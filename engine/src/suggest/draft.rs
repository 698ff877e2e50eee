//! A name in the making: one format, filled from the evidence, and the words that are left for its slug.

use super::filling::{Filling, NameSlot};
use super::vocabulary::{is_marker, type_named};
use super::wording::Wording;
use super::words::words_of;
use crate::rule::{Rule, TYPE};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct NameDraft {
    pub(super) slots: Vec<NameSlot>,
    /// A ticket or an issue's number, for a rule that has it inside `slug`.
    pub(super) in_slug: Option<String>,
    /// Lower-case ASCII words.
    words: Vec<String>,
    /// The type that makes the first word needless, as `docs/` does in `docs-setup`.
    first_words_type: Option<String>,
    /// How much of the evidence the format uses.
    evidence: usize,
    /// Whether the text declares a type, and the format has a place for it.
    keeps_the_type: bool,
    /// Whether the name would say all that the text does. Only one with no slug may not.
    pub(super) is_faithful: bool,
}

impl NameDraft {
    /// `kind` is the branch's type, if it is known and no format with a `{type}` can be filled.
    pub(super) fn new(rule: &Rule, filling: Filling, kind: Option<&str>) -> Self {
        let wording = Wording::read(rule, &filling.rest);
        let has_type = filling.slots.contains(&NameSlot::Type);
        let values = filling
            .slots
            .iter()
            .filter(|it| matches!(it, NameSlot::Value(_)));
        let mut draft = Self {
            evidence: values.count() + usize::from(filling.in_slug.is_some()),
            slots: filling.slots,
            in_slug: filling.in_slug,
            words: wording.words.clone(),
            first_words_type: None,
            keeps_the_type: has_type && wording.declared.is_some(),
            is_faithful: true,
        };
        // A format such as `hotfix/{slug}` spells out what others leave to `{type}`.
        let own_words = draft.own_words();
        let mut opening = wording.prefixes.iter().chain(wording.first_word());
        let is_own = |word: &str| own_words.iter().any(|own| own == word);
        let is_asked_for =
            opening.any(|word| is_own(word) || word.strip_suffix('s').is_some_and(is_own));
        let names_the_type = |word: &String| kind.is_some() && type_named(rule, word) == kind;
        let is_implied = own_words.iter().any(names_the_type)
            && (draft.missing().is_empty() || !rule.has_part(TYPE));
        draft.evidence += usize::from(is_asked_for) + usize::from(is_implied);

        // A word that stands alone, as `hotfix` may, says more than a filler would.
        let is_lone = draft.words.len() == 1 && draft.has_slug() && draft.in_slug.is_none();
        if is_lone {
            return draft;
        }
        if draft.words.first().is_some_and(|it| is_own(it)) {
            draft.words.remove(0);
        } else if let Some(first) = wording.first_word()
            && (has_type || (is_implied && names_the_type(first)))
        {
            draft.leave_to_the_type(rule, first);
        }
        if draft.has_slug() {
            return draft;
        }
        // The `serde` of `serde/1.0.2` is a word that `release/{version}` would lose.
        let accounts_for_a_prefix = own_words.is_empty() || has_type || is_asked_for || is_implied;
        let loses_the_prefix = !wording.prefixes.is_empty() && !accounts_for_a_prefix;
        let loses_a_word = draft.words.iter().any(|word| !is_own(word));
        let says_something = has_type || draft.evidence > 0 || !draft.missing().is_empty();
        draft.is_faithful = says_something && !loses_a_word && !loses_the_prefix;
        draft
    }

    /// Drops the first word if it only says the type, as in `fix-login` but not `feature-flags`.
    fn leave_to_the_type(&mut self, rule: &Rule, first_word: &str) {
        let Some(kind) = type_named(rule, first_word) else {
            return;
        };
        if is_marker(first_word) || !self.has_slug() {
            self.words.remove(0);
        } else if kind.eq_ignore_ascii_case(first_word) {
            self.first_words_type = Some(kind.into());
        }
    }

    /// The words in the format's own text. A single letter, as in `v{version}`, is none.
    fn own_words(&self) -> Vec<String> {
        let mut words = Vec::new();
        for slot in &self.slots {
            if let NameSlot::Text(text) = slot {
                words.extend(words_of(text).into_iter().filter(|word| word.len() > 1));
            }
        }
        words
    }

    pub(super) fn has_type(&self) -> bool {
        self.slots.contains(&NameSlot::Type)
    }

    pub(super) fn has_slug(&self) -> bool {
        self.slots.contains(&NameSlot::Slug)
    }

    /// The parts that the evidence lacks.
    pub(super) fn missing(&self) -> Vec<String> {
        let mut missing = Vec::new();
        for slot in &self.slots {
            if let NameSlot::Missing(part) = slot
                && !missing.contains(part)
            {
                missing.push(part.clone());
            }
        }
        missing
    }

    /// The higher, the better: by the evidence that it uses, then by keeping the type, and then by
    /// needing no filler for a slug.
    pub(super) fn merit(&self) -> (usize, bool, bool) {
        let needs_no_slug = self.evidence > 0 && !self.has_slug();
        (self.evidence, self.keeps_the_type, needs_no_slug)
    }

    /// The words for the slug of a name of this type.
    pub(super) fn words_under(&self, kind: &str) -> &[String] {
        let needless = usize::from(self.first_words_type.as_deref() == Some(kind));
        &self.words[needless..]
    }

    /// The name, with `<part>` for each part that is missing.
    pub(super) fn write(&self, kind: &str, slug: &str) -> String {
        let mut name = String::new();
        for slot in &self.slots {
            match slot {
                NameSlot::Text(text) | NameSlot::Value(text) => name += text,
                NameSlot::Missing(part) => name += &format!("<{part}>"),
                NameSlot::Type => name += kind,
                NameSlot::Slug => name += slug,
            }
        }
        name
    }
}
