//! Reading each subcommand's arguments into an [`Action`].
//!
//! A reader gives `None` if the command names no branch, or if git would reject its arguments.

mod branches;
mod remotes;
mod setup;

use super::action::Action;
use super::options::Parsed;
use super::tables;
use crate::word::Word;

type Reader = fn(&[Word]) -> Option<Action>;

/// Every subcommand that matters, and its reader.
const READERS: &[(&str, Reader)] = &[
    ("branch", branches::branch),
    ("checkout", branches::checkout),
    ("clone", remotes::clone),
    ("commit", |_| Some(Action::Commit)),
    ("config", setup::config),
    ("fetch", |args| {
        remotes::fetch(&Parsed::read(tables::FETCH, args)?)
    }),
    ("init", setup::init),
    ("pull", |args| {
        remotes::fetch(&Parsed::read(tables::PULL, args)?)
    }),
    ("push", remotes::push),
    ("refs", branches::refs),
    ("remote", setup::remote),
    ("replay", branches::replay),
    ("stash", branches::stash),
    ("subtree", remotes::subtree),
    ("switch", branches::switch),
    ("symbolic-ref", branches::symbolic_ref),
    ("tag", setup::tag),
    ("update-ref", branches::update_ref),
    ("worktree", branches::worktree),
];

/// Other built-in subcommands in daily use. No alias can hide one, so no config need be read for them.
const HARMLESS: &[&str] = &[
    "add",
    "am",
    "apply",
    "bisect",
    "blame",
    "cat-file",
    "check-ignore",
    "cherry-pick",
    "clean",
    "describe",
    "diff",
    "diff-tree",
    "for-each-ref",
    "gc",
    "grep",
    "help",
    "log",
    "ls-files",
    "ls-remote",
    "ls-tree",
    "merge",
    "merge-base",
    "mv",
    "rebase",
    "reflog",
    "reset",
    "restore",
    "rev-list",
    "rev-parse",
    "revert",
    "rm",
    "shortlog",
    "show",
    "show-ref",
    "status",
    "submodule",
    "version",
];

pub(super) fn read(subcommand: &str, args: &[Word]) -> Option<Action> {
    let (_, reader) = READERS.iter().find(|(name, _)| *name == subcommand)?;
    reader(args)
}

pub(super) fn is_builtin(subcommand: &str) -> bool {
    HARMLESS.contains(&subcommand) || READERS.iter().any(|(name, _)| *name == subcommand)
}
