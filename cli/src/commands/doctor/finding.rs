//! What `doctor` has found.

/// One line of the report.
pub(super) struct Finding {
    pub(super) severity: Severity,
    pub(super) subject: String,
    pub(super) text: String,
    pub(super) fix: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Severity {
    Fine,
    Note,
    Fault,
}

impl Finding {
    pub(super) fn fine(subject: &str, text: impl Into<String>) -> Self {
        Self {
            severity: Severity::Fine,
            subject: subject.into(),
            text: text.into(),
            fix: None,
        }
    }

    pub(super) fn note(subject: &str, text: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            severity: Severity::Note,
            fix: Some(fix.into()),
            ..Self::fine(subject, text)
        }
    }

    pub(super) fn fault(subject: &str, text: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            severity: Severity::Fault,
            ..Self::note(subject, text, fix)
        }
    }
}
