//! Asking a forge which pull requests are open. Deleting a request's head or base would close it.

mod github;
mod gitlab;
mod project;
mod tool;

use std::collections::HashSet;
use std::ffi::OsStr;

use anyhow::{Error, Result, anyhow};
use gix::bstr::ByteSlice;

use self::project::ForgeProject;
use crate::name::{BranchName, RefName};
use crate::repo::Repo;
use crate::text::command_line;

/// Where forges keep a ref for each request: GitHub, Gitea and Azure DevOps; GitLab; Bitbucket Data Center.
pub(crate) const REQUEST_FOLDERS: [&str; 3] = ["refs/pull/", MERGE_REQUESTS, "refs/pull-requests/"];

const MERGE_REQUESTS: &str = "refs/merge-requests/";

/// Labels in the host names of forges that have no client here. bitbucket.org keeps no request refs.
const OTHER_FORGES: &[&str] = &[
    "bitbucket",
    "codeberg",
    "codecommit",
    "forgejo",
    "gitea",
    "gitee",
    "gogs",
    "visualstudio",
];

/// The branches at `push_url` that are the head or base of an open request, there or in a
/// repository that it was forked from, directly or not.
///
/// `request_ref` is one of the remote's request refs. A remote that has none, is no fork, and is on
/// a host that is not known as a forge, has no requests. An error says on one line why there is no
/// answer, and what to run.
pub(crate) fn open_requests(
    repo: &Repo,
    push_url: &OsStr,
    request_ref: Option<&RefName>,
) -> Result<HashSet<BranchName>> {
    let projects = ForgeProject::all_for(repo, push_url);
    // No other forge has GitLab's refs.
    let is_gitlab = request_ref.is_some_and(|name| name.as_bstr().starts_with_str(MERGE_REQUESTS));
    for project in &projects {
        if is_another_forge(&project.host) {
            return Err(cannot_ask(&project.host));
        }
        if !is_gitlab && github::serves(project) {
            return ask("gh", project, github::open_requests);
        }
        if gitlab::serves(project) {
            return ask("glab", project, gitlab::open_requests);
        }
    }
    // A fork's requests have their refs in its parent.
    if request_ref.is_none()
        && let Some(fork) = projects.iter().find(|it| it.looks_like_a_fork(repo))
    {
        return Err(cannot_ask(&fork.host));
    }
    match (request_ref, projects.first()) {
        (None, _) => Ok(HashSet::new()),
        (Some(_), Some(project)) if is_gitlab => ask("glab", project, gitlab::open_requests),
        (Some(_), Some(project)) => Err(cannot_ask(&project.host)),
        (Some(_), None) => Err(cannot_ask("its forge")),
    }
}

fn is_another_forge(host: &str) -> bool {
    host.ends_with("dev.azure.com") || host.split(['.', '-']).any(|it| OTHER_FORGES.contains(&it))
}

fn cannot_ask(host: &str) -> Error {
    anyhow!("branchrule cannot ask {host}")
}

fn ask<T>(
    program: &str,
    project: &ForgeProject,
    question: fn(&ForgeProject) -> Result<T>,
) -> Result<T> {
    question(project).map_err(|error| {
        let login = command_line([program, "auth", "login", "--hostname", &project.authority]);
        anyhow!("`{program}` cannot list those of {project} ({error:#}) and may need `{login}`")
    })
}
