//! The words of a refusal or a warning.
//!
//! Orca reads them too. It retries 25 times on "already exists", and shows a push's message only
//! if that holds "pre-push", and neither "protected branch" nor "permission denied".

use branchrule_engine::name::BranchName;
use branchrule_engine::repo::{ENABLED_KEY, Repo, SKIP_VARIABLE, Scope};
use branchrule_engine::rule::{FILE_NAME, Rule};
use branchrule_engine::verdict::{Facts, Verdict};

use super::call::{Call, HookReply};
use crate::hook::Hook;

/// More names than this are counted, not spelt out.
const MOST_SHOWN: usize = 20;

/// Set by agents in the shells that they start, some of which have a terminal.
const AGENT_VARIABLES: &[&str] = &[
    "CLAUDECODE",
    "CODEX_THREAD_ID",
    "COPILOT_CLI",
    "CURSOR_AGENT",
    "GEMINI_CLI",
];

/// The setting that makes Orca's own names meet the rule, for a team that has them refused.
pub fn orca_setting(rule: &Rule) -> String {
    match rule.fixed_prefix() {
        Some(prefix) => format!("Settings → Git → Branch Prefix → Custom → {prefix}"),
        None => "Settings → Git → Branch Prefix → None, and type each whole name".into(),
    }
}

/// Collects what a hook has to say about its names.
pub(super) struct HookMessage<'a> {
    call: &'a Call<'a>,
    lines: Vec<String>,
    /// The lines under `Run:`.
    commands: Vec<String>,
    refused: usize,
    warned: usize,
}

impl<'a> HookMessage<'a> {
    pub(super) fn new(call: &'a Call<'a>) -> Self {
        Self {
            call,
            lines: Vec::new(),
            commands: Vec::new(),
            refused: 0,
            warned: 0,
        }
    }

    /// Whether the next name will be spelt out, and so is worth finding a suggestion for.
    pub(super) fn has_room(&self) -> bool {
        self.refused + self.warned < MOST_SHOWN
    }

    /// Stops git. The verdict carries the new name only where no command will show it.
    pub(super) fn refuse(&mut self, name: &BranchName, verdict: &Verdict) {
        if self.has_room() {
            self.add_line(format!("branchrule: branch '{name}' is refused: {verdict}"));
        }
        self.refused += 1;
    }

    /// Lets git create a branch under its bad name.
    pub(super) fn warn(&mut self, name: &BranchName, verdict: &Verdict) {
        if self.has_room() {
            self.add_line(format!(
                "branchrule: warning: branch '{name}' cannot be pushed under that name: {verdict}"
            ));
        }
        self.warned += 1;
    }

    /// Adds to what was said of the last name.
    pub(super) fn add_line(&mut self, line: String) {
        // The system's words for a file that cannot be written would make Orca hide the message.
        self.lines
            .push(line.replace("Permission denied", "No permission"));
    }

    /// Adds a command to paste.
    pub(super) fn offer(&mut self, command: &str) {
        let line = format!("  {command}");
        if !self.commands.contains(&line) {
            self.commands.push(line);
        }
    }

    /// Adds a command to paste in place of the last one, and says when to prefer it.
    pub(super) fn offer_instead(&mut self, when: &str, command: &str) {
        self.commands.push(format!("Or, {when}:\n  {command}"));
    }

    pub(super) fn finish(mut self, repo: &Repo) -> HookReply {
        let unshown = (self.refused + self.warned).saturating_sub(MOST_SHOWN);
        if unshown > 0 {
            self.add_line(format!("branchrule: {unshown} more names break the rule."));
        }
        if self.refused > 0 {
            self.explain_refusal(repo);
        } else if !self.commands.is_empty() {
            self.add_line("To rename it, run:".into());
            self.lines.append(&mut self.commands);
        }
        HookReply {
            refused: self.refused > 0,
            message: self.lines.iter().map(|line| format!("{line}\n")).collect(),
        }
    }

    fn explain_refusal(&mut self, repo: &Repo) {
        if let Ok(rule) = repo.rule() {
            self.add_line(rule.to_string());
        }
        let mut stopped = match self.call.hook {
            Hook::ReferenceTransaction => {
                "The command was stopped in git's reference-transaction hook.".into()
            }
            hook => format!("The push was stopped in git's {hook} hook."),
        };
        if !self.commands.is_empty() {
            stopped.push_str(" Run:");
        }
        self.add_line(stopped);
        self.lines.append(&mut self.commands);
        if self.call.scope == Scope::Global {
            self.add_line("To turn branchrule off in this repository:".into());
            self.add_line(format!("  git config {ENABLED_KEY} false"));
        }
        if self.is_read_by_a_person() {
            self.add_line(format!(
                "To use the name anyway, set {SKIP_VARIABLE}=1 for one command, or list it under `allow` or `local-only` in {FILE_NAME}."
            ));
        }
    }

    fn is_read_by_a_person(&self) -> bool {
        let is_agents_shell = AGENT_VARIABLES
            .iter()
            .any(|name| std::env::var_os(name).is_some());
        self.call.on_terminal && self.call.hook != Hook::PreReceive && !is_agents_shell
    }
}
