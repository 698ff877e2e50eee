//! A tool's input. Agents borrow each other's tools, so each spelling of a field is read for all.

use std::path::Path;

use branchrule_engine::text::command_line;

use super::fields::Fields;
use super::{mcp, patch};
use crate::event::{Edit, NewContent, Replacement, ToolCall};
use crate::shell::Dialect;

/// The kind of a tool, which each agent tells from its name.
pub(crate) enum ToolKind {
    Shell(Dialect),
    Edit,
    /// An MCP server's tool of this name.
    Mcp(String),
    Other,
}

/// The shell of an agent that uses whichever the system has.
pub(crate) const SYSTEM_SHELL: ToolKind = ToolKind::Shell(if cfg!(windows) {
    Dialect::PowerShell
} else {
    Dialect::Bash
});

impl ToolKind {
    /// What the tool does with the input that an event holds under `key`.
    pub(crate) fn call(&self, event: &Fields, key: &str, cwd: &Path) -> ToolCall {
        if let Some(input) = event.object(key) {
            return self.call_with(&input, cwd);
        }
        match (self, event.text(key)) {
            (Self::Edit, Some(patch)) => ToolCall::Edit(patch::edits(&patch, cwd)),
            _ => ToolCall::Other,
        }
    }

    /// What the tool does with this input.
    pub(crate) fn call_with(&self, input: &Fields, cwd: &Path) -> ToolCall {
        let call = match self {
            Self::Shell(dialect) => shell(input, *dialect, cwd),
            Self::Edit => Some(ToolCall::Edit(edits(input, cwd))),
            Self::Mcp(name) => mcp::new_branch(name, input, cwd),
            Self::Other => None,
        };
        call.unwrap_or(ToolCall::Other)
    }
}

fn shell(input: &Fields, dialect: Dialect, cwd: &Path) -> Option<ToolCall> {
    let (command, dialect) = match input.text("command") {
        Some(command) => (command, dialect),
        None => (command_line(input.texts("command")?), Dialect::Bash),
    };
    let dir = input.first_path(&["dir_path", "workdir", "working_directory", "cwd"], cwd);
    Some(ToolCall::Shell {
        command,
        dialect,
        cwd: dir.unwrap_or_else(|| cwd.into()),
    })
}

fn edits(input: &Fields, cwd: &Path) -> Vec<Edit> {
    let Some(path) = input.first_path(&["file_path", "notebook_path", "path"], cwd) else {
        let patch = input.first_text(&["command", "input", "patch"]);
        return patch::edits(&patch.unwrap_or_default(), cwd);
    };
    // `str_replace_editor` also reads files.
    if input
        .text("command")
        .is_some_and(|command| command == "view")
    {
        return Vec::new();
    }
    vec![Edit {
        path,
        content: new_content(input),
    }]
}

fn new_content(input: &Fields) -> NewContent {
    if let Some(text) = input.text("content").or_else(|| input.text("file_text")) {
        return NewContent::Whole(text);
    }
    let replacements = match input.objects("edits") {
        Some(edits) => edits.iter().map(replacement).collect(),
        None => vec![replacement(input)],
    };
    NewContent::Replacements(replacements)
}

fn replacement(edit: &Fields) -> Replacement {
    Replacement {
        old: edit
            .first_text(&["old_string", "old_str"])
            .unwrap_or_default(),
        new: edit
            .first_text(&["new_string", "new_str"])
            .unwrap_or_default(),
        is_everywhere: edit.is_true("replace_all") || edit.is_true("allow_multiple"),
    }
}
