//! From a command as it is written to its arguments.
//!
//! The grammar leaves a bare argument such as `feat/$name` or `2>$null` in one token, and splits some
//! that PowerShell does not, so arguments are cut from the text around the nodes that hold a value.

use branchrule_engine::word::Word;
use tree_sitter::Node;

use super::cmdlets;
use super::state::PowerShell;
use super::syntax::{STRINGS, children, find, variable_length};
use super::values::{Argument, command_name, with_slashes};

/// The nodes other than strings that are no bare text inside a command.
const EXPRESSIONS: &[&str] = &[
    "sub_expression",
    "parenthesized_expression",
    "array_expression",
    "script_block_expression",
    "hash_literal_expression",
    "member_access",
    "element_access",
    "invokation_expression",
    "comment",
];

/// The arguments so far, and the one being written.
#[derive(Default)]
struct ArgumentBuilder {
    arguments: Vec<Argument>,
    /// The files that redirections write.
    targets: Vec<Word>,
    open: Option<Argument>,
    /// Whether the open argument follows a `>`.
    is_target: bool,
    /// Whether a comma has come, so that the next text is a further item of the open argument.
    awaits_item: bool,
}

impl ArgumentBuilder {
    fn add(&mut self, values: Vec<Word>) {
        let argument = self.open.get_or_insert_default();
        let mut values = values.into_iter();
        if !std::mem::take(&mut self.awaits_item)
            && let (Some(last), Some(first)) = (argument.last_mut(), values.as_slice().first())
        {
            last.push(first);
            values.next();
        }
        argument.extend(values);
    }

    fn close(&mut self) {
        let Some(argument) = self.open.take() else {
            return;
        };
        if std::mem::take(&mut self.is_target) {
            self.targets.extend(argument);
        } else {
            self.arguments.push(argument);
        }
    }

    fn start_redirection(&mut self) {
        let is_stream =
            |word: &Word| matches!(word.as_str(), Some("1" | "2" | "3" | "4" | "5" | "6" | "*"));
        if matches!(self.open.as_deref(), Some([word]) if is_stream(word)) {
            self.open = None;
        }
        self.close();
        self.is_target = true;
    }
}

impl<'a> PowerShell<'a> {
    /// A command's name and arguments. Its redirections are followed on the way.
    pub(super) fn arguments(&mut self, command: Node<'a>) -> Vec<Argument> {
        if !self.budget.spend_on_bytes(command.byte_range().len()) {
            return Vec::new();
        }
        let mut at = match children(command).first() {
            Some(first) if first.kind() == "command_invokation_operator" => first.end_byte(),
            _ => command.start_byte(),
        };
        let mut builder = ArgumentBuilder::default();
        for node in find(command, |kind| {
            STRINGS.contains(&kind) || EXPRESSIONS.contains(&kind)
        }) {
            self.add_bare(self.between(at, node.start_byte()), &mut builder);
            if node.kind() != "comment" {
                builder.add(self.value(node));
            }
            at = node.end_byte();
        }
        self.add_bare(self.between(at, command.end_byte()), &mut builder);
        builder.close();

        for target in builder.targets {
            if !target.starts_with("&")
                && let Some(path) = self.session.cwd.file(&with_slashes(&target))
            {
                self.system.write(path);
            }
        }
        builder.arguments.retain(|argument| *argument != ["--%"]);
        builder.arguments
    }

    /// Adds text that no node accounts for.
    fn add_bare(&self, mut text: &str, builder: &mut ArgumentBuilder) {
        while !text.is_empty() {
            text = self.add_first_token(text, builder);
        }
    }

    /// To a program, `a,b` is one word.
    fn takes_lists(&self, builder: &ArgumentBuilder) -> bool {
        let Some(name) = builder.arguments.first() else {
            return false;
        };
        let name = command_name(name);
        cmdlets::is_writer(&name) || self.functions.contains_key(&name)
    }

    /// Adds what the text starts with, and returns the rest.
    fn add_first_token<'t>(&self, text: &'t str, builder: &mut ArgumentBuilder) -> &'t str {
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        let may_start_variable = first == "$" || (first == "@" && builder.open.is_none());
        if may_start_variable && variable_length(rest) > 0 {
            let (variable, rest) = text.split_at(1 + variable_length(rest));
            builder.add(self.variable(variable));
            return rest;
        }
        if (first == "'" || first == "\"")
            && let Some((inner, rest)) = rest.split_once(first)
        {
            builder.add(vec![match first {
                "'" => self.script.word(inner),
                _ => self.interpolate(inner),
            }]);
            return rest;
        }
        match first {
            "`" if rest.starts_with(['\r', '\n']) => {}
            "`" => {
                let (escaped, rest) = rest.split_at(rest.ceil_char_boundary(1));
                builder.add(vec![self.script.word(escaped)]);
                return rest;
            }
            ">" => builder.start_redirection(),
            "," if rest.starts_with(' ') || self.takes_lists(builder) => builder.awaits_item = true,
            " " | "\t" | "\r" | "\n" => {
                if !builder.awaits_item {
                    builder.close();
                }
            }
            _ => builder.add(vec![self.script.word(first)]),
        }
        rest
    }
}
