//! Installing and uninstalling the git hooks, as a list of changes.
//!
//! Each hook is a short `sh` script. It goes in the repository's own hooks
//! folder where git will look there, and otherwise in a folder of forwarders that only this
//! repository uses.

mod backstop;
mod by_hand;
mod cache;
mod companions;
mod config;
mod earlier;
mod folder;
mod forwarders;
mod git_hook;
mod global;
mod health;
mod husky;
mod include;
mod layout;
mod lefthook;
mod maintenance;
mod occupant;
mod presence;
mod program;
mod released;
mod repository;
pub mod scan;
mod script;
mod template;

pub use self::global::Global;
pub use self::health::{Health, State, Trouble};
pub use self::maintenance::Maintenance;
pub use self::presence::{HookPresence, runs_our_pre_push};
pub use self::program::throwaway_path;
pub use self::repository::{Options, install, installed, prepare_folder, uninstall};
pub use self::script::{REFUSED, Request};
