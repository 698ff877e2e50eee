//! The sections and keys of git's config that name a branch.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use gix::bstr::{BString, ByteSlice};

use super::changes::{BranchChanges, NameChanges};
use super::config_file::{ConfigLine, ConfigSection, ConfigText};
use super::refspecs;
use crate::name::{BranchName, HEADS, REMOTES, RefName, Remote};
use crate::rename::plan::record::{RecordPart, StoredBytes, TakenOut};

/// Sections that belong to one local branch, and what stands before its name in the subsection.
const OWN_SECTIONS: &[(&str, &str)] = &[
    ("branch", ""),
    ("git-town-branch", ""),
    ("gitflow", "branch."),
    ("machete", "overrideForkPoint."),
    ("worktrunk", "state."),
];

/// Keys of `git-town` that hold local branches with spaces between them, in any of its versions.
const GIT_TOWN_LISTS: &[&str] = &[
    "main-branch",
    "main-branch-name",
    "perennial-branches",
    "perennial-branch-names",
    "contribution-branches",
    "observed-branches",
    "parked-branches",
    "prototype-branches",
];

/// Gives every section and value its new name.
pub(super) fn rename(file: &mut ConfigText, changes: &NameChanges) {
    let upstream_remotes = last_values(file, "branch", "remote");
    for section in &mut file.sections {
        if section.name == "remote" {
            refspecs::rename(section, changes);
            continue;
        }
        let upstream_remote = upstream_remotes.get(&section.subsection);
        for line in &mut section.lines {
            let value = line.value();
            let new = match (section.name.as_str(), line.key.as_str()) {
                // An upstream follows only where the branch that it names has moved.
                ("branch", "merge") => upstream_remote.and_then(|remote| {
                    renamed_ref(&value, changes.on(&Remote::new(remote.clone())))
                }),
                // Orca's and VS Code's.
                ("branch", "base" | "vscode-merge-base") => renamed_revision(&value, changes),
                // This names a branch on the forge, perhaps before it has been pushed.
                ("branch", "gh-merge-base") => renamed_ref(&value, &changes.local).or_else(|| {
                    let mut remotes = changes.remotes.iter();
                    remotes.find_map(|(_, side)| renamed_ref(&value, side))
                }),
                ("git-town-branch", "parent") | ("gitflow", "base") => {
                    renamed(&value, "", &changes.local)
                }
                ("git-town", key) if GIT_TOWN_LISTS.contains(&key) => {
                    renamed_list(&value, &changes.local)
                }
                _ => None,
            };
            if let Some(new) = new {
                line.set_value(&new);
            }
        }
        let prefix = match section.name.as_str() {
            "includeif" => Some("onbranch:"),
            _ => prefix_of_owner(section),
        };
        if let Some(prefix) = prefix
            && let Some(new) = renamed(&section.subsection, prefix, &changes.local)
        {
            section.set_subsection(&new);
        }
    }
}

/// A branch that follows a rename has no upstream yet if it was pushed without `-u`.
pub(super) fn add_upstreams(file: &mut ConfigText, changes: &NameChanges) {
    let present = last_values(file, "branch", "merge");
    for (branch, remote) in &changes.following {
        if !present.contains_key(branch.as_bstr()) {
            let lines = [
                ConfigLine::new("remote", remote.as_ref()),
                ConfigLine::new("merge", RefName::local(branch).as_ref()),
            ];
            file.insert(
                usize::MAX,
                ConfigSection::new("branch", branch.as_ref(), lines),
            );
        }
    }
}

/// Removes the deleted branches' own sections, and the lines that would make git or a tool fail without them.
pub(super) fn take_out(file: &mut ConfigText, changes: &NameChanges) -> TakenOut {
    let git_town_parents = last_values(file, "git-town-branch", "parent");
    let lost_upstreams = lost_upstreams(file, changes);
    let mut parts = Vec::new();
    for (position, mut section) in std::mem::take(&mut file.sections).into_iter().enumerate() {
        if let Some(owner) = owner(&section)
            && changes.local.is_deleted(&owner)
        {
            let text = StoredBytes(section.to_bytes().into());
            parts.push((owner, RecordPart::Section { position, text }));
            continue;
        }
        for position in (0..section.lines.len()).rev() {
            let line = &section.lines[position];
            let deleted = match (section.name.as_str(), line.key.as_str()) {
                ("branch", "remote" | "merge") => lost_upstreams.get(&section.subsection).cloned(),
                _ => deleted_branch_in(&section, line, changes),
            };
            let Some(deleted) = deleted else {
                continue;
            };
            let text = StoredBytes(section.header_with(std::slice::from_ref(line)).into());
            let mut replacement = None;
            if line.key == "parent" {
                replacement = surviving_ancestor(&deleted, &git_town_parents, &changes.local);
            }
            match &replacement {
                Some(ancestor) => section.lines[position].set_value(ancestor.as_ref()),
                None => section.remove(position),
            }
            let entry = RecordPart::Entry {
                position,
                text,
                replacement,
            };
            parts.push((deleted, entry));
        }
        file.sections.push(section);
    }
    parts
}

