//! git's `packed-refs` file, whose replacement changes any number of refs in one step.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use gix::ObjectId;
use gix::bstr::ByteSlice;

use crate::files::{self, Staged};
use crate::name::RefName;
use crate::rename::apply::state;
use crate::repo::Repo;

/// Each of these promises stays true when a ref to a commit is added in its place.
const HEADER: &[u8] = b"# pack-refs with: peeled fully-peeled sorted \n";

pub(super) struct PackedRefs {
    path: PathBuf,
    header: Vec<u8>,
    /// Each ref's line, followed by the line of its peeled value if it has one.
    entries: BTreeMap<RefName, Vec<u8>>,
}

impl PackedRefs {
    pub(super) fn path(repo: &Repo) -> PathBuf {
        files::resolve(&repo.common_dir().join("packed-refs"))
    }

    pub(super) fn read(repo: &Repo) -> Result<Self> {
        let path = Self::path(repo);
        let content = files::read(&path)?.unwrap_or_else(|| HEADER.into());
        let mut header = Vec::new();
        let mut entries: Vec<(RefName, Vec<u8>)> = Vec::new();
        for line in ByteSlice::lines(content.as_slice()) {
            let text = [line, b"\n"].concat();
            match (line.first(), entries.last_mut()) {
                (Some(b'#'), None) if text == HEADER => header = text,
                // We may not keep what another header promises, and git needs none.
                (Some(b'#'), None) => {}
                (Some(b'^'), Some((_, tag))) => tag.extend(text),
                _ => {
                    let (_, name) = line
                        .split_once_str(" ")
                        .with_context(|| format!("{} is damaged", path.display()))?;
                    entries.push((RefName::new(name), text));
                }
            }
        }
        Ok(Self {
            path,
            header,
            entries: entries.into_iter().collect(),
        })
    }

    pub(super) fn set(&mut self, name: &RefName, tip: ObjectId) {
        let line = [format!("{tip} ").as_bytes(), name.as_ref(), b"\n"].concat();
        self.entries.insert(name.clone(), line);
    }

    pub(super) fn remove(&mut self, name: &RefName) {
        self.entries.remove(name);
    }

    pub(super) fn stage(&self, repo: &Repo) -> Result<Staged> {
        let mut content = self.header.clone();
        for text in self.entries.values() {
            content.extend_from_slice(text);
        }
        state::stage(repo, &self.path, &content)
    }
}
