//! What a branch is about: a type, and a draft of its name in each format.

use std::cmp::Reverse;

use anyhow::Result;
use gix::bstr::BString;

use super::choice::{self, Basis};
use super::draft::NameDraft;
use super::evidence::{Evidence, Proposal};
use super::filling::Filling;
use super::slug::demanded_reference;
use super::vocabulary::type_named;
use super::wording::{Wording, plain_text};
use crate::rule::{Rule, SLUG};

/// The meaning of a name, apart from its spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Topic {
    /// The type; `None` where nothing tells it.
    pub(super) kind: Option<String>,
    /// Best first.
    pub(super) drafts: Vec<NameDraft>,
}

impl Topic {
    /// The topic of a name or a sentence, where no changed files are known.
    pub(crate) fn without_files(rule: &Rule, evidence: &Evidence<'_>) -> Self {
        let read = Self::of(rule, evidence, || Ok(Vec::new()));
        let (topic, _) = read.expect("there are no files to fail on");
        topic
    }

    /// The topic of a branch, and what told its type. The files that it changes are asked for
    /// only if they matter.
    pub(crate) fn of(
        rule: &Rule,
        evidence: &Evidence<'_>,
        changed_files: impl FnOnce() -> Result<Vec<BString>>,
    ) -> Result<(Self, Basis)> {
        let text = plain_text(evidence.text);
        let evidence = Evidence {
            text: &text,
            ..*evidence
        };
        let mut fillings = fill_each_format(rule, &evidence);

        // A ticket says nothing of the type, and would hide the `fix` of `ABC-12 fix login`.
        let wording = Wording::read(rule, shortest_rest(&fillings));
        let choice = match evidence.proposal.and_then(|it| type_named(rule, &it.kind)) {
            Some(kind) => {
                use_proposed_slug(rule, &evidence, &mut fillings);
                Some((kind, Basis::Given))
            }
            None => choice::choose(rule, &wording, &evidence.subjects(), changed_files)?,
        };
        let (kind, basis) = choice.unzip();

        let unsaid = kind.filter(|_| !fillings.iter().any(Filling::can_say_the_type));
        let draft = |filling| NameDraft::new(rule, filling, unsaid);
        let mut drafts: Vec<NameDraft> = fillings.into_iter().map(draft).collect();
        // A format that would lose words gives no name, but as the last resort it shows what is missing.
        let has_faithful = drafts.iter().any(|draft| draft.is_faithful);
        drafts.retain(|draft| draft.is_faithful || !(has_faithful || draft.missing().is_empty()));
        drafts.sort_by_key(|draft| Reverse(draft.merit()));
        let basis = match drafts.iter().find(|draft| draft.missing().is_empty()) {
            Some(best) if !best.has_type() => Basis::Given,
            _ => basis.unwrap_or(Basis::Default),
        };
        let topic = Self {
            kind: kind.map(String::from),
            drafts,
        };
        Ok((topic, basis))
    }
}

fn fill_each_format(rule: &Rule, evidence: &Evidence<'_>) -> Vec<Filling> {
    let fill = |format| Filling::new(rule, format, evidence);
    rule.formats().map(fill).collect()
}

/// The text without the parts that it has, as far as any format tells.
fn shortest_rest(fillings: &[Filling]) -> &str {
    let rests = fillings.iter().map(|filling| filling.rest.as_str());
    rests.min_by_key(|rest| rest.len()).unwrap_or_default()
}

/// Takes the words of an agent's slug, but not a ticket among them, which it may have made up.
fn use_proposed_slug(rule: &Rule, evidence: &Evidence<'_>, fillings: &mut [Filling]) {
    let Some(Proposal {
        kind,
        slug: Some(slug),
    }) = evidence.proposal
    else {
        return;
    };
    let text = &plain_text(&format!("{kind}/{slug}"));
    let proposed = fill_each_format(rule, &Evidence { text, ..*evidence });
    let words = Wording::read(rule, shortest_rest(&proposed)).words;
    // Where the slug itself must hold a ticket, words such as `abc-12` would pass for one.
    let needs_reference = demanded_reference(rule.regex_of(SLUG)).is_some();
    for filling in fillings {
        if !words.is_empty() && (filling.in_slug.is_some() || !needs_reference) {
            filling.rest = words.join("-");
        }
    }
}
