//! From any text to a free name that meets the rule and keeps the meaning.
//!
//! The text is read as a `Wording`. With a type from `choice`, that becomes a `Topic`, which the
//! `Namer` spells under the rule.

mod choice;
mod clues;
mod evidence;
mod namer;
mod nearest;
mod partial;
mod suggestion;
#[cfg(test)]
mod tests;
mod topic;
mod vocabulary;
mod weights;
mod wording;
mod words;

use anyhow::Result;

pub use self::choice::Basis;
pub use self::evidence::{Evidence, configured_user};
pub(crate) use self::namer::Namer;
pub use self::partial::{suggest_partial, suggestion_for_partial};
pub use self::suggestion::{IncompleteName, Suggestion};
pub(crate) use self::topic::Topic;
use crate::name::{Availability, BranchName};
use crate::rule::Rule;

/// The name to use for `text`. `None` only if the rule leaves no name free.
pub fn suggest(
    rule: &Rule,
    text: &str,
    availability: impl Fn(&BranchName) -> Result<Availability>,
) -> Result<Option<BranchName>> {
    let unchanged = BranchName::from(text);
    if rule.fault(&unchanged).is_none()
        && !rule.is_local_only(&unchanged)
        && availability(&unchanged)? == Availability::Free
    {
        return Ok(Some(unchanged));
    }
    Namer::new(rule).free_name(&Topic::read(rule, text), &mut 1, availability)
}

/// The name to use for a branch whose changed files are not known.
pub fn suggestion_for(
    rule: &Rule,
    evidence: &Evidence<'_>,
    availability: impl Fn(&BranchName) -> Result<Availability>,
) -> Result<Suggestion> {
    let unchanged = BranchName::from(evidence.text);
    if rule.fault(&unchanged).is_none()
        && !rule.is_local_only(&unchanged)
        && availability(&unchanged)? == Availability::Free
    {
        return Ok(Suggestion::Name(unchanged));
    }
    let (topic, _) = Topic::of(rule, evidence, || Ok(Vec::new()))?;
    Namer::new(rule).suggest(&topic, &mut 1, availability)
}
