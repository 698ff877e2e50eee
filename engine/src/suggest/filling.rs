//! Filling the parts of one format from the evidence.

use std::ops::Range;

use super::evidence::Evidence;
use super::references::{self, Mention, in_an_accepted_case, is_key_and_number, only_value};
use super::slug::{demanded_reference, takes_reference};
use super::vocabulary::type_named;
use super::wording::{is_a_tools_name, owner_in};
use crate::rule::{Format, FormatPiece, ISSUE, Rule, SLUG, TICKET, TYPE, USER, VERSION};

/// A stretch of a name in the making.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum NameSlot {
    /// The format's own text.
    Text(String),
    /// A part that the evidence supplies.
    Value(String),
    /// The name of a part that it does not.
    Missing(String),
    Type,
    Slug,
}

/// A format with what the evidence supplies in place of its parts.
pub(super) struct Filling {
    pub(super) slots: Vec<NameSlot>,
    /// A ticket or an issue's number, for a rule that has it inside `slug`.
    pub(super) in_slug: Option<String>,
    /// The text, less what the parts took from it.
    pub(super) rest: String,
}

impl Filling {
    pub(super) fn new(rule: &Rule, format: &Format, evidence: &Evidence<'_>) -> Self {
        let mut source = EvidenceReader {
            rule,
            evidence,
            rest: evidence.text.into(),
        };
        let mut in_place = source.take_values_in_place(format);
        let mut slots = Vec::new();
        for (index, piece) in format.pieces().iter().enumerate() {
            let comes_again = format.pieces()[index + 1..].contains(piece);
            slots.push(match piece {
                FormatPiece::Text(text) => NameSlot::Text(text.clone()),
                FormatPiece::Part(part) if part == TYPE => NameSlot::Type,
                FormatPiece::Part(part) if part == SLUG && !comes_again => NameSlot::Slug,
                FormatPiece::Part(part) => {
                    match in_place[index].take().or_else(|| source.take(part)) {
                        Some(value) => NameSlot::Value(value),
                        None => NameSlot::Missing(part.clone()),
                    }
                }
            });
        }
        let mut in_slug = None;
        if format.has_part(SLUG) && !format.has_part(TICKET) {
            in_slug = source.take_reference_for_the_slug();
        }
        if let Some(handle) = evidence.user {
            source.set_apart(handle);
        }
        Self {
            slots,
            in_slug,
            rest: source.rest,
        }
    }

    /// Whether it has a `{type}`, and lacks no part.
    pub(super) fn can_say_the_type(&self) -> bool {
        let is_missing = |slot: &NameSlot| matches!(slot, NameSlot::Missing(_));
        self.slots.contains(&NameSlot::Type) && !self.slots.iter().any(is_missing)
    }
}

/// The evidence, of whose text each part takes its own.
struct EvidenceReader<'a> {
    rule: &'a Rule,
    evidence: &'a Evidence<'a>,
    rest: String,
}

impl<'a> EvidenceReader<'a> {
    /// For each piece before the slug, the value that the text has there, if it is a name that is
    /// wrong only in its slug. Its author has then said which part is which.
    fn take_values_in_place(&mut self, format: &Format) -> Vec<Option<String>> {
        let mut values = vec![None; format.pieces().len()];
        let (rule, name) = (self.rule, self.evidence.text);
        // Nearly any first word would pass for a user, so something else must be in place too.
        let is_telling = |part: &str| part != USER && part != SLUG;
        if format.is_type_and_slug()
            || !format.parts().any(is_telling)
            || name.contains(char::is_whitespace)
            || is_a_tools_name(name)
        {
            return values;
        }
        let mut ranges = rule.locate(format, name).unwrap_or_default();
        // What follows the slug may as well be its last word, as in `fix/React-19`.
        let slug = FormatPiece::Part(SLUG.into());
        ranges.truncate(format.pieces().iter().take_while(|it| **it != slug).count());
        for (index, range) in ranges.into_iter().enumerate().rev() {
            let value = &name[range.clone()];
            if let FormatPiece::Part(part) = &format.pieces()[index]
                && self.counts_in_place(part, value)
            {
                values[index] = Some(value.into());
                self.cut(range);
            }
        }
        values
    }

    /// Whether a value is what its part means, and does not merely fit its regex.
    fn counts_in_place(&self, part: &str, value: &str) -> bool {
        match part {
            TYPE => false,
            TICKET => !references::is_a_false_ticket(value, &|it| self.rule.accepts(part, it)),
            USER => {
                let is_known = self.evidence.user.is_some() && self.evidence.other_author.is_none();
                !is_known && type_named(self.rule, value).is_none()
            }
            _ => true,
        }
    }

