//! The repository on a forge that a URL names.

use std::ffi::OsStr;
use std::fmt;
use std::process::{Command, Stdio};

use gix::bstr::{BString, ByteSlice};
use gix::url::Scheme;

use crate::repo::Repo;

/// Hosts that take ssh on port 443, and the forge behind each.
const SSH_GATEWAYS: &[(&str, &str)] = &[
    ("ssh.github.com", "github.com"),
    ("altssh.gitlab.com", "gitlab.com"),
];

/// It holds no user or password, so it can be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ForgeProject {
    /// In lower case.
    pub(super) host: String,
    /// The host, and the port of an HTTP URL that has one.
    pub(super) authority: String,
    /// `OWNER/NAME`, or on GitLab `GROUP/SUBGROUP/NAME`.
    pub(super) path: String,
}

impl ForgeProject {
    /// What a push URL may stand for, the likeliest first. The host may be an alias in ssh's config,
    /// and `insteadOf` may have turned a forge's URL into a mirror's.
    pub(super) fn all_for(repo: &Repo, push_url: &OsStr) -> Vec<Self> {
        let mut urls = vec![BString::from(push_url.as_encoded_bytes())];
        urls.extend(before_rewriting(repo, push_url.as_encoded_bytes()));
        let mut projects = Vec::new();
        for url in urls {
            projects.extend(Self::parse(&url, host_behind_ssh_alias));
            // An alias may also lead away from the forge's name, to a tunnel or an IP address.
            projects.extend(Self::parse(&url, |_| None));
        }
        projects.dedup();
        projects
    }

    /// Whether another of the repository's URLs has the same host and name, but another owner.
    pub(super) fn looks_like_a_fork(&self, repo: &Repo) -> bool {
        let urls = repo
            .remotes()
            .iter()
            .flat_map(|remote| repo.remote_config(remote, "url"));
        urls.filter_map(|url| Self::parse(&url, |_| None))
            .any(|other| {
                other.host == self.host
                    && other.path != self.path
                    && other.path.rsplit('/').next() == self.path.rsplit('/').next()
            })
    }

    /// `None` for a local path, and for anything else that no forge serves.
    fn parse(url: &[u8], resolve_alias: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let url = gix::url::parse(url.as_bstr()).ok()?;
        let mut host = url.host_argument_safe()?.to_lowercase();
        if url.scheme == Scheme::Ssh {
            host = resolve_alias(&host).unwrap_or(host);
        }
        if let Some((_, forge)) = SSH_GATEWAYS.iter().find(|(gateway, _)| host == *gateway) {
            host = forge.to_string();
        }
        let authority = match (&url.scheme, url.port) {
            (Scheme::Http, Some(80)) | (Scheme::Https, Some(443)) => host.clone(),
            (Scheme::Http | Scheme::Https, Some(port)) => format!("{host}:{port}"),
            (Scheme::Http | Scheme::Https | Scheme::Ssh | Scheme::Git, _) => host.clone(),
            _ => return None,
        };
        let path = url.path.to_str().ok()?.trim_matches('/');
        let path = path.strip_suffix(".git").unwrap_or(path);
        if !path.contains('/') {
            return None;
        }
        Some(Self {
            host,
            authority,
            path: path.into(),
        })
    }
}

impl fmt::Display for ForgeProject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.authority, self.path)
    }
}

/// The URLs that git's `insteadOf` and `pushInsteadOf` would turn into this one.
fn before_rewriting(repo: &Repo, url: &[u8]) -> Vec<BString> {
    let config = repo.objects().config_snapshot();
    let mut urls = Vec::new();
    for section in config
        .plumbing()
        .sections_by_name("url")
        .into_iter()
        .flatten()
    {
        if let Some(base) = section.header().subsection_name()
            && let Some(rest) = url.strip_prefix(base.as_bytes())
        {
            for key in ["pushInsteadOf", "insteadOf"] {
                for start in section.values(key) {
                    urls.push([start.as_slice(), rest].concat().into());
                }
            }
        }
    }
    urls
}

/// `ssh -G` prints the config for a host, and connects to nothing. Without ssh there are no aliases.
fn host_behind_ssh_alias(alias: &str) -> Option<String> {
    let mut ssh = Command::new("ssh");
    let output = ssh.args(["-G", alias]).stdin(Stdio::null()).output().ok()?;
    let config = String::from_utf8_lossy(&output.stdout);
    let host = config
        .lines()
        .find_map(|line| line.strip_prefix("hostname "))?;
    Some(host.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_url_names_its_repository() {
        for (url, expected) in [
            ("git@github.com:o/r.git", "github.com/o/r"),
            ("GitHub.com:/o/r", "github.com/o/r"),
            ("ssh://git@ssh.github.com:443/o/r.git", "github.com/o/r"),
            ("git@work:o/r.git", "github.com/o/r"),
            (
                "https://me:secret@github.com:443/o/r.git/",
                "github.com/o/r",
            ),
            ("https://work/o/r", "work/o/r"),
            (
                "ssh://git@git.example.com:2222/a/b/c.git",
                "git.example.com/a/b/c",
            ),
            (
                "https://git.example.com:8443/a/b.git",
                "git.example.com:8443/a/b",
            ),
            ("git@example.com:r.git", ""),
            ("ssh://-oProxyCommand=x/o/r", ""),
            ("../o/r.git", ""),
            ("file:///srv/o/r.git", ""),
        ] {
            let aliases = |host: &str| (host == "work").then(|| "github.com".to_string());
            let project = ForgeProject::parse(url.as_bytes(), aliases);
            let shown = project.as_ref().map(ForgeProject::to_string);
            assert_eq!(shown.unwrap_or_default(), expected, "{url}");
        }
    }
}