/// Takes back [`take_out`], but overrides nothing that has been set since.
pub(super) fn put_back(file: &mut ConfigText, parts: &[&RecordPart]) -> Result<()> {
    let name_of = |section: &ConfigSection| (section.name.clone(), section.subsection.clone());
    let present: HashSet<_> = file.sections.iter().map(name_of).collect();
    for part in parts {
        match part {
            RecordPart::Section { position, text } => {
                let section = parse_section(text)?;
                if !present.contains(&name_of(&section)) {
                    file.insert(*position, section);
                }
            }
            RecordPart::Entry {
                position,
                text,
                replacement,
            } => {
                let saved = parse_section(text)?;
                let mut sections = file.sections.iter_mut();
                if let Some(section) = sections
                    .find(|other| other.name == saved.name && other.subsection == saved.subsection)
                    && let Some(line) = saved.lines.into_iter().find(|line| !line.key.is_empty())
                {
                    put_back_line(section, *position, line, replacement.as_ref());
                }
            }
            RecordPart::Machete(_) | RecordPart::Reflog { .. } => {}
        }
    }
    Ok(())
}

fn put_back_line(
    section: &mut ConfigSection,
    position: usize,
    saved: ConfigLine,
    replacement: Option<&BranchName>,
) {
    if let Some(replacement) = replacement {
        for line in &mut section.lines {
            if line.key == saved.key && line.value() == replacement.as_bstr() {
                line.set_value(&saved.value());
            }
        }
        return;
    }
    let values = section.values(&saved.key);
    let takes_many_values = section.name == "remote";
    if values.is_empty() || (takes_many_values && !values.contains(&saved.value())) {
        section.insert(position, saved);
    }
}

fn parse_section(text: &StoredBytes) -> Result<ConfigSection> {
    let section = ConfigText::parse(&text.0)?.sections.pop();
    section.context("the journal holds an empty piece of config")
}

/// For each branch whose upstream is deleted, that upstream.
fn lost_upstreams(file: &ConfigText, changes: &NameChanges) -> HashMap<BString, BranchName> {
    let remotes = last_values(file, "branch", "remote");
    let mut lost = HashMap::new();
    for (branch, merge) in last_values(file, "branch", "merge") {
        let upstream = BranchName::from_ref(&merge).unwrap_or_else(|| BranchName::new(merge));
        if let Some(remote) = remotes.get(&branch)
            && changes
                .on(&Remote::new(remote.clone()))
                .is_deleted(&upstream)
        {
            lost.insert(branch, upstream);
        }
    }
    lost
}

/// The deleted branch without which a line makes no sense.
fn deleted_branch_in(
    section: &ConfigSection,
    line: &ConfigLine,
    changes: &NameChanges,
) -> Option<BranchName> {
    let named = BranchName::new(line.value());
    let is_deleted = match (section.name.as_str(), line.key.as_str()) {
        ("remote", _) => return refspecs::deleted_source(section, line, changes),
        ("branch", "gh-merge-base") => changes
            .remotes
            .iter()
            .any(|(_, side)| side.is_deleted(&named)),
        ("git-town-branch", "parent") => changes.local.is_deleted(&named),
        _ => false,
    };
    is_deleted.then_some(named)
}

fn surviving_ancestor(
    branch: &BranchName,
    parents: &HashMap<BString, BString>,
    local: &BranchChanges,
) -> Option<BranchName> {
    let mut ancestor = branch.clone();
    // The bound ends a lineage that is a circle.
    for _ in 0..parents.len() {
        ancestor = BranchName::new(parents.get(ancestor.as_bstr())?.clone());
        if !local.is_deleted(&ancestor) {
            return Some(ancestor);
        }
    }
    None
}

fn prefix_of_owner(section: &ConfigSection) -> Option<&'static str> {
    let (_, prefix) = OWN_SECTIONS
        .iter()
        .find(|(name, _)| section.name == *name)?;
    Some(prefix)
}

fn owner(section: &ConfigSection) -> Option<BranchName> {
    let prefix = prefix_of_owner(section)?;
    let name = section.subsection.strip_prefix(prefix.as_bytes())?;
    Some(BranchName::new(name))
}

/// For each subsection, the value of a key.
fn last_values(file: &ConfigText, name: &str, key: &str) -> HashMap<BString, BString> {
    let mut values = HashMap::new();
    for section in file.sections.iter().filter(|section| section.name == name) {
        if let Some(value) = section.values(key).pop() {
            values.insert(section.subsection.clone(), value);
        }
    }
    values
}

/// The new form of a text that is a prefix and then an old name.
fn renamed(text: &[u8], prefix: impl AsRef<[u8]>, side: &BranchChanges) -> Option<Vec<u8>> {
    let old = BranchName::new(text.strip_prefix(prefix.as_ref())?);
    Some([prefix.as_ref(), side.new_name(&old)?.as_ref()].concat())
}

/// Like [`renamed`], for a branch's full or short name.
fn renamed_ref(text: &[u8], side: &BranchChanges) -> Option<Vec<u8>> {
    renamed(text, HEADS, side).or_else(|| renamed(text, "", side))
}

/// Like [`renamed_ref`], for a name that may also be a tracking ref's.
fn renamed_revision(text: &[u8], changes: &NameChanges) -> Option<Vec<u8>> {
    if let Some(new) = renamed_ref(text, &changes.local) {
        return Some(new);
    }
    for (remote, side) in &changes.remotes {
        for folder in [REMOTES, "remotes/", ""] {
            let prefix = [folder.as_bytes(), remote.as_ref(), b"/"].concat();
            if let Some(new) = renamed(text, prefix, side) {
                return Some(new);
            }
        }
    }
    None
}

fn renamed_list(list: &[u8], side: &BranchChanges) -> Option<Vec<u8>> {
    let mut names = Vec::new();
    for name in list.split_str(" ") {
        names.push(renamed(name, "", side).unwrap_or_else(|| name.to_vec()));
    }
    Some(names.join(&b' ')).filter(|new| new != list)
}
