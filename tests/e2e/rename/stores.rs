//! Repositories whose files are not as usual.

use branchrule_tests::{Home, str};

use super::support::{ATTACHED, assert_attached_moved, names_and_config};

/// Makes `app` one in which only `git branch -m` will do, on any version of git.
pub(super) const THROUGH_GIT: &str = "mv .git/logs ../logs; ln -s ../../logs .git/logs";

fn renames_prunes_and_undoes(home: &Home, branchrule: &str) {
    let before = names_and_config(home);
    home.ok(&format!("{branchrule} rename --yes '*' sam/busy-bee"));
    assert_attached_moved(home);
    home.ok(&format!(
        "{branchrule} rename --undo --yes '*' sam/busy-bee"
    ));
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
    renames_prunes_and_undoes(&home, "branchrule");
    home.ok("git reflog sam/busy-bee | grep 'Branch: renamed'");
}

#[test]
#[ignore = "needs strace"]
fn a_file_system_without_hard_links_needs_no_git_branch_move() {
    let home = Home::after(ATTACHED);
    let strace = "strace -o /dev/null -e trace=/^link -e inject=/^link:error=EPERM";
    renames_prunes_and_undoes(&home, &format!("{strace} branchrule"));
    home.ok("git reflog sam/busy-bee | grep 'branchrule: renamed'");
}

#[test]
fn packed_refs_loses_a_promise_that_is_unknown_as_it_does_with_git() {
    let home = Home::after(&format!(
        "{ATTACHED}; sed '1s/sorted/sorted hashed/' .git/packed-refs > ../refs; mv ../refs .git/packed-refs"
    ));
    renames_prunes_and_undoes(&home, "branchrule");
    assert!(!home.read(".git/packed-refs").contains("hashed"));
    home.ok("test $(git show-ref -ds v1 | tail -1 | cut -c-40) = $(git rev-parse main)");
}

#[test]
#[cfg(unix)]
fn a_shared_repository_gets_the_modes_that_git_gives() {
    let template = Home::after(&format!(
        "{ATTACHED}; git worktree add -q --detach ../twin; echo sam/busy-bee > .git/machete
         git switch -qc sam/done; echo x > x; git add x; git commit -qm x; git switch -q main
         git merge -q --squash sam/done; git commit -qm squash; git push -q"
    ));
    for (setting, umask) in [
        ("= group", "077"),
        ("", "077"),
        ("= true", "022"),
        ("= 1", "027"),
        ("= all", "077"),
        ("= 2", "007"),
        ("= 0640", "000"),
        ("= 0666", "077"),
        ("= 0600", "022"),
    ] {
        let home = template.copy();
        let modes =
            |paths: &str| home.ok(&format!("cd .git; ls -ld {paths} | cut -c-10 | sort -u"));
        home.ok(&format!(
            "umask {umask}; printf '[core]\nsharedRepository {setting}\n' >> .git/config
             git -C ../twin switch -qc chore/by-git; branchrule rename --prune sam/done
             git reflog expire --expire=now HEAD; git gc -q --prune=now; branchrule rename --undo --yes
             branchrule rename --prune sam/done; branchrule rename sam/busy-bee sam/readme docs"
        ));
        home.ok("git reflog feat/busy-bee | grep 'branchrule: renamed'");
        let files = "packed-refs worktrees/tree/HEAD refs/heads/feat/alias machete
            branchrule/rename-turn branchrule/rename-done/*.json";
        assert_eq!(
            modes(&files.replace('\n', "")),
            modes("worktrees/twin/HEAD"),
            "{setting}"
        );
        assert_eq!(
            modes("logs/refs/heads/docs branchrule branchrule/rename-done{,/1}"),
            modes("logs/refs/heads/chore"),
            "{setting}"
        );
        assert_eq!(modes("objects/pack/*.pack").lines().count(), 1, "{setting}");
        let group = |path| modes(path)[4..7].to_owned();
        assert_eq!(group("logs/refs/heads/feat/busy-bee"), group("packed-refs"));
    }
}

#[test]
#[cfg(unix)]
fn git_branch_move_takes_another_worktrees_branch_only_by_its_name() {
    use super::support::plan;
    use branchrule_tests::names;

    let reftable = Home::with_env(&[("GIT_DEFAULT_REF_FORMAT", "reftable")]);
    let mut homes = vec![Home::after(THROUGH_GIT)];
    homes.extend(reftable.git_is_at_least(45).then_some(reftable));
    for home in homes {
        home.ok("git branch -qD sam/old-way; git worktree add -qb sam/there ../tree; git switch -qc sam/here");
        assert_eq!(plan(&home, "'sam/*'")["sam/there"], "in-another-worktree");
        let said = home.ok("branchrule rename --yes");
        assert!(said.contains("Stop the work there"), "{said}");
        assert_eq!(
            home.branches("app"),
            names("main feat/shared feat/here sam/there")
        );

        home.ok("branchrule rename sam/there");
        assert_eq!(home.unchanged_by("branchrule rename --undo --yes").code, 1);
        home.ok("branchrule rename --undo feat/there");
        assert_eq!(home.ok("git -C ../tree branch --show-current"), "sam/there");
    }
}

#[test]
#[cfg(unix)]
fn git_branch_move_leaves_a_branch_that_was_checked_out_since_the_plan() {
    let home = Home::after(&format!(
        "{THROUGH_GIT}; git branch A $(git commit-tree -m work -p main main^{{tree}})"
    ));
    // The plan reads the commits after it has looked at the worktrees.
    let git = home.ok("command -v git");
    let checkout =
        format!("case $* in *rev-list*) '{git}' worktree add -q ~/tree A 2> /dev/null; esac");
    home.write(
        "../bin/git",
        &format!("#!/bin/sh\n{checkout}\nexec '{git}' \"$@\""),
    );
    let run = home.run("branchrule rename --yes");
    assert!(run.err.contains("has now checked out 'A'"), "{run}");
    assert!(home.branches("app").contains("A"));
}

#[test]
#[cfg(unix)]
fn a_failure_in_git_moves_the_earlier_branches_back() {
    let home = Home::after(&format!(
        "{THROUGH_GIT}; git branch A; git branch B; touch .git/refs/heads/B.lock"
    ));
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
    for store in ["", "git config core.sharedRepository group", THROUGH_GIT] {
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
