//! One running shell, and its variables.

use std::collections::{HashMap, HashSet};

use branchrule_engine::word::Word;
use tree_sitter::Node;

use crate::shell::budget::Budget;
use crate::shell::location::Location;
use crate::shell::script::ScriptText;
use crate::shell::system::{Environment, System};

/// What a shell keeps from one script to the next, as across `Invoke-Expression`.
#[derive(Clone)]
pub(super) struct Session {
    /// By [`variable_key`]. A plain value is an array of one.
    pub(super) variables: HashMap<String, Vec<Word>>,
    /// The variables that hold an array, which may have only one item.
    pub(super) arrays: HashSet<String>,
    pub(super) cwd: Location,
    /// Where each `Pop-Location` returns to.
    pub(super) pushed_folders: Vec<Location>,
}

impl Session {
    pub(super) fn new(cwd: &Location) -> Self {
        Self {
            variables: HashMap::new(),
            arrays: HashSet::new(),
            cwd: cwd.clone(),
            pushed_folders: Vec::new(),
        }
    }

    /// A copy, unless the budget has no room for one.
    pub(super) fn copy(&self, budget: &Budget) -> Option<Self> {
        for values in self.variables.values() {
            budget.spend_on_words(values);
        }
        if !budget.spend(self.variables.len() + self.pushed_folders.len()) {
            return None;
        }
        Some(self.clone())
    }
}

pub(super) struct PowerShell<'a> {
    pub(super) system: &'a mut dyn System,
    pub(super) budget: &'a Budget,
    pub(super) inherited: Environment<'a>,
    pub(super) session: &'a mut Session,
    /// The text that the syntax tree points into.
    pub(super) script: &'a ScriptText,
    /// By name in lower case.
    pub(super) functions: HashMap<String, Node<'a>>,
    /// How many nodes are being followed inside each other.
    pub(super) depth: usize,
}

impl<'a> PowerShell<'a> {
    pub(super) fn written(&self, node: Node<'_>) -> &'a str {
        self.between(node.start_byte(), node.end_byte())
    }

    pub(super) fn between(&self, start: usize, end: usize) -> &'a str {
        self.script.text().get(start..end).unwrap_or_default()
    }

    pub(super) fn set(&mut self, variable: &str, values: Vec<Word>) {
        self.session
            .variables
            .insert(variable_key(variable), values);
    }

    /// The values of a variable that is written like this, with its `$`.
    pub(super) fn variable(&self, written: &str) -> Vec<Word> {
        let key = variable_key(written);
        let values = match self.session.variables.get(&key) {
            Some(values) => values.clone(),
            None if key == "null" => Vec::new(),
            None => vec![
                self.automatic(&key)
                    .unwrap_or_else(|| Word::computed_by(&format!("${key}"))),
            ],
        };
        if !self.budget.spend_on_words(&values) {
            return vec![Word::unknown()];
        }
        match values.as_slice() {
            [only] if only.is_wholly_unknown() => vec![only.clone().respelt(written)],
            _ => values,
        }
    }

    fn automatic(&self, key: &str) -> Option<Word> {
        match key {
            "pwd" => Some(self.session.cwd.to_word()),
            "home" => (self.inherited)("HOME").or_else(|| (self.inherited)("USERPROFILE")),
            _ => (self.inherited)(&key.strip_prefix("env:")?.to_uppercase()),
        }
    }
}

/// `b` for `$B`, `${b}`, `@b` and `$script:b`.
pub(super) fn variable_key(written: &str) -> String {
    let name = written.trim_matches(['$', '@', '{', '}']).to_lowercase();
    match name.split_once(':') {
        Some(("script" | "global" | "local", unscoped)) => unscoped.into(),
        _ => name,
    }
}
