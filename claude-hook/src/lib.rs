//! branchrule's hook for coding agents: an event in, a decision out.
//!
//! [`respond`] reads an agent's JSON and answers in that agent's format. For a shell command,
//! [`shell`] follows it as bash or PowerShell would, without running it, and the engine is asked
//! about each branch that it would make. [`install`] writes the entries that start the hook.
//! Both learn what is particular to an [`Agent`] from its file in `agent`.

mod agent;
pub mod answer;
mod decision;
mod event;
pub mod install;
mod json_text;
pub mod shell;

pub use self::agent::{Agent, Arguments};
pub use self::answer::{AgentHook, failure_answer, respond};
