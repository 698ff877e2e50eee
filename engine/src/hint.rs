//! Advice that travels with an error as data, so that whoever prints the error can set it apart.

use std::error::Error;
use std::fmt;

/// Adds a hint to an error, as `anyhow::Context` adds a cause.
pub trait WithHint {
    /// The same error, with a sentence on what the user can do about it.
    fn with_hint(self, hint: impl Into<String>) -> Self;
}

impl WithHint for anyhow::Error {
    fn with_hint(self, hint: impl Into<String>) -> Self {
        Self::new(HintedError {
            error: self,
            hint: hint.into(),
        })
    }
}

impl<T> WithHint for anyhow::Result<T> {
    fn with_hint(self, hint: impl Into<String>) -> Self {
        self.map_err(|error| error.with_hint(hint))
    }
}

/// The hints of an error, in the order in which they were added.
pub fn hints(error: &anyhow::Error) -> Vec<&str> {
    let Some(hinted) = error.downcast_ref::<HintedError>() else {
        return Vec::new();
    };
    let mut all = hints(&hinted.error);
    all.push(&hinted.hint);
    all
}

/// An error with its causes, and then a line for each hint.
pub fn describe(error: &anyhow::Error) -> String {
    let mut text = format!("{error:#}");
    for hint in hints(error) {
        text.push('\n');
        text.push_str(hint);
    }
    text
}

/// Reads as the error that it wraps.
#[derive(Debug)]
struct HintedError {
    error: anyhow::Error,
    hint: String,
}

impl fmt::Display for HintedError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.error)
    }
}

impl Error for HintedError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.error.source()
    }
}

#[cfg(test)]
mod tests {
    use anyhow::anyhow;

    use super::*;

    #[test]
    fn hints_outlive_added_context_and_stay_out_of_the_message() {
        let error = anyhow!("disk full")
            .context("cannot write")
            .with_hint("Free some space.")
            .context("cannot rename")
            .with_hint("Run it again.");
        assert_eq!(
            format!("{error:#}"),
            "cannot rename: cannot write: disk full"
        );
        assert_eq!(hints(&error), ["Free some space.", "Run it again."]);
    }
}
