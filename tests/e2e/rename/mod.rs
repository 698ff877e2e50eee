//! The batch rename.

mod backups;
mod busy_worktrees;
mod by_hand;
mod concurrency;
mod deleting;
mod example;
mod faults;
mod letter_case;
mod preview;
mod prune;
mod push_urls;
mod random_histories;
mod remote;
mod resumed;
mod reused;
mod stores;
mod support;
mod teammates;
mod undo;
mod user_hook;
mod workspaces;

pub(crate) use self::example::manual_example;
pub(crate) use self::support::{ATTACHED, PUBLISH, assert_attached_moved, plan};
