//! Comparing what a user reads with a snapshot that stands in the test.
//!
//! Write `str![]`, and run the test with `SNAPSHOTS=overwrite` to fill it in. In a snapshot, `[..]`
//! stands for any text in a line, and a line of `...` for any number of lines.

use std::fmt;

use snapbox::Assert;
use snapbox::assert::DEFAULT_ACTION_ENV;
use snapbox::data::Inline;

use crate::home::Run;

/// Asserts that a text is as in its snapshot.
#[track_caller]
pub fn assert_snapshot(actual: impl fmt::Display, expected: Inline) {
    let assert = Assert::new().action_env(DEFAULT_ACTION_ENV);
    assert
        .normalize_paths(false)
        .eq(actual.to_string(), expected);
}

impl Run {
    /// Asserts that the status and both streams are as in the snapshot.
    #[track_caller]
    pub fn shows(&self, expected: Inline) {
        assert_snapshot(self, expected);
    }
}

impl fmt::Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "status {}", self.code)?;
        for (stream, text) in [("stdout", &self.out), ("stderr", &self.err)] {
            if !text.is_empty() {
                writeln!(formatter, "--- {stream}\n{}", text.trim_end_matches('\n'))?;
            }
        }
        Ok(())
    }
}
