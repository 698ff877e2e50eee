//! Our hooks as files, for a git that is too old to run them from its config.
//!
//! Each is a short `sh` script. It goes in the repository's own hooks folder where git will look
//! there, and otherwise in a folder of forwarders that only this repository uses.
//!
//! `repository` and `global` plan an install. `script` is the text, and `layout` where it lies.
//! `health` reads an install, and `maintenance` is what its scripts ask for later.

mod earlier;
mod folder;
mod git_hook;
pub(super) mod global;
pub(super) mod health;
mod hooks_path;
mod layout;
pub(super) mod maintenance;
mod neighbours;
mod occupant;
mod path_settings;
mod released;
pub(super) mod repository;
mod script;
mod template;

pub(super) use self::layout::ASK;
