//! Asking a forge which pull requests are open. Deleting a request's head or base would close it.

mod address;
mod github;
mod gitlab;
mod tool;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fmt;

use anyhow::Result;

use self::address::Address;
use crate::name::BranchName;
use crate::repo::Repo;
use crate::text::command_line;

/// A kind of forge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rename) enum Forge {
    /// Asked through `gh`.
    GitHub,
    /// Asked through `glab`.
    GitLab,
}

/// Why it is not known which requests are open, and what to run, on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::rename) struct NoAnswer(String);

impl fmt::Display for NoAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NoAnswer {}

/// The branches at `push_url` that are the head or base of an open request, there or in its parent.
///
/// `seen` is the forge whose request refs the remote has. A fork has none of its own, so a remote is
/// also asked about if its host is a forge. Any other remote has no requests.
pub(in crate::rename) fn open_requests(
    repo: &Repo,
    push_url: &OsStr,
    seen: Option<Forge>,
) -> Result<HashSet<BranchName>, NoAnswer> {
    let addresses = Address::all_for(repo, push_url);
    for address in &addresses {
        for forge in seen.map_or(vec![Forge::GitHub, Forge::GitLab], |seen| vec![seen]) {
            if forge.serves(address) {
                return forge.ask(address);
            }
        }
    }
    match (seen, addresses.first()) {
        (None, _) => Ok(HashSet::new()),
        (Some(forge), Some(address)) => forge.ask(address),
        (Some(forge), None) => Err(NoAnswer(format!(
            "the remote has {}, but its URL names no repository that `{}` could ask about; \
             see which are open with `{}`",
            forge.requests(),
            forge.program(),
            forge.list_command(),
        ))),
    }
}

impl Forge {
    /// The forge that makes a ref of this full name for each request.
    pub(in crate::rename) fn of_ref(name: &[u8]) -> Option<Self> {
        if name.starts_with(b"refs/pull/") {
            Some(Self::GitHub)
        } else if name.starts_with(b"refs/merge-requests/") {
            Some(Self::GitLab)
        } else {
            None
        }
    }

    fn serves(self, address: &Address) -> bool {
        match self {
            Self::GitHub => github::serves(address),
            Self::GitLab => gitlab::serves(address),
        }
    }

    fn ask(self, address: &Address) -> Result<HashSet<BranchName>, NoAnswer> {
        let answer = match self {
            Self::GitHub => github::open_requests(address),
            Self::GitLab => gitlab::open_requests(address),
        };
        answer.map_err(|error| {
            let (program, requests) = (self.program(), self.requests());
            let login = command_line([program, "auth", "login", "--hostname", &address.authority]);
            NoAnswer(format!(
                "`{program}` cannot list the open {requests} of {address} ({error:#}); run `{login}`"
            ))
        })
    }

    fn program(self) -> &'static str {
        match self {
            Self::GitHub => "gh",
            Self::GitLab => "glab",
        }
    }

    fn requests(self) -> &'static str {
        match self {
            Self::GitHub => "pull requests",
            Self::GitLab => "merge requests",
        }
    }

    fn list_command(self) -> &'static str {
        match self {
            Self::GitHub => "gh pr list --repo OWNER/REPO",
            Self::GitLab => "glab mr list --repo GROUP/PROJECT",
        }
    }
}
