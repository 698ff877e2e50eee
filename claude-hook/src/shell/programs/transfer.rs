//! One file or folder on its way from a source to a target.

use std::collections::VecDeque;
use std::fs;

use branchrule_engine::text::matches_glob;
use branchrule_engine::word::Word;

use crate::shell::location::Location;

/// How many entries of a copied folder are looked at, nearest first. It may hold `node_modules`.
const MOST_ENTRIES: usize = 1000;

pub(crate) struct Transfer {
    pub(crate) source: Word,
    /// The path that the source will have.
    pub(crate) target: Word,
}

impl Transfer {
    /// To a destination that is a folder for the sources, or else the new path of the only one.
    pub(crate) fn to(source: &Word, destination: &Word, sources: usize, cwd: &Location) -> Self {
        // An earlier command may be about to make the folder.
        if sources > 1 || destination.strip_suffix("/").is_some() || cwd.has_folder(destination) {
            Self::into_folder(source, destination)
        } else {
            Self::onto(source, destination)
        }
    }

    pub(super) fn onto(source: &Word, target: &Word) -> Self {
        Self {
            source: source.clone(),
            target: target.clone(),
        }
    }

    pub(super) fn into_folder(source: &Word, folder: &Word) -> Self {
        Self::onto(source, &Word::join([folder, &source.file_name()], "/"))
    }

    /// What a copy writes. A folder is merged into one that exists, whose other files stay.
    pub(crate) fn copied_files(self, excluded: &[&Word], cwd: &Location) -> Vec<Word> {
        let mut written = Vec::new();
        let mut entries_left = MOST_ENTRIES;
        let mut transfers = VecDeque::from([self]);
        while let Some(transfer) = transfers.pop_front() {
            if !cwd.has_folder(&transfer.target) {
                written.push(transfer.target);
                continue;
            }
            // Nothing is copied from a folder that cannot be read.
            let Some(Ok(entries)) = cwd.file(&transfer.source).map(fs::read_dir) else {
                continue;
            };
            for entry in entries.flatten().take(entries_left) {
                entries_left -= 1;
                let source = Word::join(
                    [&transfer.source, &entry.file_name().as_os_str().into()],
                    "/",
                );
                let inner = Self::into_folder(&source, &transfer.target);
                if !inner.is_excluded(excluded) {
                    transfers.push_back(inner);
                }
            }
        }
        written
    }

    /// Whether one of rsync's patterns matches the end of the source's path.
    pub(super) fn is_excluded(&self, patterns: &[&Word]) -> bool {
        let path = format!("/{}", self.source).replace("//", "/");
        patterns.iter().any(|pattern| match pattern.as_str() {
            Some(glob) => matches_glob(format!("*/{}", glob.trim_matches('/')), &path),
            None => true,
        })
    }
}
