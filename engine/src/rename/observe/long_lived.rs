//! Branches that outlive any one piece of work, and that other systems know by name.

use std::path::PathBuf;

use anyhow::{Context, Result};
use gix::ObjectId;
use gix::bstr::ByteSlice;
use regex::bytes::Regex;
use serde::Deserialize;

use super::tips::{RemoteTips, Tips};
use crate::files;
use crate::name::{BranchName, RefName};
use crate::repo::{Repo, default_branch, worktrees};
use crate::verdict::Facts;

/// Whole names, in any letter case.
const WORDS: &str = "alpha beta canary demo deploy dev devel develop development edge experimental \
    integration latest live lts main mainline maint maintenance master next nightly preprod \
    pre-prod preview prod production qa rc release release-candidate releases sandbox stable stage \
    staging test testing trunk uat unstable";

const FOLDERS: &[&str] = &["env/", "release/", "releases/"];

const GIT_TOWN_FILES: &[&str] = &["git-town.toml", ".git-town.toml", ".git-branches.toml"];

/// Tells the long-lived branches by their names, and by the marks of git-town and gh-poi.
pub(crate) struct LongLived<'a> {
    repo: &'a Repo,
    perennials: Vec<BranchName>,
    perennial_regexes: Vec<Regex>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GitTownFile {
    branches: GitTownBranches,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct GitTownBranches {
    perennials: Vec<String>,
    perennial_regex: String,
}

impl<'a> LongLived<'a> {
    pub(crate) fn read(repo: &'a Repo) -> Result<Self> {
        let setting = |key| repo.config(key).unwrap_or_default();
        let listed = setting("git-town.perennial-branches");
        let mut perennials = Vec::from_iter(listed.fields().map(BranchName::new));
        let mut regexes = vec![setting("git-town.perennial-regex").to_string()];
        // A linked worktree may be at a commit from before the file.
        let mut tops = Vec::from_iter(repo.work_dir().map(PathBuf::from));
        tops.extend(worktrees::main_work_dir(repo)?);
        tops.dedup();
        for top in tops {
            for name in GIT_TOWN_FILES {
                let text = files::read_text(&top.join(name))?.unwrap_or_default();
                let file: GitTownFile =
                    toml::from_str(&text).with_context(|| format!("cannot read {name}"))?;
                perennials.extend(file.branches.perennials.into_iter().map(BranchName::new));
                regexes.push(file.branches.perennial_regex);
            }
        }
        let mut perennial_regexes = Vec::new();
        for regex in regexes.iter().filter(|regex| !regex.is_empty()) {
            let regex = Regex::new(regex).context("cannot read git-town's perennial-regex")?;
            perennial_regexes.push(regex);
        }
        Ok(Self {
            repo,
            perennials,
            perennial_regexes,
        })
    }

    pub(crate) fn contains(&self, branch: &BranchName) -> bool {
        let is_locked = |key| {
            self.repo
                .branch_config(branch, key)
                .is_some_and(|it| it == "true")
        };
        let git_town_type = self
            .repo
            .config(&format!("git-town-branch.{branch}.branchtype"));
        has_long_lived_name(branch)
            || self.perennials.contains(branch)
            || self
                .perennial_regexes
                .iter()
                .any(|it| it.is_match(branch.as_ref()))
            || git_town_type.is_some_and(|kind| kind == "perennial")
            || is_locked("gh-poi-locked")
            || is_locked("gh-poi-protected")
    }

    /// The tips that a backport may start from, here and on the remotes that count. A team lists
    /// its own long-lived names in `allow`.
    pub(super) fn tips(
        &self,
        local: &Tips,
        remotes: &RemoteTips,
        defaults: &[BranchName],
    ) -> Result<Vec<ObjectId>> {
        let main_remotes = default_branch::remotes(self.repo)?;
        let counted = main_remotes.iter().filter_map(|remote| remotes.get(remote));
        let mut tips = Vec::new();
        for (name, &tip) in counted.chain([local]).flatten() {
            let is_allowed = self.repo.rule().is_ok_and(|rule| rule.allows(name));
            if !defaults.contains(name) && (is_allowed || self.contains(name)) {
                tips.push(tip);
            }
        }
        Ok(tips)
    }
}

pub(super) fn has_long_lived_name(branch: &BranchName) -> bool {
    let name = branch.as_bstr().to_ascii_lowercase();
    if FOLDERS.iter().any(|folder| name.starts_with_str(folder)) {
        return true;
    }
    if let Some((_, last_part)) = name.rsplit_once_str("/") {
        return is_version(last_part);
    }
    // Projects also write `maint-1.2`, `2.1-stable` and `release_2024`.
    let is_a_series = name.split_once_str("-").is_some_and(|(first, rest)| {
        (is_listed(first) && is_version(rest)) || (is_version(first) && is_listed(rest))
    });
    let is_a_release = name.strip_prefix(b"release").is_some_and(|rest| {
        rest.iter()
            .all(|byte| byte.is_ascii_digit() || b"-_.vx".contains(byte))
    });
    is_listed(&name) || is_version(&name) || is_a_series || is_a_release
}

/// Whether a local branch is long-lived, or has no history in common with the default branch,
/// which a shallow clone cannot tell. A batch learns the latter for all branches at once.
pub(crate) fn looks_long_lived(repo: &Repo, branch: &BranchName) -> Result<bool> {
    if LongLived::read(repo)?.contains(branch) {
        return Ok(true);
    }
    let defaults = default_branch::tips(repo)?;
    let Some(tip) = repo.tip(&RefName::local(branch))? else {
        return Ok(false);
    };
    if defaults.is_empty() || defaults.contains(&tip) || repo.objects().is_shallow()? {
        return Ok(false);
    }
    let git = repo.git(["merge-base", &tip.to_string()]);
    let git = git.args(defaults.iter().map(ToString::to_string));
    Ok(git.offline().bytes_if_found()?.is_none())
}

/// `1.x`, `2.1`, `v3` or `1.2.0-rc1`. A bare number is more likely an issue's.
fn is_version(text: &[u8]) -> bool {
    let (core, suffix) = text.split_once_str("-").unwrap_or((text, b""));
    let stage = suffix.trim_end_with(|c| c.is_ascii_digit() || c == '.');
    let numbers = core.strip_prefix(b"v").unwrap_or(core);
    let mut parts = numbers.split_str(".");
    (core.starts_with(b"v") || core.contains(&b'.'))
        && parts.next().is_some_and(is_number)
        && parts.all(|part| is_number(part) || part == b"x")
        && (stage.is_empty() || is_listed(stage))
}

fn is_listed(word: &[u8]) -> bool {
    WORDS.split(' ').any(|listed| listed.as_bytes() == word)
}

fn is_number(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn environments_and_versions_are_long_lived_and_topics_are_not() {
        let long_lived = "develop dev Prod qa beta 1.x 2.1 v3 v1.2.x 1.2.0-rc1 stable/2.1 \
            sam/v2.0 env/eu release/spring release_2024 release release-v2.x releases/a maint-1.2 2.1-stable 2.1-release";
        for name in long_lived.split(' ') {
            assert!(has_long_lived_name(&name.into()), "{name}");
        }
        let topics = "sam/dev dev-tools dev/login developer sam/release environment/x sam/123 \
            42 sam/v2-login sam/bump-1.2 1.2-fix-crash x vx sam/x.y test-2 release-notes-page released";
        for name in topics.split(' ') {
            assert!(!has_long_lived_name(&name.into()), "{name}");
        }
    }
}
