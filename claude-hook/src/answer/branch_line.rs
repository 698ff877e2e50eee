//! The line `Branch: fix/login-timeout`, with which an agent names the work in its workspace.

use branchrule_engine::rule::Rule;
use branchrule_engine::suggest::Proposal;

/// What Markdown may put around the line, its label or its name.
const MARKUP: &[char] = &['*', '_', '`', '>', '#', '-', '+', '[', '"', '\'', ' ', '\t'];

/// The note that asks for the line. A rule with no type has no use for one.
pub(super) fn note(rule: &Rule) -> Option<String> {
    if !rule.has_part("type") {
        return None;
    }
    let types = &rule.file().types;
    let example = types.iter().find(|it| *it == "fix").unwrap_or(&types[0]);
    Some(format!(
        "When this turn ends, branchrule names this workspace's branch from the last line of your \
         reply, such as `Branch: {example}/login-timeout`. Its type (one of {}) and the words \
         after it describe the task as a whole, not this turn alone. End your reply with such a \
         line, unless the reply has a required format.",
        types.join(", ")
    ))
}

/// The name in a reply's last line, if it has one of the rule's types.
pub(super) fn read(reply: &str, rule: &Rule) -> Option<Proposal> {
    let is_blank_or_fence = |line: &str| line.trim().chars().all(|c| c == '`');
    let line = reply.lines().rfind(|line| !is_blank_or_fence(line))?;
    let (label, rest) = line.split_once(':')?;
    if !label.trim_matches(MARKUP).eq_ignore_ascii_case("branch") {
        return None;
    }
    let ends_the_name = |c: char| c.is_whitespace() || "*`]\"'".contains(c);
    let mut name = rest
        .trim_start_matches(MARKUP)
        .split(ends_the_name)
        .next()?;
    // The rule may put other parts before the type, as in `{user}/{type}/{slug}`.
    loop {
        let (folder, slug) = name.split_once('/')?;
        if rule.file().types.iter().any(|kind| kind == folder) {
            let slug = slug.trim_end_matches(['_', '.']);
            let is_plain = |c: char| c.is_alphanumeric() || "-_./".contains(c);
            return Some(Proposal {
                kind: folder.into(),
                slug: (!slug.is_empty() && slug.chars().all(is_plain)).then(|| slug.into()),
            });
        }
        name = slug;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_last_line_with_one_of_the_types_counts() {
        for (reply, expected) in [
            ("Done.\r\n\r\nbranch: fix/login.\r\n\r\n", "fix login"),
            ("**Branch:** `docs/guide` (for the task)", "docs guide"),
            ("> - __Branch__: _sam/feat/menu_", "feat menu"),
            ("## Branch: [fix/a](https://x.test/feat/b)", "fix a"),
            ("```\nBranch: chore/bump\n```", "chore bump"),
            ("Branch: fix/$(reboot)", "fix "),
            ("Branch: fix/login\nDone.", ""),
            ("Old branch: fix/login", ""),
            ("Branch: feature/login", ""),
            ("Branch: sam/fix-login", ""),
            ("Branch: not fix/login", ""),
        ] {
            let proposal = read(reply, &Rule::default());
            let found = proposal.map(|it| format!("{} {}", it.kind, it.slug.unwrap_or_default()));
            assert_eq!(found.unwrap_or_default(), expected, "{reply}");
        }
    }
}
