//! Choosing what to do about an event, by its kind and by where it comes from.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::hint;
use branchrule_engine::rename::{Move, Renamer};
use branchrule_engine::repo::{Repo, scope};

use super::push_rename::{self, RunsGitHooks};
use super::session_files::SessionFiles;
use super::{command, formatter, guard, session, workspace};
use crate::agent::{Agent, Arguments};
use crate::decision::Decision;
use crate::event::{Edit, Event, Session, ToolCall, TurnEnd};
use crate::shell::Dialect;

/// How the hook was started.
pub struct AgentHook {
    /// Whose entry started it.
    pub agent: Agent,
    /// What the entry passed.
    pub arguments: Arguments,
    /// The git hooks' side of the program answers this.
    pub runs_git_hooks: RunsGitHooks,
    /// It also knows of a git on `PATH` that is too old for the hooks as they are installed.
    pub git_that_runs_no_hook: fn(&Repo) -> Result<Option<PathBuf>>,
}

/// Where an event comes from.
pub(super) struct Origin<'a> {
    pub(super) hook: &'a AgentHook,
    /// Some agents also run Claude Code's entries.
    pub(super) sender: Agent,
    pub(super) session: Session,
    pub(super) cwd: &'a Path,
}

impl Origin<'_> {
    pub(super) fn decide(&self, event: &Event) -> Result<Option<Decision>> {
        let runs_git_hooks = self.hook.runs_git_hooks;
        match event {
            Event::BeforeTool(call) | Event::BeforeSkillCommand(call) => self.before_tool(call),
            Event::AfterTool(ToolCall::Edit(edits)) => {
                let command = self.hook.arguments.formatter.as_ref();
                Ok(command.and_then(|command| formatter::run(command, edits, self.cwd)))
            }
            Event::AfterTool(_) | Event::Other => Ok(None),
            Event::Stop(turn) => {
                let cleared = clear_killed_renames([self.cwd]);
                Ok(self.end_turn(turn)?.or(cleared.map(Decision::Warn)))
            }
            // Claude Code makes a worktree's branch with git's hooks off, under a name of its own.
            Event::EnteredWorktree(dir) => match self.repo_at(dir)? {
                Some(repo) => {
                    Ok(session::about_the_branch(&repo, runs_git_hooks)?.map(Decision::Inform))
                }
                None => Ok(None),
            },
            Event::SessionStart | Event::SubagentStart => self.start(event),
        }
    }

    fn repo_at(&self, dir: &Path) -> Result<Option<Repo>> {
        scope::guarded_repo(dir, self.hook.arguments.scope)
    }

    fn start(&self, event: &Event) -> Result<Option<Decision>> {
        let Some(repo) = self.repo_at(self.cwd)? else {
            return Ok(None);
        };
        // Without the record the end of a turn does less, which is no reason to keep the rule back.
        if *event == Event::SessionStart
            && self.hook.agent.reports_turn_ends()
            && let Err(error) = SessionFiles::new(&repo, &self.session.id).record_start()
        {
            log::debug!("cannot note the session's start: {error:#}");
        }
        let older_git = (self.hook.git_that_runs_no_hook)(&repo)?;
        session::start(&repo, self.hook.runs_git_hooks, older_git).map(Some)
    }

    fn end_turn(&self, turn: &TurnEnd) -> Result<Option<Decision>> {
        let Some(repo) = &self.repo_at(self.cwd)? else {
            return Ok(None);
        };
        let Some(due) = push_rename::due_at_push(repo, self.hook.runs_git_hooks)? else {
            if turn.was_kept_going || self.session.is_only_advising {
                return Ok(None);
            }
            return session::remind_of_bad_name(repo, &self.session);
        };
        if !due.is_of_a_workspace() || !self.names_its_workspace() || turn.has_background_work {
            log::debug!("the branch's name may be in use, so it stays for now");
            return Ok(None);
        }
        workspace::rename_after_turn(repo, &due, &self.session, turn)
    }

    fn before_tool(&self, call: &ToolCall) -> Result<Option<Decision>> {
        match call {
            ToolCall::Shell {
                command,
                dialect,
                cwd,
            } => self.before_command(command, *dialect, cwd),
            ToolCall::Edit(edits) => self.before_edits(edits),
            ToolCall::NewBranch { name, repo } => command::judge_new_branch(
                name,
                repo.as_deref(),
                self.cwd,
                self.hook.arguments.scope,
            ),
            ToolCall::Other => Ok(None),
        }
    }

    fn before_command(&self, text: &str, dialect: Dialect, cwd: &Path) -> Result<Option<Decision>> {
        let (scope, runs_git_hooks) = (self.hook.arguments.scope, self.hook.runs_git_hooks);
        let mut reading = command::read(text, dialect, cwd, scope, runs_git_hooks)?;
        let cleared = clear_killed_renames(&reading.git_folders);
        if cleared.is_some() {
            // The branch may have another name now.
            reading = command::read(text, dialect, cwd, scope, runs_git_hooks)?;
        }
        if self.session.is_only_advising {
            reading.renames.clear();
        }
        Ok(reading.act()?.or(cleared.map(Decision::Announce)))
    }

    fn before_edits(&self, edits: &[Edit]) -> Result<Option<Decision>> {
        let (decision, repo) = guard::judge_edits(edits, self.cwd, self.hook.arguments.scope)?;
        let Some(repo) = repo.filter(|_| decision.is_none() && self.names_its_workspace()) else {
            return Ok(decision);
        };
        // Nothing depends on the answer, so a failure to ask is not worth a word at each edit.
        workspace::ask_for_name(&repo, &self.session, self.hook.runs_git_hooks).or_else(|error| {
            log::debug!("cannot ask for the workspace's name: {error:#}");
            Ok(None)
        })
    }

    /// Whether this is a main agent at work, whose turn's end may rename a workspace.
    fn names_its_workspace(&self) -> bool {
        self.sender.reports_turn_ends()
            && !self.session.is_in_subagent
            && !self.session.is_only_advising
    }
}

/// Clears the locks that a killed rename has left, which stop every commit. Returns what to tell.
fn clear_killed_renames(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Option<String> {
    let mut finished = Vec::new();
    for folder in folders {
        match Renamer::clear_killed(folder.as_ref()) {
            Ok(moves) => finished.extend(moves),
            Err(error) => return Some(format!("branchrule: {}", hint::describe(&error))),
        }
    }
    let Move { from, to, .. } = finished.first()?;
    Some(format!("branchrule: Renamed the branch '{from}' to {to}."))
}
