//! The files that a command would write, within a bound on memory.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use branchrule_engine::files;

/// A short loop can write any number of files. Past this many, only a file whose name stands in the
/// command is kept, and the command's length bounds those.
const MOST_FILES: usize = 20_000;

/// Each path once.
pub(crate) struct WrittenFiles<'a> {
    command: &'a str,
    /// The command's words, which are split only when they are needed.
    words: Option<HashSet<&'a str>>,
    paths: HashSet<OsString>,
    /// The file names of the paths that were kept past [`MOST_FILES`].
    late_names: HashSet<OsString>,
}

impl<'a> WrittenFiles<'a> {
    pub(crate) fn new(command: &'a str) -> Self {
        Self {
            command,
            words: None,
            paths: HashSet::new(),
            late_names: HashSet::new(),
        }
    }

    pub(super) fn add(&mut self, path: PathBuf) {
        let path: PathBuf = path.components().collect();
        if self.paths.len() >= MOST_FILES {
            let name = path.file_name().unwrap_or_default();
            if !self.is_named(&path) || !self.late_names.insert(name.into()) {
                return;
            }
        }
        self.paths.insert(path.into());
    }

    /// Whether the path, or a folder that holds it, is removed or replaced.
    pub(super) fn covers(&self, path: &Path) -> bool {
        let path = files::resolve(path);
        self.paths.iter().map(Path::new).any(|written| {
            // Comparing names first saves asking the disk about each path.
            let may_hold_it = path.iter().any(|name| written.file_name() == Some(name));
            may_hold_it && path.starts_with(files::resolve(written))
        })
    }

    /// The paths in order. Where there are more than `few`, those that the command names come
    /// first, as time may run out before the rest.
    pub(crate) fn into_paths(mut self, few: usize) -> Vec<PathBuf> {
        let mut paths: Vec<OsString> = self.paths.drain().collect();
        paths.sort_unstable();
        if paths.len() > few {
            paths.sort_by_cached_key(|path| !self.is_named(Path::new(path)));
        }
        paths.into_iter().map(PathBuf::from).collect()
    }

    fn is_named(&mut self, path: &Path) -> bool {
        let is_separator = |c: char| c.is_whitespace() || "/\\'\";&|()<>=,".contains(c);
        let words = self
            .words
            .get_or_insert_with(|| self.command.split(is_separator).collect());
        let name = path.file_name().and_then(|name| name.to_str());
        name.is_some_and(|name| words.contains(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_the_command_names_is_kept_and_comes_first_among_any_number() {
        let mut written = WrittenFiles::new("for i in {1..99999}; do : > f$i; done; rm lib/secret");
        for number in 0..MOST_FILES + 10 {
            written.add(format!("/app/f{number}").into());
        }
        written.add("/app/lib/secret".into());
        let paths = written.into_paths(10);
        assert_eq!(paths.len(), MOST_FILES + 1);
        assert_eq!(paths[0], Path::new("/app/lib/secret"));
    }
}
