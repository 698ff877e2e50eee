//! What a suggestion may draw on.

use gix::bstr::{BString, ByteSlice};

/// The keys of git's config that hold the user's handle, best first. `user.name` is a full name.
const USER_KEYS: &[&str] = &[
    "github.user",
    "github.username",
    "gitlab.user",
    "user.username",
];

/// All that a suggestion may draw on. It puts nothing else into a name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence<'a> {
    /// A branch's name, or a few words about the work.
    pub text: &'a str,
    /// The messages of the branch's own commits, oldest first.
    pub messages: &'a [&'a str],
    /// The answer of [`configured_user`].
    pub user: Option<&'a str>,
    /// The address of whoever began the branch, if that is someone else.
    pub other_author: Option<&'a str>,
    /// What the agent that did the work would call it.
    pub proposal: Option<&'a Proposal>,
}

/// An agent's name for its own work, as in `Branch: fix/login-timeout`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    /// The type, which outranks all other evidence. A word that names no type is passed over.
    pub kind: String,
    /// The words for the slug, if the branch's own say nothing. They supply no other part.
    pub slug: Option<String>,
}

impl<'a> Evidence<'a> {
    pub(super) fn subjects(&self) -> Vec<&'a str> {
        let subjects = self.messages.iter().map(|message| message.lines().next());
        subjects.map(Option::unwrap_or_default).collect()
    }
}

/// The user's handle, given a way to read git's config.
pub fn configured_user(config: impl Fn(&str) -> Option<BString>) -> Option<String> {
    let mut values = USER_KEYS.iter().filter_map(|key| config(key));
    let value = values.find(|value| !value.is_empty())?;
    Some(value.to_str_lossy().into())
}
