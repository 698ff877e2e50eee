//! Editing JSON as text. Removing what was appended gives back every byte.
//!
//! The parser's own editor is not used, because it spreads a one-line object over several.
//! A value is addressed by a JSON pointer, such as `/hooks/Stop/0`.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use branchrule_engine::files;
use branchrule_engine::text::without_bom;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, ParseResult, ast};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::PrettyFormatter;

/// What an agent accepts. It would reject a whole file for anything more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Strict,
    WithComments,
}

/// The content of a file that holds a JSON object; an empty object if there is no such file.
pub(crate) fn read(path: &Path, syntax: Syntax) -> Result<Value> {
    let text = files::read_text(path)?.unwrap_or_default();
    let value = JsonText::parse(&text, syntax).and_then(|json| json.value());
    value.with_context(|| format!("cannot read {}", path.display()))
}

/// What an agent would load from a file with this text: nothing, if it does not parse.
pub(crate) fn as_loaded(text: &str) -> Value {
    let value = JsonText::parse(text, Syntax::WithComments).and_then(|json| json.value());
    value.unwrap_or_default()
}

/// The text of a JSON object.
pub(crate) struct JsonText {
    byte_order_mark: String,
    text: String,
    syntax: Syntax,
}

/// Where a value stands in the text.
struct Span {
    whole: Range<usize>,
    /// The name or index of each member, and where it stands, with its name.
    members: Vec<(String, Range<usize>)>,
}

impl JsonText {
    /// A text of nothing but white space counts as `{}`.
    pub(crate) fn parse(original: &str, syntax: Syntax) -> Result<Self> {
        let text = without_bom(original);
        let json = Self {
            byte_order_mark: original[..original.len() - text.len()].into(),
            text: if text.trim().is_empty() { "{}\n" } else { text }.into(),
            syntax,
        };
        ensure!(json.value()?.is_object(), "it is not a JSON object");
        Ok(json)
    }

    pub(crate) fn text(&self) -> String {
        format!("{}{}", self.byte_order_mark, self.text)
    }

    pub(crate) fn value(&self) -> Result<Value> {
        Ok(self.tree()?.value.map(Value::from).unwrap_or_default())
    }

    pub(crate) fn has_comments(&self) -> Result<bool> {
        let tokens = self.tree()?.tokens.unwrap_or_default();
        Ok(tokens
            .iter()
            .any(|it| matches!(it.token, Token::CommentLine(_) | Token::CommentBlock(_))))
    }

    /// The text of a list or an object, if it holds nothing, not even a comment.
    pub(crate) fn text_if_empty(&self, pointer: &str) -> Result<Option<String>> {
        let text = &self.text[self.span(pointer)?.whole];
        let is_empty = text.starts_with(['[', '{']) && text[1..text.len() - 1].trim().is_empty();
        Ok(is_empty.then(|| text.into()))
    }

    /// Adds an item to the end of a list, or with a name, to an object.
    pub(crate) fn append(
        &mut self,
        pointer: &str,
        name: Option<&str>,
        value: &Value,
    ) -> Result<()> {
        let Span { whole, members } = self.span(pointer)?;
        let outer = self.indentation_at(whole.start).to_owned();
        let last = members.last().map(|(_, member)| member);
        let inner = match last {
            Some(last) if self.starts_a_line(last.start) => {
                self.indentation_at(last.start).to_owned()
            }
            _ => format!("{outer}{}", self.indentation_step()?),
        };
        let newline = self.newline();
        let label = name
            .map(|name| format!("{}: ", Value::from(name)))
            .unwrap_or_default();
        let member = format!("{newline}{inner}{label}{}", self.render(value, &inner)?);

        let inside = whole.start + 1..whole.end - 1;
        if self.text[inside.clone()].trim().is_empty() {
            self.text
                .replace_range(inside, &format!("{member}{newline}{outer}"));
            return Ok(());
        }
        // After any comment, which thus stays beside what it is about.
        let end = self.text[..inside.end].trim_end().len();
        self.text.insert_str(end, &member);
        if let Some(last) = last {
            self.text.insert(last.end, ',');
        }
        Ok(())
    }

    pub(crate) fn replace(&mut self, pointer: &str, value: &Value) -> Result<()> {
        let start = self.span(pointer)?.whole.start;
        let text = self.render(value, self.indentation_at(start))?;
        self.replace_text(pointer, &text)
    }

    pub(crate) fn replace_text(&mut self, pointer: &str, text: &str) -> Result<()> {
        let span = self.span(pointer)?;
        self.text.replace_range(span.whole, text);
        Ok(())
    }

    /// Removes a member, with one comma and the white space before it.
    pub(crate) fn remove(&mut self, pointer: &str) -> Result<()> {
        let (parent, name) = pointer
            .rsplit_once('/')
            .context("the root cannot be removed")?;
        let Span { whole, members } = self.span(parent)?;
        let index = members.iter().rposition(|(own, _)| own == name);
        let index = index.with_context(|| format!("it has no {pointer}"))?;
        let member = members[index].1.clone();
        let previous_end = members[..index].last().map(|(_, previous)| previous.end);

        let gap = &self.text[previous_end.unwrap_or(whole.start)..member.start];
        let rest_of_line = self.text[member.end..].lines().next().unwrap_or_default();
        let would_join_a_comment = gap.contains("//") && !matches!(rest_of_line.trim(), "" | ",");
        let start = if would_join_a_comment {
            member.start
        } else {
            self.text[..member.start].trim_end().len()
        };

        if index + 1 < members.len() {
            let comma = self.comma_after(member.end)?;
            self.text.remove(comma);
            self.text.replace_range(start..member.end, "");
        } else {
            let comma = previous_end.map(|end| self.comma_after(end)).transpose()?;
            self.text.replace_range(start..member.end, "");
            if let Some(comma) = comma {
                self.text.remove(comma);
            }
        }
        Ok(())
    }

