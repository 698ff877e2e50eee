//! What the verdict needs to know about a repository.

use std::collections::HashSet;

use anyhow::Result;

use crate::name::{Availability, BranchName, Namespace, Remote};
use crate::rule::{BrokenRule, Rule};
use crate::suggest::{Evidence, Suggestion, suggestion_for};

/// The questions that [`super::judge`] asks. Each is asked only when its answer matters.
pub trait Facts {
    /// The rule in force.
    fn rule(&self) -> Result<&Rule, &BrokenRule>;
    /// Whether this is the default branch.
    fn is_default(&self, name: &BranchName) -> Result<bool>;
    /// Whether a local branch has this name.
    fn is_local(&self, name: &BranchName) -> Result<bool>;
    /// Whether a remote, other than `except`, had this branch when it was last asked.
    fn is_on_remote(&self, name: &BranchName, except: Option<&Remote>) -> Result<bool>;
    /// Whether the last fetch brought a branch of this name.
    fn is_fetched(&self, name: &BranchName) -> Result<bool>;
    /// Whether the repository has any local branch yet.
    fn has_branches(&self) -> Result<bool>;
    /// Whether a cloud run was given this branch, and can push no other.
    fn is_assigned(&self, name: &BranchName) -> bool;
    /// Whether git-annex manages the repository.
    fn uses_annex(&self) -> bool;
    /// The branches, here and on the remotes, that could be in the way of a new one of this name.
    /// Others may be among them: [`Namespace`] decides which are.
    fn branches_near(&self, name: &BranchName) -> Result<Vec<BranchName>>;

    /// The user's handle, for a rule with a `{user}` in it.
    fn user(&self) -> Option<String> {
        None
    }

    /// The rule, for a command that cannot go on without it.
    fn required_rule(&self) -> Result<&Rule> {
        Ok(self.rule().map_err(Clone::clone)?)
    }

    /// The name to use for `text`.
    ///
    /// `replaced` is a branch that gives up its name for this one, and so is not in the way.
    fn suggestion(&self, text: &str, replaced: Option<&BranchName>) -> Result<Suggestion> {
        let user = self.user();
        let evidence = Evidence {
            text,
            user: user.as_deref(),
            ..Evidence::default()
        };
        let leaving = HashSet::from_iter(replaced);
        suggestion_for(self.required_rule()?, &evidence, |name| {
            self.availability(name, &leaving)
        })
    }

    /// Whether a name is free once the `leaving` branches have new ones.
    fn availability(
        &self,
        name: &BranchName,
        leaving: &HashSet<&BranchName>,
    ) -> Result<Availability> {
        let mut staying = Namespace::default();
        for other in self.branches_near(name)? {
            // A remote cannot delete `docs` and create `docs/x` in one push.
            if other == *name
                || !leaving.contains(&other)
                || (!other.is_in_a_folder()
                    && name.is_in_a_folder()
                    && self.is_on_remote(&other, None)?)
            {
                staying.add(&other);
            }
        }
        Ok(staying.availability(name))
    }
}

/// The facts outside any repository: a rule, and no branch in the way.
pub struct NoRepository(pub Result<Rule, BrokenRule>);

impl Facts for NoRepository {
    fn rule(&self) -> Result<&Rule, &BrokenRule> {
        self.0.as_ref()
    }

    fn is_default(&self, _: &BranchName) -> Result<bool> {
        Ok(false)
    }

    fn is_local(&self, _: &BranchName) -> Result<bool> {
        Ok(false)
    }

    fn is_on_remote(&self, _: &BranchName, _: Option<&Remote>) -> Result<bool> {
        Ok(false)
    }

    fn is_fetched(&self, _: &BranchName) -> Result<bool> {
        Ok(false)
    }

    fn has_branches(&self) -> Result<bool> {
        Ok(true)
    }

    fn is_assigned(&self, _: &BranchName) -> bool {
        false
    }

    fn uses_annex(&self) -> bool {
        false
    }

    fn branches_near(&self, _: &BranchName) -> Result<Vec<BranchName>> {
        Ok(Vec::new())
    }
}
