//! The subcommands that make, move and switch local branches.

use crate::args::action::{Action, LocalChanges};
use crate::args::options::Parsed;
use crate::args::tables;
use crate::name::{HEADS, TypedName};
use crate::word::Word;

pub(super) fn checkout(args: &[Word]) -> Option<Action> {
    let parsed = Parsed::read(tables::CHECKOUT, args)?;
    let has_paths = parsed
        .before_dashes
        .is_some_and(|count| count < parsed.operands.len());
    if has_paths || parsed.has_any(&["--patch", "--ours", "--theirs", "--pathspec-from-file"]) {
        return None;
    }
    checkout_or_switch(&parsed, ["-b", "-B", "--orphan"])
}

pub(super) fn switch(args: &[Word]) -> Option<Action> {
    let parsed = Parsed::read(tables::SWITCH, args)?;
    checkout_or_switch(&parsed, ["--create", "--force-create", "--orphan"])
}

/// `naming` holds the options whose value is a new branch's name.
fn checkout_or_switch(parsed: &Parsed<'_>, naming: [&str; 3]) -> Option<Action> {
    if parsed.operands.len() > 1 {
        return None;
    }
    let names: Vec<&Word> = naming.iter().filter_map(|key| parsed.value(key)).collect();
    let name = match (names.as_slice(), parsed.has("--detach")) {
        ([], true) => return Some(Action::Switch { target: None }),
        ([], false) if parsed.mentions("--track") => tracking_name(parsed.operand(0)?)?,
        ([], false) => {
            return Some(Action::Switch {
                target: Some(parsed.operand(0)?.clone()),
            });
        }
        ([name], false) => (*name).clone(),
        _ => return None,
    };
    let local_changes = if parsed.has_any(&["--force", "--discard-changes"]) {
        LocalChanges::Discard
    } else if parsed.has_any(&["--merge", "--conflict"]) {
        LocalChanges::Merge
    } else {
        LocalChanges::Keep
    };
    Some(Action::CreateAndSwitch {
        name: name.into(),
        local_changes,
    })
}

/// `--track` and `--no-track` with no name take all that follows the start point's first slash.
fn tracking_name(start_point: &Word) -> Option<Word> {
    let mut rest = start_point.clone();
    for folder in ["refs/", "remotes/"] {
        rest = rest.strip_prefix(folder).unwrap_or(rest);
    }
    let (_, name) = rest.split_once("/")?;
    Some(name)
}

pub(super) fn branch(args: &[Word]) -> Option<Action> {
    let parsed = Parsed::read(tables::BRANCH, args)?;
    if parsed.has_any(tables::BRANCH_OTHER_MODES) {
        return None;
    }
    let is_about_remotes = parsed.has_any(&["--remotes", "--all"]);
    let deletes = parsed.has_any(&["--delete", "-D"]);
    let moves = parsed.has_any(&["--move", "-M"]);
    let copy = parsed.has_any(&["--copy", "-C"]);
    if moves || copy {
        if deletes || moves && copy {
            return None;
        }
        return match parsed.operands[..] {
            [to] => Some(Action::Rename {
                from: None,
                to: name(to),
                copy,
            }),
            [from, to] => Some(Action::Rename {
                from: Some(name(from)),
                to: name(to),
                copy,
            }),
            _ => None,
        };
    }
    if is_about_remotes {
        return None;
    }
    if deletes {
        return Some(Action::Delete {
            names: parsed.operands.into_iter().map(name).collect(),
        });
    }
    match parsed.operands[..] {
        [new] | [new, _] => Some(Action::Create { name: name(new) }),
        _ => None,
    }
}

