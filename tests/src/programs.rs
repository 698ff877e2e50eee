//! Where the program under test is.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The top of the checkout.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The folder with the program, built in the profile of the test or benchmark that asks.
///
/// It is a copy outside the checkout, since `install` records no path inside a working tree.
pub static PROGRAMS: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--package", "branchrule"]);
    if !cfg!(debug_assertions) {
        cargo.arg("--release");
    }
    assert!(cargo.current_dir(workspace()).status().unwrap().success());
    let own_path = std::env::current_exe().unwrap();
    let built = own_path.ancestors().nth(2).unwrap();

    // `TMPDIR` may name a slow file system that is itself under test.
    let mut temp = std::env::temp_dir();
    if temp.starts_with("/tmp") {
        temp = "/tmp".into();
    }
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(built);
    let folder = temp.join(format!("branchrule-tests-{hash:x}"));
    let mut copy = Command::new("sh");
    copy.args(["-ec", COPY]).arg(built).arg(&folder);
    assert!(copy.status().unwrap().success());
    dunce::canonicalize(folder).unwrap()
});

/// Fills the folder `$1` from `$0`. Another run may be using the copy, so it is replaced in one step.
const COPY: &str = r#"
    mkdir -p "$1/older"; cd "$1"; new=$(mktemp -u new.XXXXXX)
    cmp -s "$0/branchrule" branchrule || { cp "$0/branchrule" "$new"; mv "$new" branchrule; }
    printf '#!/bin/sh\necho git version 2.53.0\n' > "$new"; chmod +x "$new"; mv "$new" older/git
"#;

/// The folder with the programs of an earlier release, such as `0.1.0`, which `.ci/run` builds.
pub fn released(version: &str) -> PathBuf {
    let folder = std::env::var_os("BRANCHRULE_RELEASES");
    let folder = folder.expect("BRANCHRULE_RELEASES names no folder");
    Path::new(&folder).join(version).join("bin")
}
