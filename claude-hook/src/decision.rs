//! What the hook decides. There is no decision to approve: that would skip the user's own prompt.

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Deny(String),
    /// Put the call to the user.
    Ask(String),
    /// Add to the agent's context.
    Inform(String),
    /// Do not stop yet.
    KeepGoing(String),
    /// Show the user, and stop nothing.
    Warn(String),
    /// Tell the user and the agent of something that the hook has done, and stop nothing.
    Announce(String),
}
