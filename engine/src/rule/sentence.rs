//! The rule in words.

use std::fmt;

use super::format::{
    BUILT_IN_PARTS, Format, ISSUE, SLUG, TICKET, TYPE, USER, VERSION, part_in_words,
};
use super::lazy_regex::LazyRegex;
use super::names::Rule;
use super::re2;

/// The values that an example shows for a part, if its regex takes one.
const EXAMPLES: &[(&str, &[&str])] = &[
    (SLUG, &["add-login", "add_login", "login"]),
    (TICKET, &["ABC-123", "abc-123"]),
    (ISSUE, &["123"]),
    (USER, &["sam"]),
    (VERSION, &["1.2.0", "v1.2.0", "1.2"]),
];

impl Rule {
    /// What to tell an agent beside the rule, if a name has a part that it might make up.
    pub fn caution_for_agent(&self) -> Option<String> {
        let mut parts = self.distinct_parts();
        parts.retain(|part| ![TYPE, SLUG].contains(part));
        if parts.is_empty() {
            return None;
        }
        Some(format!(
            "Ask the user for the {} if you do not know it; never make one up.",
            one_of(parts.into_iter().map(part_in_words))
        ))
    }

    fn distinct_parts(&self) -> Vec<&str> {
        let mut parts = Vec::new();
        for part in self.formats().flat_map(Format::parts) {
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
        parts
    }

    /// A name that fits a format.
    fn example(&self, format: &Format, regex: &LazyRegex) -> Option<String> {
        let plain = format.filled(|part| self.example_of(part));
        let shortest = regex.shortest_name().map(String::from);
        let mut names = [plain].into_iter().chain(shortest);
        names.find(|name| regex.matches(name) && self.fault(&name.as_str().into()).is_none())
    }

    fn example_of(&self, part: &str) -> Option<&str> {
        if part == TYPE {
            return self.file().types.first().map(String::as_str);
        }
        let usual = EXAMPLES.iter().filter(|(name, _)| *name == part);
        let mut values = usual.flat_map(|(_, values)| values.iter().copied());
        let usual = values.find(|value| self.accepts(part, value));
        usual.or_else(|| self.regex_of(part).shortest_name())
    }

    /// What a part may be. An example says enough of a built-in one.
    fn description_of(&self, part: &str) -> Option<String> {
        let file = self.file();
        let is_built_in = BUILT_IN_PARTS.iter().any(|(name, _)| *name == part);
        let what = match part {
            TYPE => format!("is {}", one_of(&file.types)),
            SLUG if self.regex_of(SLUG).is_kebab_case() => "is kebab-case".into(),
            SLUG => format!("matches {}", on_one_line(&file.slug)),
            _ if is_built_in && !file.parts.contains_key(part) => return None,
            _ => format!("matches {}", on_one_line(&file.parts[part])),
        };
        Some(format!("{{{part}}} {what}"))
    }

    fn write_formats(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", one_of(self.formats()))?;
        let mut examples = Vec::new();
        for (format, regex) in self.formats_with_regexes() {
            examples.extend(self.example(format, regex));
        }
        if !examples.is_empty() {
            write!(f, ", such as {}", one_of(examples))?;
        }
        for part in self.distinct_parts() {
            if let Some(description) = self.description_of(part) {
                write!(f, "; {description}")?;
            }
        }
        if let Some(limit) = self.file().max_length {
            write!(f, "; at most {limit} characters in all")?;
        }
        Ok(())
    }

    fn write_type_and_slug(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file();
        let prefixes = file.types.iter().map(|kind| format!("{kind}/"));
        write!(f, "{}", one_of(prefixes))?;
        if self.regex_of(SLUG).is_kebab_case() {
            write!(f, " plus a kebab-case slug")?;
        } else {
            write!(f, " plus a slug that matches {}", on_one_line(&file.slug))?;
        }
        if let Some(limit) = file.max_length {
            write!(f, ", at most {limit} characters in all")?;
        }
        Ok(())
    }
}

/// The rule in one sentence.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Branch names are ")?;
        if self.has_own_formats() {
            self.write_formats(f)?;
        } else {
            self.write_type_and_slug(f)?;
        }
        write!(f, ".")
    }
}

/// `a, b or c`.
fn one_of(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    match items.as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// A regex without the line breaks and comments that `(?x)` allows.
fn on_one_line(regex: &str) -> String {
    if regex.contains('\n')
        && let Ok(parsed) = regex_syntax::parse(regex)
        && let Ok(compact) = re2::write(&parsed)
    {
        return compact;
    }
    regex.replace('\n', r"\n")
}
