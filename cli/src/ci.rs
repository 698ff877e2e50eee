//! The branch that a CI job is building. Its checkout is often a detached HEAD, or a merge.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Context, Result};
use branchrule_engine::bstr::ByteSlice;
use branchrule_engine::files;
use branchrule_engine::name::{BranchName, REMOTES, RefName};
use branchrule_engine::repo::Repo;

const TAGS: &str = "refs/tags/";

/// What a job was started for.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Build {
    Branch(BranchName),
    Tag,
    /// The repository's default branch, which a shallow checkout does not reveal.
    DefaultBranch(BranchName),
}

struct Service {
    /// Each of its jobs has one of these: a variable, or `VARIABLE=VALUE`.
    marks: &'static [&'static str],
    /// Set in a build of a tag.
    tag: Option<&'static str>,
    /// The first that is set holds the branch, by its short or full name. A request's source comes first.
    branch: &'static [&'static str],
}

const SERVICES: &[Service] = &[
    Service {
        marks: &["GITHUB_ACTIONS"],
        tag: None,
        branch: &["GITHUB_HEAD_REF", "GITHUB_REF", "GITHUB_REF_NAME"],
    },
    Service {
        marks: &["GITLAB_CI"],
        tag: Some("CI_COMMIT_TAG"),
        branch: &[
            "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
            "CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_NAME",
            "CI_COMMIT_BRANCH",
            "CI_COMMIT_REF_NAME",
        ],
    },
    Service {
        marks: &[
            "BITBUCKET_BUILD_NUMBER",
            "BITBUCKET_BRANCH",
            "BITBUCKET_TAG",
        ],
        tag: Some("BITBUCKET_TAG"),
        branch: &["BITBUCKET_BRANCH"],
    },
    Service {
        marks: &["TF_BUILD"],
        tag: None,
        branch: &["SYSTEM_PULLREQUEST_SOURCEBRANCH", "BUILD_SOURCEBRANCH"],
    },
    Service {
        marks: &["CIRCLECI"],
        tag: Some("CIRCLE_TAG"),
        branch: &["CIRCLE_BRANCH"],
    },
    Service {
        marks: &["BUILDKITE"],
        tag: Some("BUILDKITE_TAG"),
        branch: &["BUILDKITE_BRANCH"],
    },
    Service {
        marks: &["CI=woodpecker", "CI_PIPELINE_EVENT"],
        tag: Some("CI_COMMIT_TAG"),
        branch: &[
            "CI_COMMIT_SOURCE_BRANCH",
            "CI_COMMIT_BRANCH",
            "CI_COMMIT_REF",
        ],
    },
    Service {
        marks: &["JENKINS_URL", "JENKINS_HOME"],
        tag: Some("TAG_NAME"),
        branch: &[
            "CHANGE_BRANCH",
            "BRANCH_NAME",
            "GIT_BRANCH",
            "GIT_LOCAL_BRANCH",
        ],
    },
];

/// The variables in which services give the repository's default branch.
const DEFAULT_BRANCH_VARIABLES: &[&str] = &[
    "CI_DEFAULT_BRANCH",
    "CI_REPO_DEFAULT_BRANCH",
    "BUILDKITE_PIPELINE_DEFAULT_BRANCH",
];

/// The variables that services set only in a job for a pull request.
const REQUEST_VARIABLES: &[&str] = &[
    "GITHUB_HEAD_REF",
    "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
    "CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_NAME",
    "BITBUCKET_PR_ID",
    "SYSTEM_PULLREQUEST_SOURCEBRANCH",
    "CIRCLE_PULL_REQUEST",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "CI_COMMIT_SOURCE_BRANCH",
    "CHANGE_BRANCH",
];

/// The environment of what may be a CI job.
pub(crate) struct Job(HashMap<OsString, OsString>);

impl Job {
    pub(crate) fn here() -> Self {
        Self(std::env::vars_os().collect())
    }

    /// Whether this is a job of any service, known or not. Nearly all of them set `CI`.
    pub(crate) fn is_in_ci(&self) -> bool {
        let is_off = |value: &OsString| value == "0" || value.eq_ignore_ascii_case("false");
        self.service().is_some()
            || self.get("CI").is_some_and(|value| !is_off(value))
            || ["TEAMCITY_VERSION", "CODEBUILD_BUILD_ID"]
                .iter()
                .any(|mark| self.has(mark))
    }

    /// Whether the job is known to be for a pull request. One for a push may have a request too.
    pub(crate) fn is_for_a_request(&self) -> bool {
        self.is_in_ci() && REQUEST_VARIABLES.iter().any(|variable| self.has(variable))
    }

