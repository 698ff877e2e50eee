//! Paths in a command, of which parts may be computed.

use std::path::{Component, Path, PathBuf};

use branchrule_engine::files;
use branchrule_engine::word::{Segment, Word};

/// No system takes a longer path, and resolving one takes quadratic time.
const LONGEST_PATH: usize = 4096;

/// A file or folder: a plain path, or one below a folder such as `$(mktemp -d)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    /// The path up to the last component with an unknown part.
    computed_base: Option<Word>,
    /// The rest, which is all of it if nothing is computed.
    path: PathBuf,
}

impl Location {
    pub(crate) fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            computed_base: None,
            path: path.into(),
        }
    }

    pub(super) fn unknown() -> Self {
        Self {
            computed_base: Some(Word::unknown()),
            path: PathBuf::new(),
        }
    }

    /// The path, unless some of it is computed.
    pub(crate) fn known(&self) -> Option<&Path> {
        match self.computed_base {
            Some(_) => None,
            None => Some(&self.path),
        }
    }

    /// Where a path leads from this folder.
    pub(crate) fn join(&self, path: &Word) -> Self {
        if self.path.as_os_str().len() + path.known_start().len() > LONGEST_PATH {
            return Self::unknown();
        }
        if let Some(known) = path.to_os_string() {
            return self.join_known(&native_path(Path::new(&known)));
        }
        let (base, below) = split_after_unknown(path);
        // A computed start, such as `$PROJECT`, is mostly an absolute path.
        let base = if base.starts_unknown() || base.starts_with("/") {
            base
        } else {
            Word::join([&self.without_dots().to_word(), &base], "/")
        };
        Self {
            computed_base: Some(base.as_first_spelt()),
            path: below,
        }
    }

    /// The file that an argument names from this folder, unless it is empty or computed.
    pub(crate) fn file(&self, argument: &Word) -> Option<PathBuf> {
        if argument.is_empty() {
            return None;
        }
        self.join(argument).known().map(PathBuf::from)
    }

    /// Whether an argument names a folder that is on the disk.
    pub(crate) fn has_folder(&self, argument: &Word) -> bool {
        self.file(argument).is_some_and(|path| path.is_dir())
    }

    /// The same place with each `..` taken by its spelling, as `cd` takes it.
    pub(super) fn without_dots(&self) -> Self {
        let mut path = PathBuf::new();
        for component in self.path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir if path.has_root() || path.file_name().is_some() => {
                    path.pop();
                }
                _ => path.push(component),
            }
        }
        self.with_path(path)
    }

    /// The one spelling of this place, with links resolved as far as it exists.
    pub(crate) fn resolved(&self) -> Self {
        match self.known() {
            Some(path) => Self::new(files::resolve(path)),
            None => self.without_dots(),
        }
    }

    /// This place, then each folder above it that can be named.
    pub(crate) fn ancestors(&self) -> impl Iterator<Item = Self> {
        let paths = self.path.ancestors();
        paths.map(|path| self.with_path(path.into()))
    }

    /// Whether it lies in a folder that the command gets from `mktemp`.
    pub(crate) fn is_from_mktemp(&self) -> bool {
        let mut parts = self.computed_base.iter().flat_map(Word::parts);
        parts.any(
            |part| matches!(part, Segment::Unknown { origin, .. } if origin.contains("mktemp")),
        )
    }

    /// The path as a variable would hold it.
    pub(crate) fn to_word(&self) -> Word {
        let path = Word::from(self.path.as_os_str());
        match &self.computed_base {
            None => path,
            Some(base) if path.is_empty() => base.clone(),
            Some(base) => Word::join([base, &path], "/"),
        }
    }

    fn join_known(&self, path: &Path) -> Self {
        if path.has_root() {
            return Self::new(self.path.join(path));
        }
        self.with_path(self.path.join(path))
    }

    fn with_path(&self, path: PathBuf) -> Self {
        Self {
            computed_base: self.computed_base.clone(),
            path,
        }
    }
}

/// Splits a path after the last component that has an unknown part.
fn split_after_unknown(path: &Word) -> (Word, PathBuf) {
    let Some((last, earlier)) = path.parts().split_last() else {
        return (Word::default(), PathBuf::new());
    };
    let Some((end_of_base, below)) = Word::from(last).split_once("/") else {
        return (path.clone(), PathBuf::new());
    };
    let mut base = Word::default();
    for part in earlier {
        base.push(&part.into());
    }
    base.push(&end_of_base);
    let below = PathBuf::from(below.to_os_string().unwrap_or_default());
    // `$TMPDIR//x` has a slash to spare.
    let below = below
        .components()
        .filter(|part| *part != Component::RootDir);
    (base, below.collect())
}

/// The path as this system spells it. On Windows, Git Bash writes `C:\work` as `/c/work`.
pub(crate) fn native_path(path: &Path) -> PathBuf {
    if cfg!(windows)
        && let Some(with_drive) = path.to_str().and_then(with_drive_letter)
    {
        return with_drive.into();
    }
    path.into()
}

fn with_drive_letter(path: &str) -> Option<String> {
    let path = path.strip_prefix("/cygdrive").unwrap_or(path);
    let path = path.strip_prefix('/')?;
    let (drive, rest) = path.split_once('/').unwrap_or((path, ""));
    match drive.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => {
            Some(format!("{}:/{rest}", drive.to_ascii_uppercase()))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn git_bash_spells_a_drive_as_a_folder() {
        for (path, expected) in [
            ("/c/work/app", Some("C:/work/app")),
            ("/D", Some("D:/")),
            ("/cygdrive/c/work", Some("C:/work")),
            ("/cd/work", None),
            ("c/work", None),
            ("//c/share", None),
            ("/", None),
        ] {
            assert_eq!(with_drive_letter(path).as_deref(), expected, "{path}");
        }
    }

    #[test]
    fn a_computed_folder_is_the_same_however_it_is_reached() {
        let start = Location::new("/work");
        let temporary = Word::computed_by("$(mktemp -d)");
        let mut repo = temporary.clone().respelt("$tmp");
        repo.push_known("//repo/");
        let by_steps = start.join(&temporary).join(&"./lib/../repo".into());
        assert_eq!(by_steps.resolved(), start.join(&repo).resolved());
        assert_eq!(
            start.join(&by_steps.to_word()).resolved(),
            by_steps.resolved()
        );
        assert!(by_steps.is_from_mktemp() && by_steps.known().is_none());
        assert_ne!(
            start.join(&temporary),
            start.join(&Word::computed_by("$(pwd)"))
        );
        assert_eq!(by_steps.join(&"/work".into()), start);
    }
}
