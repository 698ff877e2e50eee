//! What the tests of the install share.

use branchrule_tests::{Home, PROGRAMS};

/// The ways to install in one repository.
pub(super) const WAYS: [&str; 3] = [
    "branchrule install",
    "branchrule install --hooks-path",
    r#"git config core.hooksPath "$(branchrule hooks-path)""#,
];

/// A hook that adds its name and first argument to `~/log`.
pub(super) const LOGGING_HOOK: &str = "#!/bin/sh\necho \"${0##*/}\" $1 >> ~/log\n";

/// Leaves only git and the system's own programs on `PATH`.
pub(super) const SHORT_PATH: &str = r#"export PATH="$(dirname "$(command -v git)"):/usr/bin:/bin""#;

/// Every file in the home folder with its content and whether it can be run, and every link, but for
/// what git changes as it works.
pub(super) fn files(home: &Home) -> String {
    home.ok(r#"cd ..
        list() { find . \( -name objects -o -name index -o -name log -o -name cache \) -prune -o "$@"; }
        list -type f -exec cksum {} + | sort -k 3
        list -type f -perm -u+x -print | sort
        list -type l -print -exec readlink {} ';'"#)
}

/// What the hooks have added to `~/log` since the last look.
pub(super) fn take_log(home: &Home) -> String {
    home.ok("touch ~/log; cat ~/log; rm ~/log")
}

/// Puts a copy of the program at this path from the home folder.
pub(super) fn copy_program(home: &Home, path: &str) {
    let program = PROGRAMS.join("branchrule");
    home.ok(&format!(
        "mkdir -p \"$(dirname ~/'{path}')\"; ln '{0}' ~/'{path}' 2>/dev/null || cp '{0}' ~/'{path}'",
        program.display()
    ));
}

/// Asserts that a bad name is refused both at its creation and at its push, in a folder below home.
#[track_caller]
pub(super) fn assert_guarded(home: &Home, dir: &str) {
    for command in ["branch Nope", "push origin HEAD:refs/heads/Nope"] {
        let run = home.run(&format!("git -C ~/'{dir}' {command}"));
        assert!(
            run.code != 0 && run.err.matches("is refused").count() == 1,
            "{dir}: {run:#?}"
        );
    }
}

/// The lines of `doctor` that report something to see to, after its status.
pub(super) fn diagnosis(home: &Home, dir: &str) -> String {
    let doctor = home.run(&format!("cd ~/'{dir}'; branchrule doctor"));
    assert_eq!(doctor.err, "");
    let mut shown = format!("status {}\n", doctor.code);
    let mut is_shown = false;
    for line in doctor.out.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        // The agents and the branches have tests of their own.
        if words[0] != "fix:" {
            is_shown = words[0] != "ok" && !["Claude", "branches"].contains(&words[1]);
        }
        if is_shown {
            shown += &(words.join(" ") + "\n");
        }
    }
    shown
}

/// Asserts that a command leaves every file as it is.
#[track_caller]
pub(super) fn assert_changes_nothing(home: &Home, command: &str) {
    let before = files(home);
    home.ok(command);
    assert_eq!(files(home), before, "{command}");
}

/// Asserts that each of these lines is in `~/log`, among others.
#[track_caller]
pub(super) fn assert_logged(home: &Home, lines: &[&str]) {
    let log = take_log(home);
    for line in lines {
        assert!(
            log.lines().any(|logged| logged == *line),
            "no `{line}` in:\n{log}"
        );
    }
}
