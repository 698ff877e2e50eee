//! Writing a regex in RE2's syntax, which GitHub and GitLab read.
//!
//! The same text means other things there: `\w`, `\d` and `\b` know only ASCII, and there is no
//! `(?x)` and no class inside a class. So a regex is written out from its parsed form, in the few
//! constructs on which RE2 and Rust agree.

use anyhow::{Result, bail, ensure};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition};

use super::lazy_regex::{is_end, is_start, without_outer_anchors};

/// The most that RE2 repeats anything by a count, nested counts multiplied.
pub(super) const MOST_REPEATS: u32 = 1000;

/// The Unicode categories that are worth naming in a class, each before its parts.
const CATEGORIES: &[&str] = &[
    "L", "M", "N", "P", "S", "Z", "Lu", "Ll", "Lt", "Lm", "Lo", "Nd", "Nl", "Pc",
];

/// A class with no more ranges than this is written as they are.
const FEW_RANGES: usize = 12;

/// A class that has no character.
const NOTHING: &str = r"[^\x{0}-\x{10FFFF}]";

/// Text that can stand between `^` and `$`, and there matches just what `regex` matches whole. It
/// is an error if RE2 has no such text.
pub(super) fn write(regex: &Hir) -> Result<String> {
    let writer = Writer {
        is_ascii: is_ascii(regex),
    };
    writer.write(&without_outer_anchors(regex), 1)
}

/// The regex that matches just this text.
fn escape(text: &str) -> String {
    let escaped = text.chars().map(|c| escape_character(c, r"\.+*?()|[]{}^$"));
    escaped.collect()
}

struct Writer {
    /// Whether the whole regex matches only ASCII text.
    is_ascii: bool,
}

impl Writer {
    /// `repeats` is the product of the counts around the regex.
    fn write(&self, regex: &Hir, repeats: u32) -> Result<String> {
        Ok(match regex.kind() {
            HirKind::Empty => String::new(),
            HirKind::Literal(literal) => escape(str::from_utf8(&literal.0)?),
            HirKind::Class(class) => write_class(&as_unicode(class)),
            HirKind::Look(look) => self.write_look(*look)?.into(),
            HirKind::Capture(capture) => self.write(&capture.sub, repeats)?,
            HirKind::Repetition(repetition) => self.write_repetition(repetition, repeats)?,
            HirKind::Concat(parts) => self.write_sequence(parts, repeats)?,
            HirKind::Alternation(choices) => {
                let choices = choices.iter().map(|choice| self.write(choice, repeats));
                format!("({})", choices.collect::<Result<Vec<_>>>()?.join("|"))
            }
        })
    }

    fn write_sequence(&self, parts: &[Hir], repeats: u32) -> Result<String> {
        let mut text = String::new();
        for run in parts.chunk_by(|a, b| a == b && matches!(a.kind(), HirKind::Class(_))) {
            let part = self.write(&run[0], repeats)?;
            if run.len() > 1 && repeats == 1 && run.len() <= MOST_REPEATS as usize {
                text += &format!("{part}{{{}}}", run.len());
            } else {
                text += &part.repeat(run.len());
            }
        }
        Ok(text)
    }

    fn write_repetition(&self, repetition: &Repetition, repeats: u32) -> Result<String> {
        let Repetition { min, max, .. } = *repetition;
        let inside = repeats.saturating_mul(max.unwrap_or(min).max(1));
        ensure!(
            inside <= MOST_REPEATS,
            "RE2 repeats nothing more than {MOST_REPEATS} times by a count"
        );
        let mut text = self.write(&repetition.sub, inside)?;
        let is_one_piece = match repetition.sub.kind() {
            HirKind::Class(_) | HirKind::Alternation(_) => true,
            _ => text.chars().count() == 1 && text != "$",
        };
        if !is_one_piece {
            text = format!("({text})");
        }
        Ok(match (min, max) {
            (0, None) => format!("{text}*"),
            (1, None) => format!("{text}+"),
            (0, Some(1)) => format!("{text}?"),
            (min, None) => format!("{text}{{{min},}}"),
            (min, Some(max)) if min == max => format!("{text}{{{min}}}"),
            (min, Some(max)) => format!("{text}{{{min},{max}}}"),
        })
    }

