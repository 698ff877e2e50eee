//! Knowing a project that uses husky.
//!
//! husky sets `core.hooksPath` at every `npm install`, which would hide scripts in `.git/hooks`.

use std::path::Path;

use anyhow::Result;
use branchrule_engine::files;
use branchrule_engine::text::without_bom;
use serde_json::Value;

/// Whether the worktree at `top` has husky's folder, or a manifest that installs or runs it.
pub(crate) fn is_used(top: &Path) -> Result<bool> {
    let manifest = top.join("package.json");
    if top.join(".husky").is_dir() {
        return Ok(true);
    }
    // It came with the clone, and may be a folder or a link to a device.
    if !manifest.is_file() {
        return Ok(false);
    }
    let manifest = files::read(&manifest)?.unwrap_or_default();
    Ok(is_named_in(&String::from_utf8_lossy(&manifest)))
}

fn is_named_in(manifest: &str) -> bool {
    // npm installs nothing from a manifest that does not parse.
    let Ok(manifest) = serde_json::from_str::<Value>(without_bom(manifest)) else {
        return false;
    };
    let is_a_dependency = ["dependencies", "devDependencies", "optionalDependencies"]
        .iter()
        .any(|list| !manifest[list]["husky"].is_null());
    let prepare = manifest["scripts"]["prepare"].as_str().unwrap_or_default();
    is_a_dependency || prepare.split_whitespace().any(|word| word == "husky")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_husky_itself_counts() {
        for (manifest, expected) in [
            (r#"{"devDependencies": {"husky": "^9"}}"#, true),
            ("\u{feff}{\"dependencies\": {\"husky\": \"9\"}}\r\n", true),
            (r#"{"scripts": {"prepare": "npx husky || true"}}"#, true),
            (r#"{"name": "husky", "keywords": ["husky"]}"#, false),
            (r#"{"dependencies": {"husky-rescue": "1"}}"#, false),
            (r#"{"scripts": {"prepare": "husky-rescue"}}"#, false),
            (r#"["husky"]"#, false),
            (r#"{"husky"#, false),
        ] {
            assert_eq!(is_named_in(manifest), expected, "{manifest}");
        }
    }
}
