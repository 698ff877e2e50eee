//! The git command that called the hook. A hook's input does not say, but the process table does.

use branchrule_engine::args::{Invocation, program_name};
use branchrule_engine::name::{BranchName, TypedName};
use branchrule_engine::processes::{self, RunningProgram};
use branchrule_engine::text::command_line;
use branchrule_engine::word::Word;

/// Commands that make their branch through a child git.
const DELEGATING: &[&str] = &["worktree", "stash", "pull", "subtree"];

/// The git commands behind one call of a hook. Their aliases are already expanded.
#[derive(Debug)]
pub(super) struct Caller {
    /// The nearest git among our ancestors.
    pub(super) nearest: Invocation,
    /// The command that was asked for: that one, or the parent that delegated to it.
    pub(super) command: Invocation,
    /// The command line of `command`.
    argv: Vec<Word>,
}

impl Caller {
    /// `None` if the process table is hidden, or if some other program started the hook.
    pub(super) fn find() -> Option<Self> {
        let mut ancestors = processes::ancestors();
        let mut caller = ancestors.find_map(Self::new)?;
        if let Some(parent) = ancestors.next().and_then(Self::new)
            && DELEGATING.contains(&parent.command.subcommand.as_str())
        {
            caller = Self {
                nearest: caller.nearest,
                ..parent
            };
        }
        log::debug!("called by `{}`", command_line(&caller.argv));
        Some(caller)
    }

    /// `None` unless the process is git.
    fn new(process: RunningProgram) -> Option<Self> {
        let git = process.git?;
        Some(Self {
            nearest: git.clone(),
            command: git,
            argv: process.argv,
        })
    }

    /// Whether the command has the form in which an app starts a branch in a worktree that it made
    /// beforehand. Editors pass `--no-track` to `checkout` too, but after the name.
    pub(super) fn has_no_track_before_the_name(&self) -> bool {
        let args = self.command.args.iter();
        let mut from_no_track = args.skip_while(|arg| *arg != "--no-track");
        from_no_track.any(|arg| arg == "-b")
    }

    /// The same command line, making the branch `new` instead of `old`.
    pub(super) fn with_other_name(&self, old: &BranchName, new: &BranchName) -> Option<Vec<Word>> {
        let mut attempts = Vec::new();
        for (index, arg) in self.argv.iter().enumerate() {
            if let Some(lead_in) = arg.known()?.strip_suffix::<[u8]>(old.as_ref())
                && can_precede_a_name(lead_in)
            {
                let mut argv = self.argv.clone();
                argv[index] = [lead_in, new.as_ref()].concat().as_slice().into();
                attempts.push(argv);
            }
        }
        // Where the name came from a path or a start point, it takes an option to give another.
        for option in ["-b", "-c"] {
            attempts.push([self.argv.as_slice(), &[option.into(), new.as_ref().into()]].concat());
        }
        let mut argv = attempts
            .into_iter()
            .find(|argv| chooses(argv, new) && !chooses(argv, old))?;
        argv[0] = program_name(&argv[0])?.as_str().into();
        Some(argv)
    }
}

/// Whether a name may follow this in one argument, as in `-bNAME` or `main:NAME`.
fn can_precede_a_name(text: &[u8]) -> bool {
    text.is_empty() || text.starts_with(b"-") || text.ends_with(b":") || text.ends_with(b"heads/")
}

fn chooses(argv: &[Word], name: &BranchName) -> bool {
    let action = Invocation::read(argv).and_then(|git| git.action());
    action.is_some_and(|action| {
        action
            .chosen_names()
            .contains(&TypedName::Known(name.clone()))
    })
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(crate) fn caller(command: &str) -> Caller {
        let argv: Vec<Word> = command.split(' ').map(Word::from).collect();
        let git = Invocation::read(&argv).unwrap();
        Caller {
            nearest: git.clone(),
            command: git,
            argv,
        }
    }

    #[test]
    fn the_offered_command_differs_only_in_the_name() {
        for (command, expected) in [
            ("/usr/bin/git switch -c Bad", "git switch -c fix/a"),
            ("git checkout -qbBad Bad", "git checkout -qbfix/a Bad"),
            ("git -C Bad branch Bad", "git -C Bad branch fix/a"),
            ("git fetch origin main:Bad", "git fetch origin main:fix/a"),
            (
                "git update-ref refs/heads/Bad HEAD",
                "git update-ref refs/heads/fix/a HEAD",
            ),
            (
                "git worktree add ../Bad",
                "git worktree add ../Bad -b fix/a",
            ),
            (
                "git switch -t other/Bad",
                "git switch -t other/Bad -c fix/a",
            ),
        ] {
            let offered = caller(command).with_other_name(&"Bad".into(), &"fix/a".into());
            assert_eq!(command_line(offered.unwrap()), expected);
        }
        let from_stdin = caller("git update-ref --stdin");
        assert_eq!(
            from_stdin.with_other_name(&"Bad".into(), &"fix/a".into()),
            None
        );
    }
}
