//! A repository's answers to what the verdict asks.

use anyhow::Result;
use gix::bstr::ByteSlice;

use super::repository::Repo;
use super::{default_branch, nearby, rule_lookup, spelling};
use crate::files;
use crate::name::{BranchName, HEADS, RefName, Remote};
use crate::rule::{BrokenRule, Rule};
use crate::suggest::configured_user;
use crate::verdict::{Facts, is_misnamed};

/// The local branches that break the rule, but for the local-only ones.
pub fn misnamed_branches(repo: &Repo) -> Result<Vec<BranchName>> {
    let mut misnamed = Vec::new();
    for branch in spelling::branch_names(repo)? {
        if is_misnamed(&branch, repo)? {
            misnamed.push(branch);
        }
    }
    Ok(misnamed)
}

impl Facts for Repo {
    fn rule(&self) -> Result<&Rule, &BrokenRule> {
        rule_lookup::find(self).rule.as_ref()
    }

    fn is_default(&self, name: &BranchName) -> Result<bool> {
        Ok(default_branch::names(self)?.contains(name))
    }

    fn is_local(&self, name: &BranchName) -> Result<bool> {
        self.has(&RefName::local(name))
    }

    fn is_on_remote(&self, name: &BranchName, except: Option<&Remote>) -> Result<bool> {
        for remote in self.remotes() {
            if Some(remote) != except && self.has(&RefName::tracking(remote, name))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_fetched(&self, name: &BranchName) -> Result<bool> {
        let fetched = files::read(&self.git_dir().join("FETCH_HEAD"))?.unwrap_or_default();
        Ok(fetched.contains_str([b"\tbranch '", name.as_ref(), b"' of "].concat()))
    }

    fn has_branches(&self) -> Result<bool> {
        // Looking one up is quicker than opening a folder of thousands.
        if let Some(current) = self.current_branch()?
            && self.is_local(&current)?
        {
            return Ok(true);
        }
        self.has_refs_in(&RefName::new(HEADS))
    }

    fn is_assigned(&self, name: &BranchName) -> bool {
        name.as_bstr().starts_with(b"claude/")
            && std::env::var_os("CLAUDE_CODE_REMOTE").is_some_and(|value| value == "true")
    }

    fn uses_annex(&self) -> bool {
        self.has_config_section("annex") || self.common_dir().join("annex").is_dir()
    }

    fn user(&self) -> Option<String> {
        configured_user(|key| self.config(key))
    }

    fn branches_near(&self, name: &BranchName) -> Result<Vec<BranchName>> {
        nearby::branches(self, name)
    }
}
