//! branchrule's git hooks.
//!
//! [`install`] puts a few lines of `sh` in git's config or its hooks folder, beside anyone else's hooks.
//! When a call could matter, they start `branchrule git-hook`, which asks [`answer`].

pub mod answer;
mod hook;
pub mod install;

pub use self::hook::Hook;
