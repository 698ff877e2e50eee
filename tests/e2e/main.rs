//! End-to-end tests, on real git and bash.
//!
//! Those marked `ignore` need other tools, which `.ci/run` installs.

mod agents;
mod docs;
mod formats;
mod git_hooks;
mod install;
mod migration;
mod naming;
mod rename;
mod repository;
mod shell;
mod wheel;