    /// What the job builds, if this is a job and its service says. `repo` is its checkout.
    pub(crate) fn build(&self, repo: Option<&Repo>) -> Result<Option<Build>> {
        let Some(service) = self.service() else {
            return Ok(None);
        };
        if service.tag.is_some_and(|tag| self.has(tag)) || self.is("GITHUB_REF_TYPE", "tag") {
            return Ok(Some(Build::Tag));
        }
        let with_value = |&variable: &&'static str| Some((variable, self.get(variable)?));
        let Some((variable, value)) = service.branch.iter().find_map(with_value) else {
            return Ok(None);
        };
        let value = value.as_encoded_bytes();
        let build = match variable {
            "GIT_BRANCH" => read_jenkins_ref(value, repo)?,
            // A pull request from a fork, under no name of its own.
            "CIRCLE_BRANCH" if value.starts_with(b"pull/") => None,
            // Buildkite may put a fork's owner first, with a colon, which no branch's name holds.
            "BUILDKITE_BRANCH" => {
                read_ref(value.rsplit_once_str(":").map_or(value, |(_, name)| name))
            }
            _ => read_ref(value),
        };
        match build {
            Some(Build::Branch(name)) if self.is_default(&name)? => {
                Ok(Some(Build::DefaultBranch(name)))
            }
            other => Ok(other),
        }
    }

    /// The line that makes GitHub Actions show an error on the pull request, if that is where we run.
    pub(crate) fn annotation(&self, message: &str) -> Option<String> {
        if !self.has("GITHUB_ACTIONS") {
            return None;
        }
        let escaped = message
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A");
        Some(format!("::error title=branchrule::{escaped}"))
    }

    fn service(&self) -> Option<&'static Service> {
        let is_here = |mark: &&str| match mark.split_once('=') {
            Some((variable, value)) => self.is(variable, value),
            None => self.has(mark),
        };
        SERVICES
            .iter()
            .find(|service| service.marks.iter().any(is_here))
    }

    fn is_default(&self, name: &BranchName) -> Result<bool> {
        if self.is("BRANCH_IS_PRIMARY", "true")
            || DEFAULT_BRANCH_VARIABLES
                .iter()
                .any(|variable| self.is(variable, name))
        {
            return Ok(true);
        }
        let Some(path) = self.get("GITHUB_EVENT_PATH").map(Path::new) else {
            return Ok(false);
        };
        // A container may be given the variable without the file.
        let Some(event) = files::read(path)? else {
            return Ok(false);
        };
        let event: serde_json::Value = serde_json::from_slice(&event)
            .with_context(|| format!("GitHub's event in {} is not JSON", path.display()))?;
        let default = event["repository"]["default_branch"].as_str();
        Ok(default.is_some_and(|default| *name == default))
    }

    /// The services set a variable that does not apply to the empty string.
    fn get(&self, variable: &str) -> Option<&OsString> {
        let value = self.0.get(OsStr::new(variable));
        value.filter(|value| !value.is_empty())
    }

    fn has(&self, variable: &str) -> bool {
        self.get(variable).is_some()
    }

    fn is(&self, variable: &str, expected: impl AsRef<[u8]>) -> bool {
        self.get(variable)
            .is_some_and(|value| value.as_encoded_bytes() == expected.as_ref())
    }
}

/// Reads a branch's short name, or the full name of any ref.
fn read_ref(value: &[u8]) -> Option<Build> {
    if value.starts_with(TAGS.as_bytes()) {
        return Some(Build::Tag);
    }
    if value.starts_with(b"refs/") {
        return BranchName::from_ref(value).map(Build::Branch);
    }
    Some(Build::Branch(BranchName::new(value)))
}

/// Jenkins' git plugin puts the remote first, whatever that is called. A tag is named as the job
/// names it: `v1`, `refs/tags/v1`, or `origin/tags/v1` where it fetches tags like branches.
fn read_jenkins_ref(value: &[u8], repo: Option<&Repo>) -> Result<Option<Build>> {
    if let Some(name) = without_remote(value, repo) {
        let is_request = (name.starts_with(b"pr/") || name.starts_with(b"pull/"))
            && (name.ends_with(b"/merge") || name.ends_with(b"/head"));
        if is_request {
            return Ok(None);
        }
        if name.starts_with(b"tags/") {
            return Ok(Some(Build::Tag));
        }
        return Ok(read_ref(name));
    }
    // The plugin's word for a build of a commit by its id.
    if value == b"detached" {
        return Ok(None);
    }
    if let Some(repo) = repo
        && repo.has(&RefName::new(TAGS).join(value))?
    {
        return Ok(Some(Build::Tag));
    }
    Ok(read_ref(value))
}