pub(super) fn worktree(args: &[Word]) -> Option<Action> {
    let parsed = Parsed::read(tables::WORKTREE_ADD, after("add", args)?)?;
    let (path, start_point) = match parsed.operands[..] {
        [path] => (path, None),
        [path, start_point] => (path, Some(start_point)),
        _ => return None,
    };
    let names: Vec<&Word> = ["-b", "-B"]
        .iter()
        .filter_map(|key| parsed.value(key))
        .collect();
    let (branch, creates) = match (names.as_slice(), parsed.has("--detach"), start_point) {
        ([], true, _) => (None, false),
        ([], false, None) => (Some(path.file_name().into()), true),
        ([], false, Some(start_point)) => (Some(name(start_point)), false),
        ([new], false, _) => (Some(name(new)), true),
        _ => return None,
    };
    Some(Action::AddWorktree {
        path: path.clone(),
        branch,
        creates,
    })
}

pub(super) fn stash(args: &[Word]) -> Option<Action> {
    if let Some(args) = after("export", args) {
        let parsed = Parsed::read(tables::STASH_EXPORT, args)?;
        return Some(Action::Create {
            name: branch_of_ref(parsed.value("--to-ref")?)?,
        });
    }
    let parsed = Parsed::read("", after("branch", args)?)?;
    Some(Action::CreateAndSwitch {
        name: name(parsed.operand(0)?),
        local_changes: LocalChanges::Keep,
    })
}

pub(super) fn update_ref(args: &[Word]) -> Option<Action> {
    let parsed = Parsed::read(tables::UPDATE_REF, args)?;
    let name = branch_of_ref(parsed.operand(0)?)?;
    if parsed.has("-d") || is_null_id(parsed.operand(1)?) {
        return Some(Action::Delete { names: vec![name] });
    }
    Some(Action::Create { name })
}

pub(super) fn refs(args: &[Word]) -> Option<Action> {
    let (verb, args) = args.split_first()?;
    let parsed = Parsed::read(tables::REFS, args)?;
    let first = branch_of_ref(parsed.operand(0)?);
    match verb.as_str()? {
        "create" | "update" if !is_null_id(parsed.operand(1)?) => {
            Some(Action::Create { name: first? })
        }
        "update" | "delete" => Some(Action::Delete {
            names: vec![first?],
        }),
        "rename" => {
            let to = branch_of_ref(parsed.operand(1)?)?;
            if first.is_none() {
                return Some(Action::Create { name: to });
            }
            Some(Action::Rename {
                from: first,
                to,
                copy: false,
            })
        }
        _ => None,
    }
}

pub(super) fn replay(args: &[Word]) -> Option<Action> {
    // It hands the options that it does not know to `rev-list`.
    let parsed = Parsed::read_loosely(tables::REPLAY, args)?;
    if parsed.value("--ref-action").is_some_and(|it| it == "print") {
        return None;
    }
    Some(Action::Create {
        name: branch_of_ref(parsed.value("--ref")?)?,
    })
}

pub(super) fn symbolic_ref(args: &[Word]) -> Option<Action> {
    let parsed = Parsed::read(tables::SYMBOLIC_REF, args)?;
    let [link, target] = parsed.operands[..] else {
        return None;
    };
    if parsed.has("--delete") {
        return None;
    }
    if link == "HEAD" {
        let name = branch_of_ref(target)?;
        return Some(Action::CreateAndSwitch {
            name,
            local_changes: LocalChanges::Keep,
        });
    }
    Some(Action::Create {
        name: branch_of_ref(link)?,
    })
}

fn name(word: &Word) -> TypedName {
    word.clone().into()
}

fn is_null_id(word: &Word) -> bool {
    word.as_str()
        .is_some_and(|id| id.bytes().all(|digit| digit == b'0'))
}

fn branch_of_ref(full: &Word) -> Option<TypedName> {
    full.strip_prefix(HEADS).map(TypedName::from)
}

/// The arguments after a subcommand's own subcommand.
fn after<'a>(verb: &str, args: &'a [Word]) -> Option<&'a [Word]> {
    let (first, rest) = args.split_first()?;
    (first == verb).then_some(rest)
}
