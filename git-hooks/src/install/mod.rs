//! Installing and uninstalling the git hooks, as a list of changes.
//!
//! Each hook is a short `sh` script. It goes in the repository's own hooks folder where git will
//! look there, and otherwise in a folder of forwarders that only this repository uses.
//!
//! `repository` and `global` plan an install. `script` is the text, and `layout` where it lies.
//! `health` and `presence` read an install, and `maintenance` is what its scripts ask for later.

mod backstop;
mod config;
mod earlier;
mod folder;
mod git_hook;
mod global;
mod health;
mod hooks_path;
mod layout;
mod maintenance;
mod neighbours;
mod occupant;
mod presence;
mod program;
mod released;
mod repository;
pub mod scan;
mod script;
mod template;

pub use self::global::GlobalInstall;
pub use self::health::{HookFault, HookHealth, HookState};
pub use self::maintenance::Maintenance;
pub use self::presence::{HookPresence, runs_our_pre_push};
pub use self::program::{ProgramLookup, throwaway_path};
pub use self::repository::{HookOptions, install, installed, prepare_folder, uninstall};
pub use self::script::REFUSED;