/// What follows the remote, if the value starts with one.
fn without_remote<'a>(value: &'a [u8], repo: Option<&Repo>) -> Option<&'a [u8]> {
    let in_full_name = value.strip_prefix(REMOTES.as_bytes());
    let short = in_full_name.unwrap_or(value);
    for remote in repo.map(Repo::remotes).unwrap_or_default() {
        if let Some(name) = short.strip_prefix([remote.as_ref(), b"/"].concat().as_slice()) {
            return Some(name);
        }
    }
    // The plugin calls the remotes that it is given no names for `origin`, `origin1` and so on.
    let (first, name) = short.split_once_str("/")?;
    let first = first.trim_end_with(|c| c.is_ascii_digit());
    if in_full_name.is_some() || first == b"origin" || first == b"upstream" {
        return Some(name);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job(variables: &str) -> Job {
        let pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
        Job(pairs
            .map(|(name, value)| (name.into(), value.into()))
            .collect())
    }

    #[track_caller]
    fn assert_builds(expected: Option<Build>, jobs: &[&str]) {
        for variables in jobs {
            assert_eq!(job(variables).build(None).unwrap(), expected, "{variables}");
        }
    }

    #[test]
    fn each_service_names_the_source_branch() {
        assert_builds(
            Some(Build::Branch("a/b".into())),
            &[
                "GITHUB_ACTIONS=true GITHUB_HEAD_REF=a/b GITHUB_REF=refs/pull/1/merge",
                "GITHUB_ACTIONS=true GITHUB_HEAD_REF= GITHUB_REF=refs/heads/a/b",
                "GITLAB_CI=true CI_COMMIT_BRANCH=a/b CI_DEFAULT_BRANCH=trunk",
                "BITBUCKET_BUILD_NUMBER=1 BITBUCKET_BRANCH=a/b",
                "TF_BUILD=True SYSTEM_PULLREQUEST_SOURCEBRANCH=refs/heads/a/b BUILD_SOURCEBRANCH=refs/pull/1/merge",
                "CIRCLECI=true CIRCLE_BRANCH=a/b",
                "BUILDKITE=true BUILDKITE_TAG= BUILDKITE_BRANCH=a/b",
                "BUILDKITE=true BUILDKITE_BRANCH=kim:a/b",
                "CI=woodpecker CI_COMMIT_BRANCH=a/b",
                "CI_PIPELINE_EVENT=pull_request CI_COMMIT_BRANCH=main CI_COMMIT_SOURCE_BRANCH=a/b",
                "JENKINS_URL=x CHANGE_BRANCH=a/b BRANCH_NAME=PR-1",
                "JENKINS_URL=x GIT_BRANCH=a/b",
                "JENKINS_URL=x GIT_BRANCH=origin/a/b GIT_LOCAL_BRANCH=build",
                "JENKINS_URL=x GIT_BRANCH=origin1/a/b",
                "JENKINS_URL=x GIT_BRANCH=upstream/a/b",
                "JENKINS_URL=x GIT_BRANCH=refs/remotes/fork/a/b",
            ],
        );
    }

    #[test]
    fn a_tag_is_no_branch() {
        assert_builds(
            Some(Build::Tag),
            &[
                "GITHUB_ACTIONS=true GITHUB_REF=refs/tags/v1",
                "GITHUB_ACTIONS=true GITHUB_REF_TYPE=tag GITHUB_REF_NAME=v1",
                "GITLAB_CI=true CI_COMMIT_TAG=v1 CI_COMMIT_REF_NAME=v1",
                "TF_BUILD=True BUILD_SOURCEBRANCH=refs/tags/v1",
                "BUILDKITE=true BUILDKITE_TAG=v1 BUILDKITE_BRANCH=v1",
                "CI=woodpecker CI_COMMIT_TAG=v1 CI_COMMIT_BRANCH=main",
                "JENKINS_URL=x TAG_NAME=v1 BRANCH_NAME=v1",
                "JENKINS_URL=x GIT_BRANCH=refs/tags/v1",
                "JENKINS_URL=x GIT_BRANCH=origin/tags/v1 GIT_LOCAL_BRANCH=tags/v1",
            ],
        );
    }

    #[test]
    fn a_service_may_know_the_default_branch() {
        assert_builds(
            Some(Build::DefaultBranch("trunk".into())),
            &[
                "GITLAB_CI=true CI_COMMIT_BRANCH=trunk CI_DEFAULT_BRANCH=trunk",
                "BUILDKITE=true BUILDKITE_BRANCH=trunk BUILDKITE_PIPELINE_DEFAULT_BRANCH=trunk",
                "CI=woodpecker CI_COMMIT_BRANCH=trunk CI_REPO_DEFAULT_BRANCH=trunk",
                "JENKINS_URL=x BRANCH_NAME=trunk BRANCH_IS_PRIMARY=true",
            ],
        );
    }

    #[test]
    fn some_jobs_name_no_branch() {
        assert_builds(
            None,
            &[
                "BRANCH_NAME=a/b",
                "CIRCLECI=true CIRCLE_BRANCH=pull/7",
                "JENKINS_URL=x GIT_BRANCH=detached",
                "JENKINS_URL=x GIT_BRANCH=origin/pr/7/merge",
            ],
        );
    }

    #[test]
    fn a_message_stays_text_in_an_annotation() {
        let annotation = job("GITHUB_ACTIONS=true").annotation("a%0A\r\n::warning::b");
        let expected = "::error title=branchrule::a%250A%0D%0A::warning::b";
        assert_eq!(annotation.unwrap(), expected);
        assert_eq!(job("").annotation("a"), None);
    }
}
