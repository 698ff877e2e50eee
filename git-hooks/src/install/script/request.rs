//! What a script can ask of the program.

use crate::hook::Hook;

/// The word that a script gives to `branchrule git-hook`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// Answer this hook.
    Hook(Hook),
    /// Answer `pre-push`, unless git is about to run ours anyway.
    Backstop,
    /// Refuse, to show that the program was found.
    Probe,
}

impl Request {
    /// The request that a word stands for.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "backstop" => Some(Self::Backstop),
            "probe" => Some(Self::Probe),
            hook => Hook::named(hook).map(Self::Hook),
        }
    }
}
