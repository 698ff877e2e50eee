//! What `doctor` has found. Each kind of hook reports on its own install in this form.

/// One line of the report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// What it is about.
    pub subject: String,
    /// What was found.
    pub text: String,
    /// What to run or do, unless all is well.
    pub fix: Option<String>,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// All is well.
    Fine,
    /// It is worth a look.
    Note,
    /// Something is not checked.
    Fault,
}

impl Finding {
    /// Says that all is well.
    pub fn fine(subject: &str, text: impl Into<String>) -> Self {
        Self {
            severity: Severity::Fine,
            subject: subject.into(),
            text: text.into(),
            fix: None,
        }
    }

    /// Says what is worth a look.
    pub fn note(subject: &str, text: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            severity: Severity::Note,
            fix: Some(fix.into()),
            ..Self::fine(subject, text)
        }
    }

    /// Says what keeps something from being checked.
    pub fn fault(subject: &str, text: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            severity: Severity::Fault,
            ..Self::note(subject, text, fix)
        }
    }

    /// Whether it is a fault.
    pub fn is_fault(&self) -> bool {
        self.severity == Severity::Fault
    }
}
