//! Whether the gits on `PATH` run hooks from their config.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use branchrule_engine::repo::{Repo, git_version};
use branchrule_engine::{files, platform};

const FIRST_WITH_CONFIG_HOOKS: [u32; 2] = [2, 54];

/// Whether a git ignores the hooks in its config. One that cannot run makes no branch either.
pub(super) fn is_older(git: &Path) -> bool {
    git_version(git).is_ok_and(|version| version < FIRST_WITH_CONFIG_HOOKS)
}

/// The first git on `PATH` that ignores the hooks in its config.
pub(super) fn older_git() -> Option<&'static Path> {
    static FOUND: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let here = Repo::find_here().ok().flatten();
        let top = here.as_ref().and_then(Repo::work_dir).map(files::resolve);
        let mut asked = Vec::new();
        for git in platform::find_programs("git") {
            let real = files::resolve(&git);
            // The first is the one that we run anyway. A later one may have come with the clone.
            let is_the_clones = top.as_ref().is_some_and(|top| real.starts_with(top));
            if asked.contains(&real) || (is_the_clones && !asked.is_empty()) {
                continue;
            }
            if is_older(&git) {
                return Some(git);
            }
            asked.push(real);
        }
        None
    });
    FOUND.as_deref()
}

/// Says so, if there is one.
pub(super) fn about_older_git() -> Option<String> {
    let git = older_git()?.display();
    Some(format!(
        "{git} is older than git 2.54, and runs no hook from git's config"
    ))
}
