//! The rule as one regex in RE2's syntax.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result};
use regex_syntax::hir::{Hir, HirKind};

use crate::rule::builtin::BOT_NAMES;
use crate::rule::format::{Format, FormatPiece, SLUG, TYPE};
use crate::rule::glob::{self, Token};
use crate::rule::lazy_regex::without_outer_anchors;
use crate::rule::names::Rule;
use crate::rule::re2;
use crate::word::Word;

/// A regex that matches every name that `check` passes.
pub struct Exported {
    /// The regex, with its anchors.
    pub regex: String,
    /// Why it matches other names too. With no gaps it is exact.
    pub gaps: Vec<Gap>,
}

/// A part of the rule that would take a lookahead, which RE2 lacks.
#[derive(Debug, PartialEq, Eq)]
pub enum Gap {
    /// `max-length`, beside parts that cannot be made to count their characters.
    Length,
    /// This `local-only` glob, which takes names out of those that meet the rule.
    LocalOnly(String),
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length => write!(f, "the regex cannot check max-length for these names"),
            Self::LocalOnly(glob) => write!(f, "the regex cannot leave out local-only '{glob}'"),
        }?;
        write!(f, ", since the forge's regexes have no lookahead")
    }
}

/// The rule as a regex. It is an error if RE2 cannot say a format.
pub fn regex(rule: &Rule, exempt: &[String]) -> Result<Exported> {
    let mut parts = BTreeMap::new();
    for (part, regex) in rule.file().part_regexes() {
        parts.insert(part, without_outer_anchors(&regex_syntax::parse(&regex)?));
    }
    let mut choices = Vec::new();
    let mut gaps = Vec::new();
    for format in rule.formats() {
        // Types that leave the same room share a regex, since GitLab takes only a short one.
        let mut types_by_limit: BTreeMap<LengthLimit, Vec<Hir>> = BTreeMap::new();
        for kind in pushable_types(rule, format) {
            let kind = Hir::literal(kind.as_bytes());
            let limit = length_limit(rule, format, &regexes_of(format, &parts, &kind));
            types_by_limit.entry(limit).or_default().push(kind);
        }
        for (limit, types) in types_by_limit {
            let mut row = regexes_of(format, &parts, &Hir::alternation(types));
            match limit {
                LengthLimit::NoRoom => continue,
                LengthLimit::Counted { slug, room } => row[slug] = kebab_case_within(room)?,
                LengthLimit::Uncountable => gaps = vec![Gap::Length],
                LengthLimit::None => {}
            }
            let written = re2::write(&Hir::concat(row));
            choices
                .push(written.with_context(|| format!("the forge's regexes cannot say {format}"))?);
        }
    }
    for glob in &rule.file().local_only {
        if covers_a_matched_name(rule, glob) {
            gaps.push(Gap::LocalOnly(glob.clone()));
        }
    }
    for glob in exempt_globs(rule, exempt) {
        choices.push(re2::write(&glob::to_hir(glob))?);
    }
    Ok(Exported {
        regex: format!("^({})$", choices.join("|")),
        gaps,
    })
}

/// The globs of all names that pass without meeting the rule.
pub(super) fn exempt_globs<'a>(rule: &'a Rule, exempt: &'a [String]) -> Vec<&'a str> {
    let mut globs: Vec<&str> = rule.allowed().collect();
    for glob in exempt.iter().map(String::as_str).chain(BOT_NAMES.to_vec()) {
        if !globs.contains(&glob) {
            globs.push(glob);
        }
    }
    globs
}

/// A regex for each piece of a format, with `types` for its first `{type}`.
fn regexes_of(format: &Format, parts: &BTreeMap<String, Hir>, types: &Hir) -> Vec<Hir> {
    let mut types = Some(types);
    let regex_of = |piece: &FormatPiece| match piece {
        FormatPiece::Text(text) => Hir::literal(text.as_bytes()),
        FormatPiece::Part(part) if part == TYPE => types.take().unwrap_or(&parts[TYPE]).clone(),
        FormatPiece::Part(part) => parts[part].clone(),
    };
    format.pieces().iter().map(regex_of).collect()
}

