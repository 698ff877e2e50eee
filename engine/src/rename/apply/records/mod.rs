//! Everything outside the refs that names a branch: git's config, and other tools' files.
//!
//! [`files`] lists the files, and [`RecordFile::rewrite`] turns old content into new. Locking and
//! writing are left to the caller, who moves the refs in the same step.

mod changes;
mod config;
mod config_file;
mod machete;
mod refspecs;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub(crate) use self::changes::NameChanges;
use self::config_file::ConfigText;
use self::machete::MacheteLayout;
use crate::name::BranchName;
use crate::rename::plan::batch::Batch;
use crate::rename::plan::record::{Record, StoredBytes, TakenOut};
use crate::repo::{Repo, worktrees};
use crate::text::BYTE_ORDER_MARK;
use crate::{files, platform};

/// A file that may name branches.
#[derive(Debug)]
pub(crate) struct RecordFile {
    /// Where it is, with links resolved.
    pub path: PathBuf,
    /// Its path from the git folder, by which a [`Record`] finds it even if the repository moves.
    name: StoredBytes,
    format: RecordFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RecordFormat {
    GitConfig,
    Machete,
}

/// The files that exist, shared and per worktree.
///
/// An included config file counts only if it is in the git folder. Any other is tracked, or serves
/// other repositories too.
pub(crate) fn files(repo: &Repo) -> Result<Vec<RecordFile>> {
    let mut waiting = vec![(repo.common_dir().join("config"), RecordFormat::GitConfig)];
    for worktree in worktrees::all(repo)? {
        waiting.push((
            worktree.git_dir.join("config.worktree"),
            RecordFormat::GitConfig,
        ));
        waiting.push((worktree.git_dir.join("machete"), RecordFormat::Machete));
    }
    let git_folder = files::resolve(repo.common_dir());
    let mut found: Vec<RecordFile> = Vec::new();
    while let Some((path, format)) = waiting.pop() {
        let file = RecordFile::new(repo, &path, format);
        if !path.is_file() || found.iter().any(|other| other.path == file.path) {
            continue;
        }
        if format == RecordFormat::GitConfig {
            for included in includes(&path)? {
                if let Ok(inside) = included.strip_prefix(&git_folder) {
                    waiting.push((repo.common_dir().join(inside), RecordFormat::GitConfig));
                }
            }
        }
        found.push(file);
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}

/// Whether git-machete's layout has a branch, be it the shared layout or this worktree's own.
pub(crate) fn is_in_machete_layout(repo: &Repo, branch: &BranchName) -> Result<bool> {
    for git_dir in [repo.common_dir(), repo.git_dir()] {
        let content = files::read(&git_dir.join("machete"))?.unwrap_or_default();
        let body = content.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&content);
        if MacheteLayout::parse(body)
            .position_of(Some(branch))
            .is_some()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What a batch will take out of the files, for each branch that it deletes.
pub(crate) fn to_be_deleted(
    repo: &Repo,
    batch: &Batch,
) -> Result<HashMap<BranchName, Vec<Record>>> {
    let changes = &NameChanges::of(batch);
    let mut records: HashMap<BranchName, Vec<Record>> = HashMap::new();
    for file in files(repo)? {
        let content = files::read(&file.path)?.unwrap_or_default();
        let (_, taken_out) = file.edit(&content, changes)?;
        for (branch, part) in taken_out {
            let file = file.name.clone();
            records
                .entry(branch)
                .or_default()
                .push(Record { file, part });
        }
    }
    Ok(records)
}

impl RecordFile {
    fn new(repo: &Repo, path: &Path, format: RecordFormat) -> Self {
        let inside = path.strip_prefix(repo.common_dir()).unwrap_or(path);
        Self {
            path: files::resolve(path),
            name: StoredBytes(inside.as_os_str().as_encoded_bytes().into()),
            format,
        }
    }

    /// The file's new content, if anything in it changes. A second rewrite changes nothing more.
    pub(crate) fn rewrite(&self, content: &[u8], changes: &NameChanges) -> Result<Option<Vec<u8>>> {
        let (new, _) = self.edit(content, changes)?;
        if new == content {
            return Ok(None);
        }
        Ok(Some(new))
    }

    /// The new content, and the parts that were taken out.
    ///
    /// Parts go out after the renames and come back before them. So they hold the names that are in
    /// use between a batch and its undo, whichever of the renames are then undone.
    fn edit(&self, content: &[u8], changes: &NameChanges) -> Result<(Vec<u8>, TakenOut)> {
        let body = content.strip_prefix(BYTE_ORDER_MARK).unwrap_or(content);
        let mut new = content[..content.len() - body.len()].to_vec();
        let returning = changes.returning_to(&self.name);
        let taken_out;
        match self.format {
            RecordFormat::GitConfig => {
                let mut file = parse_config(body, &self.path)?;
                config::put_back(&mut file, &returning)?;
                config::rename(&mut file, changes);
                if self.name.0 == "config" {
                    config::add_upstreams(&mut file, changes);
                }
                taken_out = config::take_out(&mut file, changes);
                new.extend(file.to_bytes());
            }
            RecordFormat::Machete => {
                let mut layout = MacheteLayout::parse(body);
                layout.put_back(&returning);
                layout.rename(changes);
                taken_out = layout.take_out(changes);
                new.extend(layout.to_bytes());
            }
        }
        Ok((new, taken_out))
    }
}

/// The files that a config file includes, under any condition.
fn includes(path: &Path) -> Result<Vec<PathBuf>> {
    let content = files::read(path)?.unwrap_or_default();
    let mut paths = Vec::new();
    for section in parse_config(&content, path)?.sections {
        if section.name == "include" || section.name == "includeif" {
            for value in section.values("path") {
                paths.push(files::resolve(
                    &path.with_file_name("").join(platform::os_string(value)),
                ));
            }
        }
    }
    Ok(paths)
}

fn parse_config(content: &[u8], path: &Path) -> Result<ConfigText> {
    ConfigText::parse(content).with_context(|| format!("cannot read {}", path.display()))
}
