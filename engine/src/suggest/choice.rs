//! Choosing a branch's type: the one function behind a suggestion, a batch and a workspace.

use anyhow::Result;
use gix::bstr::BString;
use serde::Serialize;

use super::clues::Clues;
use super::vocabulary::{chore_type, split_conventional, type_named};
use super::weights::TYPES;
use super::wording::Wording;
use crate::rule::Rule;

/// Where a new name's type came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The old name, which has a type in it.
    Name,
    /// The branch's own commits, which name a type as conventional commits do.
    Commits,
    /// What the words of the old name suggest.
    #[serde(rename = "name")]
    NameWords,
    /// What the words of the commits' subjects suggest.
    #[serde(rename = "commits")]
    SubjectWords,
    /// The files that they change.
    Files,
    /// Nothing: it is the rule's first type.
    Default,
    /// None was chosen: a plan file, the journal or an agent gave it, or its format has no `{type}`.
    Given,
}

impl Basis {
    /// Whether nobody has named the type outright.
    pub(crate) fn is_a_guess(self) -> bool {
        !matches!(self, Self::Name | Self::Commits | Self::Given)
    }
}

/// The type that a branch's author would give it. `None` if the evidence is too weak to say.
///
/// What the author has said outright counts first, and the rest is weighed together.
pub(super) fn choose<'a>(
    rule: &'a Rule,
    wording: &Wording<'a>,
    subjects: &[&str],
    changed_files: impl FnOnce() -> Result<Vec<BString>>,
) -> Result<Option<(&'a str, Basis)>> {
    if let Some(kind) = wording.declared {
        return Ok(Some((kind, Basis::Name)));
    }
    let first_word = wording.words.first();
    let first_words_type = first_word.and_then(|word| type_named(rule, word));
    match (conventional_type(rule, subjects), first_words_type) {
        // `test: reproduce it` is how `fix-login` may well begin.
        (None | Some(Conventional::SomeChore(_)), Some(kind)) => Ok(Some((kind, Basis::Name))),
        (Some(Conventional::Named(kind) | Conventional::SomeChore(kind)), _) => {
            Ok(Some((kind, Basis::Commits)))
        }
        (None, None) => {
            let clues = Clues::gather(&wording.words, subjects, &changed_files()?);
            Ok(likeliest_type(rule, &clues))
        }
    }
}

/// The rule's type for a conventional commit.
#[derive(Clone, Copy, PartialEq)]
enum Conventional<'a> {
    /// The commit names it.
    Named(&'a str),
    /// The commit's type, such as `refactor`, is one that the rule lacks.
    SomeChore(&'a str),
}

/// `feat` if any of the commits is, else `fix` if any is, else the type of the first.
fn conventional_type<'a>(rule: &'a Rule, subjects: &[&str]) -> Option<Conventional<'a>> {
    let feat = feature_type(rule);
    let mut types = Vec::new();
    for (word, _) in subjects.iter().copied().filter_map(split_conventional) {
        if let Some(kind) = type_named(rule, word) {
            types.push(Conventional::Named(kind));
        } else if word.eq_ignore_ascii_case("feat") {
            types.push(Conventional::Named(feat));
        } else if let Some(kind) = chore_type(rule, word) {
            types.push(Conventional::SomeChore(kind));
        }
    }
    for leading in [Some(feat), type_named(rule, "fix")].into_iter().flatten() {
        if types.contains(&Conventional::Named(leading)) {
            return Some(Conventional::Named(leading));
        }
    }
    types.first().copied()
}

/// The type that the clues put clearly ahead of the rule's first, if there is one.
fn likeliest_type<'a>(rule: &'a Rule, clues: &Clues) -> Option<(&'a str, Basis)> {
    // By column of the weights. A rule may lack a type, or have one for two of them.
    let mut kinds = TYPES.map(|kind| type_named(rule, kind));
    kinds[0] = Some(feature_type(rule));
    let first_type = Some(rule.file().types[0].as_str());
    let fallback = kinds.iter().position(|&kind| kind == first_type);
    let fallback = fallback.unwrap_or(0);

    let lead = |column: usize| clues.total(column) - clues.total(fallback);
    let best = (0..TYPES.len())
        .filter(|&column| kinds[column].is_some())
        .max_by(|&a, &b| lead(a).total_cmp(&lead(b)))?;
    if lead(best) < clues.margin() {
        return None;
    }
    let sources = [
        (Basis::Files, clues.files),
        (Basis::SubjectWords, clues.commits),
        (Basis::NameWords, clues.name),
    ];
    let leads = sources.map(|(basis, scores)| (basis, scores[best] - scores[fallback]));
    let (basis, _) = leads.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((kinds[best]?, basis))
}

/// The rule's type for features. One with no word for them is taken to list it first.
fn feature_type(rule: &Rule) -> &str {
    type_named(rule, "feat").unwrap_or(&rule.file().types[0])
}
