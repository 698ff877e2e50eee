//! A section's command: one line of `sh`, put together from the pieces beside this file.
//!
//! If it fails, git updates no ref, so it finds the program itself and passes on only a refusal.
//! git starts it some twenty times for each commit of a rebase, so it first rules out, with builtins
//! alone, the calls in which no name is at stake.

use anyhow::Result;
use branchrule_engine::platform::INSTALL_FOLDERS;
use gix::bstr::ByteSlice;

use crate::hook::Hook;
use crate::install::settings::{HookSettings, REFUSED};

/// How the command of earlier releases starts. It ran a file beside their scripts before a push.
pub(super) const RELEASED_START: &[u8] =
    br#"s="$(git rev-parse --git-common-dir)/hooks/branchrule/"#;

/// It makes a comment of the arguments that git appends. And dulwich, which rewrites the whole config,
/// keeps the quotes only around a value with a `#`: without them git would cut it at the first `;`.
const END: &str = "# Written by branchrule";

pub(super) fn for_hook(hook: Hook, settings: &HookSettings) -> Result<Vec<u8>> {
    let start = include_str!("start.sh");
    let script = match hook {
        Hook::ReferenceTransaction => [include_str!("create.sh"), start].concat(),
        _ => [include_str!("push.sh"), start, include_str!("missing.sh")].concat(),
    };
    let mut lines = Vec::from_iter(script.lines().map(str::trim));
    lines.retain(|line| !line.starts_with('#'));
    let code = format!(" ; {} {END}", lines.join(" "))
        .replace("@FOLDERS@", &INSTALL_FOLDERS.join(":"))
        .replace("@HOOK@", hook.name())
        .replace("@NULL@", &"0".repeat(16))
        .replace("@REFUSED@", &REFUSED.to_string());
    Ok([settings.line()?.trim_end(), code.as_bytes()].concat())
}
