//! What becomes of a bad name that git is creating.
//!
//! branchrule never writes to the index or to the user's files, so it cannot take back what a
//! checkout has done. It refuses only where git has changed nothing yet. It never renames here, since
//! whoever asked for the name may go on to use it.

use branchrule_engine::args::{Action, LocalChanges};
use branchrule_engine::rule::OnCreate;

use super::caller::Caller;

/// How far git has got when it asks about a new branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CreationStage {
    /// Nothing has changed, and the branch will not be checked out.
    NotCheckingOut,
    /// Nothing has changed, and the branch is about to be checked out.
    BeforeCheckout,
    /// A checkout leaves HEAD's commit or discards changes, or git is in work such as a rebase.
    MidWork,
}

/// What the hook does about the branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CreationResponse {
    /// git stops, and nothing has changed.
    Refuse,
    /// git finishes as it would alone, and the name is dealt with when it is pushed.
    Warn,
}

impl CreationStage {
    pub(super) fn of(caller: Option<&Caller>, starts_at_head: bool) -> Self {
        let Some(caller) = caller else {
            // Whatever the command is, it cannot have moved files to where they already were.
            return if starts_at_head {
                Self::NotCheckingOut
            } else {
                Self::MidWork
            };
        };
        if caller.command.subcommand == "worktree" {
            return Self::BeforeCheckout;
        }
        match (caller.nearest.subcommand.as_str(), caller.nearest.action()) {
            ("update-ref" | "fetch", _) | (_, Some(Action::Create { .. })) => Self::NotCheckingOut,
            ("checkout" | "switch", Some(Action::CreateAndSwitch { local_changes, .. })) => {
                // Even with the same files, lazygit has by now reset the branch that had the commits.
                if starts_at_head && local_changes != LocalChanges::Discard {
                    Self::BeforeCheckout
                } else {
                    Self::MidWork
                }
            }
            _ => Self::MidWork,
        }
    }
}

/// The table of the manual's page on the gates. `is_by_an_app` says that an app is making a worktree.
pub(super) fn respond(
    setting: OnCreate,
    stage: CreationStage,
    is_by_an_app: bool,
) -> CreationResponse {
    match (stage, setting) {
        (CreationStage::MidWork, _) => CreationResponse::Warn,
        (CreationStage::BeforeCheckout, OnCreate::Rename) => CreationResponse::Warn,
        (CreationStage::BeforeCheckout, OnCreate::Auto) if is_by_an_app => CreationResponse::Warn,
        _ => CreationResponse::Refuse,
    }
}

#[cfg(test)]
mod tests {
    use super::CreationResponse::{Refuse, Warn};
    use super::*;
    use crate::answer::caller::tests::caller;

    const AT_HEAD: bool = true;
    const ELSEWHERE: bool = false;

    fn responses(stage: CreationStage, is_by_an_app: bool) -> [CreationResponse; 3] {
        [OnCreate::Auto, OnCreate::Rename, OnCreate::Refuse]
            .map(|setting| respond(setting, stage, is_by_an_app))
    }

    #[test]
    fn only_a_command_that_has_changed_nothing_is_refused() {
        let (never, unless_renamed, always) = ([Warn; 3], [Refuse, Warn, Refuse], [Refuse; 3]);
        for (command, start, expected) in [
            ("git branch Bad", ELSEWHERE, always),
            ("git update-ref --stdin", ELSEWHERE, always),
            ("git fetch origin main:Bad", ELSEWHERE, always),
            (
                "git stash export --to-ref refs/heads/Bad",
                ELSEWHERE,
                always,
            ),
            ("git switch -c Bad", AT_HEAD, unless_renamed),
            ("git checkout -mb Bad other", AT_HEAD, unless_renamed),
            (
                "git worktree add -b Bad ../tree v1",
                ELSEWHERE,
                unless_renamed,
            ),
            ("git checkout -b Bad other", ELSEWHERE, never),
            ("git checkout -fb Bad", AT_HEAD, never),
            ("git commit -m root", ELSEWHERE, never),
            ("git checkout --option-of-the-future -b Bad", AT_HEAD, never),
            ("git rebase --continue", AT_HEAD, never),
            ("git fast-import", AT_HEAD, never),
        ] {
            let stage = CreationStage::of(Some(&caller(command)), start);
            assert_eq!(responses(stage, false), expected, "{command}");
        }
    }

    #[test]
    fn an_apps_worktree_is_refused_only_on_request_and_only_cleanly() {
        assert_eq!(
            responses(CreationStage::BeforeCheckout, true),
            [Warn, Warn, Refuse]
        );
        assert_eq!(responses(CreationStage::MidWork, true), [Warn; 3]);
    }

    #[test]
    fn an_unknown_command_is_refused_only_at_head() {
        assert_eq!(
            responses(CreationStage::of(None, AT_HEAD), false),
            [Refuse; 3]
        );
        assert_eq!(
            responses(CreationStage::of(None, ELSEWHERE), false),
            [Warn; 3]
        );
    }
}
