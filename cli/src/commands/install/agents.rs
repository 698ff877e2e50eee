//! The agents' part of `install` and `uninstall`.

use std::path::Path;

use anyhow::Result;
use branchrule_claude_hook::Agent;
use branchrule_claude_hook::install::{self, EntryInstaller, EntryOptions, SkipReason};
use branchrule_engine::changes::Changes;
use branchrule_engine::repo::{Repo, Scope, scope, worktrees};
use branchrule_engine::text::command_line;

use crate::output;

/// The agents that `agent-hook` answers.
pub(crate) const OTHER_AGENTS: [&str; 4] = ["codex", "cursor", "gemini", "copilot"];

#[derive(clap::Args)]
#[command(next_help_heading = "Claude Code")]
pub(crate) struct AgentArgs {
    /// Also set up this agent; may be repeated
    #[arg(long, value_name = "NAME", value_parser = Agent::ALL.map(Agent::name), help_heading = None)]
    agent: Vec<String>,
    /// Set up git's hooks only, and leave every agent's settings alone
    #[arg(long, conflicts_with_all = ["agent", "fail_closed", "if_filter", "stop_prompt", "formatter"], help_heading = None)]
    no_agents: bool,
    /// Block Claude Code's tool calls if the hook fails or is missing
    #[arg(long)]
    fail_closed: bool,
    /// Start the hook only for Bash commands that match `git *`
    #[arg(long)]
    if_filter: bool,
    /// Ask a model at each stop whether the branch's type fits the work
    #[arg(long)]
    stop_prompt: bool,
    /// Run this on each file that Claude Code edits
    #[arg(long, value_name = "COMMAND", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    formatter: Option<String>,
}

/// Plans each agent's entries, in a repository or else for the user. Returns what the user should
/// do next, a step to a string.
pub(crate) fn plan_install(
    args: &AgentArgs,
    repo: Option<&Repo>,
    changes: &mut Changes,
) -> Result<Vec<String>> {
    let installer = EntryInstaller::new(repo)?;
    if args.no_agents {
        installer.install_none(changes)?;
        return Ok(Vec::new());
    }
    let options = EntryOptions {
        scope: if repo.is_some() {
            Scope::Repository
        } else {
            Scope::Global
        },
        fail_closed: args.fail_closed,
        if_filter: args.if_filter,
        stop_prompt: args.stop_prompt,
        formatter: args.formatter.clone(),
    };
    let mut agents = vec![Agent::Claude];
    agents.extend(agents_named(&args.agent));

    let (mut uncommitted, mut steps) = (Vec::new(), Vec::new());
    for setup in installer.install(&agents, &options, changes)? {
        for file in &setup.files {
            if let Some(repo) = repo
                && (setup.is_changed || has_uncommitted_changes(repo, file)?)
                && !is_ignored(repo, file)?
            {
                uncommitted.push(output::path_to_paste(file));
            }
        }
        // Someone who did not ask for an agent, and does not use it, need not be told how to.
        let is_wanted = agents.contains(&setup.agent) || setup.agent.is_in_use()?;
        if is_wanted && let Some(SkipReason { cause, fix }) = setup.skip_reason {
            let title = setup.agent.title();
            steps.push(format!("{title}: {cause}. To fix that, {fix}."));
        }
    }
    // This only adds a hint, and `doctor` reports what cannot be read.
    if !agents.contains(&Agent::Cursor) && install::cursor_lacks_entries(repo).unwrap_or(false) {
        let command = options.scope.install_command();
        steps.push(format!(
            "Cursor needs entries of its own. To add them: {command} --agent cursor"
        ));
    }
    if let Some(repo) = repo
        && worktrees::main_work_dir(repo)?.is_none()
        && worktrees::all(repo)?.len() > 1
        && scope::exemption(repo, Scope::Global)?.is_some()
    {
        steps.push(
            "These worktrees hang off a bare clone, so one that lacks .claude/settings.json has no \
             entries. To reach them all, it takes: branchrule install --global"
                .into(),
        );
    }
    if !uncommitted.is_empty() {
        let command = format!("git add {}", command_line(uncommitted));
        steps.insert(
            0,
            format!("Commit the settings, so that your team has them too: {command}"),
        );
    }
    Ok(steps)
}

/// Plans to take the agents' entries out. Those that git tracks go only for the `named` agents, and
/// a sentence is returned for each file in which they stay.
pub(crate) fn plan_removal(
    named: &[String],
    repo: Option<&Repo>,
    changes: &mut Changes,
) -> Result<Vec<String>> {
    let mut kept = Vec::new();
    for (agent, file) in EntryInstaller::new(repo)?.uninstall(&agents_named(named), changes)? {
        kept.push(format!(
            "The entries in {} stay, because git tracks them. To remove them for everyone: \
             branchrule uninstall --agent {}",
            output::path(&file),
            agent.name()
        ));
    }
    Ok(kept)
}

fn agents_named(names: &[String]) -> Vec<Agent> {
    names.iter().filter_map(|name| Agent::named(name)).collect()
}

/// git fails on a file beyond a link, which cannot be committed from here either.
fn has_uncommitted_changes(repo: &Repo, file: &Path) -> Result<bool> {
    let status = repo
        .git(["--no-optional-locks", "status", "--porcelain", "--"])
        .args([file]);
    Ok(!status.output()?.stdout.is_empty())
}

/// A file that the user keeps out of git may hold more than our entries.
fn is_ignored(repo: &Repo, file: &Path) -> Result<bool> {
    let check = repo.git(["check-ignore", "--quiet", "--"]).args([file]);
    Ok(check.output()?.status.success())
}
