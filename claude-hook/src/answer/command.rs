//! Deciding about a shell command, or about a tool that creates a branch.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::name::{BranchName, TypedName};
use branchrule_engine::repo::Scope;
use branchrule_engine::suggest::Suggestion;
use branchrule_engine::word::Word;

use super::denial::denial;
use super::guard::{self, Write};
use super::push_rename::{self, DuePush, RenameBeforePush, RunsGitHooks};
pub use super::simulation::JudgedBranch;
use super::simulation::{Simulation, WrittenFiles};
use crate::decision::Decision;
use crate::shell::{self, Budget, Dialect, Limit, Location};

/// The clock is looked at between batches of this many written files.
const FILES_AT_A_TIME: usize = 200;

/// The variables whose values are no secret, and so may reach a message.
const PUBLIC_VARIABLES: &[&str] = &[
    "HOME",
    "USER",
    "LOGNAME",
    "USERNAME",
    "USERPROFILE",
    "TMPDIR",
    "CLAUDE_PROJECT_DIR",
];

/// What a command would do that matters to the rule.
#[derive(Debug, Default)]
pub struct CommandReading {
    /// Each branch that it would create or publish.
    pub branches: Vec<JudgedBranch>,
    /// Why it may not write one of its files.
    pub protected_file: Option<String>,
    /// Why the user should be asked: it would weaken the rule, or could not be read whole.
    pub question: Option<String>,
    /// The renames that come first, if it is neither denied nor put to the user.
    pub renames: Vec<RenameBeforePush>,
    pub(super) git_folders: BTreeSet<PathBuf>,
}

/// The decision on a branch that a tool would create: in `repo`, or with none, on a forge.
pub(crate) fn judge_new_branch(
    name: &BranchName,
    repo: Option<&Path>,
    cwd: &Path,
    scope: Scope,
) -> Result<Option<Decision>> {
    let (name, budget) = (TypedName::Known(name.clone()), Budget::default());
    // Such a tool writes no file and changes no config, so the git hooks play no part.
    let written = WrittenFiles::new("");
    let mut simulation = Simulation::new(cwd, scope, inherited, |_| Ok(false), written, &budget);
    match repo.filter(|repo| repo.is_dir()) {
        Some(repo) => simulation.create_in(&Location::new(repo), &name)?,
        None => simulation.create_on_forge(&Location::new(cwd), &name)?,
    }
    Ok(denial(&simulation.branches).map(Decision::Deny))
}

/// Reads a command that would start in `cwd`. It runs no part of it, and changes nothing.
pub fn read(
    command: &str,
    dialect: Dialect,
    cwd: &Path,
    scope: Scope,
    runs_git_hooks: RunsGitHooks,
) -> Result<CommandReading> {
    if dialect == Dialect::Bash && shell::is_plain(command, Simulation::cares_about) {
        log::debug!("the command expands nothing, writes no file and runs no git");
        return Ok(CommandReading::default());
    }
    let (text, start) = (command.to_owned(), cwd.to_owned());
    let outcome = shell::within_limits(command.len(), move |budget| {
        simulate(&text, dialect, &start, scope, runs_git_hooks, budget)
    })?;
    let (mut reading, due_pushes) = match outcome {
        Ok(simulated) => simulated?,
        Err(limit) => {
            return Ok(CommandReading {
                question: question_about_limit(command, limit),
                ..CommandReading::default()
            });
        }
    };
    // Choosing a name runs `git status`, which the reader's time limit must not cut short.
    for push in due_pushes {
        if let Some(rename) = push.plan(runs_git_hooks)? {
            reading.allow_for(rename, command);
        }
    }
    if reading.is_denied() || reading.question.is_some() {
        reading.renames.clear();
    }
    Ok(reading)
}

