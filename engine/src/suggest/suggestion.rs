//! The answer to "what should this be called?", as data and in words.

use std::fmt;

use crate::name::BranchName;
use crate::rule::{ISSUE, TICKET, USER, part_in_words};

/// The name to use, or why there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Suggestion<Name = BranchName> {
    /// A name that meets the rule and is free.
    Name(Name),
    /// The rule wants a part that the evidence lacks. Nothing may be created or renamed.
    Incomplete(IncompleteName),
    /// The rule leaves no name free.
    NoneFree,
}

/// A name with `<ticket>` or the like in place of each part that only the user can supply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IncompleteName {
    pub(super) text: String,
    pub(super) missing: Vec<String>,
}

impl<Name> Suggestion<Name> {
    /// The name, if there is a whole one.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Name(name) => Some(name),
            Self::Incomplete(_) | Self::NoneFree => None,
        }
    }

    /// The name, if there is a whole one.
    pub fn into_name(self) -> Option<Name> {
        match self {
            Self::Name(name) => Some(name),
            Self::Incomplete(_) | Self::NoneFree => None,
        }
    }

    /// The same suggestion, with a whole name in another form.
    pub fn map<Other>(self, convert: impl FnOnce(Name) -> Other) -> Suggestion<Other> {
        match self {
            Self::Name(name) => Suggestion::Name(convert(name)),
            Self::Incomplete(incomplete) => Suggestion::Incomplete(incomplete),
            Self::NoneFree => Suggestion::NoneFree,
        }
    }
}

impl IncompleteName {
    /// The parts that are missing, such as `ticket`.
    pub fn missing(&self) -> &[String] {
        &self.missing
    }

    /// What is missing, for a person.
    pub fn advice(&self) -> String {
        let verb = if self.missing.len() == 1 { "is" } else { "are" };
        format!(
            "The {} {verb} missing: use {self}.",
            self.missing_in_words()
        )
    }

    /// What is missing, for an agent, which might otherwise invent it.
    pub fn advice_for_agent(&self) -> String {
        format!(
            "Use {self}. Ask the user for the {}; never make one up.",
            self.missing_in_words()
        )
    }

    /// How to supply the missing parts, where that is more than writing them.
    pub fn hints(&self) -> impl Iterator<Item = &'static str> {
        self.missing.iter().filter_map(|part| match part.as_str() {
            TICKET => Some("Put the ticket among the words, as your tracker writes it."),
            ISSUE => Some("Put its number among the words, as in: issue 18"),
            USER => Some("To set it once, run: git config --global github.user YOUR-NAME"),
            _ => None,
        })
    }

    fn missing_in_words(&self) -> String {
        let parts = self.missing.iter().map(|part| part_in_words(part));
        Vec::from_iter(parts).join(" and the ")
    }
}

/// Such as `fix/<ticket>-login-crash`.
impl fmt::Display for IncompleteName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// One sentence for a person.
impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "Use {name}."),
            Self::Incomplete(incomplete) => f.write_str(&incomplete.advice()),
            Self::NoneFree => write!(f, "No free name that meets the rule can be made of it."),
        }
    }
}
