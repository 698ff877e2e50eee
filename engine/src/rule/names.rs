//! Judging a name by the rule alone, whatever branches there are.

use std::fmt;
use std::path::Path;

use super::fault::Fault;
use super::file::{BrokenRule, RuleFile};
use super::language::Language;
use super::slug::{self, KEBAB_CASE, SlugMatcher};
use super::{builtin, glob, protect, re2};
use crate::name::{BranchName, PartialName};
use crate::word::Part;

/// A checked rule file, ready to judge names.
#[derive(Debug, Default)]
pub struct Rule {
    file: RuleFile,
    slugs: SlugMatcher,
}

impl Rule {
    /// Reads a rule file. `origin` names it in errors.
    pub fn parse(bytes: &[u8], origin: &str) -> Result<Self, BrokenRule> {
        Ok(Self {
            file: RuleFile::parse(bytes, origin)?,
            slugs: SlugMatcher::default(),
        })
    }

    /// The settings as the user wrote them, with defaults filled in.
    pub fn file(&self) -> &RuleFile {
        &self.file
    }

    /// What keeps a name from being `TYPE/SLUG`, if anything. `allow` is not consulted.
    pub fn fault(&self, branch: &BranchName) -> Option<Fault> {
        let name = branch.to_str_lossy();
        let Some((prefix, slug)) = name.split_once('/') else {
            return Some(Fault::NoType);
        };
        if !self.file.types.iter().any(|kind| kind == prefix) {
            return Some(Fault::Type(prefix.into()));
        }
        if !self.is_slug(slug) {
            return Some(Fault::Slug(slug.into()));
        }
        if let Some(limit) = self.file.max_length
            && name.chars().count() > limit
        {
            return Some(Fault::Length(limit));
        }
        if !branch.is_valid() {
            return Some(Fault::Invalid);
        }
        None
    }

    /// Whether some format has this `{part}`.
    pub fn has_part(&self, part: &str) -> bool {
        matches!(part, "type" | "slug")
    }

    /// Whether a suggestion reads more of a commit than its subject, to find `fixes #18`.
    pub fn needs_commit_bodies(&self) -> bool {
        self.has_part("issue")
    }

    /// The fixed folders that a good name may start with, such as `feat` and `release`.
    pub fn first_folders(&self) -> Vec<String> {
        self.file.types.clone()
    }

    /// The text that makes a good name when a slash and a slug follow it, if the rule has one.
    pub fn fixed_prefix(&self) -> Option<String> {
        self.file.types.first().cloned()
    }

    /// What to tell an agent beside the rule, if a name has a part that it might make up.
    pub fn caution_for_agent(&self) -> Option<String> {
        let has_ticket = self.has_part("ticket");
        has_ticket.then(|| "Ask the user for the ticket; never make one up.".into())
    }

    /// Whether a name is exempt.
    pub fn allows(&self, name: &BranchName) -> bool {
        self.allowed().any(|glob| glob::matches(glob, name))
    }

    /// The globs of exempt names.
    pub fn allowed(&self) -> impl Iterator<Item = &str> {
        let builtin = if self.file.builtin_allow {
            builtin::ALLOW
        } else {
            &[]
        };
        let own = self.file.allow.iter().map(String::as_str);
        builtin.iter().copied().chain(own)
    }

    /// Whether a name may exist here, but not on a remote.
    pub fn is_local_only(&self, name: &BranchName) -> bool {
        let is_match = |glob: &str| glob::matches(glob, name);
        let is_own = self.file.local_only.iter().any(|glob| is_match(glob));
        // A team's own type may be `backup` or `claude`.
        let is_builtin = self.file.builtin_local_only
            && builtin::LOCAL_ONLY.iter().any(|glob| is_match(glob))
            && self.fault(name).is_some();
        (is_own || is_builtin) && !self.allows(name)
    }

    /// The `protect` pattern that covers a file, given from the top of the worktree.
    pub fn protects(&self, file: impl AsRef<Path>) -> Option<&str> {
        protect::covering_file(&self.file.protect, file.as_ref())
    }

    /// The `protect` pattern that covers a folder, or whatever may be put in it.
    pub fn protects_folder(&self, folder: impl AsRef<Path>) -> Option<&str> {
        protect::covering_folder(&self.file.protect, folder.as_ref())
    }

    pub(crate) fn is_slug(&self, text: &str) -> bool {
        self.slugs.is_match(&self.file.slug, text)
    }

