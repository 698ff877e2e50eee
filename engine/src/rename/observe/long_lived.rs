//! Branches that outlive any one piece of work, and that other systems know by name.

use anyhow::Result;
use gix::bstr::ByteSlice;

use crate::name::{BranchName, RefName};
use crate::repo::Repo;

/// Whole names, in any letter case.
const WORDS: &str = "alpha beta canary demo deploy dev devel develop development edge experimental \
    integration latest live lts main mainline maint maintenance master next nightly preprod \
    pre-prod preview prod production qa rc sandbox stable stage staging test \
    testing trunk uat unstable";

const PREFIXES: &[&str] = &["env/", "release"];

/// Whether a branch's name says that it is long-lived.
pub(crate) fn is_long_lived(branch: &BranchName) -> bool {
    let name = branch.as_bstr().to_ascii_lowercase();
    if PREFIXES.iter().any(|prefix| name.starts_with_str(prefix)) {
        return true;
    }
    if let Some((_, last_part)) = name.rsplit_once_str("/") {
        return is_version(last_part);
    }
    // Projects also write `maint-1.2` and `2.1-stable`.
    let is_a_series = name.split_once_str("-").is_some_and(|(first, rest)| {
        (is_listed(first) && is_version(rest)) || (is_version(first) && is_listed(rest))
    });
    is_listed(&name) || is_version(&name) || is_a_series
}

/// Whether a local branch is long-lived by its name, or has no history in common with the default
/// branch. A batch learns the latter for all branches at once.
pub(crate) fn looks_long_lived(repo: &Repo, branch: &BranchName) -> Result<bool> {
    if is_long_lived(branch) {
        return Ok(true);
    }
    let mut defaults = Vec::new();
    for name in repo.default_branch_refs()? {
        defaults.extend(repo.tip(&name)?);
    }
    let Some(tip) = repo.tip(&RefName::local(branch))? else {
        return Ok(false);
    };
    if defaults.is_empty() || defaults.contains(&tip) {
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
        && (stage.is_empty() || stage == b"release" || is_listed(stage))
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
            sam/v2.0 env/eu release/spring release_2024 release-notes maint-1.2 2.1-stable 2.1-release";
        for name in long_lived.split(' ') {
            assert!(is_long_lived(&name.into()), "{name}");
        }
        let topics = "sam/dev dev-tools dev/login developer sam/release environment/x sam/123 \
            42 sam/v2-login sam/bump-1.2 1.2-fix-crash x vx sam/x.y test-2";
        for name in topics.split(' ') {
            assert!(!is_long_lived(&name.into()), "{name}");
        }
    }
}
