//! Which folders a global install reaches.

use branchrule_tests::Home;

use super::support::{assert_changes_nothing, assert_guarded};

#[test]
fn it_covers_a_folder_that_a_link_in_the_home_folder_leads_to() {
    let home = Home::after(
        "cd; mkdir ../disk ../other; ln -s ../disk code; ln -s / root; ln -s ../other ../disk/further
         git clone -q ~/hub.git code/old; cp .gitconfig ../before; branchrule install --global; git clone -q ~/hub.git code/new",
    );
    assert_guarded(&home, "code/old");
    assert_guarded(&home, "code/new");
    assert_changes_nothing(&home, "branchrule install --global");
    assert_eq!(home.ok("grep -c includeIf ~/.gitconfig"), "2");
    home.ok("cd; branchrule uninstall --global; cmp .gitconfig ../before; test ! -e code/old/.git/hooks/pre-push");
}

#[test]
fn the_scan_stays_out_of_media_folders_unless_one_is_named() {
    let home = Home::with_older_git(
        "cd; for dir in Pictures Music Movies work/Music; do git clone -q hub.git $dir/clone; done",
    );
    let with_hooks = "cd; ls -d */clone/.git/hooks work/*/clone/.git/hooks 2>/dev/null | xargs";
    home.ok("branchrule install --global");
    assert_eq!(home.ok(with_hooks), "work/Music/clone/.git/hooks");
    home.ok("branchrule install --global --under ~/Music");
    assert_guarded(&home, "Music/clone");
}

/// Not even root can read a folder whose path is too long.
#[test]
fn the_scan_names_a_folder_that_it_cannot_read() {
    let home = Home::with_older_git(
        "cd; long=$(printf %0200d 0); mkdir deep
         for level in $(seq 21); do mkdir outer; mv deep outer/$long; mv outer deep; done",
    );
    for command in ["install", "uninstall"] {
        let said = home.ok(&format!(
            "branchrule {command} --global | grep -A1 'Passed over'"
        ));
        assert!(
            said.contains("deep/000") && said.contains(": cannot read it"),
            "{said}"
        );
    }
}
