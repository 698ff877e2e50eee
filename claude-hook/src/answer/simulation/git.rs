//! Following one run of git: where it runs, and which names it chooses.

use std::path::PathBuf;

use anyhow::Result;
use branchrule_engine::args::{Action, Invocation, Parsed, Pushed, Table};
use branchrule_engine::bstr::ByteSlice;
use branchrule_engine::name::{BranchName, TypedName};
use branchrule_engine::rename::workspace::DueRename;
use branchrule_engine::word::Word;

use super::judging::Appearance;
use super::push::{Push, PushTarget};
use super::state::{Simulation, Step};
use super::worktree::{Head, SimulatedWorktree};
use crate::answer::push_rename::DuePush;
use crate::shell::{self, Input, Location, Process, System};

const MOST_PARTS_IN_REMOTE: usize = 4;

const COMMIT_MESSAGE: Table = "-m|--message= -F|--file=";

impl Simulation<'_> {
    pub(super) fn run_git(&mut self, git: Invocation, process: &Process<'_>) -> Result<()> {
        let mut cwd = process.cwd.clone();
        for dir in &git.dirs {
            cwd = cwd.join(dir);
        }

        // Where git looks for its repository.
        let folder = match git.git_dir.clone().or_else(|| (process.env)("GIT_DIR")) {
            Some(git_dir) => cwd.join(&git_dir),
            None => cwd.clone(),
        };
        self.git_folders.extend(folder.known().map(PathBuf::from));
        if !git.is_builtin() {
            return self.run_alias(git, &folder, process);
        }
        for path in self.files_written_by(&git, &cwd) {
            self.write(path);
        }
        let Some(action) = git.action() else {
            return Ok(());
        };
        let process = Process {
            cwd: &cwd,
            ..*process
        };
        if action == Action::Commit {
            let message = commit_message(&git.args, process.stdin);
            self.defer(Step::Commit { folder, message });
            return Ok(());
        }
        if let Action::Configure { file, key, value } = &action {
            self.check_config_change(file, key, value.as_ref(), &folder, &process)?;
        }
        if !action.chosen_names().is_empty() || matches!(action, Action::Push { .. }) {
            self.check_config_overrides(&git, &folder, &process)?;
            if let Some(worktree) = self.worktree(&folder)? {
                self.judge_names(&action, &git, &worktree)?;
            }
        }
        if checks_out_a_file(&action, &git, &cwd) {
            return Ok(());
        }
        self.record(action, folder, &cwd)
    }

    /// Notes what an action changes for the steps after it.
    fn record(&mut self, action: Action, folder: Location, cwd: &Location) -> Result<()> {
        let step = match action {
            Action::Init { path } if path == "." => Step::Init { top: folder },
            Action::Init { path } => Step::Init {
                top: cwd.join(&path),
            },
            Action::Clone { source, path } => Step::Clone {
                source: cwd.join(&source.strip_prefix("file://").unwrap_or(source)),
                top: cwd.join(&path),
            },
            Action::AddWorktree {
                path,
                branch,
                creates,
            } => {
                let top = cwd.join(&path).resolved();
                return self.add_worktree(&folder, top, branch.as_ref(), creates);
            }
            action => Step::Git(folder, action),
        };
        self.defer(step);
        Ok(())
    }

    fn judge_names(
        &mut self,
        action: &Action,
        git: &Invocation,
        worktree: &SimulatedWorktree,
    ) -> Result<()> {
        if let Action::Push { remote, what } = action {
            return self.push(&Push::new(worktree, git, remote.as_ref())?, what, worktree);
        }
        if worktree.repo().is_throwaway || !worktree.could_succeed(action)? {
            return Ok(());
        }
        let remote_starts = remote_branches_in(git, worktree);
        worktree.repo_mut().fetched.extend(remote_starts);
        for mut name in action.chosen_names() {
            // A `*` in a refspec stands for the remote's branches.
            if let (Some(known), Action::Fetch { .. }) = (name.known(), action) {
                name = Word::from(known.as_ref())
                    .replace("*", &Word::computed_by("*"))
                    .into();
            }
            self.judge(worktree, &name, &Appearance::Created)?;
        }
        Ok(())
    }

    fn push(&mut self, push: &Push<'_>, what: &Pushed, worktree: &SimulatedWorktree) -> Result<()> {
        if self.worktrees.is_scratch(&push.destination()) {
            return Ok(());
        }
        let targets = push.targets(what)?;
        self.note_if_due(push, what, &targets, worktree)?;
        for target in targets {
            let appearance = if target.is_own_name {
                Appearance::PushedUnderOwnName(push.remote())
            } else {
                Appearance::Pushed(Some(push.remote()))
            };
            self.judge(worktree, &target.name, &appearance)?;
            worktree
                .repo_mut()
                .pushed
                .extend(target.name.known().cloned());
        }
        Ok(())
    }

    /// Notes a push of a worktree's own branch that the hook could rename first.
    fn note_if_due(
        &mut self,
        push: &Push<'_>,
        what: &Pushed,
        targets: &[PushTarget],
        worktree: &SimulatedWorktree,
    ) -> Result<()> {
        let Some(top) = worktree.top.known() else {
            return Ok(());
        };
        if !worktree.has_head_as_on_disk() || self.due_pushes.iter().any(|it| it.top == top) {
            return Ok(());
        }
        let Some(due) = DueRename::at_push(&worktree.disk)? else {
            return Ok(());
        };
        let branch = due.branch().clone();
        let is_through_head = push.is_through_head(what) && !push.may_be_the_first()?;
        let is_target = |it: &PushTarget| it.is_own_name && it.name.known() == Some(&branch);
        if is_through_head || targets.iter().any(is_target) {
            self.due_pushes.push(DuePush {
                top: top.into(),
                branch,
                remote: push.remote(),
                is_through_head,
                messages: worktree.new_messages.borrow().clone(),
            });
        }
        Ok(())
    }

    fn add_worktree(
        &mut self,
        folder: &Location,
        top: Location,
        branch: Option<&TypedName>,
        creates: bool,
    ) -> Result<()> {
        let Some(worktree) = self.worktree(folder)? else {
            self.worktrees.add_scratch(top);
            return Ok(());
        };
        let mut head = Head::Detached;
        if let Some(branch) = branch {
            if creates {
                worktree.create(branch);
            }
            head = worktree.check_out(branch)?;
        }
        self.worktrees.add(worktree.sibling(top, head));
        Ok(())
    }

    fn files_written_by(&self, git: &Invocation, cwd: &Location) -> Vec<PathBuf> {
        if git.subcommand != "rm" && git.subcommand != "mv" {
            return Vec::new();
        }
        let table = "--cached -n|--dry-run -h|--help --pathspec-from-file=";
        let parsed = Parsed::read_loosely(table, &git.args);
        if parsed.is_none_or(|parsed| parsed.has_any(&["--cached", "--dry-run", "--help"])) {
            return Vec::new();
        }
        let mut args = Vec::new();
        // A pathspec that starts with a colon is no path, and mostly excludes one.
        for arg in git.args.iter().filter(|arg| !arg.starts_with(":")) {
            args.extend(shell::expand_wildcards(arg, cwd, self.budget));
        }
        shell::written_files(&git.subcommand, &args, cwd)
    }
}