/// The rule's types, but for any whose whole folder is local-only.
pub(super) fn pushable_types<'a>(rule: &'a Rule, format: &Format) -> Vec<&'a str> {
    let file = rule.file();
    let mut types = Vec::from_iter(file.types.iter().map(String::as_str));
    for glob in &file.local_only {
        types.retain(|&kind| covered_type(format, glob) != Some(kind));
    }
    types
}

/// `wip` for the glob `wip/*`, if a format starts with `{type}/`.
fn covered_type<'a>(format: &Format, glob: &'a str) -> Option<&'a str> {
    let prefix = glob.strip_suffix("/*")?;
    let is_one_folder = !prefix.contains(['/', '*', '?', '[', '\\']);
    (is_one_folder && format.to_string().starts_with("{type}/")).then_some(prefix)
}

/// Whether a `local-only` glob may cover a name that the regex matches.
fn covers_a_matched_name(rule: &Rule, glob: &str) -> bool {
    let names = widest_reading(glob);
    let mut formats = rule.formats_with_regexes().iter();
    formats.any(|(format, regex)| {
        covered_type(format, glob).is_none() && regex.can_complete(names.parts())
    })
}

/// A glob with any text in place of each wildcard.
fn widest_reading(glob: &str) -> Word {
    let mut word = Word::default();
    for token in glob::tokens(glob) {
        match token {
            Token::Literal(character) => word.push_known(character.to_string()),
            _ => word.push(&Word::unknown()),
        }
    }
    word
}

/// What `max-length` asks of a format with one type.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum LengthLimit {
    /// Nothing, since no such name is that long.
    None,
    NoRoom,
    /// That the piece at `slug` has at most `room` characters of kebab-case.
    Counted {
        slug: usize,
        room: usize,
    },
    Uncountable,
}

/// `row` has a regex for each of the format's pieces.
fn length_limit(rule: &Rule, format: &Format, row: &[Hir]) -> LengthLimit {
    let Some(mut room) = rule.file().max_length else {
        return LengthLimit::None;
    };
    let mut open = Vec::new();
    for (index, regex) in row.iter().enumerate() {
        let Some(text) = text_of(regex) else {
            open.push(index);
            continue;
        };
        match room.checked_sub(text.chars().count()) {
            Some(left) => room = left,
            None => return LengthLimit::NoRoom,
        }
    }
    let longest = open.iter().try_fold(0, |sum: usize, &index| {
        sum.checked_add(row[index].properties().maximum_len()?)
    });
    if longest.is_some_and(|longest| longest <= room) {
        return LengthLimit::None;
    }
    match open[..] {
        [slug] if is_countable_slug(rule, format, slug) => match room {
            0 => LengthLimit::NoRoom,
            _ if room > re2::MOST_REPEATS as usize => LengthLimit::Uncountable,
            _ => LengthLimit::Counted { slug, room },
        },
        _ => LengthLimit::Uncountable,
    }
}

/// The one text that a regex matches, if it is a literal.
fn text_of(regex: &Hir) -> Option<&str> {
    match regex.kind() {
        HirKind::Literal(literal) => str::from_utf8(&literal.0).ok(),
        _ => None,
    }
}

/// Whether a piece is a kebab-case slug that no letter, digit or `_` touches.
fn is_countable_slug(rule: &Rule, format: &Format, index: usize) -> bool {
    const GAPS: [char; 3] = ['/', '-', '.'];
    let (before, rest) = format.pieces().split_at(index);
    let is_clear_before = match before.last() {
        Some(FormatPiece::Text(text)) => text.ends_with(GAPS),
        other => other.is_none(),
    };
    let is_clear_after = match rest.get(1) {
        Some(FormatPiece::Text(text)) => text.starts_with(GAPS),
        other => other.is_none(),
    };
    let is_slug = matches!(&rest[0], FormatPiece::Part(part) if part == SLUG);
    is_slug && rule.regex_of(SLUG).is_kebab_case() && is_clear_before && is_clear_after
}

fn kebab_case_within(room: usize) -> Result<Hir> {
    // A dash between two word boundaries has a letter or digit on each side.
    let regex = format!(r"(?:[a-z0-9]|(?-u:\b-\b)){{1,{room}}}");
    Ok(regex_syntax::parse(&regex)?)
}
