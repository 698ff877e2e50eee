//! Reading and writing whole files, so that a crash or a full disk leaves the old content, and
//! locking them.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::{TempDir, TempPath};

use crate::platform;

/// How the name of a [`Staged`] file starts.
pub(crate) const STAGED_PREFIX: &str = ".branchrule-";

/// Whether a file or folder has a name that [`Staged`] gives: the prefix, and six random letters.
pub(crate) fn is_staged(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let letters = name.strip_prefix(STAGED_PREFIX).unwrap_or_default();
    letters.len() == 6 && letters.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// The content of a file, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if is_missing(&error) => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// The content of a regular file. Anything else reads as empty, as a link to a device that came
/// with a clone must.
pub fn read_regular(path: &Path) -> Result<Vec<u8>> {
    if !path.is_file() {
        return Ok(Vec::new());
    }
    Ok(read(path)?.unwrap_or_default())
}

/// Like [`read`], for UTF-8 text.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let text = read(path)?.map(String::from_utf8).transpose();
    text.with_context(|| format!("{} is not UTF-8 text", path.display()))
}

/// The entries of a folder, in no order; none if there is no such folder.
pub fn entries(folder: &Path) -> Result<impl Iterator<Item = Result<fs::DirEntry>> + use<>> {
    let context = format!("cannot read {}", folder.display());
    let listing = match fs::read_dir(folder) {
        Ok(listing) => Some(listing),
        Err(error) if is_missing(&error) => None,
        Err(error) => return Err(error).context(context),
    };
    Ok(listing
        .into_iter()
        .flatten()
        .map(move |entry| entry.with_context(|| context.clone())))
}

/// The paths in a folder, sorted; none if there is no such folder.
pub fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in entries(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Replaces a file in one step, keeping its mode and any symlink to it.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    Staged::file(path, content.as_ref())?.commit()
}

/// Removes a file, if there is one.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if !is_missing(&error) && !path.is_dir() => {
            Err(error).with_context(|| format!("cannot remove {}", path.display()))
        }
        _ => Ok(()),
    }
}

/// Removes a folder and those above it while they are empty, up to but not including `root`.
pub fn prune(folder: &Path, root: &Path) {
    for dir in folder
        .ancestors()
        .take_while(|dir| *dir != root && dir.starts_with(root))
    {
        if fs::remove_dir(dir).is_err() {
            break;
        }
    }
}

/// The one spelling of a path: links and `..` resolved, as far as the path exists.
pub fn resolve(path: &Path) -> PathBuf {
    resolve_within(path, 40)
}

/// The budget of links halves at each step down, so that a loop of links ends soon.
fn resolve_within(path: &Path, links_left: u8) -> PathBuf {
    if let Ok(real) = dunce::canonicalize(path) {
        return real;
    }
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path)
        .unwrap_or_else(|_| path.into())
        .components()
    {
        if part == Component::ParentDir {
            resolved.pop();
            continue;
        }
        resolved.push(part);
        if links_left > 0
            && let Ok(target) = fs::read_link(&resolved)
        {
            resolved = resolve_within(&resolved.with_file_name(target), links_left / 2);
        }
    }
    resolved
}

/// New content that is on the disk, but not yet in its place. Dropping it changes nothing.
pub struct Staged {
    temporary: TempPath,
    target: PathBuf,
    /// The folder that hides the content. It is dropped last.
    _cover: Option<TempDir>,
}

impl Staged {
    /// Stages a file that keeps the mode of the one it replaces, and any symlink to it.
    pub fn file(path: &Path, content: &[u8]) -> Result<Self> {
        Self::keeping_mode(resolve(path), content, None)
    }

    /// Like [`Self::file`], for content that may hold secrets and lie in a working tree. It waits in
    /// a folder that git ignores, so that `git add -A` does not take what a kill leaves behind.
    pub(crate) fn hidden_from_git(path: &Path, content: &[u8]) -> Result<Self> {
        let target = resolve(path);
        let cover = || -> io::Result<TempDir> {
            let beside = target.with_file_name("");
            fs::create_dir_all(&beside)?;
            let folder = TempDir::with_prefix_in(STAGED_PREFIX, beside)?;
            fs::write(folder.path().join(".gitignore"), "*\n")?;
            Ok(folder)
        };
        let cover = cover().with_context(|| format!("cannot write {}", target.display()))?;
        Self::keeping_mode(target, content, Some(cover))
    }

