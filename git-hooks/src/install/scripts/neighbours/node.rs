//! Knowing a project that uses husky or vite-plus. Both set `core.hooksPath` at every install of its
//! packages, which hides scripts in `.git/hooks`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::files;
use branchrule_engine::repo::Repo;
use branchrule_engine::text::without_bom;
use serde_json::Value;

/// Whether the worktree at `top` has husky's folder, or a manifest that installs or runs it.
pub(crate) fn uses_husky(top: &Path) -> Result<bool> {
    Ok(top.join(".husky").is_dir() || names_husky(&manifest(top)?))
}

/// If vite-plus runs a worktree's hooks, the file for the project's own `pre-push`.
///
/// vite-plus skips its set-up where `core.hooksPath` names another folder, so under forwarders a new
/// worktree would never get the team's hooks.
pub(crate) fn vite_plus_pre_push(repo: &Repo) -> Result<Option<PathBuf>> {
    let Some(top) = repo.work_dir() else {
        return Ok(None);
    };
    let set_up = repo.hooks_path()?.filter(|folder| folder.ends_with("_"));
    let folder = set_up.map_or(top.join(".vite-hooks"), |folder| folder.with_file_name(""));
    let manifest = manifest(top)?;
    let is_used = (folder.ends_with(".vite-hooks") && folder.is_dir())
        || runs(&manifest, "vp config")
        || runs(&manifest, "vp hooks");
    Ok(is_used.then(|| folder.join("pre-push")))
}

fn manifest(top: &Path) -> Result<Value> {
    let text = files::read_regular(&top.join("package.json"))?;
    Ok(parse(&String::from_utf8_lossy(&text)))
}

/// npm installs nothing from a manifest that does not parse.
fn parse(manifest: &str) -> Value {
    serde_json::from_str(without_bom(manifest)).unwrap_or_default()
}

fn names_husky(manifest: &Value) -> bool {
    let lists = ["dependencies", "devDependencies", "optionalDependencies"];
    lists.iter().any(|list| !manifest[list]["husky"].is_null()) || runs(manifest, "husky")
}

/// Whether an install of the packages runs a command that starts with these words.
fn runs(manifest: &Value, words: &str) -> bool {
    ["prepare", "postinstall"].iter().any(|script| {
        let line = manifest["scripts"][script].as_str().unwrap_or_default();
        format!(" {line} ").contains(&format!(" {words} "))
    })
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
            assert_eq!(names_husky(&parse(manifest)), expected, "{manifest}");
        }
    }
}
