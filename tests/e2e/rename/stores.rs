//! Repositories whose files are not as usual.

use branchrule_tests::{Home, str};

use super::support::{ATTACHED, assert_attached_moved, names_and_config};

fn renames_prunes_and_undoes_through_git(home: &Home, branchrule: &str) {
    let before = names_and_config(home);
    home.ok(&format!("{branchrule} rename --yes"));
    assert_attached_moved(home);
    home.ok("git reflog feat/busy-bee | grep 'Branch: renamed'");
    home.ok(&format!("{branchrule} rename --undo --yes"));
    assert_eq!(names_and_config(home), before);
    home.ok(&format!(
        "{branchrule} rename --prune --remote docs sam/old-way; {branchrule} rename --undo --yes"
    ));
    assert_eq!(names_and_config(home), before);
}

#[test]
#[cfg(unix)]
fn a_head_that_is_a_symbolic_link_goes_through_git() {
    let home = Home::after(&format!(
        "{ATTACHED}; git rev-parse main > ../tip; mv ../tip .git/refs/heads/main; ln -sf refs/heads/main .git/HEAD"
    ));
    renames_prunes_and_undoes_through_git(&home, "branchrule");
}

#[test]
#[cfg(unix)]
fn a_shared_repository_stays_writable_for_its_group() {
    let home = Home::after(&format!(
        "{ATTACHED}; git init -q --shared=group; chmod -R g+w .git"
    ));
    renames_prunes_and_undoes_through_git(&home, "umask 077; branchrule");
    home.ok("umask 077; branchrule rename --yes");
    let private = "find .git/{refs,logs,branchrule,config,packed-refs} ! -perm -060";
    assert_eq!(home.ok(private), "");
}

#[test]
#[ignore = "needs strace"]
fn a_file_system_without_hard_links_goes_through_git() {
    renames_prunes_and_undoes_through_git(
        &Home::after(ATTACHED),
        "strace -o /dev/null -e trace=/^link -e inject=/^link:error=EPERM branchrule",
    );
}

#[test]
fn a_failure_in_git_moves_the_earlier_branches_back() {
    let home = Home::after(
        "git config core.sharedRepository group; git branch A; git branch B; touch .git/refs/heads/B.lock",
    );
    let before = names_and_config(&home);
    home.run("branchrule rename --yes > /dev/null")
        .shows(str![[r#"
status 2
--- stderr
branchrule: nothing was renamed: cannot rename 'B': git failed: [..]B.lock[..]
...
"#]]);
    assert_eq!(names_and_config(&home), before);
}

#[test]
fn a_file_managers_stray_files_are_passed_over() {
    let home = Home::after(&format!(
        "{ATTACHED}; branchrule rename docs; branchrule rename --undo --yes
         find .git/{{refs,logs,worktrees,branchrule}} -type d -exec sh -c 'echo stray > $0/.DS_Store' {{}} ';'"
    ));
    home.ok("branchrule rename --yes; branchrule rename --undo --yes; branchrule rename --yes; find .git -name .DS_Store -delete");
    assert_attached_moved(&home);
}

#[test]
fn an_error_names_its_path() {
    let home = Home::after("git branch A; mkdir -p .git/branchrule/rename-pending.json");
    home.unchanged_by("branchrule rename A").shows(str![[r#"
status 2
--- stderr
[..]cannot read ~/app/.git/branchrule/rename-pending.json: [..]

"#]]);
}

/// A sandbox forbids the file, or puts something in the place of its lock.
#[test]
#[ignore = "needs strace"]
fn a_config_that_cannot_be_replaced_leaves_nothing_half_done() {
    let forbid = "strace -f -o /dev/null -P ~/app/.git/config -e trace=/^rename -e inject=/^rename:error=EBUSY";
    for store in ["", "git config core.sharedRepository group"] {
        for (sandbox, branches) in [
            (forbid, "--yes"),
            (forbid, "--remote --yes"),
            ("mkdir .git/config.lock;", "--yes"),
        ] {
            let home = Home::after(&format!("{ATTACHED}\n{store}"));
            let run = home.unchanged_by(&format!("{sandbox} branchrule rename {branches}"));
            assert_eq!(run.code, 2, "{run}");
            assert_eq!(
                home.ok("ls .git/branchrule; find .git -type f -name '*.lock'"),
                "rename-turn"
            );
        }
    }
}
