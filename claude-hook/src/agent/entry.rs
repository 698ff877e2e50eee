//! The entries that make an agent start our hook, and telling ours from the user's.

use std::path::Path;

use anyhow::Result;
use branchrule_engine::files;
use branchrule_engine::repo::Scope;
use serde_json::Value;

use super::arguments::Arguments;
use super::{released, script};

/// What `--stop-prompt` asks. The whole text is the mark of that entry.
pub(super) const STOP_PROMPT: &str = "branchrule asks whether the current git branch's type, the part before its slash, fits the work \
    of this session: feat for a new capability, fix for a repair, docs for documentation, chore for upkeep. \
    The session: $ARGUMENTS\n\
    Answer {\"ok\": true} if it fits, if no branch was made or named, or if stop_hook_active is true. \
    Answer {\"ok\": false, \"reason\": \"...\"} with the `git branch -m` command to run if it clearly does not fit. \
    Add \"impossible\": true if the branch cannot be renamed, as when it is already pushed.";

/// The choices that shape the entries.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EntryOptions {
    /// Whose settings they go in.
    pub scope: Scope,
    /// Block a tool call if the hook fails or is missing.
    pub fail_closed: bool,
    /// Start the hook only for Bash commands that Claude Code sees `git` in.
    pub if_filter: bool,
    /// Ask a model at each stop whether the branch's type fits.
    pub stop_prompt: bool,
    /// A command to run on each edited file.
    pub formatter: Option<String>,
}

/// One hook in a settings file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// The event that starts it.
    pub(crate) event: String,
    /// The tools that its group is for; `None` for all, and where hooks are not grouped.
    pub(crate) matcher: Option<String>,
    /// The hook's own object.
    pub(crate) hook: Value,
}

/// An entry of ours, and where a settings file has it.
pub(crate) struct FoundEntry {
    pub(crate) entry: Entry,
    /// Its place, or its group's, in the event's list.
    pub(crate) item: usize,
    /// Its place in its group, or 0 if it is in none.
    pub(crate) in_group: usize,
}

impl EntryOptions {
    /// These options, and those that existing entries show. Settings are shared, so one person's
    /// plain install keeps them.
    pub(crate) fn keeping(&self, existing: &[Entry]) -> Self {
        let has = |key: &str| existing.iter().any(|entry| entry.hook.get(key).is_some());
        let formatter = existing.iter().find_map(Entry::formatter);
        Self {
            scope: self.scope,
            fail_closed: self.fail_closed || has("onFailure"),
            if_filter: self.if_filter || has("if"),
            stop_prompt: self.stop_prompt || has("prompt"),
            formatter: self.formatter.clone().or(formatter),
        }
    }

    /// The arguments of every entry but the formatter's.
    pub(super) fn arguments(&self) -> Arguments {
        Arguments {
            scope: self.scope,
            formatter: None,
        }
    }
}

impl Entry {
    pub(super) fn new(event: &str, matcher: Option<&str>, hook: Value) -> Self {
        Self {
            event: event.into(),
            matcher: matcher.map(String::from),
            hook,
        }
    }

    /// The line of shell that it runs.
    pub(crate) fn line(&self) -> Option<&str> {
        self.hook.get("command").or(self.hook.get("bash"))?.as_str()
    }

    /// The command that it runs on edited files, if it is the formatter's entry.
    pub(crate) fn formatter(&self) -> Option<String> {
        let line = self.line()?;
        script::plain_arguments(line)
            .or_else(|| released::arguments(line))?
            .formatter
    }

    fn is_ours(&self) -> bool {
        match self.line() {
            Some(line) => script::is_own(line) || released::arguments(line).is_some(),
            None => self.hook["prompt"] == STOP_PROMPT,
        }
    }
}

/// Our entries in a settings file, whether hooks stand in groups there or alone.
pub(crate) fn find_ours(settings: &Value) -> Vec<FoundEntry> {
    let mut found = Vec::new();
    for (event, items) in settings["hooks"].as_object().into_iter().flatten() {
        for (item, value) in items.as_array().into_iter().flatten().enumerate() {
            let hooks = match value["hooks"].as_array() {
                Some(group) => group.as_slice(),
                None => std::slice::from_ref(value),
            };
            for (in_group, hook) in hooks.iter().enumerate() {
                let matcher = value.get("hooks").and(value["matcher"].as_str());
                found.push(FoundEntry {
                    entry: Entry::new(event, matcher, hook.clone()),
                    item,
                    in_group,
                });
            }
        }
    }
    found.retain(|found| found.entry.is_ours());
    found
}

/// [`find_ours`], without the places.
pub(crate) fn ours_in(settings: &Value) -> Vec<Entry> {
    find_ours(settings)
        .into_iter()
        .map(|found| found.entry)
        .collect()
}

/// Whether a file could have entries of ours. One that cannot need not be parsed, so that what is
/// wrong with it stops nothing.
pub(crate) fn may_be_in(file: &Path) -> Result<bool> {
    let bytes = files::read(file)?.unwrap_or_default();
    Ok(String::from_utf8_lossy(&bytes).contains("branchrule"))
}
