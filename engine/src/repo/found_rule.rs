//! A rule that was read from a file, or the default.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::platform;
use crate::protect::ProtectPatterns;
use crate::rule::{BrokenRule, Rule, SIZE_LIMIT};

/// The rule in force, and where it came from.
pub struct FoundRule {
    /// The rule, unless its file is broken.
    pub rule: Result<Rule, BrokenRule>,
    /// What the file protects, even if it is broken. `None` if it could not be read at all.
    pub protect: Option<ProtectPatterns>,
    /// For a reader: a path, `REF:FILE`, or words for the default.
    pub origin: String,
    /// Whether it is the repository's own, and not the user's or the default.
    pub is_own: bool,
}

impl FoundRule {
    /// The rule outside a repository, or in one with no rule file.
    pub fn of_user() -> Self {
        // As git does, we pass over a home folder that is closed to us, as it may be under sudo.
        let path = user_rule_file().filter(|path| path.symlink_metadata().is_ok());
        match path.and_then(|path| Self::in_file(&path)) {
            Some(found) => Self {
                is_own: false,
                ..found
            },
            None => Self {
                rule: Ok(Rule::default()),
                protect: Some(ProtectPatterns::default()),
                origin: "the built-in default".into(),
                is_own: false,
            },
        }
    }

    /// The rule in a file, unless there is no such file.
    pub fn in_file(path: &Path) -> Option<Self> {
        if let Err(error) = path.symlink_metadata()
            && matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
        {
            return None;
        }
        let origin = path.display().to_string();
        Some(match read_up_to_the_limit(path) {
            Ok(bytes) => Self::from_bytes(&bytes, origin),
            Err(error) => Self::unreadable(&origin, error),
        })
    }

    pub(super) fn from_bytes(bytes: &[u8], origin: String) -> Self {
        let rule = Rule::parse(bytes, &origin);
        let protect = match &rule {
            Ok(rule) => Some(ProtectPatterns::new(&rule.file().protect)),
            Err(_) => ProtectPatterns::salvage(bytes),
        };
        Self {
            rule,
            protect,
            origin,
            is_own: true,
        }
    }

    pub(super) fn unreadable(origin: &str, cause: impl Display) -> Self {
        Self {
            rule: Err(BrokenRule::whole(origin, cause)),
            protect: None,
            origin: origin.into(),
            is_own: true,
        }
    }
}

/// The rule file for all of a user's repositories, unless there is no home folder.
pub fn user_rule_file() -> Option<PathBuf> {
    Some(platform::config_dir().ok()?.join("branchrule/config.toml"))
}

/// Reads one byte more than a rule file may have, which is enough to tell that it is too large.
fn read_up_to_the_limit(path: &Path) -> io::Result<Vec<u8>> {
    // A link that came with a clone could point to a pipe or a device, which would never end.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?
        .take(SIZE_LIMIT as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
