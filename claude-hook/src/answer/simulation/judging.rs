//! Asking the engine about one name, and finding what to do if it fails.

use anyhow::Result;
use branchrule_engine::name::{BranchName, Remote, TypedName};
use branchrule_engine::rename::advice::{self, Audience};
use branchrule_engine::suggest::{Suggestion, suggestion_for_partial};
use branchrule_engine::verdict::{Facts, Gate, Verdict, judge_partial, judge_without_suggestion};

use super::judged_branch::{JudgedBranch, MOST_NAMED, Remedy};
use super::worktree::{Head, SimulatedWorktree};

/// How a name would appear.
pub(super) enum Appearance {
    Created,
    /// On a remote, under a name that is written in the command.
    Pushed,
    /// On this remote, because a local branch has the name.
    PushedUnderOwnName(Remote),
}

impl SimulatedWorktree {
    /// The verdict on a name. `None` if git would reject it by itself, or the denial has it already.
    pub(super) fn judge(
        &self,
        name: &TypedName,
        appearance: &Appearance,
    ) -> Result<Option<JudgedBranch>> {
        if !name.could_be_valid() || self.repo().refused.contains(name) {
            return Ok(None);
        }
        let mut judged = judge(name, appearance, self)?;
        judged.worktree = self.top.known().map(Into::into);
        if !matches!(judged.verdict, Verdict::Fail(_)) {
            return Ok(Some(judged));
        }
        if self.repo().refused.len() < MOST_NAMED {
            judged.remedy = match (name, appearance) {
                (TypedName::Known(branch), Appearance::PushedUnderOwnName(remote)) => {
                    self.remedy_for_push(branch, remote)?
                }
                _ => another_name(name, self)?,
            };
        }
        let mut repo = self.repo_mut();
        repo.refused.insert(name.clone());
        repo.offered
            .extend(judged.suggestion().map(BranchName::new));
        Ok(Some(judged))
    }

    fn remedy_for_push(&self, branch: &BranchName, remote: &Remote) -> Result<Option<Remedy>> {
        if !self.disk.is_local(branch)? {
            return another_name(&TypedName::Known(branch.clone()), self);
        }
        let advice = match advice::for_refused_push(&self.disk, branch)? {
            Suggestion::Name(advice) => advice,
            Suggestion::Incomplete(name) => {
                let next_step = if self.required_rule()?.is_local_only(branch) {
                    "The branch keeps its name here, so push it to that name."
                } else {
                    "Then rename the branch with `git branch -m`."
                };
                let next_step = Some(next_step);
                return Ok(Some(Remedy::AskUser { name, next_step }));
            }
            Suggestion::NoneFree => return Ok(None),
        };
        let is_current = self.head()? == Head::Branch(branch.clone());
        let name = advice.name().clone();
        let command = advice.command(remote, is_current, Audience::Agent);
        if advice.is_a_push() {
            return Ok(Some(Remedy::PushAs { name, command }));
        }
        if !self.repo().offered.contains(&name) {
            let note = advice.note();
            return Ok(Some(Remedy::Rename {
                name,
                command,
                note,
            }));
        }
        // The advice knows nothing of the other branches in this denial.
        let Some(name) = self.suggestion(&name.to_str_lossy(), None)?.into_name() else {
            return Ok(None);
        };
        let command = advice::git_rename_command(branch, &name);
        Ok(Some(Remedy::Rename {
            name,
            command,
            note: None,
        }))
    }
}

/// The verdict on a name, with no remedy yet.
pub(super) fn judge(
    name: &TypedName,
    appearance: &Appearance,
    facts: &dyn Facts,
) -> Result<JudgedBranch> {
    let gate = match appearance {
        Appearance::Created => Gate::Typed,
        Appearance::Pushed | Appearance::PushedUnderOwnName(_) => Gate::TypedPush,
    };
    let verdict = match name {
        TypedName::Known(name) => judge_without_suggestion(name, gate, facts)?,
        TypedName::Partial(name) => judge_partial(name, gate, facts)?,
    };
    let (mut wrong_part, mut broken_rule) = (None, None);
    if let Verdict::Fail(violation) = &verdict {
        let rule = facts.required_rule()?;
        broken_rule = Some(rule.to_string());
        if rule.has_own_formats() {
            wrong_part = Some(violation.fault.to_string());
        }
    }
    Ok(JudgedBranch {
        name: name.clone(),
        worktree: None,
        is_push: gate == Gate::TypedPush,
        verdict,
        remedy: None,
        wrong_part,
        broken_rule,
    })
}

/// The name to write in the command in place of one that fails.
pub(super) fn another_name(name: &TypedName, facts: &dyn Facts) -> Result<Option<Remedy>> {
    let suggestion = match name {
        TypedName::Known(name) => {
            let suggestion = facts.suggestion(&name.to_str_lossy(), Some(name))?;
            suggestion.map(|name| name.as_ref().into())
        }
        TypedName::Partial(name) => {
            suggestion_for_partial(facts.required_rule()?, name, facts.user().as_deref())
        }
    };
    Ok(match suggestion {
        Suggestion::Name(name) => Some(Remedy::Use(name)),
        Suggestion::Incomplete(name) => Some(Remedy::AskUser {
            name,
            next_step: None,
        }),
        Suggestion::NoneFree => None,
    })
}
