//! The hooks that an earlier release wrote, once the program is replaced.

use branchrule_tests::{Home, PROGRAMS, released, str};

/// A release installs its hooks and makes an Orca workspace, and then this build takes its place.
fn upgraded_from(version: &str) -> Home {
    Home::after(&format!(
        "mkdir ~/bin; cp '{}'/branchrule* ~/bin; branchrule install
         git worktree add -q --no-track -b sam/noted ~/noted || true
         git worktree add -q --detach ~/tree; git -C ~/tree checkout -q --no-track -b feat/otter
         git config branch.feat/otter.base refs/heads/main
         cp -f '{}/branchrule' ~/bin",
        released(version).display(),
        PROGRAMS.display(),
    ))
}

const EVERYDAY_WORK: &str = "set -e; cd ~/tree; git branch -m sam/dark-mode
    git commit -q --allow-empty -m 'fix: it'; git checkout -q sam/dark-mode; git branch --show-current";

#[test]
#[ignore = "needs a build of release 0.2.0"]
fn the_hooks_of_0_2_0_keep_guarding_and_rename_nothing_early() {
    let home = upgraded_from("0.2.0");
    home.run(EVERYDAY_WORK).shows(str![[r#"
status 0
--- stdout
sam/dark-mode

"#]]);
    home.refused("git branch Nope");
    home.refused("git push origin main:Nope");
    home.ok("cd ~/tree; git push -q origin HEAD || git push -q origin HEAD");
    assert!(home.branches("hub.git").contains("fix/dark-mode"));
}

#[test]
#[ignore = "needs a build of release 0.1.0"]
fn the_hooks_of_0_1_0_do_no_harm() {
    let home = upgraded_from("0.1.0");
    home.run(EVERYDAY_WORK).shows(str![[r#"
status 0
--- stdout
sam/dark-mode

"#]]);
    home.ok("git switch -qc feat/new; git push -q origin HEAD");
}
