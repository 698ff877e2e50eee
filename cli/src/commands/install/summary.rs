//! The changes of an install or an uninstall, for a person to read.

use std::ffi::OsString;

use anyhow::Result;
use branchrule_engine::changes::{Change, Changes};
use branchrule_engine::text::command_line;

use crate::output::{self, GOOD, PLAIN, STRONG, path, path_to_paste, table};

/// One line of a summary: what is done, and to what.
pub(crate) type SummaryRow = (&'static str, String);

/// One row for each change, in words that suit a dry run and a real one.
pub(crate) fn describe(changes: &Changes) -> Vec<SummaryRow> {
    let row = |change: &Change| match change {
        Change::Config { args } => config_row(args),
        Change::Write { path: file, .. } | Change::MakeFolder { path: file } => {
            ("write", path(file))
        }
        Change::Move { from, to } => ("move", format!("{} → {}", path(from), path(to))),
        Change::Link { path: link, .. } => ("link", path(link)),
        Change::Remove { path: file } => ("remove", path(file)),
    };
    changes.shown().into_iter().map(row).collect()
}

fn config_row(args: &[OsString]) -> SummaryRow {
    let mut words: Vec<String> = args.iter().map(|arg| arg.display().to_string()).collect();
    if let [option, file, ..] = args
        && option == "--file"
    {
        words[1] = path_to_paste(file.as_ref());
    }
    // A hook's command is too long to show.
    match words.as_slice() {
        [_, file, _, key, _] if let Some(section) = key.strip_suffix(".command") => {
            ("write", format!("{section} in {file}"))
        }
        [_, file, option, section] if option == "--remove-section" => {
            ("remove", format!("{section} in {file}"))
        }
        _ => ("run", format!("git config {}", command_line(words))),
    }
}

/// Prints the rows under a heading.
pub(crate) fn print(heading: &str, rows: Vec<SummaryRow>) -> Result<()> {
    let cells = |(verb, what): SummaryRow| [(GOOD, verb.to_owned()), (PLAIN, what)];
    let rows: Vec<_> = rows.into_iter().map(cells).collect();
    output::stdout(format_args!(
        "{STRONG}{heading}:{STRONG:#}\n{}",
        table(&rows)
    ))
}

/// Prints a list under a heading, unless it is empty.
pub(crate) fn print_list(heading: &str, items: &[String]) -> Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    output::stdout(format_args!(
        "\n{STRONG}{heading}:{STRONG:#}\n  - {}",
        items.join("\n  - ")
    ))
}
