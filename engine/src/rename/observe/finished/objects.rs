//! Reading trees and files. A partial clone lacks some, and gix never fetches them.

use std::collections::BTreeSet;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::{BStr, ByteSlice};
use gix::objs::Kind;
use gix::odb::pack::cache::lru::MemoryCappedHashmap;

use crate::rename::observe::trees::{self, Difference, FileVersion};
use crate::repo::Repo;

/// Room for the trees that every branch looks into, and as much for the bases of packed deltas.
const CACHE_BYTES: usize = 32 << 20;

/// A larger file is compared only as a whole.
const LARGEST_TEXT: u64 = 4 << 20;

pub(super) struct ObjectReader(gix::Repository);

impl ObjectReader {
    pub(super) fn new(repo: &Repo) -> Self {
        let mut gix = repo.objects().clone();
        gix.object_cache_size(CACHE_BYTES);
        gix.objects
            .set_pack_cache(|| Box::new(MemoryCappedHashmap::new(CACHE_BYTES)));
        gix.objects.ignore_replacements = true;
        Self(gix)
    }

    /// The ids that name commits here, each once.
    pub(super) fn commits_among<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a ObjectId>,
    ) -> Result<BTreeSet<ObjectId>> {
        let mut commits = BTreeSet::new();
        for &id in ids {
            let header = self.0.try_find_header(id)?;
            if header.is_some_and(|header| header.kind() == Kind::Commit) {
                commits.insert(id);
            }
        }
        Ok(commits)
    }

    pub(super) fn tree_of(&self, commit: ObjectId) -> Result<ObjectId> {
        Ok(self.0.find_commit(commit)?.tree_id()?.detach())
    }

    /// A file's content, if it is here and can be compared line by line.
    pub(super) fn text(&self, version: FileVersion) -> Result<Option<Vec<u8>>> {
        let FileVersion::File(mode, id) = version else {
            return Ok(None);
        };
        let header = self.0.try_find_header(id)?;
        if !mode.is_blob() || header.is_none_or(|header| header.size() > LARGEST_TEXT) {
            return Ok(None);
        }
        let content = self.0.find_blob(id)?.take_data();
        Ok(Some(content).filter(|content| !content.contains(&0)))
    }

    pub(super) fn version(&self, commit: ObjectId, path: &BStr) -> Result<FileVersion> {
        let mut folder = self.tree_of(commit)?;
        let mut names = path.split_str("/").peekable();
        while let Some(name) = names.next() {
            let Some(tree) = self.0.try_find_object(folder)? else {
                return Ok(FileVersion::Unknown);
            };
            let tree = tree.try_into_tree()?;
            let is_folder = names.peek().is_some();
            let entries = tree.decode()?;
            let Some(entry) = entries.bisect_entry(name.as_bstr(), is_folder) else {
                break;
            };
            if !is_folder {
                return Ok(FileVersion::File(entry.mode, entry.oid.into()));
            }
            folder = entry.oid.into();
        }
        Ok(FileVersion::Absent)
    }

    /// The files that differ between two commits. `None` if a tree has not been fetched.
    pub(super) fn differences(
        &self,
        before: ObjectId,
        after: ObjectId,
    ) -> Result<Option<Vec<Difference>>> {
        trees::differences(&self.0, Some(before), after, usize::MAX)
    }
}
