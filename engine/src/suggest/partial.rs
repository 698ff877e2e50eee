//! The advice for a computed name, which keeps the computed parts.
//!
//! A word stands in for each of them while the name is spelt like any other.

use super::namer::{in_letters, plain_suggestion};
use super::suggestion::{IncompleteName, Suggestion};
use crate::name::PartialName;
use crate::rule::Rule;
use crate::word::{Segment, Word};

/// A computed part, and the word that stands in for it.
struct Placeholder<'a> {
    word: String,
    source: &'a str,
}

/// The name to use in place of a computed one, such as `feat/issue-${N}-login`. Whether it is free
/// cannot be known.
pub fn suggestion_for_partial(
    rule: &Rule,
    name: &PartialName,
    user: Option<&str>,
) -> Suggestion<Word> {
    let with_numbers = suggest_with(rule, name, user, |count| format!("9{count:02}0"));
    // A slug with no room for digits loses the numbers.
    let with_letters = suggest_with(rule, name, user, |count| format!("q{}x", in_letters(count)));
    if computed_parts(&with_letters) > computed_parts(&with_numbers) {
        return with_letters;
    }
    with_numbers
}

fn computed_parts(suggestion: &Suggestion<Word>) -> usize {
    let parts = suggestion.name().map(Word::parts).unwrap_or_default();
    let is_computed = |part: &&Segment| matches!(part, Segment::Unknown { .. });
    parts.iter().filter(is_computed).count()
}

fn suggest_with(
    rule: &Rule,
    name: &PartialName,
    user: Option<&str>,
    nth_stand_in: fn(usize) -> String,
) -> Suggestion<Word> {
    let (text, stand_ins) = with_stand_ins(name, nth_stand_in);
    let incomplete = match plain_suggestion(rule, &text, user) {
        Suggestion::Incomplete(incomplete) => incomplete,
        other => return other.map(|name| restore(&name.to_str_lossy(), &stand_ins)),
    };
    if let Some(text) = completed_by_a_stand_in(&incomplete, &stand_ins) {
        let name = restore(&text, &stand_ins);
        if rule.can_meet(name.parts()) {
            return Suggestion::Name(name);
        }
    }
    Suggestion::Incomplete(IncompleteName {
        text: restore(&incomplete.text, &stand_ins).spelling(),
        missing: incomplete.missing,
    })
}

/// A computed part right behind the missing one may be just that, as in `${TICKET}-login`.
fn completed_by_a_stand_in(name: &IncompleteName, stand_ins: &[Placeholder<'_>]) -> Option<String> {
    let [part] = name.missing() else { return None };
    let (before, after) = name.text.split_once(&format!("<{part}>"))?;
    let (separator, slug) = after.split_at_checked(1)?;
    let (first_word, others) = slug.split_once(['-', '_'])?;
    let is_computed = stand_ins.iter().any(|it| it.word == first_word);
    is_computed.then(|| [before, first_word, separator, others].concat())
}

fn with_stand_ins(
    name: &PartialName,
    nth_stand_in: fn(usize) -> String,
) -> (String, Vec<Placeholder<'_>>) {
    let known = name.to_string().to_lowercase();
    let mut unused = (1..).map(nth_stand_in).filter(|word| !known.contains(word));
    let mut text = String::new();
    let mut stand_ins = Vec::new();
    for part in name.word().parts() {
        match part {
            Segment::Known(bytes) => text += &String::from_utf8_lossy(bytes),
            Segment::Unknown { source, .. } => {
                let word = unused.next().expect("numbers do not run out");
                text += &word;
                stand_ins.push(Placeholder { word, source });
            }
        }
    }
    (text, stand_ins)
}

/// Puts back each computed part whose stand-in is still there.
fn restore(text: &str, stand_ins: &[Placeholder<'_>]) -> Word {
    let mut word = Word::from(text);
    for stand_in in stand_ins {
        if let Some((before, after)) = word.split_once(&stand_in.word) {
            word = before;
            word.push(&Word::computed_by(stand_in.source));
            word.push(&after);
        }
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::name::TypedName;

    /// Each stretch between backticks is computed.
    fn word(text: &str) -> Word {
        let mut word = Word::default();
        for (index, part) in text.split('`').enumerate() {
            if index % 2 == 0 {
                word.push_known(part);
            } else {
                word.push(&Word::computed_by(part));
            }
        }
        word
    }

    #[test]
    fn the_advice_keeps_the_computed_parts() {
        let tickets = "slug = '[A-Z]+-[0-9]+(-[a-z]+)*'";
        let folders = "formats = ['{type}/{ticket}/{slug}', 'release/{version}']";
        let issues = "formats = ['{user}/{issue}-{slug}']";
        for (file, typed, expected) in [
            ("", "issue-`N`-login", "feat/issue-`N`-login"),
            ("", "me/Issue_`N`_Login", "feat/issue-`N`-login"),
            ("", "bugfix/`a``b`.9100", "fix/`a``b`-9100"),
            ("", "Try`n`", "feat/try`n`"),
            ("", "team-`USER`/Menu_`N`", "feat/menu-`N`"),
            ("max-length = 15", "me/menu-`N`-bar", "feat/menu-`N`"),
            (tickets, "me/`TICKET`-menu", "feat/`TICKET`-menu"),
            (tickets, "me/PAY-`N`-menu", "feat/PAY-`N`-menu"),
            ("slug = '[a-z]+(_[a-z]+)*'", "me/menu-`X`", "feat/menu_`X`"),
            (folders, "me/`TICKET`-Menu", "feat/`TICKET`/menu"),
            (issues, "issue-`N`-menu", "sam/`N`-menu"),
        ] {
            assert_eq!(advice(file, typed), Suggestion::Name(word(expected)));
        }
        let Suggestion::Incomplete(name) = advice(folders, "fix/menu-`$N`") else {
            panic!("the ticket is missing");
        };
        assert_eq!(name.to_string(), "fix/<ticket>/menu-$N");
    }

    fn advice(file: &str, typed: &str) -> Suggestion<Word> {
        let rule = Rule::parse(file.as_bytes(), "rule.toml").unwrap();
        let TypedName::Partial(name) = word(typed).into() else {
            panic!("nothing in {typed} is computed");
        };
        suggestion_for_partial(&rule, &name, Some("sam"))
    }
}
