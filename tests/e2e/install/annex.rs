//! Beside the real git-annex, which installs no hook where it finds another.

use branchrule_tests::Home;

use super::upgrade::install_released;

/// Without git-annex's `post-checkout`, an unlocked file holds a pointer after a switch.
#[track_caller]
fn assert_a_switch_brings_the_content_back(home: &Home, dir: &str) {
    let content = home.ok(&format!(
        "cd ~/{dir}; git switch -qc feat/big; echo content > big; git annex add -q big; git annex unlock -q big
         git commit -qm big; git switch -q -; git switch -q feat/big; cat big"
    ));
    assert_eq!(content, "content", "{dir}");
}

#[test]
#[ignore = "needs git-annex"]
fn it_gets_its_hooks_after_any_install() {
    for flags in ["", "--push-only", "--hooks-path"] {
        let home = Home::with_older_git(&format!("branchrule install {flags}; git annex init -q"));
        assert_a_switch_brings_the_content_back(&home, "app");
        home.refused("git push origin main:Nope");
    }
}

#[test]
#[ignore = "needs git-annex"]
fn it_works_in_a_repository_that_came_from_the_template() {
    let home = Home::with_older_git(
        "branchrule install --global; cd ..; git clone -q hub.git clone; git init -q new; git -C new commit -q --allow-empty -m first
         for dir in clone new; do git -C $dir annex init -q; done",
    );
    assert_a_switch_brings_the_content_back(&home, "clone");
    assert_a_switch_brings_the_content_back(&home, "new");
    home.ok("branchrule uninstall --global; cmp ~/{clone,new}/.git/hooks/post-checkout");
}

#[test]
#[ignore = "needs the released builds and git-annex"]
fn install_gives_it_the_hooks_that_0_2_0_took() {
    let home = Home::with_older_git("");
    install_released(&home, "0.2.0", "branchrule install; git annex init -q");
    home.ok("branchrule install");
    assert_a_switch_brings_the_content_back(&home, "app");
}
