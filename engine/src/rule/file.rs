//! The rule file: its keys, their defaults, and what to say when it is wrong.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use super::slug::KEBAB_CASE;
use crate::name::BranchName;
use crate::text::without_bom;

/// The rule file's name at the top of a worktree.
pub const FILE_NAME: &str = ".branchrule.toml";

/// The largest rule file, in bytes.
pub const SIZE_LIMIT: usize = 1 << 20;

/// The branch-naming rule of a repository. Every key is optional.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "branchrule")]
pub struct RuleFile {
    /// What may come before the slash. The first is the fallback for a suggestion.
    #[schemars(length(min = 1))]
    pub types: Vec<String>,
    /// A regex for all that comes after the slash.
    pub slug: String,
    /// The most characters in a whole name.
    pub max_length: Option<usize>,
    /// Globs of names that are exempt. A `*` spans slashes.
    pub allow: Vec<String>,
    /// Whether `main`, `master` and `gh-pages` are exempt too.
    pub builtin_allow: bool,
    /// Globs of names that people and tools may create, but nobody may push.
    pub local_only: Vec<String>,
    /// Whether `worktree-*`, `claude/*`, `codex/*`, `cursor/*`, `gitbutler/*`, `emdash/*`, `t3code/*`, `vk/*`, `backup`, `backup/*` and `backup-*` are local-only too.
    pub builtin_local_only: bool,
    /// What the git hooks do with a new branch that breaks the rule.
    pub on_create: OnCreate,
    /// Globs of paths that an agent may not edit, read as in `.gitignore`.
    pub protect: Vec<String>,
    /// More words that a suggestion turns into a type, such as `story = "feat"`.
    pub aliases: BTreeMap<String, String>,
}

/// What the git hooks do with a new branch that breaks the rule.
#[derive(Clone, Copy, Debug, Deserialize, serde::Serialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum OnCreate {
    /// Refuse it, unless it is an Orca workspace or git has already moved files: then rename it.
    Auto,
    /// Rename it if it is being checked out, and refuse it if not.
    Rename,
    /// Refuse it, unless git has already moved files: then only its push is refused.
    Refuse,
}

impl Default for RuleFile {
    fn default() -> Self {
        Self {
            types: ["feat", "fix", "chore", "docs"].map(String::from).into(),
            slug: KEBAB_CASE.into(),
            max_length: None,
            allow: Vec::new(),
            builtin_allow: true,
            local_only: Vec::new(),
            builtin_local_only: true,
            on_create: OnCreate::Auto,
            protect: Vec::new(),
            aliases: BTreeMap::new(),
        }
    }
}

/// Why a rule file cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrokenRule {
    /// Where the file is.
    pub origin: String,
    /// The line at fault, if one is.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl BrokenRule {
    pub(crate) fn whole(origin: &str, cause: impl fmt::Display) -> Self {
        Self {
            origin: origin.into(),
            line: None,
            cause: cause.to_string(),
        }
    }
}

impl fmt::Display for BrokenRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.origin, self.cause),
            None => write!(f, "{}: {}", self.origin, self.cause),
        }
    }
}

impl std::error::Error for BrokenRule {}

/// A key whose value has the right shape but makes no sense.
struct Mistake {
    key: &'static str,
    cause: String,
}

impl RuleFile {
    /// The JSON schema of the file.
    pub fn schema() -> serde_json::Value {
        schemars::schema_for!(Self).into()
    }

