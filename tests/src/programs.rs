//! Where the program under test is.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The top of the checkout.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The folder with the program, built in the profile of the test or benchmark that asks.
pub static PROGRAMS: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--package", "branchrule"]);
    if !cfg!(debug_assertions) {
        cargo.arg("--release");
    }
    assert!(cargo.current_dir(workspace()).status().unwrap().success());
    let own_path = std::env::current_exe().unwrap();
    own_path.ancestors().nth(2).unwrap().into()
});

/// The folder with the programs of an earlier release, such as `0.1.0`, which `.ci/run` builds.
pub fn released(version: &str) -> PathBuf {
    let folder = std::env::var_os("BRANCHRULE_RELEASES");
    let folder = folder.expect("BRANCHRULE_RELEASES names no folder");
    Path::new(&folder).join(version).join("bin")
}
