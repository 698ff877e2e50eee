//! What differs between two installs. Each script and each section starts with it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::platform;
use branchrule_engine::repo::Scope;

use super::program;

/// The status by which the program tells a script or a section to stop git. A program that crashes
/// or cannot start ends with 1, 2, 101, or 126 and above.
pub const REFUSED: u8 = 93;

/// How an install was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HookSettings {
    /// Where to look for the program first.
    pub(crate) program: PathBuf,
    /// Whose install it is.
    pub scope: Scope,
    /// Whether it leaves `reference-transaction` out.
    pub push_only: bool,
}

impl HookSettings {
    /// Those of an install that this program makes.
    pub fn new(scope: Scope, push_only: bool) -> Result<Self> {
        let program = program::path_to_record()?;
        Ok(Self {
            program,
            scope,
            push_only,
        })
    }

    /// The shell's assignments for them.
    pub(super) fn line(&self) -> Result<Vec<u8>> {
        let flag = |is_set: bool| if is_set { "yes" } else { "" };
        let mut line = b"br_program=".to_vec();
        line.extend(quote(&self.program)?);
        line.extend(format!(" br_global={}", flag(self.scope == Scope::Global)).bytes());
        line.extend(format!(" br_push_only={}\n", flag(self.push_only)).bytes());
        Ok(line)
    }

    /// Reads the assignments at the start of some text.
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let mut words = shlex::bytes::Shlex::new(text);
        let mut value = |name: &str| Some(words.next()?.strip_prefix(name.as_bytes())?.to_vec());
        let program = platform::os_string(value("br_program=")?).into();
        let scope = if value("br_global=")?.is_empty() {
            Scope::Repository
        } else {
            Scope::Global
        };
        Some(Self {
            program,
            scope,
            push_only: !value("br_push_only=")?.is_empty(),
        })
    }
}

/// A path as one word of `sh`.
pub(crate) fn quote(path: &Path) -> Result<Vec<u8>> {
    let bytes = gix::bstr::BStr::new(path.as_os_str().as_encoded_bytes());
    let bytes = gix::path::to_unix_separators_on_windows(bytes);
    Ok(shlex::bytes::try_quote(&bytes)?.into_owned())
}