    /// A name is one line, so the anchors of lines are those of the text.
    fn write_look(&self, look: Look) -> Result<&'static str> {
        match look {
            _ if is_start(look) => {
                bail!("a `^` in the middle of a part would there mean the start of the whole name")
            }
            _ if is_end(look) => Ok("$"),
            Look::WordAscii => Ok(r"\b"),
            Look::WordAsciiNegate => Ok(r"\B"),
            Look::WordUnicode if self.is_ascii => Ok(r"\b"),
            Look::WordUnicodeNegate if self.is_ascii => Ok(r"\B"),
            Look::WordUnicode | Look::WordUnicodeNegate => {
                bail!(r"RE2's `\b` knows only ASCII letters, and the format takes others too")
            }
            _ => bail!("RE2 cannot tell the start of a word from its end"),
        }
    }
}

fn is_ascii(regex: &Hir) -> bool {
    match regex.kind() {
        HirKind::Literal(literal) => literal.0.is_ascii(),
        HirKind::Class(class) => as_unicode(class).is_ascii(),
        other => other.subs().iter().all(is_ascii),
    }
}

fn as_unicode(class: &Class) -> ClassUnicode {
    match class {
        Class::Unicode(class) => class.clone(),
        Class::Bytes(class) => class
            .to_unicode_class()
            .expect("the parser takes no class of bytes that are not text"),
    }
}

fn write_class(class: &ClassUnicode) -> String {
    let mut others = class.clone();
    others.negate();
    if class.ranges().is_empty() {
        return NOTHING.into();
    }
    if others.iter().all(|r| (r.start(), r.end()) == ('\n', '\n')) {
        return ".".into();
    }
    let (plain, negated) = (members_of(class), members_of(&others));
    if plain.len() <= negated.len() {
        format!("[{plain}]")
    } else {
        format!("[^{negated}]")
    }
}

/// What to write between a class's brackets: the categories that it holds, then the other ranges.
fn members_of(class: &ClassUnicode) -> String {
    let mut text = String::new();
    let mut left = class.clone();
    for name in CATEGORIES {
        if left.ranges().len() <= FEW_RANGES {
            break;
        }
        let written = format!(r"\p{{{name}}}");
        let parsed = regex_syntax::parse(&written).expect("the category exists");
        if let HirKind::Class(Class::Unicode(category)) = parsed.kind() {
            let mut missing = category.clone();
            missing.difference(&left);
            if missing.ranges().is_empty() {
                left.difference(category);
                text += &written;
            }
        }
    }
    text.extend(left.iter().map(write_range));
    text
}

fn write_range(range: &ClassUnicodeRange) -> String {
    let escape = |character| escape_character(character, r"\[]^-&~");
    if range.start() == range.end() {
        return escape(range.start());
    }
    format!("{}-{}", escape(range.start()), escape(range.end()))
}

/// What may be invisible is written by its number, so that the regex survives being pasted.
fn escape_character(character: char, special: &str) -> String {
    if special.contains(character) {
        format!(r"\{character}")
    } else if character.is_ascii_graphic() || character.is_lowercase() || character.is_uppercase() {
        character.into()
    } else {
        format!(r"\x{{{:X}}}", u32::from(character))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(regex: &str) -> Result<String> {
        write(&regex_syntax::parse(regex).unwrap())
    }

    #[test]
    fn flags_anchors_and_rusts_own_syntax_are_resolved() {
        for (regex, expected) in [
            ("[a-z0-9]+(-[a-z0-9]+)*", "[0-9a-z]+(-[0-9a-z]+)*"),
            ("(?x) a{2,} # comment", "a{2,}"),
            (r"(?i)\Aab\z", "[Aa][Bb]"),
            ("^ab$|^(?<name>cd)+?", "(ab|(cd)+)"),
            ("[a-f&&[^c]][^/]", "[a-bd-f][^/]"),
            (r"\d\D(?-u:\d)é", r"[\p{Nd}][^\p{Nd}][0-9]é"),
            (r"ab\b\.x{0}", r"ab\b\."),
        ] {
            assert_eq!(written(regex).unwrap(), expected);
        }
    }

    #[test]
    fn what_re2_cannot_say_is_an_error() {
        for (regex, cause) in [
            ("((^|-)[a-z]+)+", "`^` in the middle"),
            (r"\w+\b", "only ASCII"),
            (r"\<a", "start of a word"),
            ("(a{1,40}-){30}", "1000 times"),
        ] {
            let error = written(regex).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
