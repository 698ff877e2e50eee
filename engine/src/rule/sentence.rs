//! The rule in words.

use std::fmt;

use super::format::{BUILT_IN_PARTS, Format, SLUG, TYPE, part_in_words};
use super::names::Rule;
use super::re2;
use crate::name::BranchName;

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

    /// A format with an everyday value for each part, if that is a name and is not too long.
    pub(super) fn usual_name(&self, format: &Format) -> Option<String> {
        let name = format.filled(|part| self.example_of(part));
        let is_whole = format.parts().all(|part| self.example_of(part).is_some());
        let is_valid = BranchName::from(name.as_str()).is_valid();
        (is_whole && is_valid && self.limit_exceeded_by(&name).is_none()).then_some(name)
    }

    fn example_of(&self, part: &str) -> Option<&str> {
        if part == TYPE {
            return Some(&self.file().types[0]);
        }
        let built_in = BUILT_IN_PARTS.iter().find(|(name, ..)| *name == part);
        let usual = built_in.map(|&(.., example)| example);
        if self.file().own_regex(part).is_none() {
            return usual;
        }
        let mut values = usual.into_iter().chain((part == SLUG).then_some("login"));
        let usual = values.find(|value| self.accepts(part, value));
        usual.or_else(|| self.regex_of(part).shortest_name())
    }

    /// Each format, with a good name that fits it.
    fn examples(&self) -> Vec<(&Format, Option<String>)> {
        let mut examples = Vec::new();
        for (format, regex) in self.formats_with_regexes() {
            let is_good = |name: &String| self.fault(&name.as_str().into()).is_none();
            let shortest = || regex.shortest_name().map(String::from).filter(is_good);
            examples.push((
                format,
                self.usual_name(format).filter(is_good).or_else(shortest),
            ));
        }
        examples
    }

    /// What the parts may be, where an example does not say enough, and how long a name may be.
    fn conditions(&self) -> Vec<String> {
        let file = self.file();
        let mut conditions = Vec::new();
        for part in self.distinct_parts() {
            let condition = match (part, file.own_regex(part)) {
                (_, Some(regex)) => format!("matches {}", on_one_line(regex)),
                (TYPE, None) => format!("is {}", one_of(&file.types)),
                (SLUG, None) => "is kebab-case".into(),
                (_, None) => continue,
            };
            conditions.push(format!("{{{part}}} {condition}"));
        }
        if let Some(limit) = file.max_length {
            conditions.push(format!("a name has at most {limit} characters"));
        }
        conditions
    }

    /// The rule for a person to read: as its sentence, but with a line for each of a team's formats.
    pub fn in_lines(&self) -> String {
        if !self.has_own_formats() {
            return self.to_string();
        }
        let mut lines = vec!["Branch names are".to_owned()];
        for (format, example) in self.examples() {
            let example = example.map(|name| format!(", such as {name}"));
            lines.push(format!("  {format}{}", example.unwrap_or_default()));
        }
        let conditions = self.conditions();
        if !conditions.is_empty() {
            lines.push("where".into());
            lines.extend(conditions.iter().map(|condition| format!("  {condition}")));
        }
        lines.join("\n")
    }

    fn write_formats(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", one_of(self.formats()))?;
        let examples = one_of(self.examples().into_iter().filter_map(|(_, name)| name));
        if !examples.is_empty() {
            write!(f, ", such as {examples}")?;
        }
        for condition in self.conditions() {
            write!(f, "; {condition}")?;
        }
        Ok(())
    }

    fn write_type_and_slug(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file();
        let prefixes = file.types.iter().map(|kind| format!("{kind}/"));
        write!(f, "{}", one_of(prefixes))?;
        match file.own_regex(SLUG) {
            None => write!(f, " plus a kebab-case slug")?,
            Some(regex) => write!(f, " plus a slug that matches {}", on_one_line(regex))?,
        }
        if let Some(limit) = file.max_length {
            write!(f, ", at most {limit} characters in all")?;
        }
        Ok(())
    }
}

/// The rule in one line.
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
