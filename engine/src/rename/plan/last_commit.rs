//! What a person needs to recognise a branch.

use std::fmt;

use serde::Serialize;

use crate::text::printable;

/// The commit at a branch's tip.
#[derive(Clone, Debug, Serialize)]
pub struct LastCommit {
    /// The whole days since it was committed.
    pub age_days: i64,
    /// Its subject, as the author wrote it.
    pub subject: String,
}

impl fmt::Display for LastCommit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let age = match self.age_days {
            ..1 => "today".into(),
            1 => "1 day ago".into(),
            days @ ..61 => format!("{days} days ago"),
            days @ ..730 => format!("{} months ago", days * 12 / 365),
            days => format!("{} years ago", days / 365),
        };
        write!(f, "{age}: {}", printable(&self.subject))
    }
}
