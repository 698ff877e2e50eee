//! The files that the rule's `protect` covers, however a write reaches them.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::protect::ProtectPatterns;
use branchrule_engine::repo::Git;

use super::resolver::{RealPath, Resolver};

/// How many files are looked at, the shallowest first, in all the folders that a command removes.
const MOST_SEARCHED: usize = 5000;

/// What starting git counts as, in files.
const COST_OF_ASKING_GIT: usize = 500;

pub(super) struct ProtectedFiles {
    patterns: ProtectPatterns,
    top: PathBuf,
    /// Where the files that a pattern names outright really are, which links may put anywhere.
    named: Vec<(PathBuf, Protected)>,
    left_to_search: usize,
}

/// A protected file, from the top of the worktree, and the pattern that covers it.
#[derive(Clone)]
pub(super) struct Protected {
    pub(super) file: PathBuf,
    pub(super) pattern: String,
}

impl ProtectedFiles {
    /// `None` if the worktree at `top` protects nothing.
    pub(super) fn new(
        patterns: &ProtectPatterns,
        top: &Path,
        resolver: &mut Resolver,
    ) -> Option<Self> {
        if patterns.is_empty() {
            return None;
        }
        let top = resolver.real_folder(top);
        let mut named = Vec::new();
        for line in patterns.lines() {
            let name = line
                .trim_start_matches("./")
                .trim_end_matches("/**")
                .trim_matches('/');
            let path = top.join(name);
            let Some(protected) = covered(patterns, Path::new(name), path.is_dir()) else {
                continue;
            };
            if path.exists() {
                let real = resolver.real_paths(&path).into_iter();
                named.extend(real.map(|real| (real.path, protected.clone())));
            }
        }
        Some(Self {
            patterns: patterns.clone(),
            top,
            named,
            left_to_search: MOST_SEARCHED,
        })
    }

    /// The protected file that a write to this path would change, if any.
    pub(super) fn changed_by(&mut self, written: &RealPath) -> Result<Option<Protected>> {
        for (real, protected) in &self.named {
            if let Ok(below) = written.path.strip_prefix(real) {
                // Joining nothing would add a slash.
                let file: PathBuf = protected.file.iter().chain(below).collect();
                if let Some(protected) = covered(&self.patterns, &file, written.is_folder) {
                    return Ok(Some(protected));
                }
            }
        }
        let Ok(inside) = written.path.strip_prefix(&self.top) else {
            return Ok(None);
        };
        if !written.is_folder {
            return Ok(covered(&self.patterns, inside, false));
        }
        // Removing a whole repository is no edit of its files.
        if written.path == self.top {
            return Ok(None);
        }
        if let Some(protected) = covered(&self.patterns, inside, true) {
            return Ok(Some(protected));
        }
        if let Some((_, protected)) = self
            .named
            .iter()
            .find(|(real, _)| real.starts_with(&written.path))
        {
            return Ok(Some(protected.clone()));
        }
        self.search(inside)
    }

    /// Looks for a protected file in a folder.
    fn search(&mut self, folder: &Path) -> Result<Option<Protected>> {
        let mut folders = VecDeque::from([folder.to_owned()]);
        while let Some(folder) = folders.pop_front() {
            // What cannot be listed cannot be removed.
            let Ok(entries) = fs::read_dir(self.top.join(&folder)) else {
                continue;
            };
            for entry in entries.take(self.left_to_search) {
                self.left_to_search -= 1;
                let entry = entry?;
                let path = folder.join(entry.file_name());
                if entry.file_type()?.is_dir() {
                    folders.push_back(path);
                } else if let Some(protected) = covered(&self.patterns, &path, false) {
                    if !is_by_chance(&protected, &folder, &self.top)? {
                        return Ok(Some(protected));
                    }
                    self.left_to_search = self.left_to_search.saturating_sub(COST_OF_ASKING_GIT);
                    break;
                }
            }
        }
        Ok(None)
    }
}

fn covered(patterns: &ProtectPatterns, path: &Path, is_folder: bool) -> Option<Protected> {
    let pattern = if is_folder {
        patterns.covering_folder(path)
    } else {
        patterns.covering_file(path)
    };
    Some(Protected {
        file: path.into(),
        pattern: pattern?.into(),
    })
}

/// Whether a pattern for any depth, such as `*.pem`, has met a file in a folder that git ignores.
/// Such a folder, like `node_modules`, is there to be thrown away.
fn is_by_chance(protected: &Protected, folder: &Path, top: &Path) -> Result<bool> {
    let pattern = protected
        .pattern
        .trim_start_matches("**/")
        .trim_end_matches('/');
    if pattern.contains('/') {
        return Ok(false);
    }
    let check = Git::new(["check-ignore", "--quiet", "--"])
        .args([folder])
        .inside(top);
    Ok(check.output()?.status.success())
}
