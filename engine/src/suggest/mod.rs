//! From any text to a free name that meets the rule and keeps the meaning.
//!
//! Each format gets a `Filling` from the `Evidence`, and the rest of the text is read as a `Wording`.
//! Together they are a `NameDraft`. The drafts and a type from `choice` are a `Topic`, which the `Namer`
//! spells under the rule.

mod choice;
mod clues;
mod draft;
mod evidence;
mod filling;
mod namer;
mod partial;
mod references;
mod slug;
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
pub use self::evidence::{Evidence, Proposal, configured_user};
pub(crate) use self::namer::Namer;
pub use self::namer::plain_suggestion;
pub use self::partial::suggestion_for_partial;
pub use self::suggestion::{IncompleteName, Suggestion};
pub(crate) use self::topic::Topic;
pub use self::vocabulary::asks_for_folder;
use crate::name::{Availability, BranchName};
use crate::rule::Rule;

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
    let topic = Topic::without_files(rule, evidence);
    Namer::new(rule).hand_out(&topic, availability)
}
