//! GitHub's open pull requests, through `gh`.

use std::collections::HashSet;
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use super::project::ForgeProject;
use super::tool;
use crate::name::BranchName;

#[derive(Deserialize)]
struct Repository {
    owner: Owner,
    parent: Option<ForkParent>,
}

#[derive(Deserialize)]
struct ForkParent {
    owner: Owner,
    name: String,
}

#[derive(Deserialize)]
struct Owner {
    login: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PullRequest {
    head_ref_name: BranchName,
    base_ref_name: BranchName,
    is_cross_repository: bool,
    head_repository_owner: Option<Owner>,
}

pub(super) fn serves(project: &ForgeProject) -> bool {
    let ForgeProject {
        host, authority, ..
    } = project;
    host.split('.').any(|label| label == "github")
        || host.ends_with(".ghe.com")
        || is_the_chosen_host(host)
        || tool::finds_a_login(gh(host).args(["auth", "token", "--hostname", authority]))
}

pub(super) fn open_requests(project: &ForgeProject) -> Result<HashSet<BranchName>> {
    let Repository { owner, mut parent } = repository(project)?;
    let mut branches = HashSet::new();
    for request in pull_requests(project)? {
        branches.insert(request.base_ref_name);
        if !request.is_cross_repository {
            branches.insert(request.head_ref_name);
        }
    }
    // A fork of a fork can send a request to any repository above it.
    let mut asked = HashSet::from([project.path.clone()]);
    while let Some(path) = parent.map(|it| format!("{}/{}", it.owner.login, it.name))
        && asked.insert(path.clone())
    {
        let above = ForgeProject {
            path,
            ..project.clone()
        };
        for request in pull_requests(&above)? {
            let theirs = request.head_repository_owner.map(|owner| owner.login);
            let (ours, theirs) = (&owner.login, theirs.unwrap_or_default());
            // Only a head that is known to be someone else's is free to go.
            if ours.is_empty() || theirs.is_empty() || theirs.eq_ignore_ascii_case(ours) {
                branches.insert(request.head_ref_name);
            }
        }
        parent = repository(&above)?.parent;
    }
    Ok(branches)
}

fn repository(project: &ForgeProject) -> Result<Repository> {
    let mut view = gh(&project.host);
    view.args(["repo", "view", &project.to_string()]);
    tool::json(view.args(["--json", "owner,parent"]))
}

fn pull_requests(project: &ForgeProject) -> Result<Vec<PullRequest>> {
    const FIELDS: &str = "headRefName,baseRefName,isCrossRepository,headRepositoryOwner";
    let mut list = gh(&project.host);
    list.args(["pr", "list", "--repo", &project.to_string()]);
    // gh reads page after page until it has this many.
    tool::json(list.args(["--state", "open", "--limit", "1000000", "--json", FIELDS]))
}

fn gh(host: &str) -> Command {
    let mut gh = tool::command("gh");
    // gh would send these to any host that a remote names.
    if !is_the_chosen_host(host) {
        gh.env_remove("GH_ENTERPRISE_TOKEN");
        gh.env_remove("GITHUB_ENTERPRISE_TOKEN");
    }
    gh
}

fn is_the_chosen_host(host: &str) -> bool {
    tool::host_from_environment(&["GH_HOST"]).is_some_and(|chosen| chosen == host)
}
