//! The hooks of git-lfs and git-annex, neither of which installs one where it finds one of ours.

use anyhow::{Context, Result};
use branchrule_engine::changes::Changes;
use branchrule_engine::changes::Visibility::Shown;
use branchrule_engine::finding::Finding;
use branchrule_engine::repo::{Git, Repo};
use branchrule_engine::{files, platform};
use gix::bstr::ByteSlice;

use crate::install::scripts::git_hook::GitHook;
use crate::install::scripts::layout::{FolderRole, HooksFolder};
use crate::install::scripts::occupant::{Occupant, has_code};

/// git-annex knows this for a hook of its own.
const ANNEX_HOOK: &str =
    "#!/bin/sh\n# automatically configured by git-annex\ngit annex smudge --update\n";

/// Plans the hooks that the two would have written, wherever the changes leave their place free.
pub(crate) fn plan(repo: &Repo, folder: &HooksFolder, changes: &mut Changes) -> Result<()> {
    let mut lacking = vec![GitHook::PRE_PUSH];
    lacking.extend(GitHook::FOR_LFS_LOCKS);
    lacking.retain(|hook| !changes.leaves(&folder.hook(*hook)));
    if !lacking.is_empty()
        && uses_lfs(repo)?
        && let Err(error) = plan_lfs_hooks(&lacking, folder, changes)
    {
        changes.add_note(format!(
            "git-lfs did not supply its hooks ({error:#}). To see them: git lfs update --manual"
        ));
    }
    for hook in [GitHook::POST_CHECKOUT, GitHook::POST_MERGE] {
        let path = folder.hook(hook);
        if repo.config("annex.uuid").is_some()
            && Occupant::of(&path)?.is_ours()
            && !changes.leaves(&path)
        {
            changes.write_program(path, ANNEX_HOOK, Shown);
        }
    }
    Ok(())
}

/// If the repository has lockable files, the hooks in a folder that ought to run git-lfs and do not.
pub(crate) fn about_locks(
    repo: &Repo,
    folder: &HooksFolder,
    install: &str,
) -> Result<Vec<Finding>> {
    let mut lacking = Vec::new();
    // Forwarders run git-lfs themselves.
    if folder.role == FolderRole::Forwarders || !uses_lfs(repo)? {
        return Ok(lacking);
    }
    for hook in GitHook::FOR_LFS_LOCKS {
        let path = folder.hook(hook);
        let runs_lfs = has_code(&path, format!("lfs {}", hook.name()).as_bytes())?
            || Occupant::of(&path)? == Occupant::Lefthook;
        if !runs_lfs {
            let line = format!("add this line to it: git lfs {} \"$@\"", hook.name());
            let fix = if path.exists() { &line } else { install };
            let text = format!(
                "lockable files stay writable until {} runs git-lfs",
                path.display()
            );
            lacking.push(Finding::note("Git LFS", text, fix));
        }
    }
    let search = repo.git(["-c", "core.fsmonitor=false"]).args([
        "grep",
        "-qw",
        "--untracked",
        "lockable",
        "--",
        "*.gitattributes",
    ]);
    if !lacking.is_empty() && search.bytes_if_found()?.is_none() {
        lacking.clear();
    }
    Ok(lacking)
}

fn uses_lfs(repo: &Repo) -> Result<bool> {
    let Some(top) = repo.work_dir() else {
        return Ok(false);
    };
    // As for git, a link in this file's place does not count.
    let file = top.join(".gitattributes");
    let mut attributes = Vec::new();
    if !file.is_symlink() {
        attributes = files::read_regular(&file)?;
    }
    let is_used = repo.common_dir().join("lfs").is_dir()
        || repo.config("lfs.storage").is_some()
        || attributes
            .lines()
            .any(|line| !line.starts_with(b"#") && line.fields().any(|word| word == b"filter=lfs"));
    Ok(is_used && platform::find_program("git-lfs").is_some())
}

/// git-lfs writes them in a throwaway repository, so that it later knows them for its own.
fn plan_lfs_hooks(hooks: &[GitHook], folder: &HooksFolder, changes: &mut Changes) -> Result<()> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let git_dir = scratch.path().join(".git");
    for args in [&["init", "--template="][..], &["lfs", "update"]] {
        Git::new(["-c", "core.hooksPath=."])
            .args(args)
            .inside(scratch.path())
            .env("GIT_DIR", &git_dir)
            .env("GIT_WORK_TREE", scratch.path())
            .bytes()?;
    }
    for hook in hooks {
        let content = files::read(&scratch.path().join(hook.name()))?;
        changes.write_program(folder.hook(*hook), content.context("it wrote none")?, Shown);
    }
    Ok(())
}
