//! branchrule's git hooks, and their place beside other hooks.
//!
//! git starts the [`shim`], a small program that passes each call on to the repository's own hook.
//! Only when a branch may be appearing does it start `branchrule git-hook`, which is [`gates::run`].
//! [`place`] installs the shim, and [`health`] tells whether git still reaches it.

pub mod gates;
pub mod health;
mod layout;
pub mod place;
pub mod shim;
