//! Where this program is, for hooks that must find it later.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use branchrule_engine::files;
use branchrule_engine::finding::Finding;
use branchrule_engine::platform::{self, INSTALL_FOLDERS};

/// The `PATH` of an app that was started from the desktop.
const SHORT_PATH: [&str; 4] = ["/usr/bin", "/bin", "/usr/sbin", "/sbin"];

/// The folders in which `uvx` and `pipx run` unpack a program, to delete it when they see fit.
const CACHE_FOLDERS: [&str; 3] = [".cache", "Caches", "archive-v0"];

/// The path that is most likely to last. Package managers put a link in a fixed place, and move the
/// real file at each upgrade.
///
/// In a working tree, another branch can put its own file at any path. So for a program there it is
/// only the name, which the hooks look up.
pub(super) fn path_to_record() -> Result<PathBuf> {
    let real = real_path()?;
    if is_in_a_working_tree(&real) {
        return Ok("branchrule".into());
    }
    let mut candidates = Vec::from_iter(platform::find_program("branchrule"));
    if let Some(typed) = std::env::args_os().next() {
        candidates.push(std::path::absolute(typed)?);
    }
    candidates.extend(usual_places());
    let link = candidates.into_iter().find(|path| {
        files::resolve(path) == real
            && !path.components().any(|part| part.as_os_str() == "..")
            && !is_in_a_working_tree(path)
    });
    Ok(link.unwrap_or(real))
}

/// Whether any step on the way to a file lies in one. A chain of links may pass through it.
fn is_in_a_working_tree(file: &Path) -> bool {
    let follow = |link: &PathBuf| Some(link.with_file_name(link.read_link().ok()?));
    let mut steps = std::iter::successors(Some(file.to_owned()), follow).take(40);
    let is_inside = |path: &Path| path.ancestors().any(|top| top.join(".git").exists());
    steps.any(|step| {
        step.ancestors()
            .skip(1)
            .any(|folder| is_inside(&files::resolve(folder)))
    })
}

/// Which program the hooks start when git was started by a desktop app.
pub(super) fn look_up(recorded: &Path) -> Option<PathBuf> {
    let mut candidates = vec![recorded.into()];
    candidates.extend(SHORT_PATH.map(|folder| Path::new(folder).join("branchrule")));
    candidates.extend(usual_places());
    candidates
        .into_iter()
        .find(|path| path.is_absolute() && platform::is_executable(path))
}

/// What is wrong with that program. It is not run, since a script that names it may have come with a clone.
pub(super) fn finding(recorded: &Path, fix: &str) -> Result<Option<Finding>> {
    const SUBJECT: &str = "git hooks";
    // Homebrew's folder is a working tree, and the hooks look there in any case.
    let is_usual = usual_places().iter().any(|place| place == recorded);
    if recorded.is_absolute() && !is_usual && is_in_a_working_tree(recorded) {
        let text = format!(
            "they start {}, which another branch could replace",
            recorded.display()
        );
        return Ok(Some(Finding::fault(SUBJECT, text, fix)));
    }
    let Some(found) = look_up(recorded) else {
        let text =
            "they do not find branchrule when a desktop app starts git, and so check nothing";
        if path_to_record()?.is_relative() {
            let fix = format!("keep the program outside any working tree, and run {fix}");
            return Ok(Some(Finding::fault(SUBJECT, text, fix)));
        }
        return Ok(Some(Finding::fault(SUBJECT, text, fix)));
    };
    let text = format!("they start another copy of branchrule, {}", found.display());
    Ok((files::resolve(&found) != real_path()?).then(|| Finding::note(SUBJECT, text, fix)))
}

fn usual_places() -> Vec<PathBuf> {
    let Ok(home) = platform::home() else {
        return Vec::new();
    };
    let file = platform::program_file("branchrule");
    let place = |folder: &&str| home.join(folder.trim_start_matches("$HOME/")).join(&file);
    INSTALL_FOLDERS.iter().map(place).collect()
}

/// A warning, if this program is in a place from which the hooks cannot go on running it.
pub fn warning_about_its_place() -> Result<Option<String>> {
    let program = real_path()?;
    if look_up(&path_to_record()?).is_none() {
        return Ok(Some(format!(
            "The hooks look for branchrule on PATH only, since another branch could replace {} \
             in its working tree. Keep a copy outside it, as `uv tool install` or `cargo install` does.",
            program.display()
        )));
    }
    let home = files::resolve(&platform::home()?);
    let mut places = vec![std::env::temp_dir()];
    for variable in ["UV_CACHE_DIR", "XDG_CACHE_HOME"] {
        places.extend(
            std::env::var_os(variable)
                .filter(|path| !path.is_empty())
                .map(PathBuf::from),
        );
    }
    let places: Vec<PathBuf> = places.iter().map(|place| files::resolve(place)).collect();
    Ok(is_throwaway(&program, &home, &places).then(|| {
        format!(
            "This install will not last: the program is in a temporary place, {}, and the hooks \
         check nothing once that is cleaned out. Keep a copy, as `uv tool install` or \
         `pipx install` does.",
            program.display()
        )
    }))
}

fn real_path() -> Result<PathBuf> {
    let program = std::env::current_exe().context("cannot tell where this program is")?;
    Ok(files::resolve(&program))
}

/// A place that holds the home folder too lasts as long as the install does.
fn is_throwaway(program: &Path, home: &Path, places: &[PathBuf]) -> bool {
    let is_a_cache = |folder: &&Path| CACHE_FOLDERS.iter().any(|name| folder.ends_with(name));
    let caches = program.ancestors().filter(is_a_cache);
    let mut places = places.iter().map(PathBuf::as_path).chain(caches);
    places.any(|place| program.starts_with(place) && !home.starts_with(place))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn caches_and_the_temporary_folder_do_not_last() {
        for (program, home, expected) in [
            ("/u/.cache/uv/archive-v0/x/bin/branchrule", "/u", true),
            ("/u/Library/Caches/pipx/x/bin/branchrule", "/u", true),
            ("/u/.local/pipx/.cache/x/bin/branchrule", "/u", true),
            ("/disk/uv/archive-v0/x/bin/branchrule", "/u", true),
            ("/tmp/x/branchrule", "/u", true),
            ("/tmp/box/bin/branchrule", "/tmp/box/home", false),
            (
                "/u/.local/share/uv/tools/branchrule/bin/branchrule",
                "/u",
                false,
            ),
            ("/u/.cargo/bin/branchrule", "/u", false),
        ] {
            let found = is_throwaway(program.as_ref(), home.as_ref(), &["/tmp".into()]);
            assert_eq!(found, expected, "{program}");
        }
    }
}
