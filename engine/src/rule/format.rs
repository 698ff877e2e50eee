//! One shape that a name may have, such as `{type}/{ticket}-{slug}`, and the parts that are built in.

use std::fmt;

pub(crate) const TYPE: &str = "type";
pub(crate) const SLUG: &str = "slug";
pub(crate) const TICKET: &str = "ticket";
pub(crate) const ISSUE: &str = "issue";
pub(crate) const USER: &str = "user";
pub(crate) const VERSION: &str = "version";

/// The default format.
pub(super) const TYPE_AND_SLUG: &str = "{type}/{slug}";

/// The default slug.
pub(super) const KEBAB_CASE: &str = "[a-z0-9]+(-[a-z0-9]+)*";

/// The parts that have a regex unless the rule file gives another, each with a value that it takes.
pub(super) const BUILT_IN_PARTS: [(&str, &str, &str); 5] = [
    (SLUG, KEBAB_CASE, "add-login"),
    (TICKET, "[A-Z][A-Z0-9]+-[0-9]+", "ABC-123"),
    (ISSUE, "[0-9]+", "123"),
    (USER, "[A-Za-z0-9][A-Za-z0-9-]*", "sam"),
    (VERSION, r"[0-9]+\.[0-9]+\.[0-9]+", "1.2.0"),
];

/// What a sentence calls a part.
pub(crate) fn part_in_words(part: &str) -> &str {
    match part {
        ISSUE => "issue number",
        USER => "user name",
        _ => part,
    }
}

/// One entry of `formats`.
#[derive(Debug)]
pub(crate) struct Format(Vec<FormatPiece>);

/// A stretch of a [`Format`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FormatPiece {
    /// Text that stands for itself.
    Text(String),
    /// The name between two braces.
    Part(String),
}

impl Format {
    /// `None` if a brace lacks its partner.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut pieces = Vec::new();
        for (index, stretch) in text.split('{').enumerate() {
            let mut fixed = stretch;
            if index > 0 {
                let (part, after) = stretch.split_once('}')?;
                pieces.push(FormatPiece::Part(part.into()));
                fixed = after;
            }
            if fixed.contains('}') {
                return None;
            }
            if !fixed.is_empty() {
                pieces.push(FormatPiece::Text(fixed.into()));
            }
        }
        Some(Self(pieces))
    }

    pub(crate) fn pieces(&self) -> &[FormatPiece] {
        &self.0
    }

    /// The names of its parts, in order.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            FormatPiece::Part(part) => Some(part.as_str()),
            FormatPiece::Text(_) => None,
        })
    }

    pub(crate) fn has_part(&self, part: &str) -> bool {
        self.parts().any(|own| own == part)
    }

    pub(crate) fn is_type_and_slug(&self) -> bool {
        matches!(
            self.pieces(),
            [FormatPiece::Part(first), FormatPiece::Text(between), FormatPiece::Part(last)]
                if first == TYPE && between == "/" && last == SLUG
        )
    }

    /// The format with the values that are known in place of their parts.
    pub(super) fn filled<'a>(&self, value_of: impl Fn(&str) -> Option<&'a str>) -> String {
        let mut filled = String::new();
        for piece in &self.0 {
            match piece {
                FormatPiece::Text(text) => filled += text,
                FormatPiece::Part(part) => match value_of(part) {
                    Some(value) => filled += value,
                    None => filled += &format!("{{{part}}}"),
                },
            }
        }
        filled
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.filled(|_| None))
    }
}