/// `git checkout FILE` stays on its branch. So does a folder's, if no branch could have its name.
fn checks_out_a_file(action: &Action, git: &Invocation, cwd: &Location) -> bool {
    let Action::Switch {
        target: Some(target),
    } = action
    else {
        return false;
    };
    let is_path = |path: PathBuf| {
        path.is_file() || (path.is_dir() && !TypedName::from(target.clone()).could_be_valid())
    };
    git.subcommand == "checkout" && cwd.file(target).is_some_and(is_path)
}

/// A commit's message, as far as the command spells it out.
fn commit_message(args: &[Word], stdin: &Input) -> Option<String> {
    let parsed = Parsed::read_loosely(COMMIT_MESSAGE, args)?;
    let message = match parsed.value("--file") {
        Some(file) if file == "-" => stdin.rest(),
        _ => Word::join(parsed.values("--message"), "\n\n"),
    };
    let known = message.known_start().trim_ascii();
    (!known.is_empty()).then(|| known.to_str_lossy().into_owned())
}

/// The branches that a command names as `REMOTE/NAME`, which an earlier step may be about to fetch.
fn remote_branches_in(git: &Invocation, worktree: &SimulatedWorktree) -> Vec<BranchName> {
    let mut branches = Vec::new();
    for arg in git.args.iter().filter_map(Word::as_str) {
        let arg = arg
            .trim_start_matches("refs/")
            .trim_start_matches("remotes/");
        // A remote's name may have slashes too.
        for (slash, _) in arg.match_indices('/').take(MOST_PARTS_IN_REMOTE) {
            let key = format!("remote.{}.url", &arg[..slash]);
            if worktree.config_for(git, &key).is_some() {
                branches.push(BranchName::new(&arg[slash + 1..]));
            }
        }
    }
    branches
}
