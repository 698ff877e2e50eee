//! Putting the git hooks in place, beside other hooks, and taking them out.

mod annex;
mod cache;
mod doctor;
mod faults;
mod forms;
mod forwarders;
mod global;
mod lfs;
mod neighbours;
mod own_hooks;
mod own_line;
mod program;
mod repository;
mod scan;
mod scripts;
mod sections;
mod support;
mod upgrade;
