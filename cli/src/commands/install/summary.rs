//! The changes of an install or an uninstall, for a person to read.

use std::ffi::OsString;

use anyhow::{Result, anyhow};
use branchrule_engine::changes::{Change, Changes};
use branchrule_engine::hint::WithHint;
use branchrule_engine::text::command_line;

use crate::output::{self, GOOD, PLAIN, STRONG, path, path_to_paste, table};

/// One line of a summary: what is done, and to what.
type SummaryRow = (&'static str, String);

/// What an install or an uninstall has to say, in words that suit a dry run and a real one.
#[derive(Default)]
pub(crate) struct Summary {
    rows: Vec<SummaryRow>,
    pub(crate) kept: Vec<String>,
    pub(crate) notes: Vec<String>,
    pub(crate) steps: Vec<String>,
    pub(crate) passed_over: Vec<String>,
    failures: Vec<String>,
}

impl Summary {
    pub(crate) fn of(changes: &Changes) -> Self {
        Self {
            rows: changes.shown().into_iter().map(row).collect(),
            notes: changes.notes().to_vec(),
            ..Self::default()
        }
    }

    /// Adds what came of the work in one of many repositories.
    pub(crate) fn add_repository(&mut self, top: String, outcome: Result<Changes>) {
        match outcome {
            Ok(changes) => {
                self.notes
                    .extend(changes.notes().iter().map(|note| format!("{top}: {note}")));
                self.rows
                    .extend((!changes.is_empty()).then_some(("hooks", top)));
            }
            Err(error) => self.failures.push(format!("{top}: {error:#}")),
        }
    }

    /// Prints it. If the work failed in a repository, that is then an error, with this consequence.
    pub(crate) fn print(
        self,
        heading: &str,
        if_nothing_changed: &str,
        consequence: &str,
    ) -> Result<()> {
        let cells = |(verb, what): SummaryRow| [(GOOD, verb.to_owned()), (PLAIN, what)];
        let rows = Vec::from_iter(self.rows.into_iter().map(cells));
        if rows.is_empty() {
            output::stdout(if_nothing_changed)?;
        } else {
            output::stdout(format_args!(
                "{STRONG}{heading}:{STRONG:#}\n{}",
                table(&rows)
            ))?;
        }
        for (heading, items) in [
            ("Kept", &self.kept),
            ("Notes", &self.notes),
            ("Next", &self.steps),
            ("Passed over", &self.passed_over),
            ("Failed", &self.failures),
        ] {
            if !items.is_empty() {
                let items = items.join("\n  - ");
                output::stdout(format_args!("\n{STRONG}{heading}:{STRONG:#}\n  - {items}"))?;
            }
        }
        if self.failures.is_empty() {
            return Ok(());
        }
        Err(anyhow!("not every repository could be changed").with_hint(consequence))
    }
}

fn row(change: &Change) -> SummaryRow {
    match change {
        Change::Config { args } => config_row(args),
        Change::Write { path: file, .. } | Change::MakeFolder { path: file } => {
            ("write", path(file))
        }
        Change::Move { from, to } => ("move", format!("{} → {}", path(from), path(to))),
        Change::Link { path: link, .. } => ("link", path(link)),
        Change::Remove { path: file } => ("remove", path(file)),
    }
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
