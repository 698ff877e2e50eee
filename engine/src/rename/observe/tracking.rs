//! Which of a remote's branches have tracking refs here.

use gix::bstr::ByteSlice;

use crate::name::{BranchName, REMOTES, RefName, Remote};
use crate::repo::Repo;
use crate::text::matches_glob;

/// Whether a fetch from the remote would give a branch of this name a tracking ref.
pub(in crate::rename) fn is_tracked(repo: &Repo, remote: &Remote, branch: &BranchName) -> bool {
    repo.remote_config(remote, "fetch").iter().any(|refspec| {
        let refspec = refspec.strip_prefix(b"+").unwrap_or(refspec);
        refspec.split_once_str(":").is_some_and(|(source, target)| {
            target.starts_with(REMOTES.as_bytes())
                && (matches_glob(source, RefName::local(branch)) || source == branch.as_ref())
        })
    })
}
