//! From a rule file to a rule, unless it has a value of the right shape that makes no sense.

use toml::de::{DeTable, DeValue};

use super::file::{BrokenRule, RuleFile, line_at, nearest};
use super::format::{BUILT_IN_PARTS, Format, FormatPiece, SLUG, TYPE};
use super::lazy_regex::{is_end, is_start, without_outer_anchors};
use super::names::Rule;
use crate::name::BranchName;
use crate::text::without_bom;

/// A name may be matched against each format in turn.
const MOST_FORMATS: usize = 100;

impl Rule {
    /// Reads a rule file. `origin` names it in errors.
    pub fn parse(bytes: &[u8], origin: &str) -> Result<Self, BrokenRule> {
        let file = RuleFile::parse(bytes, origin)?;
        let broken = |mistake: Mistake| mistake.in_file(bytes, origin);
        let formats = check(&file).map_err(broken)?;
        let rule = Self::new(file, formats);
        if rule.has_own_formats() {
            check_room(&rule).map_err(broken)?;
        }
        Ok(rule)
    }
}

/// A value that makes no sense.
struct Mistake {
    key: &'static str,
    /// The string in that key's list, or the key in its table.
    entry: String,
    cause: String,
}

fn mistake<T>(key: &'static str, entry: &str, cause: String) -> Result<T, Mistake> {
    Err(Mistake {
        key,
        entry: entry.into(),
        cause,
    })
}

impl Mistake {
    /// The error, with the line that it has in a file.
    fn in_file(self, bytes: &[u8], origin: &str) -> BrokenRule {
        let text = String::from_utf8_lossy(bytes);
        let text = without_bom(&text);
        BrokenRule {
            origin: origin.into(),
            line: self.offset_in(text).map(|offset| line_at(text, offset)),
            cause: self.cause,
        }
    }

    fn offset_in(&self, text: &str) -> Option<usize> {
        let table = DeTable::parse(text).ok()?.into_inner();
        let (key, value) = table.iter().find(|(key, _)| key.get_ref() == self.key)?;
        let entry = match value.get_ref() {
            DeValue::Array(items) => items
                .iter()
                .find(|item| item.get_ref().as_str() == Some(&self.entry))
                .map(|item| item.span()),
            DeValue::Table(entries) => entries
                .keys()
                .find(|key| *key.get_ref() == self.entry)
                .map(|key| key.span()),
            _ => None,
        };
        Some(entry.unwrap_or(key.span()).start)
    }
}

/// Checks a file, and returns its formats.
fn check(file: &RuleFile) -> Result<Vec<Format>, Mistake> {
    check_types(file)?;
    if let Some(cause) = file.own_regex(SLUG).and_then(|it| syntax_error(it)) {
        return mistake("slug", "", format!("`slug` is not a regex: {cause}"));
    }
    for (part, regex) in &file.parts {
        if part == TYPE || part == SLUG {
            let key = if part == TYPE { "types" } else { "slug" };
            let cause = format!("{{{part}}} is set by `{key}`, above the line `[parts]`");
            return mistake("parts", part, cause);
        }
        if let Some(cause) = syntax_error(regex) {
            let cause = format!("the part `{part}` is not a regex: {cause}");
            return mistake("parts", part, cause);
        }
    }
    if file.formats.is_empty() {
        return mistake("formats", "", "`formats` is empty".into());
    }
    if file.formats.len() > MOST_FORMATS {
        let cause = format!("`formats` is over the limit of {MOST_FORMATS} entries");
        return mistake("formats", "", cause);
    }
    let mut formats = Vec::new();
    for text in &file.formats {
        formats.push(check_format(file, text)?);
    }
    for part in file.parts.keys() {
        // A misspelt name would otherwise leave the built-in regex in force, unnoticed.
        if !is_built_in(part) && !formats.iter().any(|format| format.has_part(part)) {
            let cause = format!("`{part}` is in `[parts]`, but no format has {{{part}}}");
            return mistake("parts", part, cause);
        }
    }
    Ok(formats)
}

fn check_types(file: &RuleFile) -> Result<(), Mistake> {
    if file.types.is_empty() {
        return mistake("types", "", "`types` is empty".into());
    }
    for kind in &file.types {
        if kind.contains('/') || !BranchName::new(format!("{kind}/x")).is_valid() {
            let cause = format!("the type `{kind}` is not one word that git allows before a slash");
            return mistake("types", kind, cause);
        }
    }
    for (alias, kind) in &file.aliases {
        if !file.types.contains(kind) {
            let cause = format!("the alias `{alias}` stands for `{kind}`, which is not in `types`");
            return mistake("aliases", alias, cause);
        }
    }
    Ok(())
}

fn syntax_error(regex: &str) -> Option<String> {
    Some(match regex_syntax::parse(regex).err()? {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        error => error.to_string(),
    })
}

fn check_format(file: &RuleFile, text: &str) -> Result<Format, Mistake> {
    let Some(format) = Format::parse(text) else {
        let cause = format!("the format `{text}` has a brace with no partner");
        return mistake("formats", text, cause);
    };
    if format.is_type_and_slug() {
        return Ok(format);
    }
    for (index, piece) in format.pieces().iter().enumerate() {
        let FormatPiece::Part(part) = piece else {
            continue;
        };
        if part != TYPE && !is_built_in(part) && !file.parts.contains_key(part) {
            let nearest = nearest(part, file.part_regexes().keys()).unwrap_or_default();
            let cause = format!(
                "the format `{text}` has an unknown part, {{{part}}}; the nearest is \
                 {{{nearest}}}, and any other needs a regex in `[parts]`"
            );
            return mistake("formats", text, cause);
        }
        let (is_first, is_last) = (index == 0, index + 1 == format.pieces().len());
        if let Some(regex) = file.own_regex(part)
            && has_stray_anchor(regex, is_first, is_last)
        {
            let cause =
                format!("{{{part}}} has a `^` or `$` in its middle, which `{text}` cannot use");
            return mistake("formats", text, cause);
        }
    }
    Ok(format)
}

fn is_built_in(part: &str) -> bool {
    BUILT_IN_PARTS.iter().any(|(name, ..)| *name == part)
}

/// Whether an anchor inside a part's regex would mean an end of the whole name, not of the part.
fn has_stray_anchor(regex: &str, is_first: bool, is_last: bool) -> bool {
    if !["^", "$", r"\A", r"\z"].iter().any(|it| regex.contains(it)) {
        return false;
    }
    let Ok(parsed) = regex_syntax::parse(regex) else {
        return false;
    };
    let mut looks = without_outer_anchors(&parsed)
        .properties()
        .look_set()
        .iter();
    looks.any(|look| (is_start(look) && !is_first) || (is_end(look) && !is_last))
}

/// Checks that some name fits each format.
fn check_room(rule: &Rule) -> Result<(), Mistake> {
    for (format, regex) in rule.formats_with_regexes() {
        // Every hook reads the file, and this way it seldom has to compile a format.
        if rule.usual_name(format).is_some() {
            continue;
        }
        let text = format.to_string();
        let Some(shortest) = regex.shortest_name() else {
            let cause = format!("no name that git allows can fit the format `{text}`");
            return mistake("formats", &text, cause);
        };
        if let Some(limit) = rule.limit_exceeded_by(shortest) {
            let cause =
                format!("no name can fit the format `{text}` within `max-length = {limit}`");
            return mistake("formats", &text, cause);
        }
    }
    Ok(())
}
