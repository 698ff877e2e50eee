//! The subcommands, one to a file, each with its arguments beside its handler.

mod check;
mod doctor;
mod explain;
mod export;
mod generate;
mod here;
mod hooks_path;
mod install;
mod new;
mod overview;
mod rename;
mod suggest;
mod uninstall;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::status::Status;

/// One branch-naming rule for coding agents, git and people
#[derive(Parser)]
#[command(name = "branchrule", bin_name = "branchrule", version)]
#[command(
    after_help = "For the flags of one command, run: branchrule COMMAND --help\n\
                  Exit status: 0 fine; 1 a name breaks the rule, or doctor found a fault; 2 could not do it."
)]
pub(crate) struct Cli {
    /// Run in DIR, as if started there
    #[arg(short = 'C', value_name = "DIR")]
    dirs: Vec<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Install(install::InstallArgs),
    Uninstall(uninstall::UninstallArgs),
    /// Prepare a folder for core.hooksPath, and print it
    HooksPath,
    /// Check that the hooks run from here, and say how to fix those that do not
    Doctor,
    Check(check::CheckArgs),
    Suggest(suggest::SuggestArgs),
    New(new::NewArgs),
    Rename(rename::RenameArgs),
    Explain(explain::ExplainArgs),
    Export(export::ExportArgs),
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
    /// Print the JSON schema of the rule file
    Schema,
    // `crate::hooks` runs these three. They are here for the help and the completions.
    /// Answer one Claude Code event from stdin
    ClaudeHook,
    /// Answer one event of another agent from stdin
    AgentHook {
        /// The agent
        #[arg(value_parser = install::agents::OTHER_AGENTS)]
        agent: String,
    },
    /// Run one git hook, for wiring into a hook manager
    GitHook {
        /// reference-transaction, pre-push or pre-receive
        name: String,
        /// The hook's arguments, as git gave them
        args: Vec<OsString>,
    },
}

impl Cli {
    /// Prints the help or a mistake, and exits, unless the arguments ask for a command.
    pub(crate) fn read(args: Vec<OsString>) -> Self {
        let matches = overview::with_groups(Self::command()).get_matches_from(args);
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    pub(crate) fn run(self) -> Result<Status> {
        for dir in &self.dirs {
            std::env::set_current_dir(dir)
                .with_context(|| format!("cannot enter {}", dir.display()))?;
        }
        match self.command {
            Command::Check(args) => return args.run(),
            Command::Doctor => return doctor::run(),
            Command::Explain(args) => return args.run(),
            Command::Rename(args) => return args.run(),
            Command::Install(args) => args.run()?,
            Command::Uninstall(args) => args.run()?,
            Command::HooksPath => hooks_path::run()?,
            Command::Suggest(args) => return args.run(),
            Command::New(args) => return args.run(),
            Command::Export(args) => args.run()?,
            Command::Completions { shell } => generate::completions(Self::command(), shell)?,
            Command::Man => generate::man_page(Self::command())?,
            Command::Schema => generate::schema()?,
            Command::ClaudeHook | Command::AgentHook { .. } | Command::GitHook { .. } => {
                bail!("a hook's name must be the first argument")
            }
        }
        Ok(Status::Fine)
    }
}
