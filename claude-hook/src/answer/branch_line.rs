//! The line `Branch: fix/login-timeout`, with which an agent names the work in its workspace.

use branchrule_engine::rule::Rule;
use branchrule_engine::suggest::Proposal;

/// What Markdown may put around the line, its label or its name.
const MARKUP: &str = "*_`<>#-+[\"' \t";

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
    let is_markup = |c: char| MARKUP.contains(c);
    let (label, rest) = line.split_once(':')?;
    if !label.trim_matches(is_markup).eq_ignore_ascii_case("branch") {
        return None;
    }
    let ends_the_name = |c: char| c.is_whitespace() || "*`>],\"'".contains(c);
    let mut name = rest
        .trim_start_matches(is_markup)
        .split(ends_the_name)
        .next()?;
    // An agent may follow the rule's own format, such as `{user}/{type}-{slug}`.
    let is_separator = |c: char| c == '/' || (rule.has_own_formats() && "-_".contains(c));
    loop {
        for kind in &rule.file().types {
            if let Some(slug) = name
                .strip_prefix(kind)
                .and_then(|it| it.strip_prefix(is_separator))
            {
                let slug = slug.trim_end_matches(['_', '.']);
                let is_plain = |c: char| c.is_alphanumeric() || "-_./".contains(c);
                return Some(Proposal {
                    kind: kind.clone(),
                    slug: (!slug.is_empty() && slug.chars().all(is_plain)).then(|| slug.into()),
                });
            }
        }
        (_, name) = name.split_once(is_separator)?;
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
