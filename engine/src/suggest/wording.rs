//! Reading a branch's name, or a sentence about the work, as it was written.

use super::vocabulary::{self, chore_type, split_conventional, type_named};
use super::words::{looks_random, words_of};
use crate::name::HEADS;
use crate::rule::Rule;

/// More characters than any name could use.
const LONGEST_TEXT: usize = 1000;

/// The prefixes of the tools that end a name with random characters.
const TOOLS: &[&str] = &["claude/", "codex/", "cursor/"];

/// Azure Repos suggests `users/NAME/topic`.
const USER_FOLDERS: &[&str] = &["user", "users"];

/// What a text says.
pub(super) struct Wording<'a> {
    /// The type that it declares, as `bugfix/login` and `fix: login` do.
    pub(super) declared: Option<&'a str>,
    /// The words of the prefixes that it has lost, such as `bugfix`.
    pub(super) prefixes: Vec<String>,
    /// Its words, without that type and without a user's or a tool's prefix.
    pub(super) words: Vec<String>,
}

impl<'a> Wording<'a> {
    /// Reads what [`plain_text`] has left.
    pub(super) fn read(rule: &'a Rule, text: &str) -> Self {
        if let Some((prefix, rest)) = split_conventional(text)
            && let Some(wording) = Self::declaring(rule, prefix, rest)
        {
            return wording;
        }

        let mut rest = text;
        let mut has_had_an_owner = false;
        while let Some((prefix, after)) = rest.split_once('/') {
            if let Some(wording) = Self::declaring(rule, prefix, after) {
                return wording;
            }
            if has_had_an_owner || !could_be_an_owner(rule, prefix) {
                break;
            }
            has_had_an_owner = !USER_FOLDERS.contains(&prefix);
            rest = after;
        }
        Self {
            declared: None,
            prefixes: words_of(&text[..text.len() - rest.len()]),
            words: words_of(rest),
        }
    }

    /// The word that it opens with, if that is not a prefix that declares a type.
    pub(super) fn first_word(&self) -> Option<&String> {
        self.words.first().filter(|_| self.declared.is_none())
    }

    /// The wording, if its prefix declares a type.
    fn declaring(rule: &'a Rule, prefix: &str, rest: &str) -> Option<Self> {
        if let Some(kind) = type_named(rule, prefix) {
            return Some(Self {
                declared: Some(kind),
                prefixes: words_of(prefix),
                words: words_of(rest),
            });
        }
        // `chore` says less than `refactor` did, so the word stays.
        Some(Self {
            declared: Some(chore_type(rule, prefix)?),
            prefixes: words_of(prefix),
            words: words_of(&format!("{prefix} {rest}")),
        })
    }
}

/// The text without what git or a tool has added to it.
pub(super) fn plain_text(text: &str) -> String {
    let text: String = text.trim().chars().take(LONGEST_TEXT).collect();
    let name = text.strip_prefix(HEADS).unwrap_or(&text);
    // Claude Code names a worktree's branch `worktree-NAME`, with `+` for each slash.
    if let Some(rest) = name.strip_prefix("worktree-") {
        return rest.replace('+', "/");
    }
    if is_a_tools_name(name)
        && let Some((rest, suffix)) = name.rsplit_once('-')
        && looks_random(suffix)
    {
        return rest.into();
    }
    name.into()
}

pub(super) fn is_a_tools_name(name: &str) -> bool {
    TOOLS.iter().any(|tool| name.starts_with(tool))
}

/// The first folder of a name, if that is a person's handle.
pub(super) fn owner_in<'t>(rule: &Rule, name: &'t str) -> Option<&'t str> {
    let (folders, _) = name.rsplit_once('/')?;
    let owner = folders.split('/').find(|it| !USER_FOLDERS.contains(it))?;
    let is_a_person = !is_a_tools_name(name) && type_named(rule, owner).is_none();
    (is_a_person && could_be_an_owner(rule, owner)).then_some(owner)
}

/// Whether a prefix could be a user's or a tool's name, which says nothing about the work.
fn could_be_an_owner(rule: &Rule, prefix: &str) -> bool {
    if prefix.contains(' ') {
        return false;
    }
    match words_of(prefix).as_slice() {
        [] => true,
        [word] => !vocabulary::describes_work(word),
        [first, second] if is_ticket_key(first, second) => !prefix.starts_with(char::is_uppercase),
        [first, ..] => type_named(rule, first)
            .or(chore_type(rule, first))
            .is_none(),
    }
}

/// Whether two words could be a ticket key such as `PAY-41`.
fn is_ticket_key(project: &str, number: &str) -> bool {
    project.starts_with(char::is_alphabetic) && number.bytes().all(|byte| byte.is_ascii_digit())
}
