//! The places that a push to a remote goes to, and what each says that it has.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fmt;

use anyhow::{Context, Result};
use gix::ObjectId;
use gix::bstr::ByteSlice;

use super::forge::{self, REQUEST_FOLDERS};
use super::tips::Tips;
use super::tracking::is_mirrored;
use crate::name::{BranchName, RefName, Remote};
use crate::platform;
use crate::repo::Repo;

const PASSING_REMOTE: &str = "branchrule-push-url";

/// One of a remote's push URLs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PushUrl {
    pub(crate) remote: Remote,
    url: OsString,
    /// Whether the remote fetches from here too.
    pub(crate) is_fetch_url: bool,
    /// Whether the remote has no other push URL.
    is_alone: bool,
    /// Whether the remote is fetched into the local branches, as in a mirror. A push to its name
    /// would then overwrite those.
    is_mirrored: bool,
}

/// What a remote says that it has at one address.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) branches: Tips,
    pub(crate) default: Option<BranchName>,
    /// The refs that its forge keeps for pull or merge requests.
    pub(super) request_refs: Vec<(RefName, ObjectId)>,
}

impl Listing {
    /// The number of the newest request. Every forge counts up.
    pub(super) fn newest_request(&self) -> Option<u64> {
        let numbers = self.request_refs.iter().map(|(name, _)| number_in(name));
        numbers.max().flatten()
    }

    /// The refs of the requests that came after the one with this number.
    pub(crate) fn requests_after(&self, number: Option<u64>) -> Vec<(RefName, ObjectId)> {
        let mut refs = self.request_refs.clone();
        refs.retain(|(name, _)| number_in(name) > number);
        refs
    }
}

fn number_in(request_ref: &RefName) -> Option<u64> {
    request_ref.to_string().split('/').nth(2)?.parse().ok()
}

impl PushUrl {
    pub(crate) fn all_of(repo: &Repo, remote: &Remote) -> Result<Vec<Self>> {
        let urls = |options: &[&str]| -> Result<Vec<OsString>> {
            let git = repo.git(["remote", "get-url"]).args(options).args(["--"]);
            let listing = git.byte_args([remote]).bytes()?;
            Ok(listing.lines().map(platform::os_string).collect())
        };
        let (fetch_url, push_urls) = (urls(&[])?, urls(&["--push", "--all"])?);
        let is_mirrored = is_mirrored(repo, remote);
        let address = |url: &OsString| Self {
            remote: remote.clone(),
            url: url.clone(),
            is_fetch_url: fetch_url.contains(url),
            is_alone: push_urls.len() == 1,
            is_mirrored,
        };
        Ok(push_urls.iter().map(address).collect())
    }

    /// Asks for the branches. No answer is an error, never an empty list.
    pub(crate) fn list(&self, repo: &Repo) -> Result<Listing> {
        let requests = REQUEST_FOLDERS.map(|folder| format!("{folder}*"));
        let git = repo.git(["ls-remote", "--symref", "--"]);
        let git = git.args([self.to_read()]).args(["HEAD", "refs/heads/*"]);
        let output = git.args(requests).bytes();
        let output = output.with_context(|| format!("cannot reach {self}"))?;
        let mut listing = Listing::default();
        for (value, name) in output.lines().filter_map(|line| line.split_once_str("\t")) {
            if let Some(target) = value.strip_prefix(b"ref: ") {
                if name == b"HEAD" {
                    listing.default = BranchName::from_ref(target);
                }
            } else if let Some(branch) = BranchName::from_ref(name) {
                listing.branches.insert(branch, ObjectId::from_hex(value)?);
            } else if REQUEST_FOLDERS.iter().any(|it| name.starts_with_str(it)) {
                listing
                    .request_refs
                    .push((RefName::new(name), ObjectId::from_hex(value)?));
            }
        }
        Ok(listing)
    }

    /// The heads and bases of the open requests that deleting a branch here would close.
    pub(crate) fn open_requests(
        &self,
        repo: &Repo,
        listing: &Listing,
    ) -> Result<HashSet<BranchName>> {
        let sample = listing.request_refs.first().map(|(name, _)| name);
        forge::open_requests(repo, &self.url, sample)
    }

    /// Downloads the commits of those of these branches whose tips we lack. No ref changes.
    pub(crate) fn download<'a>(
        &self,
        repo: &Repo,
        branches: impl IntoIterator<Item = (&'a BranchName, &'a ObjectId)>,
    ) -> Result<()> {
        let refs = branches
            .into_iter()
            .map(|(name, tip)| (RefName::local(name), *tip));
        self.download_refs(repo, refs)
    }

    pub(crate) fn download_refs(
        &self,
        repo: &Repo,
        refs: impl IntoIterator<Item = (RefName, ObjectId)>,
    ) -> Result<()> {
        let mut missing = Vec::new();
        for (name, tip) in refs {
            if !repo.objects().has_object(tip) {
                missing.extend([name.as_ref(), b"\n"].concat());
            }
        }
        if missing.is_empty() {
            return Ok(());
        }
        let git = repo.git([
            "fetch",
            "--stdin",
            "--refmap=",
            "--no-tags",
            "--no-prune",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            "--no-auto-gc",
            "--",
        ]);
        let output = git.args([self.to_read()]).input(missing).bytes();
        output.with_context(|| format!("cannot fetch from {self}"))?;
        Ok(())
    }

    /// A value for `git -c`, and the remote to push to. The remote's own name is better where it
    /// will do, since its config then counts.
    pub(crate) fn to_push(&self) -> (OsString, OsString) {
        if self.is_alone && !self.is_mirrored {
            // git takes no refspec for a remote that is set up to be pushed as a mirror.
            let no_mirror = [b"remote.", self.remote.as_ref(), b".mirror=false"].concat();
            return (
                platform::os_string(no_mirror),
                platform::os_string(&self.remote),
            );
        }
        // Given a bare URL, a recent git finds the remote that has it and updates what that fetches
        // into. A remote that exists only for this push fetches into nothing.
        let mut setting = OsString::from(format!("remote.{PASSING_REMOTE}.url="));
        setting.push(&self.url);
        (setting, PASSING_REMOTE.into())
    }

    fn to_read(&self) -> OsString {
        if self.is_fetch_url {
            return platform::os_string(&self.remote);
        }
        self.url.clone()
    }
}

impl fmt::Display for PushUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", self.remote)?;
        if self.is_alone && self.is_fetch_url {
            return Ok(());
        }
        write!(f, " at {}", without_login(&self.url.to_string_lossy()))
    }
}

/// A URL's user name or password may be a token.
fn without_login(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else {
        return url.into();
    };
    let authority = rest.split('/').next().unwrap_or(rest);
    let host_start = authority.rfind('@').map_or(0, |at| at + 1);
    format!("{scheme}://{}", &rest[host_start..])
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_url_is_shown_without_its_login() {
        for (url, shown) in [
            (
                "https://sam:p@ss@example.com/a@b",
                "https://example.com/a@b",
            ),
            ("https://example.com/a@b", "https://example.com/a@b"),
            ("../hub.git", "../hub.git"),
        ] {
            assert_eq!(super::without_login(url), shown);
        }
    }
}
