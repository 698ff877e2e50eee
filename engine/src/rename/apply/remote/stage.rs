//! How far a step has come at one of a remote's push URLs.

use gix::ObjectId;

use crate::rename::apply::step::BranchStep;
use crate::rename::observe::tips::Tips;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum RemoteStage {
    /// It can be pushed. The branch's commit is this.
    Waiting(ObjectId),
    /// It has been made, or the push URL never had the branch.
    Done,
    /// Someone has got in its way, as this says.
    Blocked(String),
}

impl RemoteStage {
    pub(super) fn of(step: BranchStep<'_>, tips: &Tips) -> Self {
        let Some(&tip) = tips.get(step.branch()) else {
            return match step {
                BranchStep::Create(_, tip) => Self::Waiting(tip),
                BranchStep::Rename { .. } | BranchStep::Delete(..) => Self::Done,
            };
        };
        match step {
            BranchStep::Rename { from, to } if tips.contains_key(to) => Self::Blocked(format!(
                "now has a branch '{to}', so '{from}' cannot take that name"
            )),
            BranchStep::Delete(name, expected) if tip != expected => {
                Self::Blocked(format!("has new commits on '{name}'"))
            }
            BranchStep::Create(name, expected) if tip != expected => {
                Self::Blocked(format!("now has another branch '{name}'"))
            }
            BranchStep::Rename { .. } | BranchStep::Delete(..) => Self::Waiting(tip),
            BranchStep::Create(..) => Self::Done,
        }
    }
}
