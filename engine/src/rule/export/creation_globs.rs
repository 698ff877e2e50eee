//! The rule's types as the patterns of a GitHub ruleset, which needs no Enterprise plan.
//!
//! Those are Ruby's `fnmatch` patterns for paths: a `*` stops at a slash, `**/` is any number of
//! folders, and GitHub takes no backslash and no negated class.

use anyhow::{Result, ensure};
use regex_syntax::hir::ClassUnicode;

use super::regex::{exempt_globs, pushable_types};
use crate::rule::format::{Format, FormatPiece, TYPE};
use crate::rule::glob::{self, Token};
use crate::rule::names::Rule;

/// The most patterns for one glob. Each `*` doubles them.
const MOST_PATTERNS: usize = 32;

/// Patterns that together match every name that has its type and its fixed start where a format
/// has them, and every exempt name.
pub fn creation_globs(rule: &Rule, exempt: &[String]) -> Result<Vec<String>> {
    let mut patterns = Vec::new();
    for format in rule.formats() {
        for kind in pushable_types(rule, format) {
            let glob = glob_up_to_the_type(format, kind);
            ensure!(
                glob != "*",
                "the format {format} has no type and no fixed start, so such a ruleset would check nothing"
            );
            for pattern in patterns_for(&glob)? {
                if !patterns.contains(&pattern) {
                    patterns.push(pattern);
                }
            }
        }
    }
    for glob in exempt_globs(rule, exempt) {
        patterns.extend(patterns_for(glob)?);
    }
    Ok(patterns)
}

/// A format as a glob that asks nothing from the first open part that no `{type}` follows.
fn glob_up_to_the_type(format: &Format, kind: &str) -> String {
    let mut glob = String::new();
    let mut awaits_the_type = format.has_part(TYPE);
    for piece in format.pieces() {
        match piece {
            FormatPiece::Text(text) => glob += text,
            FormatPiece::Part(part) if awaits_the_type && part == TYPE => {
                glob += kind;
                awaits_the_type = false;
            }
            FormatPiece::Part(_) if awaits_the_type => glob.push('*'),
            FormatPiece::Part(_) => return glob + "*",
        }
    }
    glob
}

fn patterns_for(glob: &str) -> Result<Vec<String>> {
    let mut patterns = vec![String::new()];
    for token in glob::tokens(glob) {
        let mut longer = Vec::new();
        for start in patterns {
            match &token {
                Token::Literal(character) => longer.push(format!("{start}{character}")),
                Token::AnyCharacter => longer.push(format!("{start}?")),
                Token::OneOf(class) => longer.push(start + &class_pattern(class)),
                Token::AnyText if start.is_empty() || start.ends_with('/') => {
                    longer.push(format!("{start}**/*"));
                }
                Token::AnyText => longer.extend([format!("{start}*"), format!("{start}*/**/*")]),
            }
        }
        ensure!(
            longer.len() <= MOST_PATTERNS,
            "the glob '{glob}' has more wildcards than a ruleset can spell out"
        );
        patterns = longer;
    }
    Ok(patterns)
}

/// A class of letters and digits as it is, and any other as any character.
fn class_pattern(class: &ClassUnicode) -> String {
    let mut members = String::new();
    for range in class.iter() {
        if !range.start().is_ascii_alphanumeric() || !range.end().is_ascii_alphanumeric() {
            return "?".into();
        }
        members += &format!("{}-{}", range.start(), range.end());
    }
    format!("[{members}]")
}
