//! GitLab's open merge requests, through `glab`.

use std::collections::HashSet;
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use super::project::ForgeProject;
use super::tool;
use crate::name::BranchName;

const HOST_VARIABLES: &[&str] = &["GITLAB_HOST", "GITLAB_URI", "GL_HOST"];

/// What the user has set for one host, and glab would apply to any.
const ONE_HOST_VARIABLES: &[&str] = &[
    "GITLAB_TOKEN",
    "GITLAB_ACCESS_TOKEN",
    "OAUTH_TOKEN",
    "GITLAB_API_HOST",
];

#[derive(Deserialize)]
struct Project {
    id: u64,
    /// GitLab refuses to list the requests of a project where this is `disabled`.
    merge_requests_access_level: Option<String>,
    forked_from_project: Option<ForkedFrom>,
}

#[derive(Deserialize)]
struct ForkedFrom {
    path_with_namespace: String,
}

#[derive(Deserialize)]
struct MergeRequest {
    source_branch: BranchName,
    target_branch: BranchName,
    source_project_id: Option<u64>,
}

pub(super) fn serves(remote: &ForgeProject) -> bool {
    let ForgeProject {
        host, authority, ..
    } = remote;
    host.split('.').any(|label| label == "gitlab")
        || is_the_chosen_host(host)
        || tool::finds_a_login(glab(host).args(["config", "get", "token", "--host", authority]))
}

pub(super) fn open_requests(remote: &ForgeProject) -> Result<HashSet<BranchName>> {
    let mut branches = HashSet::new();
    let (mut own_id, mut asked) = (None, HashSet::new());
    // A fork of a fork can send a request to any project above it.
    let mut next = Some(remote.path.clone());
    while let Some(path) = next
        && asked.insert(path.clone())
    {
        let project: Project = tool::json(api(remote).arg(endpoint(&path)))?;
        let own_id = *own_id.get_or_insert(project.id);
        if project.merge_requests_access_level.as_deref() != Some("disabled") {
            for request in merge_requests(remote, &path)? {
                if path == remote.path {
                    branches.insert(request.target_branch);
                }
                if request.source_project_id.is_none_or(|id| id == own_id) {
                    branches.insert(request.source_branch);
                }
            }
        }
        next = project.forked_from_project.map(|it| it.path_with_namespace);
    }
    Ok(branches)
}

fn merge_requests(remote: &ForgeProject, path: &str) -> Result<Vec<MergeRequest>> {
    let open = format!(
        "{}/merge_requests?state=opened&per_page=100",
        endpoint(path)
    );
    let pages: Vec<Vec<MergeRequest>> = tool::pages(api(remote).args(["--paginate", &open]))?;
    Ok(pages.into_iter().flatten().collect())
}

/// GitLab takes a project's whole path as one part of a URL.
fn endpoint(path: &str) -> String {
    format!("projects/{}", path.replace('/', "%2F"))
}

fn api(remote: &ForgeProject) -> Command {
    let mut glab = glab(&remote.host);
    // `--hostname` takes no port. The user's own value may have one that an ssh URL does not show.
    let chosen = tool::host_from_environment(HOST_VARIABLES);
    if chosen.as_ref() != Some(&remote.host) {
        glab.env("GITLAB_HOST", &remote.authority);
    }
    glab.arg("api");
    glab
}

fn glab(host: &str) -> Command {
    let mut glab = tool::command("glab");
    if !is_the_chosen_host(host) {
        for variable in ONE_HOST_VARIABLES {
            glab.env_remove(variable);
        }
    }
    glab
}

fn is_the_chosen_host(host: &str) -> bool {
    let chosen = tool::host_from_environment(HOST_VARIABLES);
    chosen.as_deref().unwrap_or("gitlab.com") == host
}
