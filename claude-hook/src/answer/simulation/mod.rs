//! The repositories as the earlier steps of a command would leave them, and a verdict on each new name.
//!
//! A [`Simulation`] is the machine on which the shell readers "run" a command. It changes nothing
//! on the disk, and opens a repository only when a step needs an answer from it.

mod aliases;
mod effects;
mod git;
mod judged_branch;
mod judging;
mod programs;
mod push;
mod state;
#[cfg(test)]
mod tests;
mod weakening;
mod worktree;
mod worktrees;
mod written_files;

pub use self::judged_branch::JudgedBranch;
pub(super) use self::judged_branch::MOST_NAMED;
pub(super) use self::state::Simulation;
pub(super) use self::written_files::WrittenFiles;
