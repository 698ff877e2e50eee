//! The words of a refusal or a warning.
//!
//! Orca reads them too. It retries 25 times on "already exists", and shows a push's message only
//! if that holds "pre-push", and neither "protected branch" nor "permission denied".

use branchrule_engine::name::BranchName;
use branchrule_engine::rename::advice::{how_to_open_a_request, rename_command};
use branchrule_engine::repo::{ENABLED_KEY, Repo, SKIP_VARIABLE, Scope};
use branchrule_engine::rule::{FILE_NAME, Rule};
use branchrule_engine::suggest::Suggestion;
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

/// What to do about one bad name. The new name stands in just one of its parts.
#[derive(Default)]
pub(super) struct NameAdvice {
    /// The name to use, where no command shows it.
    pub(super) suggestion: Option<Suggestion>,
    /// What to know before running the command.
    pub(super) notes: Vec<String>,
    /// The command to paste.
    pub(super) command: Option<String>,
    /// A rename to paste in place of a command that leaves the local name as it is.
    pub(super) rename_instead: Option<String>,
}

impl NameAdvice {
    /// A command for the suggested name. If that lacks a part, the command shows where it goes.
    pub(super) fn to_run(
        suggestion: &Suggestion,
        command: impl FnOnce(&BranchName) -> String,
    ) -> Self {
        let mut advice = Self::default();
        match suggestion {
            Suggestion::Name(new) => advice.command = Some(command(new)),
            Suggestion::Incomplete(new) => {
                advice.command = Some(command(&BranchName::new(new.to_string())));
                let parts = new.missing().join("> and <");
                advice.notes = vec![format!(
                    "Fill in the missing <{parts}> before you run the command below."
                )];
            }
            Suggestion::NoneFree => advice.suggestion = Some(Suggestion::NoneFree),
        }
        advice
    }

    /// The rename to the suggested name. Unlike `git branch -m`, it rejects one that is not filled in.
    pub(super) fn to_rename(branch: &BranchName, suggestion: &Suggestion) -> Self {
        Self::to_run(suggestion, |new| {
            rename_command(branch, &["--to", &new.to_string()])
        })
    }

    /// Adds what `gh` needs after a push under another name than the local one.
    pub(super) fn with_request_for(mut self, suggestion: &Suggestion) -> Self {
        self.notes
            .extend(suggestion.name().map(how_to_open_a_request));
        self
    }

    /// Says a whole name too, beside a `branchrule rename` that finds it by itself.
    pub(super) fn saying(mut self, suggestion: Suggestion) -> Self {
        if suggestion.name().is_some() {
            self.suggestion = Some(suggestion);
        }
        self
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
    /// Whether a refused name breaks the rule. The others are someone else's on the remote.
    is_about_the_rule: bool,
}

impl<'a> HookMessage<'a> {
    pub(super) fn new(call: &'a Call<'a>) -> Self {
        Self {
            call,
            lines: Vec::new(),
            commands: Vec::new(),
            refused: 0,
            warned: 0,
            is_about_the_rule: false,
        }
    }

    /// Whether it is worth finding a name to use. A broken rule gives none, and a name that will
    /// only be counted needs none.
    pub(super) fn wants_advice(&self, verdict: &Verdict) -> bool {
        self.has_room() && !matches!(verdict, Verdict::Broken(_))
    }

    /// Stops git.
    pub(super) fn refuse(&mut self, name: &BranchName, verdict: Verdict, advice: NameAdvice) {
        self.is_about_the_rule |= !matches!(verdict, Verdict::Taken(_));
        self.describe(&format!("branch '{name}' is refused"), verdict, advice);
        self.refused += 1;
    }

    /// Lets git create a branch under its bad name.
    pub(super) fn warn(&mut self, name: &BranchName, verdict: Verdict, advice: NameAdvice) {
        let headline = format!("warning: branch '{name}' cannot be pushed under that name");
        self.describe(&headline, verdict, advice);
        self.warned += 1;
    }

    fn has_room(&self) -> bool {
        self.refused + self.warned < MOST_SHOWN
    }

    fn describe(&mut self, headline: &str, verdict: Verdict, advice: NameAdvice) {
        if !self.has_room() {
            return;
        }
        let verdict = verdict.with(advice.suggestion.as_ref());
        self.lines
            .push(format!("branchrule: {headline}: {verdict}"));
        for note in advice.notes {
            // The system's words for a file that cannot be written would make Orca hide the message.
            self.lines
                .push(note.replace("Permission denied", "No permission"));
        }
        if let Some(line) = advice.command.map(|command| format!("  {command}"))
            && !self.commands.contains(&line)
        {
            self.commands.push(line);
        }
        if let Some(command) = advice.rename_instead {
            self.commands.push(format!(
                "Or, if no app knows the branch by its name, rename it:\n  {command}"
            ));
        }
    }

    pub(super) fn finish(mut self, repo: &Repo) -> HookReply {
        let unshown = (self.refused + self.warned).saturating_sub(MOST_SHOWN);
        if unshown > 0 {
            self.lines
                .push(format!("branchrule: {unshown} more names break the rule."));
        }
        if self.refused > 0 {
            self.explain_refusal(repo);
        } else if !self.commands.is_empty() {
            self.lines.push("To rename it, run:".into());
            self.lines.append(&mut self.commands);
        }
        HookReply {
            refused: self.refused > 0,
            message: self.lines.iter().map(|line| format!("{line}\n")).collect(),
        }
    }

    fn explain_refusal(&mut self, repo: &Repo) {
        if self.is_about_the_rule
            && let Ok(rule) = repo.rule()
        {
            self.lines.push(rule.in_lines());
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
        self.lines.push(stopped);
        self.lines.append(&mut self.commands);
        if self.call.scope == Scope::Global {
            self.lines
                .push("To turn branchrule off in this repository:".into());
            self.lines.push(format!("  git config {ENABLED_KEY} false"));
        }
        if self.is_read_by_a_person() {
            let lasting_way = if self.is_about_the_rule {
                format!("list it under `allow` or `local-only` in {FILE_NAME}")
            } else {
                "make the remote's branch its upstream with `git branch -u`".into()
            };
            self.lines.push(format!(
                "To use the name anyway, set {SKIP_VARIABLE}=1 for one command, or {lasting_way}."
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
