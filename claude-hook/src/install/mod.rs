//! The entries in an agent's settings that start the hook: putting them in, taking them out, and
//! telling whether they work.

mod health;
mod installer;
mod locations;
mod notes;
mod removal;
mod settings;
mod sharing;
mod sources;

pub use self::health::{cursor_lacks_entries, findings};
pub use self::installer::{AgentSetup, EntryInstaller};
pub use crate::agent::entry::EntryOptions;
pub use crate::agent::format::SkipReason;
