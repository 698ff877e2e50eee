//! One argument of a command, which may be read before the command runs.

#[cfg(test)]
pub(crate) mod tests;

use std::ffi::{OsStr, OsString};
use std::fmt;

use gix::bstr::{BStr, BString, ByteSlice};

use crate::platform;
use crate::text::write_escaped;

/// An argument of which parts may be unknown, such as the output of `$(date)`.
///
/// No known part is empty, and no two stand side by side.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word(Vec<Segment>);

/// A stretch of a [`Word`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    /// These bytes.
    Known(BString),
    /// Any text, which only running the command would tell.
    Unknown {
        /// How the command spells it, such as `${N}`; empty if it has no spelling of its own.
        source: String,
        /// How it was spelt where it was computed. Parts of one origin hold the same text.
        origin: String,
    },
}

impl Word {
    /// A word of which nothing is known.
    pub fn unknown() -> Self {
        Self::computed_by("")
    }

    /// A word of which only its spelling in the command is known.
    pub fn computed_by(source: &str) -> Self {
        Self(vec![Segment::Unknown {
            source: source.into(),
            origin: source.into(),
        }])
    }

    /// The words, with a separator between each two.
    pub fn join<'a>(words: impl IntoIterator<Item = &'a Self>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, word) in words.into_iter().enumerate() {
            if index > 0 {
                joined.push_known(separator);
            }
            joined.push(word);
        }
        joined
    }

    /// The same value under another spelling, as when a variable passes it on. A word with any
    /// known text stays as it is.
    pub fn respelt(mut self, spelling: &str) -> Self {
        if let [Segment::Unknown { source, .. }] = self.0.as_mut_slice() {
            *source = spelling.into();
        }
        self
    }

    /// The word with each unknown part spelt as at its origin, so that equal values compare equal.
    pub fn as_first_spelt(&self) -> Self {
        let mut word = self.clone();
        for part in &mut word.0 {
            if let Segment::Unknown { source, origin } = part {
                source.clone_from(origin);
            }
        }
        word
    }

    /// The word as the command spells it, with `…` for an unknown part that has no spelling.
    pub fn spelling(&self) -> String {
        let mut text = String::new();
        for (index, part) in self.0.iter().enumerate() {
            match (part, self.0.get(index + 1)) {
                (Segment::Known(known), _) => text.push_str(&known.to_str_lossy()),
                (Segment::Unknown { source, .. }, _) if source.is_empty() => text.push('…'),
                (Segment::Unknown { source, .. }, Some(Segment::Known(next)))
                    if would_run_into(source, next) =>
                {
                    text.push_str(&format!("${{{}}}", &source[1..]));
                }
                (Segment::Unknown { source, .. }, _) => text.push_str(source),
            }
        }
        text
    }

    /// About how many bytes of memory it takes.
    pub fn size(&self) -> usize {
        let mut size = size_of::<Self>() + size_of_val(self.0.as_slice());
        for part in &self.0 {
            size += match part {
                Segment::Known(text) => text.len(),
                Segment::Unknown { source, origin } => source.len() + origin.len(),
            };
        }
        size
    }

    /// Its parts, in order.
    pub fn parts(&self) -> &[Segment] {
        &self.0
    }

    /// Its bytes, if all of it is known.
    pub fn known(&self) -> Option<&BStr> {
        match self.0.as_slice() {
            [] => Some(BStr::new("")),
            [Segment::Known(text)] => Some(text.as_bstr()),
            _ => None,
        }
    }

    /// Its text, if all of it is known and is UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        self.known()?.to_str().ok()
    }

    /// The argument that a program would get, if all of it is known.
    pub fn to_os_string(&self) -> Option<OsString> {
        self.known().map(platform::os_string)
    }

    /// Whether it is known to be empty.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it is one unknown part and nothing else.
    pub fn is_wholly_unknown(&self) -> bool {
        matches!(self.0.as_slice(), [Segment::Unknown { .. }])
    }

    /// Whether its first part is unknown.
    pub fn starts_unknown(&self) -> bool {
        matches!(self.0.first(), Some(Segment::Unknown { .. }))
    }

    /// Appends known text.
    pub fn push_known(&mut self, more: impl AsRef<[u8]>) {
        let more = more.as_ref();
        if let Some(Segment::Known(text)) = self.0.last_mut() {
            text.extend_from_slice(more);
        } else if !more.is_empty() {
            // Most words have one part, and a vector would make room for four.
            if self.0.is_empty() {
                self.0.reserve_exact(1);
            }
            self.0.push(Segment::Known(more.into()));
        }
    }

    /// Appends another word.
    pub fn push(&mut self, more: &Self) {
        self.push_parts(&more.0);
    }

    /// Whether it is known to start with this text.
    pub fn starts_with(&self, prefix: &str) -> bool {
        self.known_start().starts_with(prefix.as_bytes())
    }

    /// Whether a known part holds this text.
    pub fn contains(&self, text: &str) -> bool {
        self.0
            .iter()
            .any(|part| matches!(part, Segment::Known(known) if known.contains_str(text)))
    }

    /// The bytes before its first unknown part.
    pub fn known_start(&self) -> &BStr {
        match self.0.first() {
            Some(Segment::Known(text)) => text.as_bstr(),
            _ => BStr::new(""),
        }
    }

    /// The rest of the word, if it is known to start with this text.
    pub fn strip_prefix(&self, prefix: &str) -> Option<Self> {
        if !self.starts_with(prefix) {
            return None;
        }
        Some(self.after(prefix.len()))
    }

    /// What follows the first bytes of [`Self::known_start`].
    pub(crate) fn after(&self, length: usize) -> Self {
        let (_, rest) = self.cut(0, 0, length);
        rest
    }

    /// The start of the word, if it is known to end with this text.
    pub fn strip_suffix(&self, suffix: &str) -> Option<Self> {
        let Segment::Known(last) = self.0.last()? else {
            return None;
        };
        let length = last.strip_suffix(suffix.as_bytes())?.len();
        let (start, _) = self.cut(self.0.len() - 1, length, suffix.len());
        Some(start)
    }

    /// What comes before and after the first known occurrence of a separator.
    pub fn split_once(&self, separator: &str) -> Option<(Self, Self)> {
        for (index, part) in self.0.iter().enumerate() {
            if let Segment::Known(text) = part
                && let Some(at) = text.find(separator)
            {
                return Some(self.cut(index, at, separator.len()));
            }
        }
        None
    }

    /// What comes before and after the last known occurrence of a separator.
    pub fn rsplit_once(&self, separator: &str) -> Option<(Self, Self)> {
        for (index, part) in self.0.iter().enumerate().rev() {
            if let Segment::Known(text) = part
                && let Some(at) = text.rfind(separator)
            {
                return Some(self.cut(index, at, separator.len()));
            }
        }
        None
    }

    /// The last component of a path: `b` for `a/b`, `a/b/` and `a\b`.
    pub fn file_name(&self) -> Self {
        let mut name = self.clone();
        while let Some(shorter) = name.strip_suffix("/").or_else(|| name.strip_suffix("\\")) {
            name = shorter;
        }
        for separator in ["/", "\\"] {
            if let Some((_, after)) = name.rsplit_once(separator) {
                name = after;
            }
        }
        name
    }

    /// The word with each known occurrence of a text replaced.
    pub fn replace(&self, old: &str, new: &Self) -> Self {
        let mut replaced = Self::default();
        for part in &self.0 {
            let Segment::Known(text) = part else {
                replaced.0.push(part.clone());
                continue;
            };
            for (index, between) in text.split_str(old).enumerate() {
                if index > 0 {
                    replaced.push(new);
                }
                replaced.push_known(between);
            }
        }
        replaced
    }

    /// The two words that are left when `length` bytes are cut from a known part.
    fn cut(&self, index: usize, at: usize, length: usize) -> (Self, Self) {
        let Some(Segment::Known(text)) = self.0.get(index) else {
            return (Self::default(), self.clone());
        };
        let mut before = Self(self.0[..index].to_vec());
        before.push_known(&text[..at]);
        let mut after = Self::default();
        after.push_known(&text[at + length..]);
        after.push_parts(&self.0[index + 1..]);
        (before, after)
    }

    fn push_parts(&mut self, parts: &[Segment]) {
        for part in parts {
            match part {
                Segment::Known(text) => self.push_known(text),
                Segment::Unknown { .. } => self.0.push(part.clone()),
            }
        }
    }
}

