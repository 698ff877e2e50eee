//! What happens when a part of the install is missing or broken.

use branchrule_tests::{Home, str};

use super::support::{SHORT_PATH, assert_logged, copy_program, files};

const WORK: &str = "git switch -qC feat/x; git commit -q --allow-empty -m x
                    git push -q origin HEAD; git push -q origin :feat/x";

fn installed_from_own_copy(flags: &str) -> Home {
    with_own_copy(Home::default(), flags)
}

fn with_own_copy(home: Home, flags: &str) -> Home {
    for hook in ["pre-push", "reference-transaction", "post-commit"] {
        let script = "#!/bin/sh\necho ${0##*/} $1 $(grep -o 'refs/heads/[^ ]*' | tail -1) >> ~/log; test ! -e ~/veto";
        home.write(&format!(".git/hooks/{hook}"), script);
    }
    copy_program(&home, "bin/branchrule");
    home.ok(&format!("branchrule install {flags}; rm ~/bin/branchrule"));
    home
}

/// Returns what git and the hooks said.
#[track_caller]
fn assert_git_and_own_hooks_work(home: &Home) -> String {
    let run = home.run(&format!("set -e; {SHORT_PATH}; {WORK}"));
    assert_eq!(run.code, 0, "{run:#?}");
    assert_logged(
        home,
        &[
            "reference-transaction prepared refs/heads/feat/x",
            "post-commit",
            "pre-push origin refs/heads/feat/x",
        ],
    );
    let vetoed = format!("{SHORT_PATH}; touch ~/veto; git push -q origin HEAD; echo $?; rm ~/veto");
    assert_eq!(home.run(&vetoed).out, "1\n");
    run.err
}

#[test]
fn with_the_program_missing_only_a_push_of_a_new_branch_says_so() {
    for flags in ["", "--hooks-path"] {
        let said = assert_git_and_own_hooks_work(&installed_from_own_copy(flags));
        assert_eq!(
            said,
            "branchrule: the program is missing, so branch names go unchecked\n"
        );
    }
    assert_eq!(
        assert_git_and_own_hooks_work(&installed_from_own_copy("--global")),
        ""
    );
}

#[test]
fn a_program_that_crashes_or_cannot_run_stops_nothing() {
    let home = installed_from_own_copy("");
    for program in [
        r"#!/bin/sh\nkill -SEGV $$",
        r"#!/bin/sh\nexit 1",
        r"\177ELF\2\1\1\0\0\0(",
    ] {
        home.ok(&format!(
            "printf '{program}' > ~/bin/branchrule; chmod +x ~/bin/branchrule"
        ));
        let said = assert_git_and_own_hooks_work(&home);
        // Before it, the shell says in its own words what became of the program.
        assert_eq!(
            said.lines().last(),
            Some("branchrule: the program failed; git goes on")
        );
    }
}

#[test]
#[ignore = "takes seconds"]
fn any_file_of_ours_may_be_damaged_or_gone() {
    for flags in ["", "--hooks-path"] {
        let home = with_own_copy(Home::with_older_git(""), flags);
        let private = home.ok("git rev-parse --git-path hooks/branchrule");
        copy_program(&home, "bin/branchrule");
        for damage in [
            "echo 'if (' > ask.sh",
            "rm ask.sh",
            "rm -r ../branchrule ~/app/.claude",
        ] {
            home.ok(&format!("cd {private}; {damage}"));
            assert_git_and_own_hooks_work(&home);
            assert_eq!(home.run("branchrule doctor").code, 1, "{damage}");
        }
        home.ok("branchrule install; branchrule doctor");
        assert_git_and_own_hooks_work(&home);
    }
}

#[test]
fn a_full_disk_leaves_no_half_install() {
    let home = Home::with_older_git("");
    home.write(".git/hooks/pre-push", "#!/bin/sh\n");
    let before = files(&home);
    home.run("trap '' XFSZ; ulimit -f 1; branchrule install --no-agents")
        .shows(str![[r#"
status 2
--- stderr
branchrule: cannot write ~/app/.git/hooks/branchrule/ask.sh: [..]

"#]]);
    assert_eq!(files(&home), before);
}
