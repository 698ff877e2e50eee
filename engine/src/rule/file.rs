//! The rule file: its keys, their defaults, and what to say when it is wrong.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::format::{BUILT_IN_PARTS, KEBAB_CASE, SLUG, TYPE, TYPE_AND_SLUG};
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
    /// The shapes that a name may have. It must fit one.
    #[schemars(length(min = 1))]
    pub formats: Vec<String>,
    /// The words that `{type}` stands for. The first is the fallback for a suggestion.
    #[schemars(length(min = 1))]
    pub types: Vec<String>,
    /// The regex that `{slug}` stands for.
    pub slug: String,
    /// The most characters in a whole name.
    pub max_length: Option<usize>,
    /// Globs of names that are exempt. A `*` spans slashes.
    pub allow: Vec<String>,
    /// Whether `main`, `master` and `gh-pages` are exempt too.
    pub builtin_allow: bool,
    /// Globs of names that people and tools may create, but nobody may push.
    pub local_only: Vec<String>,
    /// Whether `worktree-*`, `claude/*`, `codex/*`, `cursor/*`, `gitbutler/*`, `emdash/*`, `t3code/*`, `vk/*`, `pr/[0-9]*`, `pr/*/[0-9]*`, `backup`, `backup/*` and `backup-*` are local-only too.
    pub builtin_local_only: bool,
    /// What the git hooks do with a new branch that breaks the rule.
    pub on_create: OnCreate,
    /// Globs of paths that an agent may not edit, read as in `.gitignore`.
    pub protect: Vec<String>,
    /// A regex for any other `{part}`, or in place of a built-in one.
    pub parts: BTreeMap<String, String>,
    /// More words that a suggestion turns into a type, such as `story = "feat"`.
    pub aliases: BTreeMap<String, String>,
}

/// What the git hooks do with a new branch that breaks the rule.
#[derive(Clone, Copy, Debug, Deserialize, serde::Serialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum OnCreate {
    /// Refuse it. Only warn if a checkout starts at another commit, git is in the middle of its work, or an app is making a worktree.
    Auto,
    /// Refuse no checkout, and rename the checked-out branch when its first push would be refused.
    Rename,
    /// Refuse it, an app's worktree too. Only warn if a checkout starts at another commit, or git is in the middle of its work.
    Refuse,
}

impl Default for RuleFile {
    fn default() -> Self {
        Self {
            formats: vec![TYPE_AND_SLUG.into()],
            types: ["feat", "fix", "chore", "docs"].map(String::from).into(),
            slug: KEBAB_CASE.into(),
            max_length: None,
            allow: Vec::new(),
            builtin_allow: true,
            local_only: Vec::new(),
            builtin_local_only: true,
            on_create: OnCreate::Auto,
            protect: Vec::new(),
            parts: BTreeMap::new(),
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

impl RuleFile {
    /// The JSON schema of the file.
    pub fn schema() -> serde_json::Value {
        schemars::schema_for!(Self).into()
    }

    /// Reads a file. `origin` names it in errors.
    pub(super) fn parse(bytes: &[u8], origin: &str) -> Result<Self, BrokenRule> {
        if bytes.len() > SIZE_LIMIT {
            let cause = "the file is over the limit of 1 MB";
            return Err(BrokenRule::whole(origin, cause));
        }
        let Ok(text) = str::from_utf8(bytes) else {
            return Err(BrokenRule::whole(origin, "the file is not UTF-8 text"));
        };
        let text = without_bom(text);
        let broken = |error: toml::de::Error| BrokenRule {
            origin: origin.into(),
            line: error.span().map(|span| line_at(text, span.start)),
            cause: unknown_key(&error).unwrap_or_else(|| error.message().into()),
        };
        toml::from_str(text).map_err(broken)
    }

    /// The regex that the file gives a part, in place of any that is built in.
    pub(crate) fn own_regex(&self, part: &str) -> Option<&String> {
        if part == SLUG {
            return Some(&self.slug).filter(|slug| *slug != KEBAB_CASE);
        }
        self.parts.get(part)
    }

    /// The regex of every part that a format may have.
    pub(super) fn part_regexes(&self) -> BTreeMap<String, String> {
        let built_in = BUILT_IN_PARTS.map(|(part, regex, _)| (part.into(), regex.into()));
        let mut regexes = BTreeMap::from(built_in);
        regexes.extend(self.parts.clone());
        let types = Vec::from_iter(self.types.iter().map(|kind| regex_syntax::escape(kind)));
        regexes.insert(TYPE.into(), types.join("|"));
        regexes.insert(SLUG.into(), self.slug.clone());
        regexes
    }
}

pub(super) fn line_at(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    before.filter(|&byte| byte == b'\n').count() + 1
}

/// If an error is about an unknown key, says so with the nearest key in place of a list of all.
fn unknown_key(error: &toml::de::Error) -> Option<String> {
    let (key, _) = error
        .message()
        .strip_prefix("unknown field `")?
        .split_once('`')?;
    let nearest = nearest(key, RuleFile::schema()["properties"].as_object()?.keys())?;
    Some(format!("unknown key `{key}`; the nearest is `{nearest}`"))
}

/// The valid word that is most like `word`.
pub(super) fn nearest<'a>(word: &str, valid: impl Iterator<Item = &'a String>) -> Option<String> {
    let likeness = |valid: &str| strsim::jaro_winkler(valid, word);
    valid
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .cloned()
}
