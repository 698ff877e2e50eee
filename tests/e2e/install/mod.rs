//! Putting the git hooks in place, beside other hooks, and taking them out.

mod annex;
mod cache;
mod doctor;
mod faults;
mod forwarders;
mod global;
mod lfs;
mod neighbours;
mod own_hooks;
mod repository;
mod scripts;
mod support;
mod upgrade;
