//! The advice for a computed name, which keeps the computed parts.
//!
//! A number stands in for each of them while the name is spelt like any other.

use super::namer::{Namer, fit, room_for_a_slug};
use super::suggestion::Suggestion;
use super::topic::Topic;
use crate::name::{Availability, PartialName};
use crate::rule::Rule;
use crate::word::{Part, Word};

/// A computed part, and the number that stands in for it.
struct StandIn<'a> {
    number: String,
    source: &'a str,
}

/// The name to use in place of a computed one, such as `feat/issue-${N}-login`. Whether it is free
/// cannot be known. `None` only if the rule leaves no name.
pub fn suggest_partial(rule: &Rule, name: &PartialName) -> Option<Word> {
    let (text, stand_ins) = with_stand_ins(name);
    let topic = Topic::read(rule, &text);

    // A computed part may be just what a custom slug demands, as in `${TICKET}-login`.
    let kind = topic.kind.as_ref().unwrap_or(&rule.file().types[0]);
    let slug = fit(&topic.words_under(kind), "", room_for_a_slug(rule, kind));
    let text = format!("{kind}/{slug}");
    let plain = restore(&text, &stand_ins);
    if rule.can_meet(plain.parts()) && !rule.is_local_only(&text.as_str().into()) {
        return Some(plain);
    }

    let spelt = Namer::new(rule).suggestion(&topic, &mut 1, |_| Ok(Availability::Free));
    let spelt = spelt.expect("no repository is asked")?;
    Some(restore(&spelt.name.to_str_lossy(), &stand_ins))
}

/// The name to use in place of a computed one. Whether it is free cannot be known.
pub fn suggestion_for_partial(
    rule: &Rule,
    name: &PartialName,
    _user: Option<&str>,
) -> Suggestion<Word> {
    suggest_partial(rule, name).map_or(Suggestion::NoneFree, Suggestion::Name)
}

fn with_stand_ins(name: &PartialName) -> (String, Vec<StandIn<'_>>) {
    let known = name.to_string();
    let mut unused_numbers = (10..)
        .map(|count| format!("9{count}0"))
        .filter(|number| !known.contains(number));
    let mut text = String::new();
    let mut stand_ins = Vec::new();
    for part in name.word().parts() {
        match part {
            Part::Known(bytes) => text += &String::from_utf8_lossy(bytes),
            Part::Unknown { source, .. } => {
                let number = unused_numbers.next().expect("numbers do not run out");
                text += &number;
                stand_ins.push(StandIn { number, source });
            }
        }
    }
    (text, stand_ins)
}

/// Puts back each computed part whose number is still there.
fn restore(text: &str, stand_ins: &[StandIn<'_>]) -> Word {
    let mut word = Word::from(text);
    for stand_in in stand_ins {
        if let Some((before, after)) = word.split_once(&stand_in.number) {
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
        for (file, typed, expected) in [
            ("", "issue-`N`-login", "feat/issue-`N`-login"),
            ("", "me/Issue_`N`_Login", "feat/issue-`N`-login"),
            ("", "bugfix/`a``b`.9100", "fix/`a``b`-9100"),
            ("", "Try`n`", "feat/try`n`"),
            ("", "team-`USER`/Menu_`N`", "feat/menu-`N`"),
            ("max-length = 15", "me/menu-`N`-bar", "feat/menu-`N`"),
            (tickets, "me/`TICKET`-menu", "feat/`TICKET`-menu"),
            (tickets, "me/pay-`N`-menu", "feat/PAY-`N`-menu"),
        ] {
            let rule = Rule::parse(file.as_bytes(), "rule.toml").unwrap();
            let TypedName::Partial(name) = word(typed).into() else {
                panic!("nothing in {typed} is computed");
            };
            assert_eq!(suggest_partial(&rule, &name), Some(word(expected)));
        }
    }
}
