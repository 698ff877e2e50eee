//! A repository's answers to what the verdict asks.

use anyhow::Result;
use gix::bstr::ByteSlice;

use super::repository::Repo;
use crate::files;
use crate::name::{BranchName, HEADS, REMOTES, RefName, Remote};
use crate::rule::{BrokenRule, Rule};
use crate::suggest::configured_user;
use crate::verdict::{Facts, is_misnamed};

impl Repo {
    /// The refs that a branch may have here: its own, then one for each remote.
    pub fn refs_named(&self, name: &BranchName) -> Vec<RefName> {
        let mut refs = vec![RefName::local(name)];
        refs.extend(
            self.remotes()
                .iter()
                .map(|remote| RefName::tracking(remote, name)),
        );
        refs
    }

    /// Whether a branch is on a remote, or is set up to follow one of its own name.
    pub fn is_published(&self, name: &BranchName) -> Result<bool> {
        Ok(self.upstream_remote(name).is_some() || self.is_on_remote(name, None)?)
    }

    /// The local branches that break the rule, but for the local-only ones.
    pub fn misnamed_branches(&self) -> Result<Vec<BranchName>> {
        let mut misnamed = Vec::new();
        for branch in self.branch_names()? {
            if is_misnamed(&branch, self)? {
                misnamed.push(branch);
            }
        }
        Ok(misnamed)
    }

    /// Whether a push is the repository's first: it has never seen a remote, and this one is empty.
    /// Nobody chooses a name in such a push, which only gives an existing project a home.
    ///
    /// `remote_has_branches` may have to use the network, so it is called only if it matters.
    pub fn is_first_push(
        &self,
        remote_has_branches: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        Ok(!self.has_refs_in(&RefName::new(REMOTES))? && !remote_has_branches()?)
    }
}

impl Facts for Repo {
    fn rule(&self) -> Result<&Rule, &BrokenRule> {
        self.found_rule().rule.as_ref()
    }

    fn is_default(&self, name: &BranchName) -> Result<bool> {
        Ok(self.default_branches()?.contains(name))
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
        self.find_branches_near(name)
    }
}
