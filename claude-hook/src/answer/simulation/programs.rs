//! The programs that matter to the rule: git, `gh` and branchrule itself.

use std::path::PathBuf;

use anyhow::Result;
use branchrule_engine::args::{Invocation, Parsed, Table, program_name};
use branchrule_engine::word::Word;

use super::state::{Simulation, Step};
use crate::shell::{self, CommandStatus, Dialect, Input, Location, Process, System};

/// The options of `gh issue develop`, which may also stand before those two words.
const GH: Table = "-n|--name= -b|--base= -R|--repo= --branch-repo= --worktree= -l|--list -h|--help";

const BRANCHRULE: Table = "-C= -h|--help --dry-run --global --push-only --if-filter";

impl Simulation<'_> {
    /// Whether a program of this name can name a branch or weaken the rule.
    pub(crate) fn cares_about(program: &str) -> bool {
        // `env -Sgit` has the name attached to an option.
        program.contains("git") || program == "gh" || program == "branchrule"
    }

    /// Follows a whole command, which starts in `cwd`.
    pub(crate) fn follow(&mut self, command: &str, dialect: Dialect, cwd: &Location) {
        let (budget, environment) = (self.budget, self.environment);
        let process = Process {
            cwd,
            env: &environment,
            stdin: &Input::unknown(),
        };
        shell::follow(dialect, &command.into(), &[], &process, self, budget);
    }

    fn run_program(&mut self, argv: &[Word], process: &Process<'_>) -> Result<()> {
        if let Some(git) = Invocation::read(argv) {
            return self.run_git(git, process);
        }
        let Some((program, args)) = argv.split_first() else {
            return Ok(());
        };
        let name = program_name(program).unwrap_or_default();
        if name == "gh" {
            return self.run_gh(args, process);
        }
        if name == "branchrule" {
            return self.run_branchrule(args, process);
        }
        let is_script = program.starts_with(".") || shell::is_shell(&name);
        if is_script || program.known().is_none() {
            self.defer(Step::ForgetHeads);
        }
        Ok(())
    }

    fn run_gh(&mut self, args: &[Word], process: &Process<'_>) -> Result<()> {
        let Some(parsed) = Parsed::read_loosely(GH, args) else {
            return Ok(());
        };
        match [0, 1].map(|index| parsed.operand(index).and_then(Word::as_str)) {
            _ if parsed.has_any(&["--list", "--help"]) => return Ok(()),
            [Some("issue"), Some("develop")] => self.develop(&parsed, process.cwd)?,
            [_, Some("checkout")] => {}
            _ => return Ok(()),
        }
        self.defer(Step::SwitchToUnknown(process.cwd.clone()));
        Ok(())
    }

    /// Judges the branch that `gh issue develop` has GitHub make.
    fn develop(&mut self, parsed: &Parsed<'_>, cwd: &Location) -> Result<()> {
        if let Some(name) = parsed.value("--name").filter(|name| !name.is_empty()) {
            return self.create_on_forge(cwd, &name.clone().into());
        }
        // GitHub's own name is the issue's number and its title, so any title shows whether it fits.
        let issue = parsed.operand(2).and_then(Word::as_str).unwrap_or_default();
        let last_part = issue.rsplit(['/', '#']).next().unwrap_or_default();
        let number: u64 = last_part.parse().unwrap_or(1);
        let name = Word::from(format!("{number}-issue-title").as_str());
        let judged_before = self.branches.len();
        self.create_on_forge(cwd, &name.into())?;
        for judged in &mut self.branches[judged_before..] {
            judged.suggestion = None;
            judged.next_steps = vec![
                "GitHub would choose such a name. Add `--name` with one that meets the rule."
                    .into(),
            ];
        }
        Ok(())
    }

    fn run_branchrule(&mut self, args: &[Word], process: &Process<'_>) -> Result<()> {
        let Some(parsed) = Parsed::read_loosely(BRANCHRULE, args) else {
            return Ok(());
        };
        if parsed.has_any(&["--help", "--dry-run"]) {
            return Ok(());
        }
        let mut folder = process.cwd.clone();
        for dir in parsed.values("-C") {
            folder = folder.join(dir);
        }
        let weakening = match parsed.operand(0).and_then(Word::as_str) {
            Some("uninstall") => "This command uninstalls branchrule.",
            Some("install") if parsed.has_any(&["--push-only", "--if-filter"]) => {
                "This command narrows branchrule's hooks."
            }
            Some("rename" | "new") => {
                self.defer(Step::ForgetHeads);
                self.defer(Step::SwitchToUnknown(folder));
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.catch_up();
        let is_harmless = if parsed.has("--global") {
            self.has_other_home(process)
        } else {
            self.worktrees.is_scratch(&folder)
        };
        if !is_harmless {
            self.weaken(weakening.into());
        }
        Ok(())
    }
}

impl System for Simulation<'_> {
    fn run(&mut self, argv: &[Word], process: &Process<'_>) -> CommandStatus {
        if let Some(program) = argv.first() {
            // Other programs' arguments may hold secrets, and have no bearing on a verdict.
            log::debug!("{program} would run in {}", process.cwd.to_word());
        }
        if let Err(error) = self.run_program(argv, process) {
            log::debug!("it cannot be judged: {error:#}");
            self.error.get_or_insert(error);
        }
        self.worktrees.may_have_new_folders = true;
        CommandStatus::Unknown
    }

    fn write(&mut self, path: PathBuf) {
        log::debug!("{} would be written", path.display());
        self.written.add(path);
    }

    fn may_have_folder(&self, folder: &Location) -> bool {
        self.worktrees.may_have_new_folders || folder.known().is_none_or(|path| path.is_dir())
    }
}
