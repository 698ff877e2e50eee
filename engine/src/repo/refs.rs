//! Reading refs, from either of git's two stores.

use std::io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::refs::file::loose;

use super::git::Git;
use super::ref_value::RefValue;
use super::repository::Repo;
use crate::name::{BranchName, HEADS, REMOTES, RefName, Remote};
use crate::verdict::Facts;
use crate::{files, platform};

/// git follows no longer chain of symbolic refs.
const MOST_LINKS: usize = 5;

impl Repo {
    /// Whether refs are kept in a reftable, which gix reads as empty.
    pub fn uses_reftable(&self) -> bool {
        self.reftable.is_some()
    }

    /// The value of a ref.
    pub fn find(&self, name: &RefName) -> Result<Option<RefValue>> {
        if gix::validate::reference::name(name.as_bstr()).is_err() {
            return Ok(None);
        }
        if let Some(reftable) = &self.reftable {
            return reftable.find(self.for_each_ref(), name);
        }
        // gix's own lookup would go on to try four more paths, as for a name that may be abbreviated.
        let path = self.loose_path(name);
        match std::fs::read(&path) {
            Ok(content) => {
                let loose = loose::Reference::try_from_path(
                    name.as_bstr().try_into()?,
                    &content,
                    self.gix.object_hash(),
                );
                let loose = loose.with_context(|| format!("{} is damaged", path.display()))?;
                Ok(Some(loose.target.into()))
            }
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename) => {
                self.find_packed(name)
            }
            // Not by the kind of error: for a folder, Windows says that access is denied.
            Err(_) if path.is_dir() => self.find_packed(name),
            Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    /// Whether a ref exists.
    pub fn has(&self, name: &RefName) -> Result<bool> {
        Ok(self.find(name)?.is_some())
    }

    /// The object that a ref leads to, through any symbolic refs.
    pub fn tip(&self, name: &RefName) -> Result<Option<ObjectId>> {
        let mut name = name.clone();
        for _ in 0..=MOST_LINKS {
            match self.find(&name)? {
                Some(RefValue::Id(id)) => return Ok(Some(id)),
                Some(RefValue::Symbolic(target)) => name = target,
                None => break,
            }
        }
        Ok(None)
    }

    /// The local branches, sorted.
    pub fn local_branches(&self) -> Result<Vec<(BranchName, RefValue)>> {
        self.list(&RefName::new(HEADS))
    }

    /// A remote's branches as they were last fetched, sorted. Its symbolic `HEAD` is among them.
    pub fn tracking_branches(&self, remote: &Remote) -> Result<Vec<(BranchName, RefValue)>> {
        self.list(&RefName::tracking_folder(remote))
    }

    /// The refs in a folder, sorted, and named from there.
    pub fn list(&self, folder: &RefName) -> Result<Vec<(BranchName, RefValue)>> {
        self.list_up_to(folder, usize::MAX)
    }

    /// Whether any ref lies in a folder.
    pub fn has_refs_in(&self, folder: &RefName) -> Result<bool> {
        Ok(!self.list_up_to(folder, 1)?.is_empty())
    }

    /// The refs that a branch may have here: its own, then one for each remote.
    pub fn refs_named(&self, name: &BranchName) -> Vec<RefName> {
        let mut refs = vec![RefName::local(name)];
        refs.extend(
            self.remotes()
                .iter()
                .map(|remote| RefName::tracking(remote, name)),
        );
        refs
    }

    /// Whether a branch is on a remote, or is set up to follow one of its own name.
    pub fn is_published(&self, name: &BranchName) -> Result<bool> {
        Ok(self.upstream_remote(name).is_some() || self.is_on_remote(name, None)?)
    }

    /// Whether a push is the repository's first: it has never seen a remote, and this one is empty.
    /// Nobody chooses a name in such a push, which only gives an existing project a home.
    ///
    /// `remote_has_branches` may have to use the network, so it is called only if it matters.
    pub fn is_first_push(
        &self,
        remote_has_branches: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        Ok(!self.has_refs_in(&RefName::new(REMOTES))? && !remote_has_branches()?)
    }

    /// The branch that HEAD is on, born or not.
    pub fn current_branch(&self) -> Result<Option<BranchName>> {
        if self.uses_reftable() {
            let head = self.git(["symbolic-ref", "-q", "HEAD"]).bytes_if_found()?;
            return Ok(head.and_then(|line| BranchName::from_ref(line.trim_end())));
        }
        Ok(link_target(&self.git_dir().join("HEAD"))?.and_then(BranchName::from_ref))
    }

    /// The commit that HEAD is at; `None` on a branch with no commits yet.
    pub fn head_commit(&self) -> Result<Option<ObjectId>> {
        if self.uses_reftable() {
            let Some(line) = self
                .git(["rev-parse", "-q", "--verify", "HEAD"])
                .bytes_if_found()?
            else {
                return Ok(None);
            };
            return Ok(Some(ObjectId::from_hex(line.trim_end())?));
        }
        match self.current_branch()? {
            Some(branch) => self.tip(&RefName::local(&branch)),
            None => Ok(self.gix.head()?.id().map(gix::Id::detach)),
        }
    }

    /// The file that holds a ref while it is not packed.
    pub(crate) fn loose_path(&self, name: &RefName) -> PathBuf {
        self.common_dir().join(platform::os_string(name))
    }

    /// Forgets the refs that were read. gix would miss a change to `packed-refs` within one tick of the clock.
    pub(crate) fn refresh(&self) -> Result<()> {
        if let Some(reftable) = &self.reftable {
            reftable.forget();
        }
        if self.common_dir().join("packed-refs").exists() {
            self.gix.refs.force_refresh_packed_buffer()?;
        }
        Ok(())
    }

    fn for_each_ref(&self) -> Git {
        self.git(["for-each-ref"])
    }

    fn find_packed(&self, name: &RefName) -> Result<Option<RefValue>> {
        let Some(packed) = self.gix.refs.cached_packed_buffer()? else {
            return Ok(None);
        };
        let found = packed
            .try_find(name.as_bstr())?
            .filter(|found| found.name.as_bstr() == name.as_bstr());
        Ok(found.map(|found| RefValue::Id(found.target())))
    }

    fn list_up_to(&self, folder: &RefName, limit: usize) -> Result<Vec<(BranchName, RefValue)>> {
        let mut refs = Vec::new();
        if let Some(reftable) = &self.reftable {
            refs = reftable.list(self.for_each_ref(), folder, limit)?;
        } else {
            let store = self.gix.refs.iter()?;
            for found in store.prefixed(folder.as_bstr().try_into()?)? {
                match found {
                    Ok(found) => {
                        refs.push((RefName::new(found.name.into_inner()), found.target.into()));
                    }
                    Err(error) if is_read_failure(&error) => {
                        return Err(error).with_context(|| format!("cannot list {folder}"));
                    }
                    // git too passes over a file that holds no ref, such as a `.DS_Store`.
                    Err(error) => log::debug!("passing over a file in {folder}: {error}"),
                }
                if refs.len() == limit {
                    break;
                }
            }
        }
        let named = refs
            .into_iter()
            .filter_map(|(name, value)| Some((name.inside(folder)?, value)));
        Ok(named.collect())
    }
}

/// The ref that a HEAD or an alias points to, in git's usual store. A detached HEAD has none.
pub(crate) fn link_target(file: &Path) -> Result<Option<RefName>> {
    // Under `core.preferSymlinkRefs`, it is a symbolic link.
    if let Ok(target) = file.read_link() {
        return Ok(Some(RefName::new(target.as_os_str().as_encoded_bytes())));
    }
    let content = files::read(file)?.unwrap_or_default();
    let target = content.strip_prefix(b"ref:");
    Ok(target.map(|target| RefName::new(target.trim_ascii())))
}

/// Whether the system would not read a ref. One that another git has just deleted is no failure.
fn is_read_failure(error: &gix::Error) -> bool {
    let cause = error.downcast_any_ref::<std::io::Error>();
    cause.is_some_and(|cause| cause.kind() != NotFound)
}
