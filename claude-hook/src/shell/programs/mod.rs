//! What common programs do with their arguments: start another, read a script, or write files.

mod copying;
mod shells;
mod transfer;
mod wrappers;
mod writers;

pub(crate) use self::shells::is_shell;
pub(super) use self::shells::{ShellCall, ShellOptions, is_command_option, shell_call};
pub(super) use self::transfer::Transfer;
pub(super) use self::wrappers::{WrappedCommand, commands_of_find, is_wrapper, unwrap};
pub(super) use self::writers::is_writer;
pub(crate) use self::writers::written_files;
