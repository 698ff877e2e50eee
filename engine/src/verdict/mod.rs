//! The one place that decides whether a name may appear.

mod facts;
mod judgement;
#[cfg(test)]
mod tests;

use anyhow::Result;

pub use self::facts::{Facts, NoRepository};
pub use self::judgement::{Reason, Verdict};
use crate::name::{BranchName, PartialName, Remote};
use crate::rule::{self, Fault, Rule};

/// Where a name is about to appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate<'a> {
    /// An agent typed a command that would create it.
    Typed,
    /// An agent typed a command that would put it on a remote.
    TypedPush,
    /// git is creating it.
    Created,
    /// git is pushing it, and it is new on this remote.
    Pushed(&'a Remote),
    /// A server is receiving it.
    Received,
    /// Someone asks about the name itself.
    Checked,
}

/// Decides whether `name` may appear at `gate`. The caller finds the name to use, if it needs one.
pub fn judge(name: &BranchName, gate: Gate<'_>, facts: &dyn Facts) -> Result<Verdict> {
    let verdict = decide(name, gate, facts)?;
    log::debug!("'{name}' at {gate:?}: {verdict}");
    Ok(verdict)
}

/// Decides about a name that an agent typed, of which parts are computed. It fails only if every
/// value of those parts would.
pub fn judge_partial(name: &PartialName, gate: Gate<'_>, facts: &dyn Facts) -> Result<Verdict> {
    let verdict = match facts.rule() {
        Ok(rule) if rule.can_complete(name) => Verdict::Pass(Reason::Computed),
        Ok(_) => Verdict::Fail(Fault::Computed),
        Err(broken) => Verdict::Broken(broken.clone()),
    };
    if !verdict.passes() && gate == Gate::Typed && !facts.has_branches()? {
        return Ok(Verdict::Pass(Reason::FirstBranch));
    }
    log::debug!("'{name}' at {gate:?}: {verdict}");
    Ok(verdict)
}

/// What is wrong with the name itself, if anything. A broken rule is an error.
pub fn fault_of(name: &BranchName, facts: &dyn Facts) -> Result<Option<Fault>> {
    match decide(name, Gate::Checked, facts)? {
        Verdict::Pass(_) | Verdict::Taken(_) => Ok(None),
        Verdict::Fail(fault) => Ok(Some(fault)),
        Verdict::Broken(broken) => Err(broken.into()),
    }
}

/// Whether a name is one to rename: at fault in itself, and not a local-only one.
pub fn is_misnamed(name: &BranchName, facts: &dyn Facts) -> Result<bool> {
    Ok(fault_of(name, facts)?.is_some_and(|fault| fault != Fault::LocalOnly))
}

fn decide(name: &BranchName, gate: Gate<'_>, facts: &dyn Facts) -> Result<Verdict> {
    // First, because git reports most updates of an existing branch as if they were creations.
    if matches!(gate, Gate::Typed | Gate::Created) && facts.is_local(name)? {
        return Ok(Verdict::Pass(Reason::Exists));
    }
    let by_the_rule = match facts.rule() {
        Ok(rule) => apply_rule(rule, name, gate),
        Err(broken) => Verdict::Broken(broken.clone()),
    };
    if by_the_rule.passes() {
        return Ok(by_the_rule);
    }
    Ok(exception(name, gate, facts)?.map_or(by_the_rule, Verdict::Pass))
}

/// What the rule alone says, whatever branches there are.
fn apply_rule(rule: &Rule, name: &BranchName, gate: Gate<'_>) -> Verdict {
    if rule.allows(name) {
        return Verdict::Pass(Reason::Allowed);
    }
    if rule.is_local_only(name) {
        return match gate {
            Gate::Created => Verdict::Pass(Reason::LocalOnly),
            _ => Verdict::Fail(Fault::LocalOnly),
        };
    }
    rule.fault(name)
        .map_or(Verdict::Pass(Reason::MeetsRule), Verdict::Fail)
}

/// Why a name passes this gate although the rule is against it: nobody here is choosing it now.
fn exception(name: &BranchName, gate: Gate<'_>, facts: &dyn Facts) -> Result<Option<Reason>> {
    let is_creation = matches!(gate, Gate::Typed | Gate::Created);
    if facts.is_default(name)? {
        return Ok(Some(Reason::DefaultBranch));
    }
    if rule::is_annex_name(name) && facts.uses_annex() {
        return Ok(Some(Reason::Annex));
    }
    let is_on_remote = match gate {
        Gate::Typed | Gate::TypedPush | Gate::Created => facts.is_on_remote(name, None)?,
        Gate::Pushed(remote) => facts.is_on_remote(name, Some(remote))?,
        Gate::Received | Gate::Checked => false,
    };
    if is_on_remote {
        return Ok(Some(Reason::OnRemote));
    }
    if is_creation && facts.is_fetched(name)? {
        return Ok(Some(Reason::Fetched));
    }
    if (is_creation || gate == Gate::Received) && !facts.has_branches()? {
        return Ok(Some(Reason::FirstBranch));
    }
    if matches!(gate, Gate::Typed | Gate::TypedPush | Gate::Pushed(_)) && facts.is_assigned(name) {
        return Ok(Some(Reason::Assigned));
    }
    if matches!(gate, Gate::Received | Gate::Checked) && rule::is_bot_name(name) {
        return Ok(Some(Reason::Bot));
    }
    Ok(None)
}
