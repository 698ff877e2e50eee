//! The refspecs in a remote's config, and what a fetch does with them.

use gix::bstr::{BStr, BString};
use gix::refspec::Instruction;
use gix::refspec::instruction::{Fetch, Push};
use gix::refspec::parse::Operation;

use crate::name::{BranchName, HEADS, REMOTES, RefName, Remote};
use crate::repo::Repo;
use crate::text::matches_glob;

/// A value of `remote.NAME.fetch` or `remote.NAME.push`.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct RemoteRefspec {
    /// `+`, `^` or nothing.
    pub(crate) sign: &'static str,
    /// Empty in a push that deletes.
    pub(crate) source: BString,
    pub(crate) destination: Option<BString>,
}

impl RemoteRefspec {
    /// `None` if `key` is neither `fetch` nor `push`, or git would reject the value.
    pub(crate) fn parse(key: &str, value: &[u8]) -> Option<Self> {
        let operation = match key {
            "fetch" => Operation::Fetch,
            "push" => Operation::Push,
            _ => return None,
        };
        let parsed = gix::refspec::parse(BStr::new(value), operation).ok()?;
        let sign = match parsed.instruction() {
            Instruction::Fetch(Fetch::Exclude { .. }) | Instruction::Push(Push::Exclude { .. }) => {
                "^"
            }
            _ if parsed.to_owned().allow_non_fast_forward() => "+",
            _ => "",
        };
        Some(Self {
            sign,
            source: parsed.source().unwrap_or_default().into(),
            destination: parsed.destination().map(BString::from),
        })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut text = [self.sign.as_bytes(), &self.source].concat();
        if let Some(destination) = &self.destination {
            text.push(b':');
            text.extend(destination.as_slice());
        }
        text
    }

    /// Whether the source is this branch, or a pattern that takes it in.
    pub(crate) fn matches(&self, branch: &BranchName) -> bool {
        matches_glob(&self.source, RefName::local(branch)) || self.source == branch.as_bstr()
    }

    fn writes_into(&self, folder: &str) -> bool {
        let destination = self.destination.as_ref();
        destination.is_some_and(|destination| destination.starts_with(folder.as_bytes()))
    }
}

/// Whether a fetch from the remote would give a branch of this name a tracking ref.
pub(crate) fn is_tracked(repo: &Repo, remote: &Remote, branch: &BranchName) -> bool {
    let mut refspecs = fetch_refspecs(repo, remote);
    refspecs.any(|refspec| refspec.writes_into(REMOTES) && refspec.matches(branch))
}

/// Whether a fetch from the remote writes local branches, as in a mirror.
pub(crate) fn is_mirrored(repo: &Repo, remote: &Remote) -> bool {
    let mut refspecs = fetch_refspecs(repo, remote);
    refspecs.any(|refspec| refspec.writes_into(HEADS) || refspec.writes_into("refs/*"))
}

fn fetch_refspecs(repo: &Repo, remote: &Remote) -> impl Iterator<Item = RemoteRefspec> {
    let values = repo.remote_config(remote, "fetch").into_iter();
    values.filter_map(|value| RemoteRefspec::parse("fetch", &value))
}
