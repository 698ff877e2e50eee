//! git's `packed-refs` file, whose replacement changes any number of refs in one step.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::PathBuf;

use anyhow::{Context, Result};
use gix::ObjectId;
use gix::bstr::ByteSlice;

use crate::files::{self, Staged};
use crate::name::RefName;
use crate::repo::Repo;

const HEADER_START: &[u8] = b"# pack-refs with:";

/// What a header may promise. Each stays true when a ref to a commit is added in its place.
const KNOWN_TRAITS: &str = " peeled fully-peeled sorted \n";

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

    /// Whether the file's header promises only what we know how to keep.
    pub(super) fn is_understood(repo: &Repo) -> Result<bool> {
        let path = Self::path(repo);
        let mut first_line = Vec::new();
        let read = std::fs::File::open(&path)
            .and_then(|file| BufReader::new(file).read_until(b'\n', &mut first_line));
        if let Err(error) = read
            && error.kind() != ErrorKind::NotFound
        {
            return Err(error).with_context(|| format!("cannot read {}", path.display()));
        }
        let traits = first_line.strip_prefix(HEADER_START).unwrap_or_default();
        let is_known = |word| KNOWN_TRAITS.as_bytes().fields().any(|known| known == word);
        Ok(traits.fields().all(is_known))
    }

    pub(super) fn read(repo: &Repo) -> Result<Self> {
        let path = Self::path(repo);
        let new_file = || [HEADER_START, KNOWN_TRAITS.as_bytes()].concat();
        let content = files::read(&path)?.unwrap_or_else(new_file);
        let mut header = Vec::new();
        let mut entries: Vec<(RefName, Vec<u8>)> = Vec::new();
        for line in ByteSlice::lines(content.as_slice()) {
            let text = [line, b"\n"].concat();
            match (line.first(), entries.last_mut()) {
                (Some(b'#'), None) => header = text,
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

    pub(super) fn stage(&self) -> Result<Staged> {
        let mut content = self.header.clone();
        for text in self.entries.values() {
            content.extend_from_slice(text);
        }
        Staged::file(&self.path, &content)
    }
}
