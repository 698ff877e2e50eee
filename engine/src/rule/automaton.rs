//! Questions about all the strings that a regex matches, answered by walking its automaton.
//!
//! In these walks, anchors and word boundaries count as always met.

use std::collections::{HashSet, VecDeque};

use regex_automata::nfa::thompson::{NFA, State, Transition};
use regex_automata::util::primitives::StateID;

use crate::name::BranchName;
use crate::word::Segment;

/// The search for a name gives up at this many bytes, which is more than a path may have on a Mac.
const LONGEST_NAME: usize = 1024;

/// One step through a text of which parts are unknown.
enum Symbol {
    Byte(u8),
    AnyText,
}

/// Whether some text in place of each unknown part makes a match.
pub(super) fn can_complete(nfa: &NFA, parts: &[Segment]) -> bool {
    let mut symbols = Vec::new();
    for part in parts {
        match part {
            Segment::Known(text) => symbols.extend(text.iter().copied().map(Symbol::Byte)),
            Segment::Unknown { .. } => symbols.push(Symbol::AnyText),
        }
    }
    let mut seen = HashSet::new();
    let mut todo = vec![(0, nfa.start_anchored())];
    while let Some((at, id)) = todo.pop() {
        if !seen.insert((at, id)) {
            continue;
        }
        let state = nfa.state(id);
        todo.extend(free_moves(state).into_iter().map(|next| (at, next)));
        match symbols.get(at) {
            None if matches!(state, State::Match { .. }) => return true,
            None => {}
            Some(Symbol::AnyText) => {
                todo.push((at + 1, id));
                todo.extend(moves(state).iter().map(|step| (at, step.next)));
            }
            Some(&Symbol::Byte(byte)) => {
                let steps = moves(state).iter().filter(|step| step.matches_byte(byte));
                todo.extend(steps.map(|step| (at + 1, step.next)));
            }
        }
    }
    false
}

/// The match with the fewest characters that git allows as a branch's name. Among equals it has
/// letters before digits, and both before punctuation.
pub(super) fn shortest_name(nfa: &NFA) -> Option<String> {
    let mut seen = HashSet::new();
    let mut todo = VecDeque::from([(nfa.start_anchored(), Vec::new())]);
    while let Some((id, text)) = todo.pop_front() {
        if text.len() > LONGEST_NAME
            || !seen.insert((id, restrictive_ending(&text), text.is_empty()))
        {
            continue;
        }
        let state = nfa.state(id);
        if matches!(state, State::Match { .. })
            && BranchName::new(text.clone()).is_valid()
            && let Ok(name) = str::from_utf8(&text)
        {
            return Some(name.into());
        }
        for next in free_moves(state).into_iter().rev() {
            todo.push_front((next, text.clone()));
        }
        for (byte, next) in next_bytes(state, &text) {
            let longer = [&text[..], &[byte]].concat();
            let continues_a_character = (0x80..0xC0).contains(&byte);
            if continues_a_character {
                todo.push_front((next, longer));
            } else {
                todo.push_back((next, longer));
            }
        }
    }
    None
}

/// The end of a text, as far as it limits what git allows next.
fn restrictive_ending(text: &[u8]) -> &'static [u8] {
    let ends = ["/", "@", ".", ".l", ".lo", ".loc", ".lock"].map(str::as_bytes);
    let end = ends.into_iter().find(|end| text.ends_with(end));
    end.unwrap_or_default()
}

/// For each way out of a state, the best byte that git allows after a text. Best first.
fn next_bytes(state: &State, text: &[u8]) -> Vec<(u8, StateID)> {
    let rank = |byte: &u8| match byte {
        b'a'..=b'z' => 0,
        b'A'..=b'Z' => 1,
        b'1'..=b'9' => 2,
        b'.' | b'/' | b'@' => 4,
        _ => 3,
    };
    let mut found = Vec::new();
    for step in moves(state) {
        let mut bytes = Vec::from_iter(step.start..=step.end);
        bytes.sort_by_key(rank);
        let is_allowed = |byte: &u8| BranchName::new([text, &[*byte, b'x']].concat()).is_valid();
        found.extend(
            bytes
                .into_iter()
                .find(is_allowed)
                .map(|byte| (byte, step.next)),
        );
    }
    found.sort_by_key(|(byte, _)| rank(byte));
    found
}

/// The ways out of a state that take a byte.
fn moves(state: &State) -> &[Transition] {
    match state {
        State::ByteRange { trans } => std::slice::from_ref(trans),
        State::Sparse(sparse) => &sparse.transitions,
        _ => &[],
    }
}

/// The ways out of a state that take none.
fn free_moves(state: &State) -> Vec<StateID> {
    match state {
        State::Look { next, .. } | State::Capture { next, .. } => vec![*next],
        State::BinaryUnion { alt1, alt2 } => vec![*alt1, *alt2],
        State::Union { alternates } => alternates.to_vec(),
        _ => Vec::new(),
    }
}
