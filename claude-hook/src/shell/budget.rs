//! The limits within which a command is read, so that no input can stall the agent.

use std::cell::Cell;
use std::fmt;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use branchrule_engine::word::Word;

const MOST_MEGABYTES: usize = 8;
pub(super) const MOST_LEVELS: usize = 64;
pub(super) const MOST_WORDS: usize = 100_000;
/// Words and operators in one bash script, whose syntax tree takes most of the memory.
pub(super) const MOST_TOKENS: usize = 500_000;
const MOST_STEPS: usize = 2_000_000;

/// An unoptimised build is some twenty times slower.
const MOST_TIME: Duration =
    Duration::from_millis(if cfg!(debug_assertions) { 30_000 } else { 700 });

/// How long a reading that is out of time gets to hand over what it has found.
const GRACE: Duration = Duration::from_millis(100);

/// A script up to this size can neither keep a parser busy nor overflow the main thread's stack,
/// which on Windows is an eighth of the usual size.
pub(super) const SMALL_SCRIPT: usize = if cfg!(windows) { 512 } else { 8 * 1024 };

/// A reading of up to this many steps takes a few milliseconds.
const SMALL_READING: usize = 4000;

/// Address space, of which only the part that is used takes memory.
const STACK_SIZE: usize = 256 * 1024 * 1024;

/// Making this much text counts as a step, so the limit on steps is also one on memory.
const BYTES_PER_STEP: usize = 32;

const STEPS_BETWEEN_LOOKS_AT_THE_CLOCK: usize = 256;

/// A limit that a command went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Size,
    Nesting,
    Chain,
    Tokens,
    Words,
    Steps,
    Time,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size => write!(f, "the size limit of {MOST_MEGABYTES} MB"),
            Self::Nesting => write!(f, "the nesting limit of {MOST_LEVELS} levels"),
            Self::Chain => write!(f, "the limit of 1000 commands in one chain"),
            Self::Tokens => write!(f, "the limit of {MOST_TOKENS} tokens in one script"),
            Self::Words => write!(f, "the expansion limit of {MOST_WORDS} words"),
            Self::Steps => write!(f, "the expansion limit of {MOST_STEPS} steps"),
            Self::Time => write!(f, "the time limit of {} ms", MOST_TIME.as_millis()),
        }
    }
}

/// Calls `read` for a command of this size, or says which limit kept it from returning.
///
/// The readers keep to their [`Budget`], but a parser or the disk knows nothing of it. So a reading
/// that turns out not to be small starts again on a thread that can be left behind. An everyday
/// command does not pay for one.
pub(crate) fn within_limits<T: Send + 'static>(
    size: usize,
    read: impl Fn(&Budget) -> T + Send + 'static,
) -> Result<Result<T, Limit>> {
    if size > MOST_MEGABYTES * 1024 * 1024 {
        return Ok(Err(Limit::Size));
    }
    let deadline = Instant::now() + MOST_TIME;
    if size <= SMALL_SCRIPT {
        let budget = Budget::new(deadline, SMALL_READING);
        let reading = read(&budget);
        if budget.steps.get() <= SMALL_READING || !budget.has_time() {
            return Ok(Ok(reading));
        }
    }
    log::debug!("the command is large, and is read on a thread of its own");
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_SIZE)
        .spawn(move || {
            sender
                .send(read(&Budget::new(deadline, MOST_STEPS)))
                .is_ok()
        })
        .context("cannot start a thread to read the command")?;
    match receiver.recv_timeout(deadline.saturating_duration_since(Instant::now()) + GRACE) {
        Ok(reading) => Ok(Ok(reading)),
        Err(RecvTimeoutError::Timeout) => Ok(Err(Limit::Time)),
        Err(RecvTimeoutError::Disconnected) => bail!("internal error while reading the command"),
    }
}

/// What is left of the limits.
pub(crate) struct Budget {
    deadline: Instant,
    most_steps: usize,
    steps: Cell<usize>,
    next_look_at_the_clock: Cell<usize>,
    depth: Cell<usize>,
    is_used_up: Cell<bool>,
    first_exceeded: Cell<Option<Limit>>,
}

