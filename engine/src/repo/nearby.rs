//! Finding the branches that could collide with a new name, without listing every ref.
//!
//! A denial must cost the same among 50,000 refs as among a hundred, and a collision may be in
//! another letter case. So both stores are searched along the name, in every spelling that they have.

use anyhow::Result;
use gix::bstr::ByteSlice;
use gix::refs::packed;

use super::repository::Repo;
use crate::files;
use crate::name::{BranchName, HEADS, RefName};

/// How many loose refs of one folder are looked through for another spelling. git packs refs at each
/// `gc`, long before a folder has this many. The exact spelling is found among any number.
const MOST_LOOSE_REFS: usize = 500;

/// See [`crate::verdict::Facts::branches_near`].
pub(super) fn branches(repo: &Repo, name: &BranchName) -> Result<Vec<BranchName>> {
    let mut roots = vec![RefName::new(HEADS)];
    roots.extend(repo.remotes().iter().map(RefName::tracking_folder));
    let mut near = Vec::new();
    for root in &roots {
        if repo.uses_reftable() {
            near.extend(repo.list(root)?.into_iter().map(|(name, _)| name));
            continue;
        }
        let mut refs = loose_refs_near(repo, root, name)?;
        if let Some(packed) = repo.gix.refs.cached_packed_buffer()? {
            refs.extend(packed_refs_near(&packed, root, name)?);
        }
        near.extend(refs.iter().filter_map(|found| found.inside(root)));
    }
    Ok(near)
}

/// Goes down the name's folders, and into each that has the same name but for its spelling.
fn loose_refs_near(repo: &Repo, root: &RefName, name: &BranchName) -> Result<Vec<RefName>> {
    let mut near = Vec::new();
    let mut folders = vec![root.clone()];
    for component in name.as_bstr().split_str("/").map(BranchName::new) {
        let mut deeper = Vec::new();
        for folder in &folders {
            for entry in spellings_in(repo, folder, &component)? {
                let path = repo.loose_path(&entry);
                if path.is_dir() {
                    deeper.push(entry.join("/"));
                } else if path.is_file() {
                    near.push(entry);
                }
            }
        }
        folders = deeper;
    }
    // The name is itself a folder. That takes it only if a ref is left in there.
    for folder in folders {
        if repo.has_refs_in(&folder)? {
            near.push(folder.join("*"));
        }
    }
    Ok(near)
}

/// The entries of a folder that differ from `component` at most in spelling.
fn spellings_in(repo: &Repo, folder: &RefName, component: &BranchName) -> Result<Vec<RefName>> {
    let wanted = component.folded();
    let mut spellings = Vec::new();
    let mut count = 0;
    for entry in files::entries(&repo.loose_path(folder))?.take(MOST_LOOSE_REFS) {
        let entry = BranchName::new(entry?.file_name().into_encoded_bytes());
        if entry.folded() == wanted {
            spellings.push(folder.join(entry));
        }
        count += 1;
    }
    if count == MOST_LOOSE_REFS {
        spellings.push(folder.join(component));
    }
    Ok(spellings)
}

/// Goes along the name a byte at a time, keeping each spelling with which some packed ref starts.
fn packed_refs_near(
    packed: &packed::Buffer,
    root: &RefName,
    name: &BranchName,
) -> Result<Vec<RefName>> {
    let mut near = Vec::new();
    let mut prefixes = vec![root.clone()];
    for byte in name.as_bstr().bytes().chain([b'/']) {
        let mut cases = vec![byte.to_ascii_lowercase(), byte.to_ascii_uppercase()];
        cases.dedup();
        let mut longer_prefixes = Vec::new();
        for prefix in &prefixes {
            for &case in &cases {
                let longer = prefix.join([case]);
                // A ref sorts before all whose names start with its own, so this finds any that ends here.
                if let Some(first) = packed.iter_prefixed(longer.as_bstr().into())?.next() {
                    near.push(RefName::new(first?.name.as_bstr()));
                    longer_prefixes.push(longer);
                }
            }
        }
        prefixes = longer_prefixes;
    }
    Ok(near)
}
