//! The words that name a type.

use super::words::words_of;
use crate::name::BranchName;
use crate::rule::Rule;

/// Words that mean the same type.
const SYNONYMS: &[&[&str]] = &[
    &["feat", "feature", "features", "enhancement"],
    &["fix", "bugfix", "hotfix", "bug", "bugs", "fixes", "fixed"],
    &["docs", "doc", "documentation"],
    &["chore", "chores", "maintenance"],
    &["test", "tests"],
];

/// Words that mean a type and nothing else, unlike the `feature` of `feature-flags`.
const MARKERS: &[&str] = &["feat", "fix", "bugfix", "hotfix", "chore"];

/// Conventional Commits types that count as chores where the rule lacks them.
const CHORES: &[&str] = &[
    "refactor", "test", "tests", "ci", "build", "style", "perf", "deps",
];

/// Prefixes that say what the work is, where others say whose it is.
const WORK_PREFIXES: &str = "add adjust allow backport bump change clean cleanup convert create \
    delete dependencies deprecate disable drop enable experiment extract implement improve \
    improvement issue issues lint migrate migration move optimise optimize pr refactoring release \
    remove rename replace restore revert rework rewrite security simplify spike split support \
    ticket tweak update upgrade";

/// The rule's type that a word names: by its own name, by an alias, or by a synonym of either.
pub(super) fn type_named<'a>(rule: &'a Rule, word: &str) -> Option<&'a str> {
    let word = word.to_lowercase();
    if let Some(kind) = type_or_alias(rule, &word) {
        return Some(kind);
    }
    let synonyms = SYNONYMS.iter().find(|group| group.contains(&&*word))?;
    synonyms.iter().find_map(|word| type_or_alias(rule, word))
}

/// Whether a text has a word for the last part of a folder, as `bugfix login` has for `fix`.
pub fn asks_for_folder(rule: &Rule, text: &str, folder: &BranchName) -> bool {
    let folder = folder.to_str_lossy();
    let last_part = folder.rsplit('/').next().unwrap_or_default();
    let names_it = |word: &String| {
        word.eq_ignore_ascii_case(last_part)
            || type_named(rule, word).is_some_and(|kind| kind.eq_ignore_ascii_case(last_part))
    };
    words_of(text).iter().any(names_it)
}

/// The rule's type for chores, if the word names a sort of chore such as `refactor`.
pub(super) fn chore_type<'a>(rule: &'a Rule, word: &str) -> Option<&'a str> {
    if !CHORES.contains(&&*word.to_lowercase()) {
        return None;
    }
    type_named(rule, "chore")
}

/// Whether a lower-case word means a type and nothing else.
pub(super) fn is_marker(word: &str) -> bool {
    MARKERS.contains(&word)
}

/// Whether a lower-case prefix says what the work is.
pub(super) fn describes_work(prefix: &str) -> bool {
    CHORES.contains(&prefix) || WORK_PREFIXES.split(' ').any(|word| word == prefix)
}

/// Splits `fix(auth)!: expire tokens` into `fix` and `(auth)!: expire tokens`.
pub(super) fn split_conventional(subject: &str) -> Option<(&str, &str)> {
    // Some put an emoji first.
    let subject = subject.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphabetic());
    let subject = subject.trim_start();
    let (head, _) = subject.split_once(':')?;
    let head = head.strip_suffix('!').unwrap_or(head);
    let word = match head.split_once('(') {
        Some((word, scope)) if scope.ends_with(')') => word.trim_end(),
        _ => head.trim_end(),
    };
    if word.is_empty() || word.contains([' ', '/']) {
        return None;
    }
    Some(subject.split_at(word.len()))
}

fn type_or_alias<'a>(rule: &'a Rule, word: &str) -> Option<&'a str> {
    let file = rule.file();
    let is_the_word = |text: &str| text.to_lowercase() == word;
    if let Some(kind) = file.types.iter().find(|kind| is_the_word(kind)) {
        return Some(kind);
    }
    let (_, kind) = file.aliases.iter().find(|(alias, _)| is_the_word(alias))?;
    Some(kind)
}
