//! Spelling a topic as a name that meets the rule and is free.

use std::collections::HashMap;

use anyhow::Result;

use super::draft::NameDraft;
use super::evidence::Evidence;
use super::slug::{self, LONGEST_SLUG, SlugContent};
use super::suggestion::{IncompleteName, Suggestion};
use super::topic::Topic;
use crate::name::{Availability, BranchName, Namespace};
use crate::rule::{Rule, SLUG};

/// Gives topics their names under one rule, no two the same. Every free name is found here.
pub(crate) struct Namer<'a> {
    rule: &'a Rule,
    /// The names that are spoken for, though no branch has them yet.
    pub(crate) handed_out: Namespace,
    /// Counting on from the last number used keeps many branches with one slug linear.
    numbers: HashMap<Topic, usize>,
}

/// What came of one draft with one type.
enum Attempt {
    /// This name, with this number in it.
    Free(BranchName, usize),
    /// Its name is taken, and the rule allows no number to tell another from it.
    Taken,
    /// Its names are local-only, or a branch has the name of their folder.
    Unusable,
    /// It makes no name that meets the rule.
    Unspellable,
}

impl<'a> Namer<'a> {
    pub(crate) fn new(rule: &'a Rule) -> Self {
        Self {
            rule,
            handed_out: Namespace::default(),
            numbers: HashMap::new(),
        }
    }

    /// The name that a topic would get if there were no branches.
    pub(crate) fn plain(rule: &Rule, topic: &Topic) -> Suggestion {
        let suggestion = Namer::new(rule).hand_out(topic, |_| Ok(Availability::Free));
        suggestion.expect("no repository is asked")
    }

    /// The first free one of `slug`, `slug-2`, `slug-3`... Where no name of the topic's type can
    /// be used, the rule's other types are tried.
    pub(crate) fn hand_out(
        &mut self,
        topic: &Topic,
        availability: impl Fn(&BranchName) -> Result<Availability>,
    ) -> Result<Suggestion> {
        let types = &self.rule.file().types;
        let first = self.numbers.get(topic).copied().unwrap_or(1);
        let (mut is_taken, mut is_unusable) = (false, false);
        for kind in topic.kind.iter().chain(types) {
            for draft in topic.drafts.iter().filter(|it| it.missing().is_empty()) {
                match self.first_free(draft, kind, first, &availability)? {
                    Attempt::Free(name, number) => {
                        self.handed_out.add(&name);
                        self.numbers.insert(topic.clone(), number);
                        return Ok(Suggestion::Name(name));
                    }
                    Attempt::Taken => is_taken = true,
                    Attempt::Unusable => is_unusable = true,
                    Attempt::Unspellable => {}
                }
            }
            if is_taken {
                break;
            }
        }
        if is_taken || is_unusable {
            return Ok(Suggestion::NoneFree);
        }
        let kind = topic.kind.as_ref().unwrap_or(&types[0]);
        let incomplete = topic.drafts.iter().find_map(|it| self.incomplete(it, kind));
        Ok(incomplete.map_or(Suggestion::NoneFree, Suggestion::Incomplete))
    }

    fn first_free(
        &self,
        draft: &NameDraft,
        kind: &str,
        mut number: usize,
        availability: impl Fn(&BranchName) -> Result<Availability>,
    ) -> Result<Attempt> {
        let Some(words) = self.shareable_words(draft, kind) else {
            return Ok(Attempt::Unusable);
        };
        loop {
            let mut suffixes = suffixes(number).into_iter();
            let name = match suffixes.find_map(|it| self.spell(draft, kind, &words, &it)) {
                Some(name) if self.rule.is_local_only(&name) => return Ok(Attempt::Unusable),
                Some(name) => name,
                None if number == 1 => return Ok(Attempt::Unspellable),
                None => return Ok(Attempt::Taken),
            };
            let found = match self.handed_out.availability(&name) {
                Availability::Free => availability(&name)?,
                taken => taken,
            };
            match found {
                Availability::Free => return Ok(Attempt::Free(name, number)),
                Availability::Taken => number += 1,
                Availability::UnderABranch => return Ok(Attempt::Unusable),
            }
        }
    }