/// Whether a variable with no braces would take the text after it into its name.
fn would_run_into(source: &str, next: &[u8]) -> bool {
    let is_in_a_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    match source.as_bytes() {
        [b'$', name @ ..] => {
            name.iter().all(is_in_a_name) && next.first().is_some_and(is_in_a_name)
        }
        _ => false,
    }
}

impl From<&[u8]> for Word {
    fn from(bytes: &[u8]) -> Self {
        let mut word = Self::default();
        word.push_known(bytes);
        word
    }
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<&OsStr> for Word {
    fn from(argument: &OsStr) -> Self {
        argument.as_encoded_bytes().into()
    }
}

impl From<&Segment> for Word {
    fn from(part: &Segment) -> Self {
        let mut word = Self::default();
        word.push_parts(std::slice::from_ref(part));
        word
    }
}

impl PartialEq<str> for Word {
    fn eq(&self, text: &str) -> bool {
        self.known().is_some_and(|known| known == text)
    }
}

impl PartialEq<&str> for Word {
    fn eq(&self, text: &&str) -> bool {
        self == *text
    }
}

/// The word on one line, with `…` for each unknown part.
impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in &self.0 {
            match part {
                Segment::Known(text) => write_escaped(text, f)?,
                Segment::Unknown { .. } => f.write_str("…")?,
            }
        }
        Ok(())
    }
}
