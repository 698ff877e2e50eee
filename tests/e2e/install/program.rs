//! Where the hooks look for the program.

use branchrule_tests::{Home, assert_snapshot, released, str};

use super::support::{LOGGING_HOOK, SHORT_PATH, copy_program, diagnosis, take_log};

#[test]
fn the_program_is_found_on_a_short_path_after_an_upgrade_has_moved_it() {
    let home = Home::default();
    copy_program(&home, "cellar/1/branchrule");
    home.ok("mkdir ~/bin; ln -s ~/cellar/1/branchrule ~/bin; branchrule install");
    let is_refused = |script: &str| {
        home.ok(script);
        home.refused(&format!("{SHORT_PATH}; git branch Nope"));
    };
    is_refused("mv ~/cellar/1 ~/cellar/2; ln -sf ~/cellar/2/branchrule ~/bin");
    is_refused("mkdir -p ~/.local/bin; mv ~/bin/branchrule ~/.local/bin");
    is_refused("mkdir -p ~/.cargo/bin; mv ~/.local/bin/branchrule ~/.cargo/bin");
}

#[test]
fn an_install_from_a_cache_says_that_it_will_not_last() {
    let home = Home::default();
    copy_program(&home, ".cache/uv/archive-v0/x/bin/branchrule");
    for flags in ["", "--global"] {
        home.run(&format!(
            "~/.cache/uv/*/x/bin/branchrule install {flags} | grep -A1 Next"
        ))
        .shows(str![[r#"
status 0
--- stdout
Next:
  - This install will not last: the program is in a temporary place, ~/.cache/uv/archive-v0/x/bin/branchrule, and the hooks check nothing once that is cleaned out. Keep a copy, as `uv tool install` or `pipx install` does.

"#]]);
    }
}

#[test]
fn no_path_in_a_working_tree_is_recorded_nor_one_that_leads_through_it() {
    for (place, start) in [
        ("app/tools/branchrule", "tools/branchrule"),
        (
            "app/tools/branchrule",
            "ln -s ~/app/tools ~/link; ~/link/branchrule",
        ),
        (
            "real/branchrule",
            "mkdir tools; ln -s ~/real/branchrule tools; tools/branchrule",
        ),
        (
            "real/branchrule",
            "mkdir tools; ln -s ~/real/branchrule tools; ln -s ~/app/tools/branchrule ~/link; ~/link",
        ),
    ] {
        for flags in ["", "--hooks-path", "--global"] {
            let home = Home::default();
            copy_program(&home, place);
            home.ok(&format!("{start} install {flags}; rm tools/branchrule"));
            home.write("tools/branchrule", LOGGING_HOOK);
            home.refused("git branch Nope");
            home.refused("git push origin main:Nope");
            assert_eq!(take_log(&home), "", "{start} {flags}");
        }
    }
}

#[test]
fn an_install_from_a_working_tree_says_where_the_hooks_look() {
    let home = Home::default();
    copy_program(&home, "app/.venv/bin/branchrule");
    assert_snapshot(
        home.ok(".venv/bin/branchrule install | grep PATH"),
        str![
            "- The hooks look for branchrule on PATH only, since another branch could replace ~/app/.venv/bin/branchrule in its working tree. Keep a copy outside it, as `uv tool install` or `cargo install` does."
        ],
    );
}

#[test]
#[ignore = "needs the released builds"]
fn such_a_path_from_an_earlier_release_is_a_fault_until_the_next_install() {
    let program = released("0.3.0").join("branchrule");
    let home = Home::with_older_git(&format!("cp '{}' tool; ./tool install", program.display()));
    assert!(
        diagnosis(&home, "app")
            .contains("fault git hooks they start ~/app/tool, which another branch could replace")
    );
    home.ok("branchrule install; branchrule doctor; ! grep -r app/tool .git/hooks .git/config");
}
