//! A remote's `fetch` and `push` refspecs. git fails on one whose source does not exist.

use gix::bstr::{BString, ByteSlice};

use super::changes::{Fates, NameChanges};
use super::config_file::{Line, Section};
use crate::name::{BranchName, HEADS, RefName, Remote};
use crate::text::matches_glob;

/// The comment on a refspec that keeps a branch in reach after it has left a pattern such as `me/*`.
const ADDED: &str = "added by branchrule rename";

struct Refspec {
    /// `+`, `^` or nothing.
    sign: BString,
    source: BString,
    destination: Option<BString>,
}

/// Gives the refspecs in a `remote` section the new names.
pub(super) fn rename(section: &mut Section, changes: &NameChanges) {
    let remote = Remote::new(section.subsection.clone());
    let (local, there) = (changes.local(), changes.on(&remote));
    let tracking = RefName::tracking_folder(&remote);
    for line in &mut section.lines {
        let old = Refspec::parse(&line.value());
        let new = match line.key.as_str() {
            "fetch" => old.renamed_for_fetch(local, there, &tracking),
            "push" => old.renamed_for_push(local, there),
            _ => continue,
        };
        if new.to_bytes() != old.to_bytes() {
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
    section: &Section,
    line: &Line,
    changes: &NameChanges,
) -> Option<BranchName> {
    let fates = match line.key.as_str() {
        "fetch" => changes.on(&Remote::new(section.subsection.clone())),
        "push" => changes.local(),
        _ => return None,
    };
    let (_, branch) = split_ref(&Refspec::parse(&line.value()).source);
    fates.is_deleted(&branch).then_some(branch)
}

/// Adds a refspec for the new name if a pattern took in only the old one. The new refspec is a
/// pattern too, so that git does not start to fail on the day that the branch is deleted.
fn keep_in_reach(
    section: &mut Section,
    key: &str,
    destination_folder: &RefName,
    from: &BranchName,
    to: &BranchName,
) {
    let only = |branch: &BranchName, sign: &BString| Refspec {
        sign: sign.clone(),
        source: RefName::local(branch).join("*").as_bstr().into(),
        destination: Some(destination_folder.join(branch).join("*").as_bstr().into()),
    };
    let mut refspecs = Vec::new();
    for (position, line) in section.lines.iter().enumerate() {
        if line.key == key {
            refspecs.push((position, Refspec::parse(&line.value())));
        }
    }
    let excludes_old = |refspec: &Refspec| refspec.sign == "^" && refspec.matches(from);
    if refspecs.iter().any(|(_, refspec)| excludes_old(refspec)) {
        return;
    }
    let Some((position, pattern)) = refspecs
        .iter()
        .find(|(_, refspec)| refspec.is_pattern_into(destination_folder) && refspec.matches(from))
    else {
        return;
    };
    if !refspecs.iter().any(|(_, refspec)| refspec.matches(to)) {
        let refspec = only(to, &pattern.sign).to_bytes();
        section.insert(position + 1, Line::new(key, &refspec).with_comment(ADDED));
    }
    let earlier = only(from, &pattern.sign).to_bytes();
    section
        .lines
        .retain(|line| !(line.key == key && line.has_comment(ADDED) && line.value() == earlier));
}

impl Refspec {
    fn parse(text: &[u8]) -> Self {
        let has_sign = text.starts_with(b"+") || text.starts_with(b"^");
        let (sign, sides) = text.split_at(usize::from(has_sign));
        let (source, destination) = match sides.split_once_str(":") {
            Some((source, destination)) => (source, Some(destination.into())),
            None => (sides, None),
        };
        Self {
            sign: sign.into(),
            source: source.into(),
            destination,
        }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut text = [self.sign.as_slice(), &self.source].concat();
        if let Some(destination) = &self.destination {
            text.push(b':');
            text.extend(destination.as_slice());
        }
        text
    }

    fn matches(&self, branch: &BranchName) -> bool {
        matches_glob(&self.source, RefName::local(branch))
    }

    /// Whether this is a pattern that gives branches their own names inside a folder.
    fn is_pattern_into(&self, folder: &RefName) -> bool {
        let Some(pattern) = self.source.strip_prefix(HEADS.as_bytes()) else {
            return false;
        };
        let destination = self.destination.as_ref().unwrap_or(&self.source);
        pattern.contains(&b'*') && destination == folder.join(pattern).as_bstr()
    }

    fn renamed_for_fetch(&self, local: &Fates, there: &Fates, tracking: &RefName) -> Self {
        let rename_destination = |destination: &BString| {
            let Some(tracked) = RefName::new(destination.clone()).inside(tracking) else {
                return renamed(destination, local);
            };
            let name = there.new_name(&tracked).unwrap_or(&tracked);
            tracking.join(name).as_bstr().into()
        };
        Self {
            sign: self.sign.clone(),
            source: renamed(&self.source, there),
            destination: self.destination.as_ref().map(rename_destination),
        }
    }

    fn renamed_for_push(&self, local: &Fates, there: &Fates) -> Self {
        let source = renamed(&self.source, local);
        let old_destination = self.destination.as_ref().unwrap_or(&self.source);
        let destination = renamed(old_destination, there);
        // A refspec with one side stands for the same name on both.
        let spelled_twice = self.destination.as_ref() == Some(&self.source);
        let needs_destination = self.sign != "^" && (destination != source || spelled_twice);
        Self {
            sign: self.sign.clone(),
            source,
            destination: needs_destination.then_some(destination),
        }
    }
}

/// One side of a refspec, spelled as before but with any new name.
fn renamed(side: &BString, fates: &Fates) -> BString {
    let (folder, old) = split_ref(side);
    let name = fates.new_name(&old).unwrap_or(&old);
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
