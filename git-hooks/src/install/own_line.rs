//! A line of the user's own that calls `branchrule git-hook`, in a hook or in a hook manager's file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::repo::Repo;
use branchrule_engine::{files, platform};
use gix::bstr::ByteSlice;

use crate::hook::Hook;

/// Whether the hook that git runs leads to such a line.
pub(super) fn calls_us(repo: &Repo, hook: Hook) -> Result<bool> {
    if is_in_config(repo, hook) {
        return Ok(true);
    }
    let folder = repo
        .hooks_path()?
        .unwrap_or(repo.common_dir().join("hooks"));
    let file = folder.join(hook.name());
    if !platform::is_executable(&file) {
        return Ok(false);
    }
    let mut managed = Vec::new();
    // husky and vite-plus run the user's hooks, which lie one folder above their own.
    if folder.ends_with("_") {
        managed.push(folder.with_file_name(hook.name()));
    }
    if has_line_with(&file, b"call_lefthook")? {
        managed.extend(lefthook_configs(repo));
    }
    for file in managed {
        if is_in(&file, hook)? {
            return Ok(true);
        }
    }
    // The id is that of our manifest for pre-commit, which is for pushes.
    let pre_commits = repo
        .work_dir()
        .unwrap_or(&folder)
        .join(".pre-commit-config.yaml");
    Ok(has_line_with(&file, b"branchrule git-hook ")?
        || (has_line_with(&file, b"--hook-type=pre-push")?
            && has_line_with(&pre_commits, b"id: branchrule")?))
}

/// Whether a `hook.*` section of the user's has it for a command.
fn is_in_config(repo: &Repo, hook: Hook) -> bool {
    let config = repo.objects().config_snapshot();
    let mut sections = config.sections_by_name("hook").into_iter().flatten();
    sections.any(|section| {
        let command = section.value("command").unwrap_or_default();
        section.values("event").contains(&hook.name().into())
            && words_of(&command).contains_str(format!("branchrule git-hook {hook}"))
    })
}

/// A line of shell without its quotes, and with one space after each word.
fn words_of(line: &[u8]) -> Vec<u8> {
    let unquoted = line.replace("\"", "").replace("'", "");
    unquoted
        .fields()
        .flat_map(|word| [word, b" "].concat())
        .collect()
}

/// Whether a file has such a line for a hook.
pub(super) fn is_in(file: &Path, hook: Hook) -> Result<bool> {
    has_line_with(file, format!("branchrule git-hook {hook}").as_bytes())
}

/// Whether a line of a file that is no comment has this text.
pub(super) fn has_line_with(file: &Path, text: &[u8]) -> Result<bool> {
    let content = files::read_regular(file)?;
    let mut code = content
        .lines()
        .filter(|line| !line.trim().starts_with(b"#"));
    Ok(code.any(|line| words_of(line).contains_str(text)))
}

/// The config files for lefthook that a worktree has.
pub(super) fn lefthook_configs(repo: &Repo) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for name in [
        "lefthook",
        ".lefthook",
        ".config/lefthook",
        "lefthook-local",
    ] {
        for extension in ["yml", "yaml", "toml", "json"] {
            found.extend(
                repo.work_dir()
                    .map(|top| top.join(format!("{name}.{extension}"))),
            );
        }
    }
    found.retain(|file| file.exists());
    found
}