    fn tree(&self) -> Result<ParseResult<'_>> {
        let options = ParseOptions {
            allow_comments: self.syntax == Syntax::WithComments,
            allow_loose_object_property_names: false,
            allow_trailing_commas: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let collect = CollectOptions {
            comments: CommentCollectionStrategy::AsTokens,
            tokens: true,
        };
        Ok(jsonc_parser::parse_to_ast(&self.text, &collect, &options)?)
    }

    fn span(&self, pointer: &str) -> Result<Span> {
        let root = self.tree()?.value.context("it is empty")?;
        let mut value = &root;
        for step in pointer.split('/').skip(1) {
            // Of two members with one name, agents read the last.
            let member = members(value).into_iter().rfind(|(name, ..)| name == step);
            (_, _, value) = member.with_context(|| format!("it has no {pointer}"))?;
        }
        Ok(Span {
            whole: value.start()..value.end(),
            members: members(value)
                .into_iter()
                .map(|(name, range, _)| (name, range))
                .collect(),
        })
    }

    fn comma_after(&self, offset: usize) -> Result<usize> {
        let tokens = self.tree()?.tokens.unwrap_or_default();
        let comma = tokens
            .iter()
            .find(|token| token.start() >= offset && token.token == Token::Comma);
        Ok(comma.context("a comma is missing")?.start())
    }

    /// A value's text in the file's own style, for a line with this indentation.
    fn render(&self, value: &Value, indentation: &str) -> Result<String> {
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indentation_step()?.as_bytes());
        value.serialize(&mut serde_json::Serializer::with_formatter(
            &mut bytes, formatter,
        ))?;
        Ok(String::from_utf8(bytes)?.replace('\n', &format!("{}{indentation}", self.newline())))
    }

    fn newline(&self) -> &'static str {
        if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        }
    }

    fn indentation_step(&self) -> Result<&str> {
        Ok(match self.span("")?.members.first() {
            Some((_, first)) if self.starts_a_line(first.start) => self.indentation_at(first.start),
            _ => "  ",
        })
    }

    fn starts_a_line(&self, offset: usize) -> bool {
        self.line_before(offset).trim().is_empty()
    }

    fn indentation_at(&self, offset: usize) -> &str {
        let line = self.line_before(offset);
        &line[..line.len() - line.trim_start().len()]
    }

    fn line_before(&self, offset: usize) -> &str {
        self.text[..offset].rsplit('\n').next().unwrap_or_default()
    }
}

/// The name or index of each member of a value, where it stands, and its own value.
fn members<'a, 'text>(
    value: &'a ast::Value<'text>,
) -> Vec<(String, Range<usize>, &'a ast::Value<'text>)> {
    let mut members = Vec::new();
    if let Some(object) = value.as_object() {
        for property in &object.properties {
            let name = property.name.as_str().to_owned();
            members.push((name, property.start()..property.end(), &property.value));
        }
    }
    if let Some(array) = value.as_array() {
        for (index, item) in array.elements.iter().enumerate() {
            members.push((index.to_string(), item.start()..item.end(), item));
        }
    }
    members
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_member_is_appended_in_the_files_own_style_and_removed_without_a_trace() {
        for (before, after) in [
            (
                "{\n\t\"a\": 1\n}",
                "{\n\t\"a\": 1,\n\t\"b\": [\n\t\t2\n\t]\n}",
            ),
            (
                "{\"a\":1}\r\n",
                "{\"a\":1,\r\n  \"b\": [\r\n    2\r\n  ]}\r\n",
            ),
            (
                "{\n \"a\": 1 // a, b\n}",
                "{\n \"a\": 1, // a, b\n \"b\": [\n  2\n ]\n}",
            ),
            ("{ /* c */ }", "{ /* c */\n  \"b\": [\n    2\n  ] }"),
        ] {
            let mut json = JsonText::parse(before, Syntax::WithComments).unwrap();
            json.append("", Some("b"), &json!([2])).unwrap();
            assert_eq!(json.text(), after);
            json.remove("/b").unwrap();
            assert_eq!(json.text(), before);
        }
    }

    #[test]
    fn a_removal_leaves_the_other_members_and_the_comments() {
        for (before, after) in [
            ("{\n \"b\": 2,\n \"c\": 3\n}", "{\n \"c\": 3\n}"),
            (
                "{\"a\": 1, \"b\": 2 /* , */, \"c\": 3}",
                "{\"a\": 1, /* , */ \"c\": 3}",
            ),
            ("{\"a\": 1, // a\n\"b\": 2}", "{\"a\": 1 // a\n}"),
        ] {
            let mut json = JsonText::parse(before, Syntax::WithComments).unwrap();
            json.remove("/b").unwrap();
            assert_eq!(json.text(), after);
        }
    }

    #[test]
    fn what_an_agent_would_reject_is_an_error() {
        for text in ["{\"a\": 1,}", "// note\n{}", "[]", "{a: 1}", "{", "{} {}"] {
            assert!(JsonText::parse(text, Syntax::Strict).is_err(), "{text}");
        }
    }
}
