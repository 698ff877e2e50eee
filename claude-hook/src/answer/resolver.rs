//! Following links in many paths, with one look at the disk for each file or folder.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use branchrule_engine::files;

#[derive(Default)]
pub(super) struct Resolver {
    folders: HashMap<PathBuf, Folder>,
    kinds: HashMap<PathBuf, DiskEntry>,
}

/// What a path is on the disk. What cannot be looked at cannot be written, so counts as missing.
#[derive(Clone, PartialEq, Eq)]
enum DiskEntry {
    Missing,
    File,
    Folder,
    Link(PathBuf),
}

#[derive(Clone)]
struct Folder {
    real: PathBuf,
    top: Option<PathBuf>,
}

/// A path with no link or `..` in its folder.
pub(super) struct RealPath {
    pub(super) path: PathBuf,
    pub(super) is_folder: bool,
    /// The nearest folder above it that has a `.git`.
    pub(super) top: Option<PathBuf>,
}

impl Resolver {
    /// What a write to an absolute path may change: the file itself and, if it is a link, its target.
    pub(super) fn real_paths(&mut self, path: &Path) -> Vec<RealPath> {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            let Folder { real, top } = self.folder(path);
            return vec![RealPath {
                path: real,
                is_folder: true,
                top,
            }];
        };
        let Folder { real, top } = self.folder(parent);
        let path = real.join(name);
        let kind = self.kind(&path);
        let mut all = vec![RealPath {
            path,
            is_folder: kind == DiskEntry::Folder,
            top,
        }];
        if let DiskEntry::Link(target) = kind {
            let top = target.parent().and_then(|parent| self.folder(parent).top);
            // Removing or replacing a link to a folder leaves the folder's content alone.
            all.push(RealPath {
                path: target,
                is_folder: false,
                top,
            });
        }
        all
    }

    /// The nearest folder that has a `.git`, from this one up.
    pub(super) fn top_of(&mut self, folder: &Path) -> Option<PathBuf> {
        self.folder(folder).top
    }

    pub(super) fn real_folder(&mut self, folder: &Path) -> PathBuf {
        self.folder(folder).real
    }

    fn folder(&mut self, spelling: &Path) -> Folder {
        if let Some(known) = self.folders.get(spelling) {
            return known.clone();
        }
        let mut real = PathBuf::new();
        // How many of the last components do not exist. The disk need not be asked about those.
        let mut missing: usize = 0;
        for component in spelling.components() {
            if component == Component::ParentDir {
                real.pop();
                missing = missing.saturating_sub(1);
                continue;
            }
            real.push(component);
            if !matches!(component, Component::Normal(_)) {
                continue;
            }
            let kind = if missing > 0 {
                DiskEntry::Missing
            } else {
                self.kind(&real)
            };
            match kind {
                DiskEntry::Link(target) => real = target,
                DiskEntry::Missing | DiskEntry::File => missing += 1,
                DiskEntry::Folder => {}
            }
        }
        let top = real
            .ancestors()
            .skip(missing)
            .find(|dir| self.kind(&dir.join(".git")) != DiskEntry::Missing);
        let folder = Folder {
            top: top.map(PathBuf::from),
            real,
        };
        self.folders.insert(spelling.into(), folder.clone());
        folder
    }

    fn kind(&mut self, path: &Path) -> DiskEntry {
        if let Some(known) = self.kinds.get(path) {
            return known.clone();
        }
        let kind = match fs::symlink_metadata(path) {
            Ok(metadata) if metadata.is_symlink() => DiskEntry::Link(files::resolve(path)),
            Ok(metadata) if metadata.is_dir() => DiskEntry::Folder,
            Ok(_) => DiskEntry::File,
            Err(_) => DiskEntry::Missing,
        };
        self.kinds.insert(path.into(), kind.clone());
        kind
    }
}
