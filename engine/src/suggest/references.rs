//! Finding a ticket, an issue's number, a version or a team's own part in what the user wrote.
//!
//! A part's regex is known here only through what it accepts.

use std::collections::BTreeSet;
use std::ops::Range;

/// The most runs of letters and digits in one value, as in `1.2.0-rc.1`.
const MOST_RUNS: usize = 6;

/// What stands before a number in the names of standards, products and steps, and is no project's key.
const NOT_KEYS: &str = "AES AGPL ANSI ARM ASCII AVX BASE BIP BLAKE BSD CAPEC CC CIFAR COVID CP \
    CRC CVE CWE DDR EAN ECMA EIP ERC ERROR ES FIPS FY GB GHSA GPL GPT HMAC HTML HTTP ICD IE IEC \
    IEEE IPV ISO ISSUE JDK JEP JSR KOI LATIN LGPL LLAMA MD MIT MPEG MPL NIST OAUTH OWASP PART \
    PATCH PBKDF PCI PEP PHASE PKCS PR PSR Q1 Q2 Q3 Q4 RC RFC RS RSA S3 SHA SOC SSL STEP TLS TOP \
    UCS USB UTC UTF UUID WCAG WIN WINDOWS WPA X86";

/// The words with which a commit closes an issue.
const CLOSING_WORDS: &str = "close closes closed fix fixes fixed resolve resolves resolved";

/// Says whether a part may have a value.
pub(super) type Accepts<'a> = &'a dyn Fn(&str) -> bool;

/// A part's value, and where a text has it.
#[derive(Debug)]
pub(super) struct Mention {
    pub(super) value: String,
    pub(super) range: Range<usize>,
}

/// The tickets in a text, in order.
pub(super) fn tickets(text: &str, accepts: Accepts<'_>) -> Vec<Mention> {
    mentions(text, |range| {
        let written = &text[range.clone()];
        if !written.contains(is_digit) || !written.contains(is_letter) {
            return None;
        }
        let value = in_an_accepted_case(written, accepts)?;
        (is_fixed(&value, accepts) || looks_like_a_ticket(text, range)).then_some(value)
    })
}

/// The values of a team's own part in a text: words that its regex spells out, tickets, and long
/// numbers such as dates. Any other word may fit its regex by chance.
pub(super) fn own_values(text: &str, accepts: Accepts<'_>) -> Vec<Mention> {
    mentions(text, |range| {
        let value = in_an_accepted_case(&text[range.clone()], accepts)?;
        let is_a_ticket = || looks_like_a_ticket(text, range) && !accepts(key_of(&value));
        let is_a_long_number = || value.len() >= 6 && !value.contains(is_letter) && !accepts("a");
        (is_fixed(&value, accepts) || is_a_ticket() || is_a_long_number()).then_some(value)
    })
}

/// The versions in a text. A `v` before one comes and goes as the part needs.
pub(super) fn versions(text: &str, accepts: Accepts<'_>) -> Vec<Mention> {
    mentions(text, |range| {
        let written = &text[range.clone()];
        let bare = written.strip_prefix(['v', 'V']).unwrap_or(written);
        if !bare.starts_with(is_digit) || is_in_a_longer_number(text, range) {
            return None;
        }
        let spellings = [written.to_owned(), bare.to_owned(), format!("v{bare}")];
        spellings.into_iter().find(|value| accepts(value))
    })
}

/// Each `#18`, `issue 18` and `gh-18` in a text.
pub(super) fn issues(text: &str, accepts: Accepts<'_>) -> Vec<Mention> {
    let mut found = Vec::new();
    for run in runs(text) {
        let number = &text[run.clone()];
        if number.chars().all(is_digit)
            && !is_in_a_longer_number(text, &run)
            && let Some(start) = start_of_an_issue_mark(&text[..run.start])
            && accepts(number)
        {
            found.push(Mention {
                value: number.into(),
                range: start..run.end,
            });
        }
    }
    found
}

/// The issues that a commit's message says it closes, as with `fixes #18`.
pub(super) fn closed_issues(message: &str, accepts: Accepts<'_>) -> Vec<Mention> {
    let mut found = issues(message, accepts);
    found.retain(|issue| {
        let before = message[..issue.range.start].trim_end_matches([' ', ':']);
        let word = last_word(before);
        CLOSING_WORDS
            .split(' ')
            .any(|it| word.eq_ignore_ascii_case(it))
    });
    found
}

/// The value of the mentions, if they all have the same one.
pub(super) fn only_value(mentions: impl Iterator<Item = Mention>) -> Option<String> {
    let mut values = BTreeSet::from_iter(mentions.map(|mention| mention.value));
    let first = values.pop_first()?;
    values.is_empty().then_some(first)
}

/// The value as it was written, in capitals or in lower case: the first that the part accepts.
pub(super) fn in_an_accepted_case(written: &str, accepts: Accepts<'_>) -> Option<String> {
    let cases = [
        written.to_owned(),
        written.to_ascii_uppercase(),
        written.to_ascii_lowercase(),
    ];
    cases.into_iter().find(|value| accepts(value))
}

/// Whether a value is a word such as `UTF-8`, under a regex that does not ask for just that.
pub(super) fn is_a_false_ticket(value: &str, accepts: Accepts<'_>) -> bool {
    has_no_projects_key(value) && !is_fixed(value, accepts)
}

/// Whether a text has the form `ABC-12`, in any case.
pub(super) fn is_key_and_number(text: &str) -> bool {
    let Some((key, number)) = text.split_once('-') else {
        return false;
    };
    key.starts_with(is_letter)
        && key.chars().all(|c| c.is_ascii_alphanumeric())
        && !number.is_empty()
        && number.chars().all(is_digit)
}

