"""A file system that behaves as a Mac's does: it keeps a name's letter case, and finds it in any.

usage: case_insensitive_fs.py STORAGE MOUNT_POINT

It returns once it is mounted, and `fusermount3 -u MOUNT_POINT` ends it. The files are kept in STORAGE.
Linux can do this by itself only with a kernel option that CI machines lack.
"""

import os
import sys
from pathlib import Path

import mfusepy

Attributes = dict[str, int]


def entry_in(folder: Path, name: str) -> Path:
    """The entry that a name finds in a folder, or where a new one of that name would be."""
    exact = folder / name
    if os.path.lexists(exact) or not folder.is_dir():
        return exact
    for entry in folder.iterdir():
        if entry.name.lower() == name.lower():
            return entry
    return exact


def attributes(status: os.stat_result) -> Attributes:
    return {
        "st_ino": status.st_ino,
        "st_mode": status.st_mode,
        "st_nlink": status.st_nlink,
        "st_uid": status.st_uid,
        "st_gid": status.st_gid,
        "st_size": status.st_size,
        "st_atime": status.st_atime_ns,
        "st_mtime": status.st_mtime_ns,
        "st_ctime": status.st_ctime_ns,
    }


class CaseInsensitive(mfusepy.Operations):
    """Passes each of FUSE's calls on to the storage, under the spelling that the storage has."""

    use_ns = True

    def __init__(self, storage: Path) -> None:
        self.storage = storage

    def stored(self, path: str) -> Path:
        found = self.storage
        for name in Path(path).parts[1:]:
            found = entry_in(found, name)
        return found

    def rename(self, old: str, new: str) -> None:
        source = self.stored(old)
        target = self.stored(new)
        if target == source:
            # Only the letter case changes.
            target = source.with_name(Path(new).name)
        source.replace(target)

    def getattr(self, path: str, fh: int | None = None) -> Attributes:
        if fh:
            return attributes(os.fstat(fh))
        return attributes(self.stored(path).lstat())

    def readdir(self, path: str, fh: int) -> list[tuple[str, Attributes, int]]:
        entries = []
        for entry in self.stored(path).iterdir():
            entries.append((entry.name, attributes(entry.lstat()), 0))
        return entries

    def create(self, path: str, mode: int, flags: int = 0) -> int:
        return os.open(self.stored(path), os.O_CREAT | os.O_EXCL | os.O_RDWR, mode)

    def open(self, path: str, flags: int) -> int:
        return os.open(self.stored(path), flags)

    def read(self, path: str, size: int, offset: int, fh: int) -> bytes:
        return os.pread(fh, size, offset)

    def write(self, path: str, data: bytes, offset: int, fh: int) -> int:
        return os.pwrite(fh, data, offset)

    def release(self, path: str, fh: int) -> None:
        os.close(fh)

    def truncate(self, path: str, length: int, fh: int | None = None) -> None:
        os.truncate(fh or self.stored(path), length)

    def mkdir(self, path: str, mode: int) -> None:
        self.stored(path).mkdir(mode)

    def mknod(self, path: str, mode: int, dev: int) -> None:
        os.mknod(self.stored(path), mode, dev)

    def symlink(self, path: str, target: str) -> None:
        os.symlink(target, self.stored(path))

    def readlink(self, path: str) -> str:
        return os.readlink(self.stored(path))

    def link(self, path: str, existing: str) -> None:
        self.stored(path).hardlink_to(self.stored(existing))

    def unlink(self, path: str) -> None:
        self.stored(path).unlink()

    def rmdir(self, path: str) -> None:
        self.stored(path).rmdir()

    def chmod(self, path: str, mode: int) -> None:
        self.stored(path).chmod(mode)

    def chown(self, path: str, uid: int, gid: int) -> None:
        os.chown(self.stored(path), uid, gid, follow_symlinks=False)

    def utimens(self, path: str, times: tuple[int, int] | None = None) -> None:
        if times:
            os.utime(self.stored(path), ns=times, follow_symlinks=False)
        else:
            os.utime(self.stored(path), follow_symlinks=False)


if __name__ == "__main__":
    storage, mount_point = sys.argv[1:]
    mfusepy.FUSE(
        CaseInsensitive(Path(storage).resolve()),
        mount_point,
        nothreads=True,
        use_ino=True,
        # The kernel would remember one spelling of a file after another spelling had changed it.
        attr_timeout=0,
        entry_timeout=0,
        negative_timeout=0,
    )
