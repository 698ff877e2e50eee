//! A regex that must match a text whole, compiled when it is first needed.

use std::cell::OnceCell;

use regex_automata::nfa::thompson::pikevm::PikeVM;
use regex_automata::nfa::thompson::{self, NFA, WhichCaptures};
use regex_automata::{Anchored, Input};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Hir, HirKind, Look, Repetition};

use super::automaton;
use super::format::KEBAB_CASE;
use crate::word::Segment;

/// The most memory for one automaton, in bytes.
const SIZE_LIMIT: usize = 1 << 28;

/// The most for one that is walked with a computed name, which visits every state many times.
const WALKING_LIMIT: usize = 1 << 24;

/// One regex, or several in a row. Each keeps its flags to itself, and may have its own `^` and `$`.
#[derive(Debug)]
pub(crate) struct LazyRegex {
    regexes: Vec<String>,
    /// For ASCII text, since Unicode classes take 100 times longer to compile. `None` if a regex
    /// names one.
    ascii: OnceCell<Option<PikeVM>>,
    /// `None` if it is too large.
    unicode: OnceCell<Option<PikeVM>>,
    shortest: OnceCell<Option<String>>,
}

impl LazyRegex {
    pub(super) fn new(regexes: Vec<String>) -> Self {
        Self {
            regexes,
            ascii: OnceCell::new(),
            unicode: OnceCell::new(),
            shortest: OnceCell::new(),
        }
    }

    pub(crate) fn is_kebab_case(&self) -> bool {
        self.regexes == [KEBAB_CASE]
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        // Compiling even this regex would be a quarter of a hook's whole run.
        if self.is_kebab_case() {
            return text.split('-').all(is_plain_word);
        }
        let input = Input::new(text).anchored(Anchored::Yes);
        let matcher = self.matcher(text.is_ascii());
        matcher.is_some_and(|matcher| matcher.is_match(&mut matcher.create_cache(), input))
    }

    /// Whether some text in place of each unknown part makes a match. A regex that is too large to
    /// explore gets the benefit of the doubt.
    pub(super) fn can_complete(&self, parts: &[Segment]) -> bool {
        let is_unicode = |part: &Segment| matches!(part, Segment::Known(text) if !text.is_ascii());
        match self.matcher(!parts.iter().any(is_unicode)) {
            Some(matcher) if matcher.get_nfa().memory_usage() <= WALKING_LIMIT => {
                automaton::can_complete(matcher.get_nfa(), parts)
            }
            _ => true,
        }
    }

    /// The shortest match that git allows as a branch's name.
    pub(crate) fn shortest_name(&self) -> Option<&str> {
        let find = |is_ascii| automaton::shortest_name(self.matcher(is_ascii)?.get_nfa());
        let shortest = self
            .shortest
            .get_or_init(|| find(true).or_else(|| find(false)));
        shortest.as_deref()
    }

    fn matcher(&self, is_ascii: bool) -> Option<&PikeVM> {
        if is_ascii && let Some(matcher) = self.ascii.get_or_init(|| self.compile(false)) {
            return Some(matcher);
        }
        self.unicode.get_or_init(|| self.compile(true)).as_ref()
    }

    fn compile(&self, unicode: bool) -> Option<PikeVM> {
        let mut row = Vec::new();
        for regex in &self.regexes {
            let mut parser = ParserBuilder::new().unicode(unicode).utf8(false).build();
            row.push(without_outer_anchors(&parser.parse(regex).ok()?));
        }
        row.push(Hir::look(Look::End));
        let config = thompson::Config::new()
            .which_captures(WhichCaptures::None)
            .utf8(false)
            .nfa_size_limit(Some(SIZE_LIMIT));
        let nfa = NFA::compiler()
            .configure(config)
            .build_from_hir(&Hir::concat(row));
        PikeVM::new_from_nfa(nfa.ok()?).ok()
    }
}

fn is_plain_word(word: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    !word.is_empty() && word.bytes().all(is_plain)
}

pub(super) fn is_start(look: Look) -> bool {
    matches!(look, Look::Start | Look::StartLF | Look::StartCRLF)
}

pub(super) fn is_end(look: Look) -> bool {
    matches!(look, Look::End | Look::EndLF | Look::EndCRLF)
}

/// The regex without the `^` at its start and the `$` at its end, so that it can stand in a row.
pub(super) fn without_outer_anchors(regex: &Hir) -> Hir {
    trim(regex, true, true)
}

fn trim(regex: &Hir, is_first: bool, is_last: bool) -> Hir {
    match regex.kind() {
        HirKind::Look(look) if (is_first && is_start(*look)) || (is_last && is_end(*look)) => {
            Hir::empty()
        }
        HirKind::Capture(capture) => trim(&capture.sub, is_first, is_last),
        HirKind::Alternation(choices) => {
            let choices = choices.iter().map(|choice| trim(choice, is_first, is_last));
            Hir::alternation(choices.collect())
        }
        HirKind::Repetition(repetition) => {
            let is_once = repetition.max == Some(1);
            let sub = trim(&repetition.sub, is_first && is_once, is_last && is_once);
            Hir::repetition(Repetition {
                sub: Box::new(sub),
                ..*repetition
            })
        }
        HirKind::Concat(row) => {
            let takes_nothing = |item: &&Hir| item.properties().maximum_len() == Some(0);
            let first = row.iter().take_while(takes_nothing).count();
            let after_last = row.len() - row.iter().rev().take_while(takes_nothing).count();
            let mut trimmed = Vec::new();
            for (at, item) in row.iter().enumerate() {
                trimmed.push(trim(
                    item,
                    is_first && at <= first,
                    is_last && at + 1 >= after_last,
                ));
            }
            Hir::concat(trimmed)
        }
        _ => regex.clone(),
    }
}