/// The stretches of a text that pass a test, as they are written.
pub(super) fn stretches(text: &str, is_one: impl Fn(&str) -> bool) -> Vec<Mention> {
    mentions(text, |range| {
        let written = &text[range.clone()];
        is_one(written).then(|| written.into())
    })
}

/// The stretches of whole runs that have a value. Of two that overlap, the one that starts first
/// counts, and then the longer.
fn mentions(text: &str, value_at: impl Fn(&Range<usize>) -> Option<String>) -> Vec<Mention> {
    let runs = runs(text);
    let mut found: Vec<Mention> = Vec::new();
    for (index, first) in runs.iter().enumerate() {
        if found
            .last()
            .is_some_and(|last| first.start < last.range.end)
        {
            continue;
        }
        for last in runs[index..].iter().take(MOST_RUNS).rev() {
            let range = first.start..last.end;
            if !text[range.clone()].contains(char::is_whitespace)
                && let Some(value) = value_at(&range)
            {
                found.push(Mention { value, range });
                break;
            }
        }
    }
    found
}

/// Where a text has runs of ASCII letters and digits.
fn runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.match_indices(|c: char| c.is_ascii_alphanumeric()) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

/// Whether the regex spells out a value's first word, as `(ENG|OPS)-[0-9]+` does. It is open if it
/// also accepts the word with rare letters for its first or its last.
fn is_fixed(value: &str, accepts: Accepts<'_>) -> bool {
    let key = key_of(value);
    let is_open_at = |at: usize| {
        let is_capital = value.as_bytes()[at].is_ascii_uppercase();
        let others = if is_capital { ["Q", "Z"] } else { ["q", "z"] };
        let with = |other| [&value[..at], other, &value[at + 1..]].concat();
        others.into_iter().all(|other| accepts(&with(other)))
    };
    !key.is_empty() && !is_open_at(0) && !is_open_at(key.len() - 1)
}

/// Whether a stretch is surely a ticket, although any key would do.
fn looks_like_a_ticket(text: &str, range: &Range<usize>) -> bool {
    let written = &text[range.clone()];
    has_a_key_in_capitals(written)
        && !has_no_projects_key(written)
        && !is_shouted(&text[..range.start])
        && !is_in_a_longer_number(text, range)
        && !is_an_advisory(written, &text[range.end..])
}

/// True of `ABC-12` and `PAY123`, but not of `react-19`, `X-1` or `EC2`.
fn has_a_key_in_capitals(written: &str) -> bool {
    let before_number = written.trim_end_matches(is_digit);
    let key = before_number.trim_end_matches(['-', '_', '#']);
    let fewest_digits = if key == before_number { 3 } else { 1 };
    key.starts_with(is_letter)
        && key.len() >= 2
        && written.len() - before_number.len() >= fewest_digits
        && !written.contains(|c: char| c.is_ascii_lowercase())
}

/// Whether dashes join two words in capitals to what follows. Then more capitals and one more dash,
/// as in `UPGRADE-TO-REACT-19`, mean nothing.
fn is_shouted(before: &str) -> bool {
    let is_in_capitals =
        |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let words = before.rsplit(['-', '_']).skip(1).take(2);
    before.ends_with(['-', '_']) && words.filter(is_in_capitals).count() == 2
}

/// Whether a stretch ends in a year, and another number follows, as in `PYSEC-2026-41`.
fn is_an_advisory(written: &str, after: &str) -> bool {
    matches!(written.as_bytes(), [.., b'-', b'2', b'0', _, _])
        && matches!(after.as_bytes(), [b'-', b'0'..=b'9', b'0'..=b'9', ..])
}

fn has_no_projects_key(ticket: &str) -> bool {
    let first_run = ticket.split('-').next().unwrap_or_default();
    let is_listed = |word: &str| NOT_KEYS.split(' ').any(|it| word.eq_ignore_ascii_case(it));
    is_listed(first_run) || (first_run == ticket && is_listed(key_of(ticket)))
}

/// The letters that a value starts with.
fn key_of(value: &str) -> &str {
    let rest = value.trim_start_matches(is_letter);
    &value[..value.len() - rest.len()]
}

/// Whether a dot joins a stretch to more digits.
fn is_in_a_longer_number(text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (
        &text.as_bytes()[..range.start],
        &text.as_bytes()[range.end..],
    );
    let starts_with_a_digit = text[range.clone()].starts_with(is_digit);
    matches!(after, [b'.', b'0'..=b'9', ..])
        || (starts_with_a_digit && matches!(before, [.., b'0'..=b'9', b'.']))
}

/// Where the `#`, `issue ` or `gh-` starts with which a text ends.
fn start_of_an_issue_mark(text: &str) -> Option<usize> {
    let before_hash = text.strip_suffix('#');
    let unmarked = before_hash.unwrap_or(text);
    let before_gap = unmarked
        .strip_suffix([' ', '-', '_', '/'])
        .unwrap_or(unmarked);
    let word = last_word(before_gap);
    let is = |expected: &str| word.eq_ignore_ascii_case(expected);
    if is("issue") || is("issues") || (is("gh") && text.ends_with('-')) {
        return Some(before_gap.len() - word.len());
    }
    // `C#7` is a language, and `owner/repo#18` is another repository's issue.
    let before_hash = before_hash.filter(|before| last_word(before).is_empty())?;
    Some(before_hash.len())
}

fn last_word(text: &str) -> &str {
    let before = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
    &text[before.len()..]
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic()
}
