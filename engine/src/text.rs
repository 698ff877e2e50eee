//! Small operations on text that every gate needs.

use std::fmt::{self, Display, Write};

use gix::bstr::{BStr, ByteSlice};
use gix::glob::wildmatch::Mode;

/// What some editors put at the start of a file.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A command line that a POSIX shell splits back into exactly these words.
pub fn command_line(words: impl IntoIterator<Item = impl Display>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| word.to_string()).collect();
    shlex::Quoter::new()
        .allow_nul(true)
        .join(words.iter().map(String::as_str))
        .expect("only a NUL cannot be quoted, and it is allowed")
}

/// Matches a glob whose `*` spans slashes.
pub fn matches_glob(glob: impl AsRef<[u8]>, text: impl AsRef<[u8]>) -> bool {
    gix::glob::wildmatch(BStr::new(&glob), BStr::new(&text), Mode::empty())
}

/// Matches a glob against a path, whatever its letter case: `*` stays in one folder, `**` does not.
pub fn matches_path(glob: impl AsRef<[u8]>, path: impl AsRef<[u8]>) -> bool {
    let mode = Mode::NO_MATCH_SLASH_LITERAL | Mode::IGNORE_CASE;
    gix::glob::wildmatch(BStr::new(&glob), BStr::new(&path), mode)
}

/// The glob that matches just this text.
pub fn escape_glob(text: &str) -> String {
    let mut glob = String::with_capacity(text.len());
    for character in text.chars() {
        if matches!(character, '*' | '?' | '[' | '\\') {
            glob.push('\\');
        }
        glob.push(character);
    }
    glob
}

/// Whether git reads a config value as true.
pub fn is_true(value: impl AsRef<[u8]>) -> bool {
    gix::config::Boolean::try_from(BStr::new(&value)).is_ok_and(bool::from)
}

/// Drops the byte-order mark that some editors put first.
pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// The first digits of a SHA-1.
pub fn short_hash(bytes: impl AsRef<[u8]>, digits: usize) -> anyhow::Result<String> {
    let mut hasher = gix::hash::hasher(gix::hash::Kind::Sha1);
    hasher.update(bytes.as_ref());
    Ok(hasher.try_finalize()?.to_hex_with_len(digits).to_string())
}

/// `1 branch` or `2 branches`.
pub fn branches(count: usize) -> String {
    let noun = if count == 1 { "branch" } else { "branches" };
    format!("{count} {noun}")
}

/// Text from outside, on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> impl Display {
    fmt::from_fn(|f| write_escaped(text.as_bytes(), f))
}

/// Writes a name on one line, with an escape for each byte that a terminal could not show.
pub(crate) fn write_escaped(name: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    for chunk in name.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() {
                write!(
                    f,
                    "{}",
                    character.encode_utf8(&mut [0; 4]).as_bytes().escape_ascii()
                )?;
            } else {
                f.write_char(character)?;
            }
        }
        write!(f, "{}", chunk.invalid().escape_bytes())?;
    }
    Ok(())
}
