//! What "nothing changed" means.

use std::fmt::Write;
use std::fs;

use crate::home::{Home, Run, files_below};

/// Refs, reflogs, worktrees and config, and the index with each entry's flags.
const GIT_STATE: &str = "
    git for-each-ref; git -C ~/hub.git for-each-ref; git worktree list --porcelain
    git reflog --all --format='%gD %H %gs' | sort; git config --local --list";

const INDEX: &str = "git ls-files --stage -v; git --no-optional-locks status --short";

impl Home {
    /// All of `app` and `hub.git` that a user could lose.
    pub fn state(&self) -> String {
        self.state_of("app")
    }

    /// As [`Self::state`], of another repository or worktree of the home folder.
    pub fn state_of(&self, repo: &str) -> String {
        let refs = self.run(&format!("cd ~/{repo} || exit\n{GIT_STATE}"));
        refs.out + &self.index_and_files_of(repo)
    }

    /// The index of `app`, and the content of every file in it, ignored ones and submodules too.
    pub fn index_and_files(&self) -> String {
        self.index_and_files_of("app")
    }

    fn index_and_files_of(&self, repo: &str) -> String {
        let mut state = self.run(&format!("cd ~/{repo} || exit\n{INDEX}")).out;
        let top = self.dir.join(repo);
        for file in files_below(&top, &[".git"]) {
            let content = match file.read_link() {
                Ok(target) => format!("-> {}", target.display()),
                Err(_) => fs::read(&file).unwrap().escape_ascii().to_string(),
            };
            writeln!(
                state,
                "{}: {content}",
                file.strip_prefix(&top).unwrap().display()
            )
            .unwrap();
        }
        state.replace(self.dir.to_str().unwrap(), "~")
    }

    /// Runs a script that a git hook must refuse with nothing changed, and returns the message.
    #[track_caller]
    pub fn refused(&self, script: &str) -> String {
        self.refused_in("app", script)
    }

    /// As [`Self::refused`], in another repository or worktree of the home folder.
    #[track_caller]
    pub fn refused_in(&self, repo: &str, script: &str) -> String {
        let run = self.unchanged_in(repo, script);
        assert!(
            run.code != 0 && run.err.contains("is refused"),
            "{script}\n{run}"
        );
        run.err
    }

    /// Runs a script that must change nothing, whatever its status.
    #[track_caller]
    pub fn unchanged_by(&self, script: &str) -> Run {
        self.unchanged_in("app", script)
    }

    #[track_caller]
    fn unchanged_in(&self, repo: &str, script: &str) -> Run {
        let before = self.state_of(repo);
        let run = self.run(&format!("cd ~/{repo} || exit\n{script}"));
        assert_eq!(self.state_of(repo), before, "{script}\n{run}");
        run
    }
}
