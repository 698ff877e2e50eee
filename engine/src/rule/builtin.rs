//! The names that branchrule knows without being told, as globs.

use crate::name::BranchName;
use crate::text::matches_glob;

/// Names that are exempt.
pub(super) const ALLOW: &[&str] = &["main", "master", "gh-pages"];

/// Names that tools choose and later look up, so that renaming them would break the tool, and the
/// names of safety copies.
pub(super) const LOCAL_ONLY: &[&str] = &[
    "worktree-*",
    "claude/*",
    "codex/*",
    "cursor/*",
    "gitbutler/*",
    "emdash/*",
    "t3code/*",
    "vk/*",
    // Pull requests, as GitHub Desktop and VS Code open them.
    "pr/[0-9]*",
    "pr/*/[0-9]*",
    "backup",
    "backup/*",
    "backup-*",
];

/// The branches that git-annex makes and syncs.
pub const ANNEX_NAMES: &[&str] = &["git-annex", "synced/*", "adjusted/*", "views/*"];

/// Names that forges and bots make on the server.
pub(super) const BOT_NAMES: &[&str] = &[
    "dependabot/*",
    "renovate/*",
    "copilot/*",
    "mergify/*",
    "gh-readonly-queue/*",
    "changeset-release/*",
    "create-pull-request/*",
    "release-please--*",
    "release-please/*",
    "release-plz-*",
    "pre-commit-ci-update-config",
    // GitHub's reverts: the pull request's number, then its branch.
    "revert-[0-9]*-*",
    // GitLab's reverts and cherry-picks: eight digits of the commit's id, and a number if that is taken.
    "revert-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]*",
    "cherry-pick-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]*",
];

/// Whether a forge or a bot makes names like this one.
pub fn is_bot_name(name: &BranchName) -> bool {
    BOT_NAMES.iter().any(|glob| matches_glob(glob, name))
}

/// Whether git-annex makes names like this one.
pub fn is_annex_name(name: &BranchName) -> bool {
    ANNEX_NAMES.iter().any(|glob| matches_glob(glob, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_of_forges_and_bots_are_known_and_none_is_local_only() {
        for name in [
            "dependabot/cargo/serde-1.0.2",
            "gh-readonly-queue/main/pr-7-1a2b3c4d",
            "release-please--branches--main--components--web",
            "changeset-release/main",
            "create-pull-request/patch",
            "pre-commit-ci-update-config",
            "mergify/merge-queue/a76b1f3d25",
            "mergify/bp/1.x/pr-7",
            "revert-7-feat/login",
            "revert-a12b3c4d",
            "cherry-pick-1a2b3c4d",
            "cherry-pick-1a2b3c4d-2",
        ] {
            assert!(is_bot_name(&name.into()), "{name}");
            assert!(!LOCAL_ONLY.iter().any(|glob| matches_glob(glob, name)));
        }
    }

    #[test]
    fn a_persons_name_is_not_taken_for_a_bots() {
        for name in [
            "revert-login",
            "revert-facade",
            "cherry-pick-fixes",
            "release-notes",
            "pre-commit-ci",
            "sam/renovate/kitchen",
        ] {
            assert!(!is_bot_name(&name.into()), "{name}");
        }
    }
}
