//! End-to-end tests, on real git and bash.
//!
//! Those marked `ignore` need other tools, which `.ci/run` installs.

mod agent_events;
mod commands;
mod differential;
mod docs;
mod everyday;
mod faults;
mod formats;
mod gates;
mod global;
mod install;
mod neighbours;
mod on_create;
mod rename;
mod rename_remote;
mod transparency;
