//! A remote's `fetch` and `push` refspecs. git fails on one whose source does not exist.

use gix::bstr::BString;

use super::changes::{BranchChanges, NameChanges};
use super::config_file::{ConfigLine, ConfigSection};
use crate::name::{BranchName, HEADS, RefName, Remote};
use crate::rename::observe::tracking::RemoteRefspec;

/// The comment on a refspec that keeps a branch in reach after it has left a pattern such as `me/*`.
const ADDED: &str = "added by branchrule rename";

/// Gives the refspecs in a `remote` section the new names.
pub(super) fn rename(section: &mut ConfigSection, changes: &NameChanges) {
    let remote = Remote::new(section.subsection.clone());
    let (local, there) = (&changes.local, changes.on(&remote));
    let tracking = RefName::tracking_folder(&remote);
    for line in &mut section.lines {
        let Some(old) = refspec_in(line) else {
            continue;
        };
        let new = match line.key.as_str() {
            "fetch" => renamed_for_fetch(&old, local, there, &tracking),
            _ => renamed_for_push(&old, local, there),
        };
        if new != old {
            line.set_value(&new.to_bytes());
        }
    }
    for (from, to) in there.renames() {
        keep_in_reach(section, "fetch", &tracking, from, to);
    }
    for (from, to) in local.renames() {
        keep_in_reach(section, "push", &RefName::new(HEADS), from, to);
    }
}

/// The deleted branch that a line of a `remote` section fetches or pushes.
pub(super) fn deleted_source(
    section: &ConfigSection,
    line: &ConfigLine,
    changes: &NameChanges,
) -> Option<BranchName> {
    let side = match line.key.as_str() {
        "fetch" => changes.on(&Remote::new(section.subsection.clone())),
        "push" => &changes.local,
        _ => return None,
    };
    let (_, branch) = split_ref(&refspec_in(line)?.source);
    side.is_deleted(&branch).then_some(branch)
}

/// Adds a refspec for the new name if a pattern took in only the old one. The new refspec is a
/// pattern too, so that git does not start to fail on the day that the branch is deleted.
fn keep_in_reach(
    section: &mut ConfigSection,
    key: &str,
    destination_folder: &RefName,
    from: &BranchName,
    to: &BranchName,
) {
    let only = |branch: &BranchName, sign| RemoteRefspec {
        sign,
        source: RefName::local(branch).join("*").as_bstr().into(),
        destination: Some(destination_folder.join(branch).join("*").as_bstr().into()),
    };
    let mut refspecs = Vec::new();
    for (position, line) in section.lines.iter().enumerate() {
        if line.key == key {
            refspecs.extend(refspec_in(line).map(|refspec| (position, refspec)));
        }
    }
    let excludes_old = |refspec: &RemoteRefspec| refspec.sign == "^" && refspec.matches(from);
    if refspecs.iter().any(|(_, refspec)| excludes_old(refspec)) {
        return;
    }
    let Some((position, pattern)) = refspecs
        .iter()
        .find(|(_, refspec)| is_pattern_into(refspec, destination_folder) && refspec.matches(from))
    else {
        return;
    };
    if !refspecs.iter().any(|(_, refspec)| refspec.matches(to)) {
        let refspec = only(to, pattern.sign).to_bytes();
        section.insert(
            position + 1,
            ConfigLine::new(key, &refspec).with_comment(ADDED),
        );
    }
    let earlier = only(from, pattern.sign).to_bytes();
    section
        .lines
        .retain(|line| !(line.key == key && line.has_comment(ADDED) && line.value() == earlier));
}

fn refspec_in(line: &ConfigLine) -> Option<RemoteRefspec> {
    RemoteRefspec::parse(&line.key, &line.value())
}

/// Whether a refspec is a pattern that gives branches their own names inside a folder.
fn is_pattern_into(refspec: &RemoteRefspec, folder: &RefName) -> bool {
    let Some(pattern) = refspec.source.strip_prefix(HEADS.as_bytes()) else {
        return false;
    };
    let destination = refspec.destination.as_ref().unwrap_or(&refspec.source);
    pattern.contains(&b'*') && destination == folder.join(pattern).as_bstr()
}

fn renamed_for_fetch(
    refspec: &RemoteRefspec,
    local: &BranchChanges,
    there: &BranchChanges,
    tracking: &RefName,
) -> RemoteRefspec {
    let rename_destination = |destination: &BString| {
        let Some(tracked) = RefName::new(destination.clone()).inside(tracking) else {
            return renamed(destination, local);
        };
        let name = there.new_name(&tracked).unwrap_or(&tracked);
        tracking.join(name).as_bstr().into()
    };
    RemoteRefspec {
        sign: refspec.sign,
        source: renamed(&refspec.source, there),
        destination: refspec.destination.as_ref().map(rename_destination),
    }
}

fn renamed_for_push(
    refspec: &RemoteRefspec,
    local: &BranchChanges,
    there: &BranchChanges,
) -> RemoteRefspec {
    let source = renamed(&refspec.source, local);
    let old_destination = refspec.destination.as_ref().unwrap_or(&refspec.source);
    let destination = renamed(old_destination, there);
    // A refspec with one side stands for the same name on both.
    let spelled_twice = refspec.destination.as_ref() == Some(&refspec.source);
    let needs_destination = refspec.sign != "^" && (destination != source || spelled_twice);
    RemoteRefspec {
        sign: refspec.sign,
        source,
        destination: needs_destination.then_some(destination),
    }
}

/// One side of a refspec, spelled as before but with any new name.
fn renamed(text: &BString, side: &BranchChanges) -> BString {
    let (folder, old) = split_ref(text);
    let name = side.new_name(&old).unwrap_or(&old);
    [folder.as_bytes(), name.as_ref()].concat().into()
}

/// git lets a refspec leave out `refs/` or `refs/heads/`.
fn split_ref(side: &[u8]) -> (&'static str, BranchName) {
    for folder in [HEADS, "heads/"] {
        if let Some(name) = side.strip_prefix(folder.as_bytes()) {
            return (folder, BranchName::new(name));
        }
    }
    ("", BranchName::new(side))
}