    /// Reads and checks a file. `origin` names it in errors.
    pub(super) fn parse(bytes: &[u8], origin: &str) -> Result<Self, BrokenRule> {
        if bytes.len() > SIZE_LIMIT {
            let cause = "the file is over the limit of 1 MB";
            return Err(BrokenRule::whole(origin, cause));
        }
        let Ok(text) = str::from_utf8(bytes) else {
            return Err(BrokenRule::whole(origin, "the file is not UTF-8 text"));
        };
        let text = without_bom(text);
        let broken = |offset: Option<usize>, cause: String| BrokenRule {
            origin: origin.into(),
            line: offset.map(|offset| line_at(text, offset)),
            cause,
        };
        let start_of = |error: &toml::de::Error| error.span().map(|span| span.start);

        let table = DeTable::parse(text)
            .map_err(|error| broken(start_of(&error), error.message().into()))?;
        let mut key_offsets = BTreeMap::new();
        for key in table.get_ref().keys() {
            key_offsets.insert(key.get_ref().to_string(), key.span().start);
        }
        let file = Self::deserialize(Deserializer::from(table)).map_err(|error| {
            let offset = start_of(&error);
            let key_at_fault = key_offsets.iter().find(|(_, at)| Some(**at) == offset);
            if let Some((key, _)) = key_at_fault
                && let Some(nearest) = nearest_key(key)
                && nearest != *key
            {
                return broken(
                    offset,
                    format!("unknown key `{key}`; the nearest is `{nearest}`"),
                );
            }
            broken(offset, error.message().into())
        })?;
        match file.check() {
            Ok(()) => Ok(file),
            Err(Mistake { key, cause }) => Err(broken(key_offsets.get(key).copied(), cause)),
        }
    }

    fn check(&self) -> Result<(), Mistake> {
        let mistake = |key, cause| Err(Mistake { key, cause });
        if self.types.is_empty() {
            return mistake("types", "`types` is empty".into());
        }
        for kind in &self.types {
            if kind.contains('/') || !BranchName::new(format!("{kind}/x")).is_valid() {
                let cause =
                    format!("the type `{kind}` is not one word that git allows before a slash");
                return mistake("types", cause);
            }
        }
        if self.slug != KEBAB_CASE
            && let Err(error) = regex_syntax::parse(&self.slug)
        {
            let cause = match &error {
                regex_syntax::Error::Parse(error) => error.kind().to_string(),
                regex_syntax::Error::Translate(error) => error.kind().to_string(),
                _ => error.to_string(),
            };
            return mistake("slug", format!("`slug` is not a regex: {cause}"));
        }
        for (alias, kind) in &self.aliases {
            if !self.types.contains(kind) {
                let cause =
                    format!("the alias `{alias}` stands for `{kind}`, which is not in `types`");
                return mistake("aliases", cause);
            }
        }
        Ok(())
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    before.filter(|&byte| byte == b'\n').count() + 1
}

/// The valid key that is most like `key`.
fn nearest_key(key: &str) -> Option<String> {
    let schema = RuleFile::schema();
    let likeness = |valid: &str| strsim::jaro_winkler(valid, key);
    let keys = schema["properties"].as_object()?.keys();
    keys.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .cloned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_rule_file_gives_the_line_and_the_cause() {
        for (text, expected) in [
            (
                "\n\nalow = []",
                "rule.toml, line 3: unknown key `alow`; the nearest is `allow`",
            ),
            (
                "max_length = 3",
                "rule.toml, line 1: unknown key `max_length`; the nearest is `max-length`",
            ),
            ("# x\ntypes = []", "rule.toml, line 2: `types` is empty"),
            ("types = ['feat/']", "the type `feat/` is not one word"),
            (
                "slug = '(a'",
                "line 1: `slug` is not a regex: unclosed group",
            ),
            ("on-create = 'warn'", "line 1: unknown variant `warn`"),
            ("types = 'feat'", "line 1: invalid type"),
            (
                "[aliases]\nstory = 'epic'",
                "the alias `story` stands for `epic`",
            ),
            ("\ntypes = [", "line 2"),
        ] {
            let message = RuleFile::parse(text.as_bytes(), "rule.toml")
                .unwrap_err()
                .to_string();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn a_file_saved_on_windows_reads_as_a_clean_one() {
        let text = "\u{feff}\r\ntypes = ['epic']\r\n\r\n";
        let file = RuleFile::parse(text.as_bytes(), "rule.toml").unwrap();
        assert_eq!(file.types, ["epic"]);
    }
}
