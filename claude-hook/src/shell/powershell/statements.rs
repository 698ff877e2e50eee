//! Following statements and expressions. Each gives what it puts on the pipeline.

use std::collections::HashMap;

use branchrule_engine::word::Word;
use tree_sitter::Node;

use super::state::{PowerShell, Session, variable_key};
use super::syntax::{self, STRINGS, children};
use crate::shell::budget::{Budget, Limit, MOST_LEVELS};
use crate::shell::location::Location;
use crate::shell::script::ScriptText;
use crate::shell::system::{Environment, System};

/// How many nodes of the syntax tree one level of brackets takes, at most.
const NODES_PER_LEVEL: usize = 4;

/// The kinds of node whose value is that of all their parts.
const LISTS: &[&str] = &[
    "array_literal_expression",
    "array_expression",
    "sub_expression",
    "parenthesized_expression",
    "statement_list",
    "pipeline",
];

/// The kinds of node whose parts may or may not run.
const CONDITIONALS: &[&str] = &[
    "if_statement",
    "while_statement",
    "for_statement",
    "do_statement",
    "switch_statement",
];

/// Follows a script in a session.
pub(super) fn evaluate(
    script: &Word,
    session: &mut Session,
    inherited: Environment<'_>,
    system: &mut dyn System,
    budget: &Budget,
) {
    let script = ScriptText::new(script);
    let (Some(_level), Some(tree)) = (budget.enter(), syntax::parse(script.text(), budget)) else {
        return;
    };
    let mut shell = PowerShell {
        system,
        budget,
        inherited,
        session,
        script: &script,
        functions: HashMap::new(),
        depth: 0,
    };
    shell.value(tree.root_node());
}

impl<'a> PowerShell<'a> {
    pub(super) fn value(&mut self, node: Node<'a>) -> Vec<Word> {
        if self.depth >= MOST_LEVELS * NODES_PER_LEVEL {
            self.budget.note(Limit::Nesting);
            return vec![Word::unknown()];
        }
        if !self.budget.spend(1) {
            return vec![Word::unknown()];
        }
        self.depth += 1;
        let values = self.follow(syntax::unwrap(node));
        self.depth -= 1;
        values
    }

    /// A node's value as one string.
    pub(super) fn text(&mut self, node: Node<'a>) -> Word {
        Word::join(&self.value(node), " ")
    }

    fn follow(&mut self, node: Node<'a>) -> Vec<Word> {
        let (kind, parts) = (node.kind(), children(node));
        if STRINGS.contains(&kind) {
            return vec![self.string(node)];
        }
        if LISTS.contains(&kind) {
            let mut values = self.values(&parts);
            if let [only] = values.as_mut_slice()
                && kind == "sub_expression"
            {
                *only = only.clone().respelt(&self.computed(node).spelling());
            }
            return values;
        }
        if CONDITIONALS.contains(&kind) {
            return self.maybe(&parts);
        }
        match (kind, parts.as_slice()) {
            ("command", _) => return self.command(node, None),
            ("pipeline_chain", stages) => return self.pipeline(stages),
            ("variable" | "braced_variable", _) => return self.variable(self.written(node)),
            ("decimal_integer_literal", _) => return vec![self.written(node).into()],
            ("additive_expression", &[left, right])
                if self.between(left.end_byte(), right.start_byte()).trim() == "+" =>
            {
                return add(self.value(left), self.value(right), self.is_array(left));
            }
            ("assignment_expression", &[target, operator, value]) => {
                self.assign(target, operator, value);
            }
            ("function_statement", &[name, ..]) => {
                self.functions
                    .insert(self.written(name).to_lowercase(), node);
            }
            ("foreach_statement", &[.., variable, items, body]) => {
                let items = self.value(items);
                self.loop_over(self.written(variable), items, body);
            }
            ("redirection", _) => {
                self.arguments(node);
            }
            // A block in braces is a value until something calls it.
            ("script_block_expression" | "empty_statement" | "pipeline_chain_tail", _) => {}
            _ => {
                self.values(&parts);
                return vec![self.computed(node)];
            }
        }
        Vec::new()
    }

    /// The value of a node that only a run could tell.
    pub(super) fn computed(&self, node: Node<'a>) -> Word {
        self.script.value_of(self.written(node))
    }

    fn values(&mut self, nodes: &[Node<'a>]) -> Vec<Word> {
        let mut values = Vec::new();
        for &node in nodes {
            values.extend(self.value(node));
        }
        values
    }

    fn pipeline(&mut self, stages: &[Node<'a>]) -> Vec<Word> {
        let mut values = None;
        for &stage in stages {
            values = Some(match stage.kind() {
                "command" => self.command(stage, values),
                _ => self.value(stage),
            });
        }
        values.unwrap_or_default()
    }

    /// Follows parts that may or may not run. What they change is unknown afterwards.
    fn maybe(&mut self, parts: &[Node<'a>]) -> Vec<Word> {
        let Some(before) = self.session.copy(self.budget) else {
            return vec![Word::unknown()];
        };
        self.values(parts);
        for (name, values) in &mut self.session.variables {
            if before.variables.get(name) != Some(values) {
                *values = vec![Word::computed_by(&format!("${name}"))];
            }
        }
        if self.session.cwd != before.cwd {
            self.session.cwd = Location::unknown();
        }
        vec![Word::unknown()]
    }

    pub(super) fn loop_over(&mut self, variable: &str, items: Vec<Word>, body: Node<'a>) {
        for item in items {
            self.set(variable, vec![item]);
            self.block(body);
        }
    }

    /// Follows what is inside a block.
    pub(super) fn block(&mut self, block: Node<'a>) {
        if let Some(_level) = self.budget.enter() {
            self.values(&children(block));
        }
    }

    fn assign(&mut self, target: Node<'a>, operator: Node<'a>, value: Node<'a>) {
        // A type such as `[string]` may come first.
        let written = self.written(target);
        let variable = written.rsplit(']').next().unwrap_or(written).trim();
        let new = self.value(value);
        let values = match self.written(operator) {
            "=" => {
                if self.is_array(value) {
                    self.session.arrays.insert(variable_key(variable));
                } else {
                    self.session.arrays.remove(&variable_key(variable));
                }
                new
            }
            "+=" => add(self.variable(variable), new, self.is_array(target)),
            _ => vec![Word::unknown()],
        };
        self.set(variable, values);
    }

    fn is_array(&self, node: Node<'a>) -> bool {
        let written = self.written(node).trim();
        written.starts_with("@(") || self.session.arrays.contains(&variable_key(written))
    }
}

/// `+` joins to a string, and appends to an array.
fn add(mut left: Vec<Word>, right: Vec<Word>, is_array: bool) -> Vec<Word> {
    match left.as_mut_slice() {
        [text] if !is_array => text.push(&Word::join(&right, " ")),
        _ => left.extend(right),
    }
    left
}
