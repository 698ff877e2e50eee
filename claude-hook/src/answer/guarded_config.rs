//! The settings in git's config on which the rule and the git hooks depend.

use branchrule_engine::bstr::{BString, ByteSlice};
use branchrule_engine::repo;

/// The git hooks that refuse a name.
pub(super) const HOOKS: &[&str] = &["pre-push", "reference-transaction", "pre-receive"];

/// The folder in `.git` of an install through `core.hooksPath`.
pub(super) const FORWARDERS: &str = "branchrule-hooks";

/// Whether a key or section, in lower case, says where the rule applies.
pub(super) fn switches_the_rule(key: &str) -> bool {
    key.split('.').next() == Some("branchrule")
}

/// Whether a key or section, in lower case, can keep the git hooks from running.
pub(super) fn switches_git_hooks(key: &str) -> bool {
    key == "core.hookspath"
        || key.starts_with("hook.branchrule")
        || HOOKS
            .iter()
            .any(|hook| key == format!("hook.{hook}.enabled"))
}

/// Whether a key or section, in lower case, is one through which `install` has git load its files.
pub(super) fn may_load_git_hooks(key: &str) -> bool {
    key.starts_with("include") || key == "init" || key == "init.templatedir"
}

/// The settings in a config file that say whether the rule applies, and whether its hooks run.
pub(super) fn settings_at_stake(config: &str) -> Vec<(String, Vec<BString>)> {
    // git itself stops at a file that does not parse, so such a file sets nothing.
    let mut settings = repo::settings_in(config).unwrap_or_default();
    settings.retain(|(key, values)| {
        switches_the_rule(key)
            || switches_git_hooks(key)
            || (may_load_git_hooks(key) && values.iter().any(is_installed_file))
    });
    settings
}

fn is_installed_file(path: &BString) -> bool {
    path.split(|byte| b"/\\".contains(byte))
        .any(|part| part == b"branchrule" || part.as_bstr() == FORWARDERS)
}
