//! The one hermetic environment of the end-to-end tests and the benchmark: a throwaway home folder
//! with real repositories, and the program as cargo builds it.
//!
//! Put another git first on `PATH` to test against it. The tests of hooks in git's config run only
//! where no git on `PATH` is older than 2.54.

mod agent;
mod home;
mod manual;
mod programs;
mod snapshot;
mod state;

use std::collections::BTreeSet;

pub use snapbox::str;

pub use self::home::{Home, Run};
pub use self::manual::{assert_current, blocks, project_file};
pub use self::programs::{PROGRAMS, released, workspace};
pub use self::snapshot::assert_snapshot;

/// A set of names, from a list with spaces between them.
pub fn names(list: &str) -> BTreeSet<String> {
    list.split_whitespace().map(String::from).collect()
}

/// The command that a git hook's refusal offers.
#[track_caller]
pub fn offered(message: &str) -> &str {
    let Some((_, commands)) = message.split_once("Run:\n") else {
        panic!("no command in:\n{message}");
    };
    commands.lines().next().unwrap().trim()
}

/// The number of cases for a seeded test: `BRANCHRULE_CASES`, or the quick default.
pub fn cases(default: u64) -> u64 {
    std::env::var("BRANCHRULE_CASES").map_or(default, |count| count.parse().unwrap())
}

/// The script with which Orca makes a workspace in `~/FOLDER`, from the remote's `main`.
pub fn orca_workspace(branch: &str, folder: &str) -> String {
    orca_workspace_on("refs/remotes/origin/main", branch, folder)
}

/// Like [`orca_workspace`], from any full ref.
pub fn orca_workspace_on(base: &str, branch: &str, folder: &str) -> String {
    format!(
        "git worktree add -q --no-track -b {branch} ~/{folder} {base}; git config branch.{branch}.base {base}"
    )
}
