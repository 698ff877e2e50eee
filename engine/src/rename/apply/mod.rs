//! Carrying out a plan: on remotes, in the ref store, and wherever else a branch is named.

mod backup;
pub(super) mod journal;
mod killed;
pub(super) mod records;
mod remote;
pub(super) mod renamer;
pub(super) mod single;
mod state;
mod step;
mod store;
mod transaction;
pub(super) mod undo;