    fn keeping_mode(target: PathBuf, content: &[u8], cover: Option<TempDir>) -> Result<Self> {
        let old = match target.metadata() {
            Ok(old) => old,
            Err(error) if is_missing(&error) => {
                return Self::new(target, content, platform::new_file_mode(false), cover);
            }
            Err(error) => return Err(error).context(format!("cannot read {}", target.display())),
        };
        // The new content is never more readable than the old, not even for a moment.
        let mode = cfg!(unix).then(|| old.permissions());
        let staged = Self::new(target, content, mode, cover)?;
        // The umask may have taken some of the mode away.
        fs::set_permissions(&staged.temporary, old.permissions())
            .with_context(|| format!("cannot write {}", staged.target.display()))?;
        Ok(staged)
    }

    /// Like [`Self::file`], but with the mode of a new file.
    pub(crate) fn with_new_mode(path: &Path, content: &[u8]) -> Result<Self> {
        Self::new(resolve(path), content, platform::new_file_mode(false), None)
    }

    /// Stages a copy of a file, however large.
    pub(crate) fn copy(source: &Path, path: &Path) -> Result<Self> {
        let context = || format!("cannot read {}", source.display());
        let content = File::open(source).with_context(context)?;
        let mode = content.metadata().with_context(context)?.permissions();
        Self::new(path.into(), content, cfg!(unix).then_some(mode), None)
    }

    /// Stages a program. A symlink in its place is replaced, never written through.
    pub fn program(path: &Path, content: &[u8]) -> Result<Self> {
        Self::new(path.into(), content, platform::new_file_mode(true), None)
    }

    fn new(
        target: PathBuf,
        mut content: impl Read,
        mode: Option<fs::Permissions>,
        cover: Option<TempDir>,
    ) -> Result<Self> {
        let stage = || -> Result<TempPath> {
            let dir = target.parent().context("it is no file")?;
            fs::create_dir_all(dir)?;
            let mut builder = tempfile::Builder::new();
            if let Some(mode) = mode {
                builder.permissions(mode);
            }
            let dir = cover.as_ref().map_or(dir, TempDir::path);
            let mut file = builder.prefix(STAGED_PREFIX).tempfile_in(dir)?;
            io::copy(&mut content, file.as_file_mut())?;
            sync(file.as_file())?;
            Ok(file.into_temp_path())
        };
        let temporary = stage().with_context(|| format!("cannot write {}", target.display()))?;
        Ok(Self {
            temporary,
            target,
            _cover: cover,
        })
    }

    /// Where the content waits.
    pub(crate) fn temporary(&self) -> &Path {
        &self.temporary
    }

    /// Puts the content in place, which needs no more room on the disk.
    pub fn commit(self) -> Result<()> {
        let context = || format!("cannot write {}", self.target.display());
        self.temporary.persist(&self.target).with_context(context)
    }
}

/// Waits until a file is on the disk. A Mac cannot promise that on a network share, and says so.
fn sync(file: &File) -> io::Result<()> {
    const MACOS_NOT_SUPPORTED: Option<i32> = Some(45);
    match file.sync_all() {
        Err(error) if cfg!(target_os = "macos") && error.raw_os_error() == MACOS_NOT_SUPPORTED => {
            Ok(())
        }
        synced => synced,
    }
}

/// A lock on a file that one process holds at a time. The system releases it when this is dropped,
/// and however the process ends.
pub struct FileLock(File);

impl FileLock {
    /// Creates the file and its folder if need be, and locks it. `None` if another process still
    /// holds the lock after `patience`.
    pub fn take(path: &Path, patience: Duration) -> Result<Option<Self>> {
        let context = || format!("cannot lock {}", path.display());
        let file = open_for_locking(path).with_context(context)?;
        let deadline = Instant::now() + patience;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Self(file))),
                Err(TryLockError::Error(error)) => return Err(error).with_context(context),
                Err(TryLockError::WouldBlock) if Instant::now() >= deadline => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            }
        }
    }
}

impl Drop for FileLock {
    /// Closing the file would do too, but Windows may take its time over that.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

/// Windows locks no file that is open only for appending, and NFS none that is open only for reading.
fn open_for_locking(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options.open(path)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_lock_has_one_holder_at_a_time() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("new/lock");
        let take = || FileLock::take(&path, Duration::from_millis(20)).unwrap();
        let first = take();
        assert!(first.is_some() && take().is_none());
        drop(first);
        assert!(take().is_some());
    }

    /// These are the rights that Windows asks for. A file opened for appending has neither.
    #[test]
    fn a_locked_file_is_open_for_reading_and_for_writing_in_place() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("lock");
        write(&path, "old").unwrap();
        let lock = FileLock::take(&path, Duration::ZERO).unwrap().unwrap();
        (&lock.0).write_all(b"c").unwrap();
        assert_eq!(io::read_to_string(&lock.0).unwrap(), "ld");
        drop(lock);
        assert_eq!(read_text(&path).unwrap().unwrap(), "cld");
    }
}
