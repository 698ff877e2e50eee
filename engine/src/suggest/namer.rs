//! Spelling a topic as a name that meets the rule and is free.

use std::cell::OnceCell;
use std::collections::HashSet;

use anyhow::Result;

use super::nearest::{Match, nearest};
use super::suggestion::{IncompleteName, Suggestion};
use super::topic::{Topic, phrasings, shortenings};
use crate::name::{Availability, BranchName};
use crate::rule::{Language, Rule};

/// Slugs are cut here even with no `max-length`, since each part of a name is a file's name.
const LONGEST_SLUG: usize = 200;

/// How many numbered names in a row may be of no use before a type is taken to have no more.
const PATIENCE: usize = 64;

/// A name that meets the rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Spelling {
    pub(crate) name: BranchName,
    /// Whether the rule demands something that the text lacks, so that the name holds a stand-in
    /// such as the ticket key `X-0`. Such a name may be shown, but never given to a branch.
    pub(crate) has_placeholder: bool,
}

/// Spells topics as names under one rule.
pub(crate) struct Namer<'a> {
    rule: &'a Rule,
    slugs: OnceCell<Option<Language>>,
}

impl<'a> Namer<'a> {
    pub(crate) fn new(rule: &'a Rule) -> Self {
        Self {
            rule,
            slugs: OnceCell::new(),
        }
    }

    /// The first free one of `slug`, `slug-2`, `slug-3`..., counting from `number`.
    pub(crate) fn suggest(
        &self,
        topic: &Topic,
        number: &mut usize,
        availability: impl Fn(&BranchName) -> Result<Availability>,
    ) -> Result<Suggestion> {
        Ok(match self.suggestion(topic, number, availability)? {
            Some(spelt) if spelt.has_placeholder => Suggestion::Incomplete(IncompleteName {
                text: spelt.name.to_string().replace("X-0", "<ticket>"),
                missing: vec!["ticket".into()],
            }),
            Some(spelt) => Suggestion::Name(spelt.name),
            None => Suggestion::NoneFree,
        })
    }

    /// The name of [`Self::suggestion`], with a placeholder or without.
    pub(crate) fn free_name(
        &self,
        topic: &Topic,
        number: &mut usize,
        availability: impl Fn(&BranchName) -> Result<Availability>,
    ) -> Result<Option<BranchName>> {
        let suggestion = self.suggestion(topic, number, availability)?;
        Ok(suggestion.map(|suggestion| suggestion.name))
    }

    /// The first free one of `slug`, `slug-2`, `slug-3`..., counting from `number`, which is left
    /// at the one used. Where the topic's type has no free name, the rule's other types are tried.
    pub(crate) fn suggestion(
        &self,
        topic: &Topic,
        number: &mut usize,
        availability: impl Fn(&BranchName) -> Result<Availability>,
    ) -> Result<Option<Spelling>> {
        let first = *number;
        for kind in topic.kind.iter().chain(&self.rule.file().types) {
            *number = first;
            if let Some(words) = self.shareable_words(kind, topic)
                && let Some(found) = self.first_free(kind, &words, number, &availability)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The topic's words, less any that would make the name local-only, as `wip` may.
    fn shareable_words(&self, kind: &str, topic: &Topic) -> Option<Vec<String>> {
        let words = topic.words_under(kind);
        let is_local_only = |words: &[String]| {
            let spelt = self.spell(kind, words, "");
            spelt.is_some_and(|spelt| self.rule.is_local_only(&spelt.name))
        };
        // The built-in globs cover no name that meets the rule.
        if self.rule.file().local_only.is_empty() || !is_local_only(&words) {
            return Some(words);
        }
        let mut shorter = shortenings(&words).into_iter();
        // A glob may want its word beside another, as `*-wip` does. Doubling finds that word out.
        shorter.find(|words| !is_local_only(words) && !is_local_only(&[&words[..], words].concat()))
    }

    fn first_free(
        &self,
        kind: &str,
        words: &[String],
        number: &mut usize,
        availability: impl Fn(&BranchName) -> Result<Availability>,
    ) -> Result<Option<Spelling>> {
        // A custom slug may spell two numbers alike.
        let mut tried = HashSet::new();
        let mut misses = 0;
        while misses < PATIENCE {
            let untried = suffixes(*number)
                .into_iter()
                .filter_map(|suffix| self.spell(kind, words, &suffix))
                .find(|spelt| tried.insert(spelt.name.clone()));
            match untried {
                None if tried.is_empty() => break,
                None => misses += 1,
                Some(spelt) if self.rule.is_local_only(&spelt.name) => misses += 1,
                Some(spelt) => match availability(&spelt.name)? {
                    Availability::Free => return Ok(Some(spelt)),
                    Availability::Taken => misses = 0,
                    Availability::UnderABranch => break,
                },
            }
            *number += 1;
        }
        Ok(None)
    }

    /// Spells one name, giving up words and then letters from the end until it is short enough.
    fn spell(&self, kind: &str, words: &[String], suffix: &str) -> Option<Spelling> {
        let limit = self.rule.file().max_length.unwrap_or(usize::MAX);
        let phrasings = phrasings(words);
        let mut room = room_for_a_slug(self.rule, kind);
        loop {
            let wanted = phrasings.iter().map(|words| fit(words, suffix, room));
            let found = self.nearest_slug(wanted.collect())?;
            let text = format!("{kind}/{}", found.slug);
            let name = BranchName::from(text.as_str());
            if self.rule.fault(&name).is_none() {
                return Some(Spelling {
                    name,
                    has_placeholder: found.has_placeholder,
                });
            }
            if room == 0 {
                return None;
            }
            let excess = text.chars().count().saturating_sub(limit).max(1);
            room = room.min(text.len()).saturating_sub(excess);
        }
    }

    fn nearest_slug(&self, phrasings: Vec<String>) -> Option<Match> {
        for slug in &phrasings {
            if !slug.is_empty() && self.rule.is_slug(slug) {
                return Some(Match {
                    slug: slug.clone(),
                    cost: 0,
                    has_placeholder: false,
                });
            }
        }
        let build = || Language::ascii(&self.rule.file().slug);
        let slugs = self.slugs.get_or_init(build).as_ref()?;
        phrasings
            .iter()
            .filter_map(|wanted| nearest(slugs, wanted))
            .min_by_key(|found| found.cost)
    }
}

/// How many characters a name of this type has left for its slug.
pub(super) fn room_for_a_slug(rule: &Rule, kind: &str) -> usize {
    let limit = rule.file().max_length.unwrap_or(usize::MAX);
    let before_the_slug = kind.chars().count() + "/".len();
    limit.saturating_sub(before_the_slug).min(LONGEST_SLUG)
}

/// The ways to tell the nth name from the first: a number, then letters for a slug without digits.
fn suffixes(number: usize) -> Vec<String> {
    if number == 1 {
        return vec![String::new()];
    }
    let digits = number.to_string();
    let letters = digits
        .bytes()
        .map(|digit| char::from(digit - b'0' + b'a'))
        .collect();
    vec![digits, letters]
}

/// As many whole words as fit in `room` characters beside the suffix, or else the start of the first.
pub(super) fn fit(words: &[String], suffix: &str, mut room: usize) -> String {
    if !suffix.is_empty() {
        room = room.saturating_sub("-".len() + suffix.len());
    }
    let mut slug = words.join("-");
    if slug.len() > room {
        slug.truncate(slug[..=room].rfind('-').unwrap_or(room));
    }
    if !slug.is_empty() && !suffix.is_empty() {
        slug.push('-');
    }
    slug + suffix
}
