//! The wheel that `.ci/package` builds, installed as a user would.

use branchrule_tests::{Home, orca_workspace, workspace};

#[test]
#[ignore = "needs uv, and the wheel"]
fn the_installed_wheel_guards_a_repository_on_a_short_path() {
    let home = Home::default();
    let wheels = workspace().join("target/wheels");
    home.ok(&format!(
        "uv tool install -q --offline '{}'/*.whl; ~/.local/bin/branchrule install",
        wheels.display()
    ));
    home.ok("ldd ~/.local/bin/branchrule 2>&1 | grep -q 'not a dynamic executable'");

    let short_path = "export PATH=$(dirname $(command -v git)):/usr/bin:/bin";
    home.refused(&format!("{short_path}; git branch Nope"));
    // A static glibc crashes on a `~user` path, which musl looks up by itself.
    home.ok("git config include.path '~root/no-such-file'");
    home.refused(&format!("{short_path}; git push origin main:Nope"));
    home.ok(&format!(
        "{short_path}; {}; cd ../tree
         git push -q origin HEAD || git push -q origin HEAD; git rev-parse origin/feat/otter",
        orca_workspace("sam/otter", "tree")
    ));
}
