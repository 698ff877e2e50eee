//! What branches are called where letter case and Unicode normalisation do not count, as on a Mac.
//!
//! There, `fix/good` made beside `Fix/Old` goes into the folder that exists, and is listed as
//! `Fix/good`. Its HEAD, its config and `packed-refs` still say `fix/good`, which is its name.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use gix::bstr::ByteSlice;

use super::ref_value::RefValue;
use super::repository::Repo;
use super::worktrees;
use crate::name::{BranchName, HEADS, Namespace, RefName, Remote};
use crate::verdict::{Facts, is_misnamed};

/// Whether two spellings of a branch's name can lead to one file.
pub fn ignores_case(repo: &Repo) -> bool {
    !repo.uses_reftable() && repo.common_dir().join("CONFIG").exists()
}

/// The local branches, sorted, each once and under the spelling that it was given.
pub fn branches(repo: &Repo) -> Result<Vec<(BranchName, RefValue)>> {
    list_as_named(repo, &RefName::new(HEADS))
}

/// The names of the local branches, sorted.
pub fn branch_names(repo: &Repo) -> Result<Vec<BranchName>> {
    Ok(branches(repo)?.into_iter().map(|(name, _)| name).collect())
}

/// A remote's branches as they were last fetched, likewise spelt.
pub fn tracking_branches(repo: &Repo, remote: &Remote) -> Result<Vec<(BranchName, RefValue)>> {
    list_as_named(repo, &RefName::tracking_folder(remote))
}

fn list_as_named(repo: &Repo, root: &RefName) -> Result<Vec<(BranchName, RefValue)>> {
    let listed = repo.list(root)?;
    if !ignores_case(repo) {
        return Ok(listed);
    }
    let on_record = spellings_on_record(repo, root)?;
    let mut named = BTreeMap::new();
    let mut unrecorded = Vec::new();
    // The folders that some branch was really made in.
    let mut genuine_folders = HashSet::new();
    for (name, _) in listed {
        let mut spellings = on_record.get(&name.folded()).into_iter().flatten();
        let recorded =
            spellings.find(|other| **other == name || share_a_file(repo, root, other, &name));
        if let Some(recorded) = recorded {
            genuine_folders.extend(recorded.folders().next());
            add_branch(repo, &mut named, root, recorded.clone())?;
        } else if let Some(good) = good_but_for_its_folder(repo, root, &name)? {
            unrecorded.push((name, good));
        } else {
            genuine_folders.extend(name.folders().next());
            add_branch(repo, &mut named, root, name)?;
        }
    }
    // A folder has the spelling of the first branch that was made in it. If another branch
    // accounts for that, it says nothing about this one.
    for (name, good) in unrecorded {
        let folder = name.folders().next();
        let is_anothers = folder.is_some_and(|folder| genuine_folders.contains(&folder));
        add_branch(
            repo,
            &mut named,
            root,
            if is_anothers { good } else { name },
        )?;
    }
    Ok(named.into_iter().collect())
}

/// The one of `branches`, which are sorted, that git finds under this spelling.
pub fn branch_meant_by<'a>(
    repo: &Repo,
    spelling: &BranchName,
    branches: &'a [BranchName],
) -> Option<&'a BranchName> {
    if let Ok(index) = branches.binary_search(spelling) {
        return Some(&branches[index]);
    }
    if !ignores_case(repo) {
        return None;
    }
    let (root, folded) = (RefName::new(HEADS), spelling.folded());
    let is_meant =
        |name: &&BranchName| name.folded() == folded && share_a_file(repo, &root, name, spelling);
    branches.iter().find(is_meant)
}

/// Those of `branches`, which are sorted, that are checked out under any spelling.
pub(crate) fn checked_out(repo: &Repo, branches: &[BranchName]) -> Result<HashSet<BranchName>> {
    let mut checked_out = HashSet::new();
    for spelling in worktrees::checked_out(repo)? {
        checked_out.extend(branch_meant_by(repo, &spelling, branches).cloned());
    }
    Ok(checked_out)
}

/// The set in which names collide just as they do on this repository's disk.
pub(crate) fn namespace<'a>(
    repo: &Repo,
    names: impl IntoIterator<Item = &'a BranchName>,
) -> Namespace {
    if ignores_case(repo) {
        return Namespace::new(names);
    }
    Namespace::exact(names)
}

/// By their folded form, the names that git has written inside a file, the surest first.
fn spellings_on_record(
    repo: &Repo,
    root: &RefName,
) -> Result<HashMap<BranchName, Vec<BranchName>>> {
    let mut names = Vec::new();
    if let Some(packed) = repo.gix.refs.cached_packed_buffer()? {
        for entry in packed.iter_prefixed(root.as_bstr().into())? {
            names.extend(RefName::new(entry?.name.as_bstr()).inside(root));
        }
    }
    for section in repo.gix.config_snapshot().plumbing().sections() {
        let header = section.header();
        if header.name().eq_ignore_ascii_case(b"branch") {
            names.extend(header.subsection_name().map(BranchName::new));
        }
    }
    names.extend(worktrees::checked_out(repo)?);
    // A tracking ref is most likely that of the local branch which it resembles.
    if *root != RefName::new(HEADS) {
        names.extend(branches(repo)?.into_iter().map(|(name, _)| name));
    }
    let mut spellings: HashMap<_, Vec<_>> = HashMap::new();
    for name in names {
        spellings.entry(name.folded()).or_default().push(name);
    }
    Ok(spellings)
}

/// The good name that a bad one becomes when its folder is spelled as the rule's type is.
fn good_but_for_its_folder(
    repo: &Repo,
    root: &RefName,
    name: &BranchName,
) -> Result<Option<BranchName>> {
    let (Ok(rule), Some((folder, rest))) = (repo.rule(), name.as_bstr().split_once_str("/")) else {
        return Ok(None);
    };
    let folder = BranchName::new(folder).folded();
    for kind in rule.first_folders() {
        let good = BranchName::new([kind.as_bytes(), b"/", rest].concat());
        if BranchName::new(kind.as_bytes()).folded() == folder
            && is_misnamed(name, repo)?
            && !is_misnamed(&good, repo)?
            && share_a_file(repo, root, &good, name)
        {
            return Ok(Some(good));
        }
    }
    Ok(None)
}

fn add_branch(
    repo: &Repo,
    all: &mut BTreeMap<BranchName, RefValue>,
    root: &RefName,
    name: BranchName,
) -> Result<()> {
    if let Some(value) = repo.find(&root.join(&name))? {
        all.insert(name, value);
    }
    Ok(())
}

/// A packed branch has no file, and so shares none.
fn share_a_file(repo: &Repo, root: &RefName, one: &BranchName, other: &BranchName) -> bool {
    let [one, other] = [one, other].map(|name| repo.loose_path(&root.join(name)));
    one.is_file() && same_file::is_same_file(one, other).is_ok_and(|is_same| is_same)
}