    /// The words, less any that would make the name local-only, as `wip` may.
    fn shareable_words(&self, draft: &NameDraft, kind: &str) -> Option<Vec<String>> {
        let words = draft.words_under(kind);
        let is_local_only = |words: &[String]| {
            let name = self.spell(draft, kind, words, "");
            name.is_some_and(|name| self.rule.is_local_only(&name))
        };
        // The built-in globs cover no name that meets the rule.
        if self.rule.file().local_only.is_empty() || !is_local_only(words) {
            return Some(words.to_vec());
        }
        for at in 0..words.len() {
            let shorter = [&words[..at], &words[at + 1..]].concat();
            // A glob may want its word beside another, as `*-wip` does. Doubling finds that word out.
            if !is_local_only(&shorter) && !is_local_only(&[&shorter[..], &shorter].concat()) {
                return Some(shorter);
            }
        }
        (!is_local_only(&[])).then(Vec::new)
    }

    /// One name that meets the rule.
    fn spell(
        &self,
        draft: &NameDraft,
        kind: &str,
        words: &[String],
        suffix: &str,
    ) -> Option<BranchName> {
        let mut slug = String::new();
        if draft.has_slug() {
            let content = SlugContent {
                words,
                reference: draft.in_slug.as_deref(),
                suffix,
            };
            slug = slug::spell(self.rule.regex_of(SLUG), content, self.room(draft, kind))?;
        } else if !suffix.is_empty() {
            return None;
        }
        let name = BranchName::new(draft.write(kind, &slug));
        self.rule.fault(&name).is_none().then_some(name)
    }

    /// How many characters a name has left for its slug.
    fn room(&self, draft: &NameDraft, kind: &str) -> usize {
        let Some(limit) = self.rule.file().max_length else {
            return LONGEST_SLUG;
        };
        let others = draft.write(kind, "").chars().count();
        limit.saturating_sub(others).min(LONGEST_SLUG)
    }

    /// A draft with its missing parts marked. `None` if it lacks nothing but room.
    fn incomplete(&self, draft: &NameDraft, kind: &str) -> Option<IncompleteName> {
        let slugs = self.rule.regex_of(SLUG);
        let mut missing = draft.missing();
        let mut content = SlugContent {
            words: draft.words_under(kind),
            reference: draft.in_slug.as_deref(),
            suffix: "",
        };
        let spell = |content| {
            let within_the_limit = slug::spell(slugs, content, self.room(draft, kind));
            within_the_limit.or_else(|| slug::spell(slugs, content, LONGEST_SLUG))
        };
        let mut slug = spell(content);
        let demanded = slug::demanded_reference(slugs);
        if slug.is_none() && draft.has_slug() {
            let mut lacking = SLUG;
            if let Some((part, sample)) = &demanded {
                content.reference = Some(sample);
                if let Some(with_sample) = spell(content) {
                    slug = Some(with_a_mark(&with_sample, sample, part));
                    lacking = part;
                }
            }
            missing.push(lacking.into());
            missing.dedup();
        }
        let text = draft.write(kind, slug.as_deref().unwrap_or("<slug>"));
        (!missing.is_empty()).then_some(IncompleteName { text, missing })
    }
}

/// The name that a text would get if there were no branches.
pub fn plain_suggestion(rule: &Rule, text: &str, user: Option<&str>) -> Suggestion {
    let evidence = Evidence {
        text,
        user,
        ..Evidence::default()
    };
    Namer::plain(rule, &Topic::without_files(rule, &evidence))
}

/// A slug with `<part>` in place of the sample value at its start or its end.
fn with_a_mark(slug: &str, sample: &str, part: &str) -> String {
    match slug.strip_prefix(sample) {
        Some(after) => format!("<{part}>{after}"),
        None => format!("{}<{part}>", slug.strip_suffix(sample).unwrap_or(slug)),
    }
}

/// The ways to tell the nth name from the first: a number, then letters for a slug without digits.
fn suffixes(number: usize) -> Vec<String> {
    if number == 1 {
        return vec![String::new()];
    }
    vec![number.to_string(), in_letters(number)]
}

/// A number with `a` for each 0, `b` for each 1, and so on.
pub(super) fn in_letters(number: usize) -> String {
    let digits = number.to_string().into_bytes().into_iter();
    digits
        .map(|digit| char::from(digit - b'0' + b'a'))
        .collect()
}
