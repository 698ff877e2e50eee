//! Putting a script together from the `.sh` pieces beside this file.
//!
//! git starts a hook up to 21 times for one commit of a rebase, and reading 2 kB of script costs a
//! tenth of each start. So a script only rules out the calls that plainly do not matter, and leaves
//! the rest to `ask.sh`, without which it still runs the user's own hooks. Its comments are here.
//!
//! - It never ends early with success, since lines may follow ours, and they get the input too.
//! - Its variables start with `br_`, so that none of the user's exported ones is changed.
//! - It reads a long input in one piece, since adding line after line would take quadratic time.
//! - Where `sh` is bash, an exported `SHELLOPTS` sets its options, and turning one off turns it off
//!   for the user's hook too. So it works under `errexit` and `pipefail`, and turns off only
//!   `allexport`, which would put a long input in the environment, and `nounset`, under which an old
//!   bash fails on `"$@"`.
//! - On Windows, pre-commit starts a hook by a path with a backslash in it.

use branchrule_engine::platform::INSTALL_FOLDERS;

use crate::install::scripts::git_hook::GitHook;
use crate::install::scripts::layout::{
    ASK, CACHE, CACHED_ANSWER, DISPLACED, EARLIER, FolderRole, INCLUDE, REPLACED,
};
use crate::install::settings::{HookSettings, REFUSED};

const START: &str = include_str!("start.sh");
const INPUT: &str = include_str!("input.sh");

/// The script for a hook, from below its settings to above its last line.
pub(super) fn for_hook(hook: GitHook, role: FolderRole, settings: &HookSettings) -> String {
    let name = hook.name();
    let mut text = format!("{START}br_earlier=$br_hooks.{EARLIER}/{name}\n");
    let mut others = String::from("\"$br_earlier\"");
    if role == FolderRole::Forwarders {
        text += include_str!("hidden.sh");
        others += &format!(" \"$br_hidden/{name}\"");
    } else if lfs(hook).is_some() {
        text += "br_git=$br_hooks/..\n";
    }
    let mut run = "";
    if hook.has_input() {
        text += INPUT;
        run = "br_run ";
    }
    text += &questions(hook, settings.push_only);

    // On Windows, `ln -s` makes a copy.
    let link = if cfg!(unix) { "br_ask link; " } else { "" };
    text += "# The hook that git would run without ours.\n";
    text +=
        &format!("[ ! -x \"$br_earlier\" ] || {{ {link}{run}\"$br_earlier\" \"$@\"; }} || exit\n");
    if role == FolderRole::Forwarders {
        text += &format!(
            "[ ! -x \"$br_hidden/{name}\" ] || {run}\"$br_hidden/{name}\" \"$@\" || exit\n"
        );
    }
    if let Some(lfs) = lfs(hook) {
        text += &lfs.replace("@NAME@", name).replace("@OTHERS@", &others);
    }
    // Only the global template has this script, which a clone gives up as soon as it has run.
    if (hook, role) == (GitHook::POST_CHECKOUT, FolderRole::Own) {
        text += include_str!("annex.sh");
        text += "br_ask cloned \"$@\"\n";
    }
    if hook.has_input() {
        text += include_str!("input-again.sh");
    }
    with_names(&text)
}

/// The file that scripts read when a call might matter.
pub(crate) fn ask() -> String {
    let mut folders = Vec::new();
    for folder in INSTALL_FOLDERS {
        folders.push(format!("\\\n  \"{folder}/branchrule\""));
    }
    with_names(include_str!("ask.sh")).replace("@FOLDERS@", &folders.join(" "))
}

fn with_names(text: &str) -> String {
    text.replace("@ASK@", ASK)
        .replace("@ANSWER@", CACHED_ANSWER)
        .replace("@CACHE@", CACHE)
        .replace("@DISPLACED@", DISPLACED)
        .replace("@EARLIER@", EARLIER)
        .replace("@INCLUDE@", INCLUDE)
        .replace("@REFUSED@", &REFUSED.to_string())
        .replace("@REPLACED@", REPLACED)
}

/// The lines that have names judged, and that notice when lefthook has displaced another script.
fn questions(hook: GitHook, push_only: bool) -> String {
    let restore = |other: GitHook| {
        let name = other.name();
        format!("[ ! -f \"$br_hooks/{name}.{DISPLACED}\" ] || br_ask restore\n")
    };
    let ask = format!("br_read\nbr_ask {} \"$@\"\n", hook.name());
    match (hook, push_only) {
        (GitHook::TRANSACTION, false) => include_str!("transaction.sh").into(),
        (GitHook::PRE_PUSH, false) => restore(GitHook::TRANSACTION) + &ask,
        (GitHook::PRE_PUSH | GitHook::PRE_RECEIVE, _) => ask,
        // Only a forwarder has this hook, and lefthook may have displaced any other forwarder.
        (GitHook::POST_COMMIT, _) => include_str!("displaced.sh").into(),
        (GitHook::POST_INDEX_CHANGE, true) => restore(GitHook::PRE_PUSH),
        _ => String::new(),
    }
}

/// The lines that stand in for git-lfs's own hook, unless another one has a line that runs it.
fn lfs(hook: GitHook) -> Option<&'static str> {
    if hook == GitHook::PRE_PUSH {
        return Some(include_str!("lfs-push.sh"));
    }
    GitHook::FOR_LFS_LOCKS
        .contains(&hook)
        .then_some(include_str!("lfs.sh"))
}
