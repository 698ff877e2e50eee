//! The rule: which names are good, and what is wrong with the others.

mod automaton;
mod builtin;
pub mod export;
mod fault;
mod file;
mod format;
mod glob;
mod lazy_regex;
mod names;
mod re2;
mod sentence;
mod split;
#[cfg(test)]
mod tests;
mod validation;

pub use self::builtin::{ANNEX_NAMES, is_annex_name, is_bot_name};
pub use self::fault::Fault;
pub use self::file::{BrokenRule, FILE_NAME, OnCreate, RuleFile, SIZE_LIMIT};
pub(crate) use self::format::{
    Format, FormatPiece, ISSUE, SLUG, TICKET, TYPE, USER, VERSION, part_in_words,
};
pub(crate) use self::lazy_regex::LazyRegex;
pub use self::names::Rule;
