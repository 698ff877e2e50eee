//! One call of a hook, and what comes of it.

use std::ffi::OsString;

use branchrule_engine::repo::Scope;

use crate::hook::Hook;
use crate::install::Form;

/// What git gave a hook, and what the line of `sh` that started us knows.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// Which hook it is.
    pub hook: Hook,
    /// Its arguments.
    pub args: &'a [OsString],
    /// Its stdin.
    pub input: &'a [u8],
    /// How git came to call us.
    pub form: Form,
    /// Whose install it belongs to.
    pub scope: Scope,
    /// Whether the message goes to a terminal.
    pub on_terminal: bool,
}

/// A hook's decision.
#[derive(Debug, Default)]
pub struct HookReply {
    /// Whether git must stop.
    pub refused: bool,
    /// What to tell the user; often nothing.
    pub message: String,
}
