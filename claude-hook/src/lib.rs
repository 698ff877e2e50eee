//! branchrule's hook for coding agents: an event in, a decision out.
//!
//! [`respond`] reads an agent's JSON and answers in that agent's format. For a shell command,
//! [`command`] follows it as bash or PowerShell would, without running it, and `forecast` asks the
//! engine about each branch that it would make. [`settings`] writes the entries that start the hook.

mod agent;
pub mod command;
mod decide;
pub mod entries;
mod event;
mod forecast;
mod formatter;
mod guard;
mod session;
pub mod settings;

pub use self::agent::Agent;
pub use self::decide::{Hook, respond};
pub use self::forecast::Sighting;
