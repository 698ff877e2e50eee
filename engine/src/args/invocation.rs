//! One run of git: its global options, and the subcommand that follows them.

use super::action::Action;
use super::options::Parsed;
use super::{subcommands, tables};
use crate::word::Word;

/// One run of git.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    /// Each `-C`, in order.
    pub dirs: Vec<Word>,
    /// `--git-dir`.
    pub git_dir: Option<Word>,
    /// Each `-c`, as key and value.
    pub config: Vec<(Word, Word)>,
    /// The subcommand or alias.
    pub subcommand: String,
    /// Its arguments.
    pub args: Vec<Word>,
}

impl Invocation {
    /// Reads a whole command line. `None` unless it runs a known subcommand of git.
    pub fn read(argv: &[Word]) -> Option<Self> {
        let (program, args) = argv.split_first()?;
        let program = program_name(program)?;
        if program == "git" {
            return Self::default().followed_by(args);
        }
        Some(Self {
            subcommand: program.strip_prefix("git-")?.into(),
            args: args.into(),
            ..Self::default()
        })
    }

    /// This run with its subcommand and arguments replaced, as by an alias. The new arguments may
    /// start with more global options.
    pub fn followed_by(mut self, args: &[Word]) -> Option<Self> {
        let parsed = Parsed::read_leading(tables::GIT, args)?;
        for setting in parsed.values("-c") {
            let bare_key = || (setting.clone(), "true".into());
            self.config
                .push(setting.split_once("=").unwrap_or_else(bare_key));
        }
        for setting in parsed.values("--config-env") {
            let (key, _variable) = setting.rsplit_once("=")?;
            self.config.push((key, Word::unknown()));
        }
        self.dirs.extend(parsed.values("-C").cloned());
        self.git_dir = parsed.value("--git-dir").cloned().or(self.git_dir);

        let (subcommand, args) = parsed.operands.split_first()?;
        self.subcommand = subcommand.as_str()?.into();
        self.args = args.iter().copied().cloned().collect();
        Some(self)
    }

    /// Whether the subcommand is known to be git's own, and so no alias.
    pub fn is_builtin(&self) -> bool {
        subcommands::is_builtin(&self.subcommand)
    }

    /// What the command does to branches. `None` if nothing, or if git would reject the arguments.
    pub fn action(&self) -> Option<Action> {
        subcommands::read(&self.subcommand, &self.args)
    }

    /// Whether a `git branch` may replace a branch that has the new name.
    pub fn forces_a_rename(&self) -> bool {
        Parsed::read(tables::BRANCH, &self.args)
            .is_some_and(|parsed| parsed.has_any(&["-M", "--force"]))
    }
}

/// `git` for `/usr/bin/git`, for `$(brew --prefix)/bin/git` and for `C:\Git\Git.exe`.
pub fn program_name(path: &Word) -> Option<String> {
    let name = path.file_name().as_str()?.to_ascii_lowercase();
    Some(name.strip_suffix(".exe").unwrap_or(&name).into())
}
