//! Spelling words as a slug that the rule accepts.
//!
//! Nothing is bent to fit a custom `slug`. The usual spellings are tried in turn, with any ticket in
//! the usual places, and the first that its regex accepts is taken.

use super::references::{self, is_key_and_number};
use crate::rule::{ISSUE, LazyRegex, TICKET};

/// Slugs are cut here even with no `max-length`, since each part of a name is a file's name.
pub(super) const LONGEST_SLUG: usize = 200;

/// The slug for text with no usable word.
const FALLBACK: &str = "work";

/// Where a ticket, `T`, may stand beside the words, `W`.
const PLACES: [&str; 5] = ["T-W", "T/W", "T_W", "W-T", "T"];

/// A way to write words: what stands between two, and from which on they have a capital.
type Style = (&'static str, usize);

const NO_CAPITAL: usize = usize::MAX;

/// `add-login`, `add_login`, `add.login` and `Add-Login`.
const SEPARATED: &[Style] = &[
    ("-", NO_CAPITAL),
    ("_", NO_CAPITAL),
    (".", NO_CAPITAL),
    ("-", 0),
];

/// `addLogin`, `AddLogin` and `addlogin`.
const JOINED: &[Style] = &[("", 1), ("", 0), ("", NO_CAPITAL)];

/// What a slug is to say.
#[derive(Clone, Copy)]
pub(super) struct SlugContent<'a> {
    pub(super) words: &'a [String],
    /// A ticket or an issue's number, for a rule that has it inside `slug`.
    pub(super) reference: Option<&'a str>,
    /// What tells this name from one that is taken. It may be empty.
    pub(super) suffix: &'a str,
}

/// The slug, in at most `room` characters.
pub(super) fn spell(slugs: &LazyRegex, content: SlugContent<'_>, room: usize) -> Option<String> {
    let alone = content.reference.filter(|reference| {
        content.suffix.is_empty() && reference.len() <= room && slugs.matches(reference)
    });
    if content.words.is_empty() {
        let words = &[FALLBACK.into()];
        let with_fallback = || spell(slugs, SlugContent { words, ..content }, room);
        return alone.map(String::from).or_else(with_fallback);
    }
    let Some(reference) = content.reference else {
        if demanded_reference(slugs).is_none() {
            return spell_in_place(slugs, content, room, &|words| words);
        }
        // Cutting or numbering such words could make a ticket of them.
        let mut slug = content.words.join("-");
        if !slugs.matches(&slug) {
            return None;
        }
        if !content.suffix.is_empty() {
            slug = format!("{slug}-{}", content.suffix);
        }
        return (slug.len() <= room && slugs.matches(&slug)).then_some(slug);
    };
    PLACES.into_iter().find_map(|place| {
        let Some((before, after)) = place.split_once('W') else {
            return alone.map(String::from);
        };
        let [before, after] = [before, after].map(|side| side.replace('T', reference));
        let room = room.checked_sub(before.len() + after.len())?;
        spell_in_place(slugs, content, room, &|words| {
            format!("{before}{words}{after}")
        })
    })
}

/// Whether a slug can have this ticket or number in it.
pub(super) fn takes_reference(slugs: &LazyRegex, reference: &str) -> bool {
    let words = ["add", "login", "page"].map(String::from);
    let content = SlugContent {
        words: &words,
        reference: Some(reference),
        suffix: "",
    };
    spell(slugs, content, LONGEST_SLUG).is_some()
}

/// The part that every slug must have in it, with a value that would do.
pub(super) fn demanded_reference(slugs: &LazyRegex) -> Option<(&'static str, String)> {
    if slugs.is_kebab_case() {
        return None;
    }
    let shortest = slugs.shortest_name()?;
    let first_that = |is_one: fn(&str) -> bool| {
        let found = references::stretches(shortest, is_one);
        found.into_iter().next().map(|mention| mention.value)
    };
    if let Some(ticket) = first_that(is_key_and_number) {
        return Some((TICKET, ticket));
    }
    let number = first_that(|text| text.bytes().all(|byte| byte.is_ascii_digit()))?;
    Some((ISSUE, number))
}

/// As many words as the regex accepts, in the first style that it does, once `place` has put them
/// beside any ticket.
fn spell_in_place(
    slugs: &LazyRegex,
    content: SlugContent<'_>,
    room: usize,
    place: &dyn Fn(String) -> String,
) -> Option<String> {
    let words = fit(content.words, content.suffix, room);
    for (styles, fewest) in [(SEPARATED, 2), (JOINED, 1)] {
        for count in (1..=words.len()).rev() {
            for mut phrase in [words[..count].to_vec(), without_digits(&words[..count])] {
                if !phrase.is_empty() && !content.suffix.is_empty() {
                    phrase.push(content.suffix.into());
                }
                if phrase.len() < fewest {
                    continue;
                }
                let mut spellings = styles.iter().map(|&style| place(write(&phrase, style)));
                if let Some(slug) = spellings.find(|slug| slugs.matches(slug)) {
                    return Some(slug);
                }
            }
        }
    }
    None
}

/// As many whole words as fit in `room` characters beside the suffix, or else the start of the first.
fn fit(words: &[String], suffix: &str, mut room: usize) -> Vec<String> {
    if !suffix.is_empty() {
        room = room.saturating_sub("-".len() + suffix.len());
    }
    let mut slug = words.join("-");
    if slug.len() > room {
        slug.truncate(slug[..=room].rfind('-').unwrap_or(room));
    }
    slug.split_terminator('-').map(String::from).collect()
}

fn without_digits(words: &[String]) -> Vec<String> {
    let letters = words
        .iter()
        .map(|word| word.replace(|c: char| c.is_ascii_digit(), ""));
    letters.filter(|word| !word.is_empty()).collect()
}

fn write(words: &[String], (separator, first_capital): Style) -> String {
    let mut words = words.to_vec();
    for word in words.iter_mut().skip(first_capital) {
        word[..1].make_ascii_uppercase();
    }
    words.join(separator)
}
