//! Asking the engine about one name, and finding what to do if it fails.

use anyhow::Result;
use branchrule_engine::name::{BranchName, RefName, Remote, TypedName};
use branchrule_engine::rename::advice::{self, NextStep, PushAdvice};
use branchrule_engine::suggest::{Suggestion, suggestion_for_partial};
use branchrule_engine::verdict::{Facts, Gate, Verdict, judge, judge_partial};

use super::judged_branch::{JudgedBranch, MOST_NAMED};
use super::worktree::{Head, SimulatedWorktree};

/// How a name would appear.
pub(super) enum Appearance {
    Created,
    /// On this remote or else on a forge, under a name that is written in the command.
    Pushed(Option<Remote>),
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
        let mut judged = verdict_on(name, appearance, self)?;
        judged.worktree = self.top.known().map(Into::into);
        if judged.verdict.passes()
            && let Appearance::Pushed(Some(remote)) | Appearance::PushedUnderOwnName(remote) =
                appearance
            && let Some(branch) = name.known()
        {
            self.deny_if_taken(&mut judged, branch, remote)?;
        }
        if !matches!(judged.verdict, Verdict::Fail(_)) {
            return Ok(Some(judged));
        }
        if self.repo().refused.len() < MOST_NAMED {
            match (name, appearance) {
                (TypedName::Known(branch), Appearance::PushedUnderOwnName(remote))
                    if self.disk.is_local(branch)? =>
                {
                    self.advise_on_push(&mut judged, branch, remote)?;
                }
                _ => judged.suggestion = Some(another_name(name, self)?),
            }
        }
        let mut repo = self.repo_mut();
        repo.refused.insert(name.clone());
        if let Some(Suggestion::Name(offered)) = &judged.suggestion {
            repo.offered.insert(offered.as_str().into());
        }
        Ok(Some(judged))
    }

    /// Goes by the last fetch. `pre-push` has the remote's own word.
    fn deny_if_taken(
        &self,
        judged: &mut JudgedBranch,
        branch: &BranchName,
        remote: &Remote,
    ) -> Result<()> {
        if self.is_local(branch)?
            && let Some(tip) = self.disk.tip(&RefName::tracking(remote, branch))?
            && advice::is_someone_elses(&self.disk, branch, remote, tip)?
        {
            let free = advice::free_name(&self.disk, branch, &[])?;
            if let Some(new) = free.name() {
                let rename = advice::git_rename_command(branch, new);
                judged.next_steps = vec![format!("Rename yours before the push, with `{rename}`.")];
            }
            judged.verdict = Verdict::Taken(remote.clone());
            judged.suggestion = Some(free.map(|name| name.to_string()));
        }
        Ok(())
    }

    /// Finds the name for a branch that exists, and the command that gets it pushed under that name.
    fn advise_on_push(
        &self,
        judged: &mut JudgedBranch,
        branch: &BranchName,
        remote: &Remote,
    ) -> Result<()> {
        let is_current = self.head()? == Head::Branch(branch.clone());
        let mut advice = PushAdvice::new(&self.disk, branch, remote, is_current)?;
        let keeps_its_name = advice.step == NextStep::PushUnderAnotherName;
        // The advice knows nothing of the other branches in this denial.
        if let Some(name) = advice.suggestion.name()
            && !keeps_its_name
            && self.repo().offered.contains(name)
        {
            advice.suggestion = self.suggestion(&name.to_str_lossy(), None)?;
            advice.step = NextStep::Rename;
        }
        judged.next_steps.push(advice.steps_for_agent());
        judged.suggestion = Some(advice.suggestion.map(|name| name.to_string()));
        Ok(())
    }
}

/// The verdict on a name, with no advice yet.
pub(super) fn verdict_on(
    name: &TypedName,
    appearance: &Appearance,
    facts: &dyn Facts,
) -> Result<JudgedBranch> {
    let gate = match appearance {
        Appearance::Created => Gate::Typed,
        Appearance::Pushed(_) | Appearance::PushedUnderOwnName(_) => Gate::TypedPush,
    };
    let verdict = match name {
        TypedName::Known(name) => judge(name, gate, facts)?,
        TypedName::Partial(name) => judge_partial(name, gate, facts)?,
    };
    let (mut wrong_part, mut broken_rule) = (None, None);
    if let Verdict::Fail(fault) = &verdict {
        let rule = facts.required_rule()?;
        broken_rule = Some(rule.to_string());
        if rule.has_own_formats() {
            wrong_part = Some(fault.to_string());
        }
    }
    Ok(JudgedBranch {
        name: name.clone(),
        worktree: None,
        is_push: gate == Gate::TypedPush,
        verdict,
        suggestion: None,
        next_steps: Vec::new(),
        wrong_part,
        broken_rule,
    })
}

/// The name to write in the command in place of one that fails.
pub(super) fn another_name(name: &TypedName, facts: &dyn Facts) -> Result<Suggestion<String>> {
    Ok(match name {
        TypedName::Known(name) => {
            let suggestion = facts.suggestion(&name.to_str_lossy(), Some(name))?;
            suggestion.map(|name| name.to_string())
        }
        TypedName::Partial(name) => {
            let (rule, user) = (facts.required_rule()?, facts.user());
            suggestion_for_partial(rule, name, user.as_deref()).map(|name| name.spelling())
        }
    })
}
