//! The entries in an agent's settings that start the hook: putting them in, taking them out, and
//! telling whether they work.

mod health;
mod installer;
mod locations;
mod notes;
mod removal;
mod settings;
mod sharing;

pub use self::health::{EntryHealth, health, worktrees_without_entries};
pub use self::installer::{AgentSetup, EntryInstaller};
pub use crate::agent::entry::EntryOptions;
pub use crate::agent::format::SkipReason;
