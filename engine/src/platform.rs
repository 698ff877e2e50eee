//! Everything that differs between operating systems.

use std::ffi::OsString;
use std::fs::Permissions;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use gix::bstr::ByteSlice;

/// Where cargo, pipx, uv and Homebrew put programs, as a shell spells it. An app that was started
/// from the desktop has none of these on its `PATH`.
pub const INSTALL_FOLDERS: &[&str] = &[
    "$HOME/.local/bin",
    "$HOME/.cargo/bin",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/home/linuxbrew/.linuxbrew/bin",
];

/// The user's home folder.
pub fn home() -> Result<PathBuf> {
    std::env::home_dir().context("cannot find the home folder")
}

/// The user's folder for configuration: `~/.config` and its equivalents.
pub fn config_dir() -> Result<PathBuf> {
    Ok(etcetera::choose_base_strategy()?.config_dir())
}

/// Where branchrule keeps what belongs to no repository: `~/.local/share/branchrule` and its equivalents.
pub fn state_dir() -> Result<PathBuf> {
    Ok(etcetera::choose_base_strategy()?
        .data_dir()
        .join("branchrule"))
}

/// The file name of a program.
pub fn program_file(name: &str) -> String {
    format!("{name}{}", std::env::consts::EXE_SUFFIX)
}

/// The first program of this name on `PATH`.
pub fn find_program(name: &str) -> Option<PathBuf> {
    find_programs(name).into_iter().next()
}

/// Every program of this name on `PATH`, in its order.
pub fn find_programs(name: &str) -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path)
        .filter(|dir| dir.is_absolute())
        .map(|dir| dir.join(program_file(name)))
        .filter(|program| is_executable(program))
        .collect()
}

/// A command that runs a line of POSIX shell, which sees further arguments as `"$@"`.
pub fn shell(script: &str) -> Command {
    let mut command = Command::new(gix::path::env::shell());
    command.args(["-c", &format!("{script} \"$@\""), script]);
    command
}

/// git's bytes as a program's argument or a path. On Windows they are UTF-8.
pub fn os_string(bytes: impl AsRef<[u8]>) -> OsString {
    bytes.as_ref().to_os_str_lossy().into_owned()
}

/// A path as a glob spells it.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether git would run this file as a hook.
#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;

    const EXECUTE_BITS: u32 = 0o111;
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & EXECUTE_BITS != 0)
}

/// Whether git would run this file as a hook.
#[cfg(windows)]
pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

/// The mode of a new file before the umask.
#[cfg(unix)]
pub fn new_file_mode(executable: bool) -> Option<Permissions> {
    use std::os::unix::fs::PermissionsExt;

    Some(Permissions::from_mode(if executable {
        0o777
    } else {
        0o666
    }))
}

/// Windows has no modes.
#[cfg(windows)]
pub fn new_file_mode(_executable: bool) -> Option<Permissions> {
    None
}

/// Makes `link` a symbolic link to `target`.
#[cfg(unix)]
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Makes `link` a symbolic link to `target`.
#[cfg(windows)]
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_file(target, link)
}