fn simulate(
    command: &str,
    dialect: Dialect,
    cwd: &Path,
    scope: Scope,
    runs_git_hooks: RunsGitHooks,
    budget: &Budget,
) -> Result<(CommandReading, Vec<DuePush>)> {
    let written = WrittenFiles::new(command);
    let mut simulation = Simulation::new(cwd, scope, inherited, runs_git_hooks, written, budget);
    simulation.follow(command, dialect, &Location::new(cwd));
    let mut reading = CommandReading {
        branches: simulation.branches,
        question: simulation.weakening,
        git_folders: simulation.git_folders,
        ..CommandReading::default()
    };
    let due_pushes = simulation.due_pushes;
    if reading.has_bad_name() && due_pushes.is_empty() {
        return Ok((reading, due_pushes));
    }

    for paths in simulation
        .written
        .into_paths(FILES_AT_A_TIME)
        .chunks(FILES_AT_A_TIME)
    {
        match guard::judge(paths, &Write::Command(command), cwd, scope)? {
            Some(Decision::Deny(reason)) => {
                reading.protected_file = Some(reason);
                return Ok((reading, due_pushes));
            }
            Some(Decision::Ask(reason)) => reading.question = Some(reason),
            _ => {}
        }
        if !budget.has_time() {
            log::debug!("there is no time to look at any more written files");
            break;
        }
    }
    if reading.question.is_none()
        && let Some(limit) = budget.exceeded()
    {
        reading.question = question_about_limit(command, limit);
    }
    match simulation.error {
        Some(error) if reading.question.is_none() && !reading.has_bad_name() => Err(error),
        _ => Ok((reading, due_pushes)),
    }
}

/// The agent's shell has the hook's environment.
fn inherited(name: &str) -> Option<Word> {
    // The system would refuse such a name.
    if name.is_empty() || name.contains(|c: char| c == '=' || c.is_control()) {
        return None;
    }
    let value = std::env::var_os(name)?;
    if PUBLIC_VARIABLES.contains(&name) {
        return Some(value.as_os_str().into());
    }
    Some(Word::computed_by(&format!("${{{name}}}")))
}

fn question_about_limit(command: &str, limit: Limit) -> Option<String> {
    log::debug!("the command is past {limit}");
    if !shell::mentions(command, &["git", "gh"]) {
        return None;
    }
    Some(format!(
        "branchrule could not read all of this command, which is past {limit}."
    ))
}

impl CommandReading {
    /// Whether the command would be denied.
    pub fn is_denied(&self) -> bool {
        self.has_bad_name() || self.protected_file.is_some()
    }

    fn has_bad_name(&self) -> bool {
        self.branches.iter().any(|branch| !branch.verdict.passes())
    }

    /// Lets the push of a branch pass that will be renamed first, or else says how to write it.
    fn allow_for(&mut self, rename: RenameBeforePush, command: &str) {
        let push = &rename.push;
        let is_that_push = |judged: &JudgedBranch| {
            judged.is_push
                && judged.name.known() == Some(&push.branch)
                && judged.worktree.as_ref() == Some(&push.top)
        };
        if push.survives_rename(command) {
            self.branches.retain(|judged| !is_that_push(judged));
            self.renames.push(rename);
        } else if let Some(judged) = self.branches.iter_mut().find(|it| is_that_push(it)) {
            judged.suggestion = Some(Suggestion::Name(rename.to.to_string()));
            judged.next_steps = vec![format!(
                "Push it with `{}` and leave its old name out of the whole command; \
                 branchrule then renames it first.",
                push_rename::push_of_head(&push.remote)
            )];
        }
    }

    /// Makes the renames, and gives the decision.
    pub(super) fn act(self) -> Result<Option<Decision>> {
        if let Some(reason) = denial(&self.branches).or(self.protected_file) {
            return Ok(Some(Decision::Deny(reason)));
        }
        let mut renamed = Vec::new();
        for rename in &self.renames {
            renamed.extend(rename.carry_out()?.map(|done| done.to_string()));
        }
        if renamed.is_empty() {
            return Ok(self.question.map(Decision::Ask));
        }
        let text = format!("branchrule: {}", renamed.join("\n"));
        Ok(Some(Decision::Announce(text)))
    }
}
