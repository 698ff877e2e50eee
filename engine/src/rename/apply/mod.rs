//! Carrying out a plan: on remotes, in the ref store, and wherever else a branch is named.

pub(super) mod journal;
pub(super) mod records;
pub(super) mod remote;
pub(super) mod renamer;
pub(super) mod single;
pub(super) mod state;
pub(super) mod store;
pub(super) mod transaction;
pub(super) mod undo;
