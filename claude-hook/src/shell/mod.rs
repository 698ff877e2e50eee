//! Following a shell command as its shell would, without running any part of it.
//!
//! The readers turn text into "this program runs here with these arguments" and "this file is
//! written", and tell a [`System`]. Text that only a run could tell stays unknown, and where a
//! condition cannot be known, both ways are followed.

mod bash;
mod budget;
mod dialect;
mod glob;
mod input;
mod launcher;
mod location;
mod powershell;
mod programs;
mod script;
mod skim;
mod status;
mod system;
#[cfg(test)]
mod tests;

pub(crate) use self::budget::{Budget, Limit, within_limits};
pub use self::dialect::Dialect;
pub(crate) use self::glob::expand_wildcards;
pub(crate) use self::input::Input;
pub(crate) use self::launcher::follow;
pub(crate) use self::location::{Location, native_path};
pub(crate) use self::programs::{is_shell, written_files};
pub(crate) use self::skim::{is_plain, mentions};
pub(crate) use self::status::CommandStatus;
pub(crate) use self::system::{Process, System};