    /// Whether some value of a name's unknown parts would meet the rule or be exempt.
    pub(crate) fn can_complete(&self, name: &PartialName) -> bool {
        let parts = name.word().parts();
        let can_match_glob = |glob| can_match(&glob::to_hir(glob).to_string(), parts);
        self.can_meet(parts) || self.allowed().any(can_match_glob)
    }

    /// Whether some value of the unknown parts would make `TYPE/SLUG`.
    pub(crate) fn can_meet(&self, parts: &[Part]) -> bool {
        let types = Vec::from_iter(self.file.types.iter().map(|kind| regex::escape(kind)));
        let slug = slug::as_group(&self.file.slug);
        can_match(&format!("(?:{})/{slug}", types.join("|")), parts)
    }

    /// The slug's regex, without the line breaks and comments that `(?x)` allows.
    fn slug_on_one_line(&self) -> String {
        let slug = &self.file.slug;
        if slug.contains('\n')
            && let Ok(parsed) = regex_syntax::parse(slug)
            && let Ok(compact) = re2::write(&parsed)
        {
            return compact;
        }
        slug.replace('\n', r"\n")
    }
}

/// A regex that is too large to explore gets the benefit of the doubt.
fn can_match(pattern: &str, parts: &[Part]) -> bool {
    let is_unicode = |part: &Part| matches!(part, Part::Known(text) if !text.is_ascii());
    let language = if parts.iter().any(is_unicode) {
        Language::unicode(pattern)
    } else {
        Language::ascii(pattern)
    };
    language.is_none_or(|language| language.can_complete(parts))
}

/// The rule in one sentence.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Branch names are ")?;
        let types = &self.file.types;
        for (index, kind) in types.iter().enumerate() {
            if index > 0 {
                let is_last = index + 1 == types.len();
                f.write_str(if is_last { " or " } else { ", " })?;
            }
            write!(f, "{kind}/")?;
        }
        if self.file.slug == KEBAB_CASE {
            write!(f, " plus a kebab-case slug")?;
        } else {
            write!(f, " plus a slug that matches {}", self.slug_on_one_line())?;
        }
        if let Some(limit) = self.file.max_length {
            write!(f, ", at most {limit} characters in all")?;
        }
        write!(f, ".")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(text: &str) -> Rule {
        Rule::parse(text.as_bytes(), "rule.toml").unwrap()
    }

    #[test]
    fn a_fault_names_the_part_that_is_wrong() {
        let rule = rule("max-length = 12");
        for (name, fault) in [
            ("feat/a-1", None),
            ("wip", Some(Fault::NoType)),
            ("sam/login", Some(Fault::Type("sam".into()))),
            ("fix/Login", Some(Fault::Slug("Login".into()))),
            ("fix/a/b", Some(Fault::Slug("a/b".into()))),
            ("fix/a\n", Some(Fault::Slug("a\n".into()))),
            ("fix/far-too-long", Some(Fault::Length(12))),
        ] {
            assert_eq!(rule.fault(&name.into()), fault, "{name}");
        }
    }

    #[test]
    fn a_slug_may_have_comments_and_line_breaks() {
        let rule = rule("slug = '''(?x)\n  [A-Z]+ - [0-9]+  # ticket\n  (-[a-z]+)*  # words'''");
        assert_eq!(rule.fault(&"fix/PAY-41-refunds".into()), None);
        assert!(rule.fault(&"fix/PAY-41-".into()).is_some());
        assert!(rule.can_meet(&[Part::Known("fix/PAY-41".into())]));
        assert!(!rule.can_meet(&[Part::Known("fix/pay".into())]));
        let sentence = rule.to_string();
        assert!(sentence.ends_with("matches [A-Z]+-[0-9]+(-[a-z]+)*."));
    }

    #[test]
    fn only_a_teams_own_local_only_globs_cover_a_name_that_meets_the_rule() {
        for (file, name, expected) in [
            ("", "claude/a/b", true),
            ("", "backup-monday", true),
            ("builtin-local-only = false", "claude/a/b", false),
            ("allow = ['claude/*']", "claude/a/b", false),
            ("local-only = ['*/wip-*']", "feat/wip-menu", true),
            ("types = ['backup', 'claude']", "backup/disk", false),
            ("types = ['backup', 'claude']", "claude/menu", false),
            ("types = ['backup', 'claude']", "claude/menu-AbCdE", true),
        ] {
            let is_local_only = rule(file).is_local_only(&name.into());
            assert_eq!(is_local_only, expected, "{name} under `{file}`");
        }
    }

    #[test]
    fn the_built_in_allow_list_can_be_switched_off() {
        assert!(Rule::default().allows(&"gh-pages".into()));
        assert!(!rule("builtin-allow = false").allows(&"gh-pages".into()));
    }
}