    fn take(&mut self, part: &str) -> Option<String> {
        let rule = self.rule;
        let accepts = |value: &str| rule.accepts(part, value);
        match part {
            SLUG => None,
            // Some teams' tickets are bare numbers.
            TICKET => self
                .take_ticket(&accepts)
                .or_else(|| self.take_issue(&accepts)),
            ISSUE => self.take_issue(&accepts),
            USER => self.take_user(&accepts),
            VERSION => self.take_first(references::versions(&self.rest, &accepts)),
            _ => self.take_first(references::own_values(&self.rest, &accepts)),
        }
    }

    fn take_ticket(&mut self, accepts: references::Accepts<'_>) -> Option<String> {
        if let Some(ticket) = self.take_first(references::tickets(&self.rest, accepts)) {
            return Some(ticket);
        }
        let subjects = self.evidence.subjects().into_iter();
        let ticket = only_value(subjects.flat_map(|it| references::tickets(it, accepts)))?;
        // The text may have it too, in lower case, which did not count by itself.
        let is_the_ticket = |text: &str| text.eq_ignore_ascii_case(&ticket);
        self.take_first(references::stretches(&self.rest, is_the_ticket));
        Some(ticket)
    }

    fn take_issue(&mut self, accepts: references::Accepts<'_>) -> Option<String> {
        let in_text = self.take_first(references::issues(&self.rest, accepts));
        in_text.or_else(|| {
            let messages = self.evidence.messages.iter();
            only_value(messages.flat_map(|message| references::closed_issues(message, accepts)))
        })
    }

    fn take_user(&mut self, accepts: references::Accepts<'_>) -> Option<String> {
        let handle = self.others_handle().or(self.evidence.user)?;
        self.set_apart(handle);
        in_an_accepted_case(handle, accepts)
    }

    /// The handle in the name of someone else's branch: its first folder, or their address's start.
    fn others_handle(&self) -> Option<&'a str> {
        let (address, name) = (self.evidence.other_author?, self.evidence.text);
        // GitHub's own addresses start with a number and a `+`.
        let mailbox = address.split('@').next()?.rsplit('+').next()?;
        owner_in(self.rule, name).or(starts_with_handle(name, mailbox).then_some(mailbox))
    }

    /// Makes `sam-fix-login` read as `sam/fix-login`.
    fn set_apart(&mut self, handle: &str) {
        if starts_with_handle(&self.rest, handle) {
            self.rest.replace_range(..=handle.len(), "-/");
        }
    }

    fn take_reference_for_the_slug(&mut self) -> Option<String> {
        let rule = self.rule;
        let slugs = rule.regex_of(SLUG);
        if slugs.is_kebab_case() {
            return None;
        }
        let demanded = demanded_reference(slugs).map(|(part, _)| part);
        let has_own_regex = rule.file().parts.contains_key(TICKET);
        // Where a ticket is optional, one in lower case is only words, and they keep their order.
        let is_ticket = |value: &str| {
            let is_in_capitals = !value.contains(|c: char| c.is_ascii_lowercase());
            is_key_and_number(value)
                && (!has_own_regex || rule.accepts(TICKET, value))
                && (is_in_capitals || demanded.is_some())
                && takes_reference(slugs, value)
        };
        let ticket = self.take_ticket(&is_ticket);
        if ticket.is_some() || demanded.is_none() {
            return ticket;
        }
        self.take_issue(&|number| takes_reference(slugs, number))
    }

    fn take_first(&mut self, mentions: Vec<Mention>) -> Option<String> {
        let value = mentions.first()?.value.clone();
        for mention in mentions.into_iter().rev() {
            if mention.value == value {
                self.cut(mention.range);
            }
        }
        Some(value)
    }

    fn cut(&mut self, range: Range<usize>) {
        // The dash keeps the words on both sides apart.
        self.rest.replace_range(range, "-");
    }
}

/// The `SAM` of `SAM-12` is a ticket's key, whoever is called so.
fn starts_with_handle(text: &str, handle: &str) -> bool {
    let Some((start, after)) = text.split_at_checked(handle.len()) else {
        return false;
    };
    let is_a_key =
        !start.contains(char::is_lowercase) && matches!(after.as_bytes(), [b'-', b'0'..=b'9', ..]);
    start.eq_ignore_ascii_case(handle) && after.starts_with(['-', '_', '/']) && !is_a_key
}
