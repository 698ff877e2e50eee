//! A line on the terminal for work that takes more than a second.
//!
//! It is drawn here because progress crates link libm, and loading that would slow every hook.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use branchrule_engine::rename::Progress;

use crate::output;

const DELAY: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 24;

/// What the work is doing. The work sets it, and another thread draws it, so that it also appears
/// while the work is waiting for the network.
#[derive(Default)]
pub(crate) struct ProgressLine(Mutex<String>);

impl ProgressLine {
    /// Runs work, and shows what it reports if stderr is a terminal. The work must print nothing.
    pub(crate) fn during<T>(work: impl FnOnce(&Self) -> T) -> T {
        let progress = Self::default();
        if !std::io::stderr().is_terminal() {
            return work(&progress);
        }
        std::thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            let progress = &progress;
            scope.spawn(move || progress.draw_until(&ended));
            work(progress)
        })
    }

    fn set(&self, line: String) {
        *self.0.lock().expect("drawing does not panic") = line;
    }

    fn draw_until(&self, ended: &mpsc::Receiver<()>) {
        let mut drawn = String::new();
        let mut wait = DELAY;
        while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            let line = self.0.lock().expect("reporting does not panic").clone();
            // An unchanged line is left alone, since git may be asking for a password after it.
            if line != drawn {
                overwrite(&drawn, &line);
                drawn = line;
            }
            wait = REDRAW;
        }
        if !drawn.is_empty() {
            overwrite(&drawn, "");
        }
    }
}

impl Progress for ProgressLine {
    fn doing(&self, what: &str) {
        self.set(format!("{what}…"));
    }

    fn count(&self, what: &str, done: usize, total: usize) {
        let bar = "#".repeat(BAR_WIDTH * done.min(total) / total.max(1));
        self.set(format!("{what} [{bar:BAR_WIDTH$}] {done}/{total}"));
    }
}

fn overwrite(old: &str, new: &str) {
    let blank = " ".repeat(old.chars().count());
    output::raw_stderr(&format!("\r{blank}\r{new}"));
}
