//! What a deleted branch had in a file, in the form that the journal keeps for `--undo`.

use gix::bstr::{BString, ByteSlice, ByteVec};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::name::BranchName;

/// One part of a file that was taken out with a branch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) file: StoredBytes,
    pub(crate) part: RecordPart,
}

/// The parts that were taken out of one file, each with the deleted branch that was the reason.
pub(crate) type TakenOut = Vec<(BranchName, RecordPart)>;

/// `position` is where a part stood among the file's sections, the section's lines or the file's lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum RecordPart {
    /// A whole section of a config file.
    Section { position: usize, text: StoredBytes },
    /// One line of a config file, after its section's header.
    Entry {
        position: usize,
        text: StoredBytes,
        /// The value that the key was given instead.
        replacement: Option<BranchName>,
    },
    /// A branch in git-machete's layout.
    Machete(MacheteBranch),
    /// The branch's whole reflog.
    Reflog { text: StoredBytes },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MacheteBranch {
    pub(crate) position: usize,
    /// The name and its annotation.
    pub(crate) text: StoredBytes,
    /// One level of indentation, which the file may no longer show.
    pub(crate) indent: StoredBytes,
    pub(crate) parent: Option<BranchName>,
    pub(crate) children: Vec<BranchName>,
}

impl RecordPart {
    pub(crate) fn position(&self) -> usize {
        match self {
            Self::Section { position, .. } | Self::Entry { position, .. } => *position,
            Self::Machete(branch) => branch.position,
            Self::Reflog { .. } => 0,
        }
    }
}

/// Text from a file, which need not be UTF-8 as JSON must.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StoredBytes(pub(crate) BString);

impl Serialize for StoredBytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0.escape_bytes())
    }
}

impl<'de> Deserialize<'de> for StoredBytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Ok(Self(Vec::unescape_bytes(text).into()))
    }
}