/// One level of nesting, which is left when this is dropped.
pub(crate) struct NestingLevel<'a>(&'a Budget);

impl Default for Budget {
    fn default() -> Self {
        Self::new(Instant::now() + MOST_TIME, MOST_STEPS)
    }
}

impl Budget {
    fn new(deadline: Instant, most_steps: usize) -> Self {
        Self {
            deadline,
            most_steps,
            steps: Cell::new(0),
            next_look_at_the_clock: Cell::new(STEPS_BETWEEN_LOOKS_AT_THE_CLOCK),
            depth: Cell::new(0),
            is_used_up: Cell::new(false),
            first_exceeded: Cell::new(None),
        }
    }

    /// Takes steps, and tells whether the reading may go on.
    pub(crate) fn spend(&self, steps: usize) -> bool {
        let total = self.steps.get().saturating_add(steps);
        self.steps.set(total);
        if total > self.most_steps {
            self.use_up(Limit::Steps);
        } else if total >= self.next_look_at_the_clock.get() {
            self.next_look_at_the_clock
                .set(total + STEPS_BETWEEN_LOOKS_AT_THE_CLOCK);
            if !self.has_time() {
                self.use_up(Limit::Time);
            }
        }
        !self.is_used_up.get()
    }

    pub(super) fn spend_on_bytes(&self, bytes: usize) -> bool {
        self.spend(bytes / BYTES_PER_STEP)
    }

    pub(super) fn spend_on_word(&self, word: &Word) -> bool {
        self.spend_on_bytes(word.size())
    }

    pub(crate) fn spend_on_words(&self, words: &[Word]) -> bool {
        self.spend_on_bytes(words.iter().map(Word::size).sum())
    }

    /// Takes the steps for parsing a script, and tells whether it may be parsed.
    pub(super) fn spend_on_parsing(&self, script: &str) -> bool {
        if script.len() > SMALL_SCRIPT {
            // No reading of a large script counts as small.
            self.spend(SMALL_READING);
        }
        self.spend_on_bytes(script.len() * 2)
    }

    pub(crate) fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    /// Goes one level down, unless that is past a limit.
    pub(crate) fn enter(&self) -> Option<NestingLevel<'_>> {
        // A function that calls itself twice would otherwise use up every step at the bottom, and
        // leave none for what follows it.
        let most_levels = match self.exceeded() {
            Some(Limit::Nesting) => MOST_LEVELS / 8,
            _ => MOST_LEVELS,
        };
        if self.depth.get() >= most_levels {
            self.note(Limit::Nesting);
            return None;
        }
        if !self.spend(1) {
            return None;
        }
        self.depth.set(self.depth.get() + 1);
        Some(NestingLevel(self))
    }

    /// Notes that a part of the command is left unread.
    pub(crate) fn note(&self, limit: Limit) {
        if self.exceeded().is_none() {
            self.first_exceeded.set(Some(limit));
        }
    }

    /// The first limit that the command went past.
    pub(crate) fn exceeded(&self) -> Option<Limit> {
        self.first_exceeded.get()
    }

    fn use_up(&self, limit: Limit) {
        self.note(limit);
        self.is_used_up.set(true);
    }
}

impl Drop for NestingLevel<'_> {
    fn drop(&mut self) {
        self.0.depth.set(self.0.depth.get() - 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_stops_a_reading_that_has_steps_left() {
        let budget = Budget::new(Instant::now(), MOST_STEPS);
        assert!(!budget.spend(STEPS_BETWEEN_LOOKS_AT_THE_CLOCK));
        assert_eq!(budget.exceeded(), Some(Limit::Time));
    }

    #[test]
    fn only_a_large_script_or_a_long_reading_gets_a_thread() {
        for (script_size, steps, expected) in [
            (SMALL_SCRIPT, 100, false),
            (SMALL_SCRIPT + 1, 0, true),
            (10, SMALL_READING + 1, true),
        ] {
            let caller = thread::current().id();
            let has_a_thread = within_limits(10, move |budget| {
                budget.spend_on_parsing(&"x".repeat(script_size));
                budget.spend(steps);
                thread::current().id() != caller
            });
            assert_eq!(has_a_thread.unwrap(), Ok(expected), "{script_size} {steps}");
        }
    }
}
