//! The naming engine that stands behind every gate of branchrule.
//!
//! A gate turns its input into "this name is about to appear, here" and calls [`verdict::judge`].
//! The [`rule`], [`suggest`], [`args`] and [`verdict`] modules are pure. [`repo`] reads the facts
//! that they need, and [`rename`] is the only code that moves a branch.

pub mod args;
pub mod changes;
pub mod files;
pub mod finding;
pub mod hint;
pub mod name;
pub mod platform;
pub mod processes;
pub mod protect;
pub mod rename;
pub mod repo;
pub mod rule;
pub mod suggest;
pub mod text;
pub mod verdict;
pub mod versioned;
pub mod word;

pub use gix::bstr;
