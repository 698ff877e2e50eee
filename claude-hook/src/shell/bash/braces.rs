//! Brace expansion: `{a,b}` and `{1..3}`.

use branchrule_engine::word::Word;

use super::pieces::WordPiece;
use crate::shell::budget::{Budget, Limit, MOST_LEVELS, MOST_WORDS};

/// No number has more digits than this, however it is padded.
const MOST_DIGITS: usize = 32;

/// The pieces of one word.
type Pieces = Vec<WordPiece>;

/// The words that one word becomes. Past a limit, it becomes one unknown word.
pub(super) fn expand(word: Pieces, budget: &Budget) -> Vec<Pieces> {
    let has_brace =
        |piece: &WordPiece| matches!(piece, WordPiece::Bare(text) if text.contains('{'));
    if !word.iter().any(has_brace) {
        return vec![word];
    }
    let tokens = tokens(word);
    let expansion = BraceExpansion {
        closers: closers(&tokens),
        tokens,
        budget,
    };
    match expansion.sequence(0, expansion.tokens.len(), 0) {
        Ok(words) => words,
        Err(limit) => {
            budget.note(limit);
            vec![vec![WordPiece::Quoted(Word::unknown())]]
        }
    }
}

struct BraceExpansion<'a> {
    tokens: Pieces,
    /// For each `{`, where its `}` is.
    closers: Vec<Option<usize>>,
    budget: &'a Budget,
}

impl BraceExpansion<'_> {
    /// The words of the tokens from `at` up to `end`.
    fn sequence(&self, mut at: usize, end: usize, depth: usize) -> Result<Vec<Pieces>, Limit> {
        if depth > MOST_LEVELS {
            return Err(Limit::Nesting);
        }
        let mut words = vec![Pieces::new()];
        while at < end {
            if let Some(close) = self.closers[at]
                && let Some(choices) = self.choices(at, close, depth)?
            {
                words = self.combine(&words, &choices)?;
                at = close + 1;
                continue;
            }
            self.spend(words.len() * self.tokens[at].size())?;
            for word in &mut words {
                append(word, &self.tokens[at]);
            }
            at += 1;
        }
        Ok(words)
    }

    /// What a pair of braces stands for. `None` if it is only text, as in `{}` or `@{u}`.
    fn choices(
        &self,
        open: usize,
        close: usize,
        depth: usize,
    ) -> Result<Option<Vec<Pieces>>, Limit> {
        if let [WordPiece::Bare(text)] = &self.tokens[open + 1..close]
            && let Some(items) = range(text)
        {
            if items.size_hint().0 > MOST_WORDS {
                return Err(Limit::Words);
            }
            return Ok(Some(items.map(|it| vec![WordPiece::Bare(it)]).collect()));
        }
        let mut choices = Vec::new();
        let mut start = open + 1;
        let mut at = start;
        while at < close {
            if is_mark(&self.tokens[at], ",") {
                choices.extend(self.sequence(start, at, depth + 1)?);
                start = at + 1;
            }
            if choices.len() > MOST_WORDS {
                return Err(Limit::Words);
            }
            // The commas in an inner pair are its own.
            at = self.closers[at].unwrap_or(at) + 1;
        }
        if choices.is_empty() {
            return Ok(None);
        }
        choices.extend(self.sequence(start, close, depth + 1)?);
        Ok(Some(choices))
    }

    /// Each word, followed by each choice.
    fn combine(&self, words: &[Pieces], choices: &[Pieces]) -> Result<Vec<Pieces>, Limit> {
        if words.len() * choices.len() > MOST_WORDS {
            return Err(Limit::Words);
        }
        let mut combined = Vec::new();
        for word in words {
            for choice in choices {
                let mut longer = word.clone();
                longer.reserve_exact(choice.len());
                for piece in choice {
                    append(&mut longer, piece);
                }
                self.spend(longer.iter().map(WordPiece::size).sum())?;
                combined.push(longer);
            }
        }
        Ok(combined)
    }

    fn spend(&self, bytes: usize) -> Result<(), Limit> {
        if self.budget.spend_on_bytes(bytes) {
            Ok(())
        } else {
            Err(Limit::Steps)
        }
    }
}

/// The items of `FIRST..LAST` or `FIRST..LAST..STEP`, for numbers or letters.
fn range(text: &str) -> Option<impl Iterator<Item = String>> {
    let mut parts = text.splitn(3, "..");
    let ends = [parts.next()?, parts.next()?];
    let step: i64 = parts.next().unwrap_or("1").parse().ok()?;
    let (first, last, are_letters): (i64, i64, bool) = match ends.map(str::as_bytes) {
        [&[first], &[last]] if first.is_ascii_alphabetic() && last.is_ascii_alphabetic() => {
            (first.into(), last.into(), true)
        }
        _ => (ends[0].parse().ok()?, ends[1].parse().ok()?, false),
    };
    let mut width = 0;
    if ends.iter().any(|end| end.len() > 1 && end.starts_with('0')) {
        width = ends[0].len().max(ends[1].len()).min(MOST_DIGITS);
    }
    let distances = (0..=first.abs_diff(last)).step_by(step.unsigned_abs().max(1) as usize);
    Some(distances.map(move |distance| {
        let value = if first <= last {
            first.saturating_add_unsigned(distance)
        } else {
            first.saturating_sub_unsigned(distance)
        };
        if are_letters {
            char::from(value as u8).into()
        } else {
            format!("{value:0width$}")
        }
    }))
}

/// Adds a piece, joined to the last one where it can be, so that a word stays a few pieces long.
fn append(word: &mut Pieces, piece: &WordPiece) {
    match (word.last_mut(), piece) {
        (Some(WordPiece::Bare(text)), WordPiece::Bare(more)) => text.push_str(more),
        (Some(WordPiece::Quoted(text)), WordPiece::Quoted(more)) => text.push(more),
        _ => word.push(piece.clone()),
    }
}

/// Makes each unquoted brace and comma a piece of its own.
fn tokens(word: Pieces) -> Pieces {
    let mut tokens = Vec::new();
    for piece in word {
        let WordPiece::Bare(text) = &piece else {
            tokens.push(piece);
            continue;
        };
        let mut start = 0;
        for (at, mark) in text.match_indices(['{', ',', '}']) {
            if start < at {
                tokens.push(WordPiece::Bare(text[start..at].into()));
            }
            tokens.push(WordPiece::Bare(mark.into()));
            start = at + mark.len();
        }
        if start < text.len() {
            tokens.push(WordPiece::Bare(text[start..].into()));
        }
    }
    tokens
}

fn closers(tokens: &[WordPiece]) -> Vec<Option<usize>> {
    let mut closers = vec![None; tokens.len()];
    let mut openers = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if is_mark(token, "{") {
            openers.push(at);
        } else if is_mark(token, "}")
            && let Some(opener) = openers.pop()
        {
            closers[opener] = Some(at);
        }
    }
    closers
}

fn is_mark(token: &WordPiece, mark: &str) -> bool {
    matches!(token, WordPiece::Bare(text) if text == mark)
}
