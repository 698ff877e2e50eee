//! Entry points whose callers are moving to `Topic::of` and `Namer::suggest`.

use anyhow::Result;
use gix::bstr::BString;

use super::{Basis, Evidence, Namer, Suggestion, Topic, suggestion_for_partial};
use crate::name::{Availability, BranchName, PartialName};
use crate::rule::Rule;
use crate::word::Word;

pub(crate) struct Spelling {
    pub(crate) name: BranchName,
    pub(crate) has_placeholder: bool,
}

impl Topic {
    pub(crate) fn of_branch(
        rule: &Rule,
        text: &str,
        messages: &[&str],
        changed_files: impl FnOnce() -> Result<Vec<BString>>,
    ) -> Result<(Self, Basis)> {
        let user = None;
        Self::of(
            rule,
            &Evidence {
                text,
                messages,
                user,
            },
            changed_files,
        )
    }
}

impl Namer<'_> {
    pub(crate) fn free_name(
        &self,
        topic: &Topic,
        number: &mut usize,
        availability: impl Fn(&BranchName) -> Result<Availability>,
    ) -> Result<Option<BranchName>> {
        Ok(self.suggest(topic, number, availability)?.into_name())
    }

    pub(crate) fn suggestion(
        &self,
        topic: &Topic,
        number: &mut usize,
        availability: impl Fn(&BranchName) -> Result<Availability>,
    ) -> Result<Option<Spelling>> {
        let (name, has_placeholder) = match self.suggest(topic, number, availability)? {
            Suggestion::Name(name) => (name, false),
            Suggestion::Incomplete(name) => (BranchName::new(name.to_string()), true),
            Suggestion::NoneFree => return Ok(None),
        };
        Ok(Some(Spelling {
            name,
            has_placeholder,
        }))
    }
}

/// The whole name of [`suggestion_for_partial`].
pub fn suggest_partial(rule: &Rule, name: &PartialName) -> Option<Word> {
    suggestion_for_partial(rule, name, None).into_name()
}
