//! What `--undo` needs of pruned branches. None of it is a ref, so `git push --mirror` publishes
//! none of it, and none lies among git's objects, so `git gc` takes none of it.
//!
//! A branch's reflog goes into the journal. Its commits go into a pack in a folder beside that.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gix::ObjectId;
use gix::bstr::ByteSlice;

use super::state;
use super::transaction::RefTransaction;
use crate::files;
use crate::name::RefName;
use crate::rename::observe::unmerged::range;
use crate::rename::observe::whole::lasting_tips;
use crate::rename::plan::batch::Deletion;
use crate::rename::plan::record::{Record, RecordPart, StoredBytes};
use crate::repo::{Git, Repo, reflog};
use crate::text::short_hash;

/// The folder of the refs in which release 0.2.0 kept pruned branches.
const RELEASED_BACKUPS: &str = "refs/branchrule/pruned/";

/// Adds the reflog of a local branch that is about to be deleted to its records.
pub(super) fn record_reflog(repo: &Repo, deletion: &mut Deletion) -> Result<()> {
    if deletion.local.is_some()
        && recorded_reflog(deletion).is_none()
        && let Some(log) = read_reflog(repo, &RefName::local(&deletion.branch))?
    {
        deletion.records.push(Record {
            file: StoredBytes("logs".into()),
            part: RecordPart::Reflog {
                text: StoredBytes(log.into()),
            },
        });
    }
    Ok(())
}

/// The reflog that a branch had when it was deleted, less the entries whose commits are gone.
pub(super) fn saved_reflog(repo: &Repo, deletion: &Deletion) -> Result<Option<Vec<u8>>> {
    let mut saved = recorded_reflog(deletion).map(<[u8]>::to_vec);
    if let (None, Some(tip)) = (&saved, deletion.local) {
        let backup = released_ref(&RefName::local(&deletion.branch), tip.0)?;
        saved = read_reflog(repo, &backup)?;
    }
    let is_whole = |entry: &&[u8]| commits_in(entry).all(|id| repo.objects().has_object(id));
    Ok(saved.map(|log| gix::bstr::concat(log.lines_with_terminator().filter(is_whole))))
}

/// Packs into `folder` all that the branches and their reflogs have, and the default branch lacks.
pub(super) fn save_commits(repo: &Repo, deletions: &[Deletion], folder: &Path) -> Result<()> {
    let mut commits: BTreeSet<_> = deletions.iter().flat_map(Deletion::tips).collect();
    if commits.is_empty() {
        return Ok(());
    }
    state::make_folder(repo, folder)?;
    let lasting = lasting_tips(repo)?;
    let pack = |git: Git, commits: &BTreeSet<ObjectId>| {
        // What an earlier try has packed may have been collected since.
        let present = commits.iter().filter(|id| repo.objects().has_object(id));
        let git = git.args(["--revs", "--quiet", "--non-empty", "--delta-base-offset"]);
        let git = git.args([folder.join("pack")]);
        let packed = git.input(range(present, &lasting)).bytes();
        packed.context("cannot keep the commits of the branches to be deleted")
    };
    let mut git = repo.git(["pack-objects"]).offline();
    if repo.is_partial_clone() {
        // git fetches the files that the branches lack, while the remote still has them. What only
        // a reflog has may be beyond reach, and stays among the fetched objects.
        pack(repo.git(["pack-objects"]), &commits)?;
        git = git.args(["--exclude-promisor-objects"]);
    }
    for deletion in deletions {
        commits.extend(commits_in(recorded_reflog(deletion).unwrap_or_default()));
    }
    pack(git, &commits)?;
    Ok(())
}

/// Gives the objects in `folder` back to the repository. No ref changes.
pub(super) fn load_commits(repo: &Repo, folder: &Path) -> Result<()> {
    let packs = repo.objects().objects.store_ref().path().join("pack");
    let packs = repo.objects().current_dir().join(packs);
    for file in pack_files(folder)? {
        let target = packs.join(file.file_name().unwrap_or_default());
        if !target.exists() {
            let staged = files::Staged::copy(&file, &target)?;
            state::share(repo, staged.temporary())?;
            staged.commit()?;
        }
    }
    Ok(())
}

/// Fails unless the repository and `folder` have these commits and all their history between them.
/// Nothing in the repository changes. Files need no check, since both keep them with their commits.
pub(super) fn check_whole(repo: &Repo, folder: &Path, tips: &[ObjectId]) -> Result<()> {
    // git finds packs only in a folder called `pack`.
    let borrowed = tempfile::tempdir().context("cannot make a temporary folder")?;
    let packs = borrowed.path().join("pack");
    fs::create_dir(&packs)?;
    for file in pack_files(folder)? {
        let copied = fs::copy(&file, packs.join(file.file_name().unwrap_or_default()));
        copied.with_context(|| format!("cannot copy {} to {}", file.display(), packs.display()))?;
    }
    let git = repo.git(["rev-list", "--quiet", "--stdin", "--not", "--all"]);
    let git = git.env("GIT_ALTERNATE_OBJECT_DIRECTORIES", borrowed.path());
    git.offline().input(range(tips, &[])).bytes()?;
    Ok(())
}

/// Each pack, followed by its index. git sees a pack once that is there.
fn pack_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in files::sorted_entries(folder)? {
        if path.extension().is_some_and(|extension| extension == "idx") {
            found.extend([path.with_extension("pack"), path]);
        }
    }
    Ok(found)
}

pub(super) fn remove_commits(folder: &Path) -> Result<()> {
    if folder.is_dir() {
        fs::remove_dir_all(folder)
            .with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(())
}

/// The refs in which release 0.2.0 would have kept these branches.
pub(super) fn released_refs(deletions: &[Deletion]) -> Result<Vec<RefName>> {
    let mut refs = Vec::new();
    for deletion in deletions {
        let branch = &deletion.branch;
        if let Some(tip) = deletion.local {
            refs.push(released_ref(&RefName::local(branch), tip.0)?);
        }
        if let Some((remote, tip)) = &deletion.remote {
            refs.push(released_ref(&RefName::tracking(remote, branch), tip.0)?);
        }
    }
    Ok(refs)
}

pub(super) fn remove_released_refs(repo: &Repo, deletions: &[Deletion]) -> Result<()> {
    RefTransaction::delete_existing(repo, released_refs(deletions)?)
}

fn released_ref(original: &RefName, tip: ObjectId) -> Result<RefName> {
    let hash = short_hash(original, 12)?;
    Ok(RefName::new(RELEASED_BACKUPS).join(format!("{tip}-{hash}")))
}

fn read_reflog(repo: &Repo, name: &RefName) -> Result<Option<Vec<u8>>> {
    let path = reflog::path(repo, name);
    // The logs of deleted branches below this name may have left a folder.
    if path.is_dir() {
        return Ok(None);
    }
    files::read(&path)
}

fn recorded_reflog(deletion: &Deletion) -> Option<&[u8]> {
    let mut parts = deletion.records.iter().map(|record| &record.part);
    parts.find_map(|part| match part {
        RecordPart::Reflog { text } => Some(text.0.as_slice()),
        _ => None,
    })
}

/// The commits that reflog entries name.
fn commits_in(log: &[u8]) -> impl Iterator<Item = ObjectId> {
    let entries = gix::refs::file::log::iter::forward(log).flatten();
    let ids = entries.flat_map(|entry| [entry.previous_oid(), entry.new_oid()]);
    ids.filter(|id| !id.is_null())
}
