//! Installing and uninstalling the git hooks, as a list of changes.
//!
//! Where every git is current, the hooks are two `sections` of git's config. All that an older git
//! needs is in `scripts`. `repository` and `global` choose between the two, and plan an install.
//! `presence` says quickly whether there is one, and `health` says what is wrong with it.

mod config;
mod gits;
mod global;
mod health;
mod own_line;
mod presence;
mod program;
mod repository;
pub mod scan;
mod scripts;
mod sections;
mod settings;

pub use self::global::GlobalInstall;
pub use self::health::HookHealth;
pub use self::presence::{Form, git_that_runs_no_hook, runs_git_hooks};
pub use self::program::warning_about_its_place;
pub use self::repository::{install, installed, uninstall};
pub use self::scripts::global::about_later_clones;
pub use self::scripts::maintenance::Maintenance;
pub use self::scripts::repository::prepare_folder;
pub use self::settings::{HookSettings, REFUSED};
