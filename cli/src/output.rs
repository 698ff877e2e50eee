//! The standard streams. Colour follows the terminal and `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use branchrule_engine::hint;
use unicode_width::UnicodeWidthStr;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const NOTE: Style = AnsiColor::Yellow.on_default();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const PLAIN: Style = Style::new();

/// Prints a line on stdout.
pub(crate) fn stdout(line: impl Display) -> Result<()> {
    checked(anstream::stdout().write_all(format!("{line}\n").as_bytes()))
}

/// Prints what is meant for a program, exactly as it is.
pub(crate) fn raw_stdout(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    checked(
        stdout
            .write_all(bytes.as_ref())
            .and_then(|()| stdout.flush()),
    )
}

/// Prints JSON on stdout. JSON allows some control characters unescaped, which a terminal would obey.
pub(crate) fn json(value: &impl serde::Serialize) -> Result<()> {
    let mut text = String::new();
    for character in serde_json::to_string_pretty(value)?.chars() {
        match character {
            '\u{7f}'..='\u{9f}' => text += &format!("\\u{:04x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    raw_stdout(text + "\n")
}

/// Prints a line on stderr. If that fails, there is nowhere left to say so.
pub(crate) fn stderr(line: impl Display) {
    _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Prints text on stderr, exactly as it is.
pub(crate) fn raw_stderr(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

pub(crate) fn error(error: &anyhow::Error) {
    let description = hint::describe(error);
    stderr(format_args!("{BAD}branchrule:{BAD:#} {description}"));
}

pub(crate) fn read_stdin() -> Result<Vec<u8>> {
    let mut input = Vec::with_capacity(4096);
    io::stdin()
        .read_to_end(&mut input)
        .context("cannot read the input")?;
    Ok(input)
}

/// A reader such as `head` that has had enough is no error.
fn checked(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to stdout"),
    }
}

/// Rows of cells in aligned columns, indented, with no final newline.
pub(crate) fn table<const N: usize>(rows: &[[(Style, String); N]]) -> String {
    let mut widths = [0; N];
    for row in rows {
        for (width, (_, text)) in widths.iter_mut().zip(row) {
            *width = text.width().max(*width);
        }
    }
    let mut lines = Vec::new();
    for row in rows {
        let mut line = String::new();
        for ((style, text), width) in row.iter().zip(widths) {
            let style = if text.is_empty() { PLAIN } else { *style };
            let padding = " ".repeat(width - text.width());
            line += &format!("  {style}{text}{style:#}{padding}");
        }
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

/// A path for a reader, as short as it can be said from here.
pub(crate) fn path(path: &Path) -> String {
    if let Some(below) = below_here(path) {
        return below.display().to_string();
    }
    if let Some(home) = std::env::home_dir()
        && let Ok(below) = path.strip_prefix(home)
    {
        return Path::new("~").join(below).display().to_string();
    }
    path.display().to_string()
}

/// A path for a command to paste, in which a quoted `~` would not work.
pub(crate) fn path_to_paste(path: &Path) -> String {
    below_here(path).unwrap_or(path).display().to_string()
}

fn below_here(path: &Path) -> Option<&Path> {
    let below = path.strip_prefix(std::env::current_dir().ok()?).ok()?;
    (!below.as_os_str().is_empty()).then_some(below)
}
