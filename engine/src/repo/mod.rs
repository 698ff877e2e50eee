//! Facts about a repository, read from the disk and never cached beyond one run.
//!
//! [`Repo`] has its paths, its config and its refs. Each further topic is a module of functions.

mod config;
pub mod default_branch;
mod facts;
pub mod fetch_head;
mod found_rule;
mod git;
mod nearby;
mod ref_value;
pub mod reflog;
mod refs;
mod reftable;
mod repository;
pub mod rule_lookup;
pub mod scope;
pub mod spelling;
pub mod worktrees;

pub use self::config::{config_quoted, expand_path, settings_in, user_config_files};
pub use self::facts::misnamed_branches;
pub use self::found_rule::{FoundRule, user_rule_file};
pub use self::git::{Git, SKIP_VARIABLE, command_line_config, git_version, run_with_input};
pub use self::ref_value::RefValue;
pub use self::reflog::ReflogEntry;
pub(crate) use self::refs::link_target;
pub use self::repository::Repo;
pub use self::scope::{
    ENABLED_KEY, Exemption, GLOBAL_KEY, Scope, is_passed_over, is_private_on_a_mac,
};
pub use self::worktrees::{Operation, Worktree};
