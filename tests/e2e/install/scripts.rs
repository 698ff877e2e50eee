//! The scripts themselves: when they start the program, and that every shell reads them alike.

use branchrule_tests::Home;

use super::support::{copy_program, take_log};

/// It stands in for the program, and refuses whatever it is asked.
const SPY: &str = "#!/bin/sh\n[ $4 = cache ] || echo asked $4 >> ~/log; exit 93\n";

/// Each call with its input, and whether the program must be started. `0` and `1` stand for ids.
pub(super) const CALLS: [(&str, &str, bool); 16] = [
    ("reference-transaction prepared", "0 1 refs/heads/a\n", true),
    (
        "reference-transaction prepared",
        "1 1 HEAD\n0 1 refs/tags/v\n0 1 refs/heads/é\n",
        true,
    ),
    (
        "reference-transaction prepared",
        "1 1 HEAD\n1 1 refs/heads/a\n",
        false,
    ),
    (
        "reference-transaction prepared",
        "0 0 refs/heads/a\n1 0 refs/heads/b\n",
        false,
    ),
    (
        "reference-transaction prepared",
        "0 ref:refs/heads/a refs/heads/b\n",
        false,
    ),
    (
        "reference-transaction prepared",
        "0 1 refs/remotes/origin/refs/heads/a\n",
        false,
    ),
    (
        "reference-transaction preparing",
        "0 1 refs/heads/a\n",
        false,
    ),
    (
        "reference-transaction committed",
        "0 1 refs/heads/a\n",
        false,
    ),
    (
        "pre-push origin url",
        "HEAD@{1 day ago} 1 refs/heads/a 0\n",
        true,
    ),
    (
        "pre-push origin url",
        "refs/heads/main 1 refs/heads/main 1\n(delete) 0 refs/heads/b 1\n",
        false,
    ),
    (
        "pre-push origin url",
        "refs/heads/a 1 refs/heads/a 1\n",
        true,
    ),
    (
        "pre-push origin url",
        "refs/heads/a 1 refs/tags/a 0\n",
        false,
    ),
    ("pre-push origin url", "", false),
    (
        "reference-transaction prepared",
        "1 0 refs/heads/main\n",
        true,
    ),
    (
        "reference-transaction prepared",
        "0 0 refs/heads/main\n",
        true,
    ),
    (
        "reference-transaction prepared",
        "1 0 refs/heads/not/refs/heads/main\n",
        false,
    ),
];

fn spied_on(flags: &str) -> Home {
    let home = Home::with_older_git("");
    copy_program(&home, "spy/branchrule");
    home.ok(&format!(
        "~/spy/branchrule install {flags}; rm ~/spy/branchrule"
    ));
    home.write("../spy/branchrule", SPY);
    home
}

pub(super) fn with_ids(lines: &str, length: usize) -> String {
    let mut input = String::new();
    for line in lines.lines() {
        let field = |field: &str| match field {
            "0" | "1" => field.repeat(length),
            other => other.into(),
        };
        input += &(line.split(' ').map(field).collect::<Vec<_>>().join(" ") + "\n");
    }
    input
}

/// The earlier hook and an added line must each get the input, byte for byte.
fn check_in(shell: &str, flags: &str) {
    let home = spied_on(flags);
    let folder = home.ok("git rev-parse --git-path hooks");
    let earlier = if flags.is_empty() {
        ".git/hooks.before-branchrule"
    } else {
        ".git/hooks"
    };
    for hook in ["reference-transaction", "pre-push"] {
        home.write(&format!("{earlier}/{hook}"), "#!/bin/sh\ncat > ~/seen\n");
        home.ok(&format!("echo 'cat >> ~/seen' >> {folder}/{hook}"));
    }
    let long = format!(
        "{}0 1 refs/heads/last\n",
        "0 1 refs/tags/$(v)\\\n".repeat(200)
    );
    let long_calls = [
        ("reference-transaction prepared", long.as_str(), true),
        ("reference-transaction committed", &long, false),
    ];
    for (number, (call, lines, matters)) in CALLS.into_iter().chain(long_calls).enumerate() {
        let input = with_ids(lines, [40, 64][number % 2]);
        let script = format!(
            ": > ~/seen; {shell} {folder}/{call}; echo $? $(cat ~/log 2>/dev/null); rm -f ~/log"
        );
        let run = home.feed(&script, &input);
        let hook = call.split(' ').next().unwrap();
        let (out, seen) = if matters {
            (format!("1 asked {hook}\n"), String::new())
        } else {
            ("0\n".into(), input.repeat(2))
        };
        assert_eq!(
            (run.out, run.err),
            (out, String::new()),
            "{shell}: {call}: {lines}"
        );
        assert_eq!(home.read("../seen"), seen, "{shell}: {call}");
    }
}

#[test]
fn the_program_is_started_only_when_a_branch_may_be_new() {
    check_in("sh", "");
}

#[test]
#[ignore = "needs dash, busybox and zsh"]
fn every_shell_reads_the_scripts_alike() {
    for shell in [
        "dash",
        "busybox sh",
        "zsh",
        "zsh --emulate sh",
        "bash --posix",
        "bash --posix -euf -o pipefail",
    ] {
        check_in(shell, "");
        check_in(shell, "--hooks-path");
    }
}

#[test]
fn everyday_work_starts_no_program() {
    for flags in ["", "--push-only"] {
        let home = spied_on(flags);
        home.write(".git/hooks/pre-push.old", "#!/bin/sh\n");
        home.ok("git commit -q --allow-empty -m x; git switch -q feat/shared; git merge -q main
                 git push -q; git fetch -q; git tag v1; git switch -q main; git branch -qD sam/old-way");
        assert_eq!(take_log(&home), "");
    }
}

/// Where `sh` is bash, as on a Mac, it takes its options from the environment.
#[test]
fn no_exported_shell_option_and_no_hook_that_leaves_its_input_unread_stops_git() {
    let options = "errexit:nounset:pipefail:noglob:noclobber:allexport";
    for flags in ["", "--hooks-path"] {
        let home = Home::with_older_git("");
        for hook in ["reference-transaction", "pre-push", "pre-commit"] {
            home.write(&format!(".git/hooks/{hook}"), "#!/bin/sh\nexit 0\n");
        }
        home.ok(&format!(
            r#"branchrule install {flags}; cd "$(git rev-parse --git-path hooks)"
               mkdir ~/bin; ln -s "$(command -v bash)" ~/bin/sh; perl -pi -e "s,^#!/bin/sh,#!$HOME/bin/sh," *-*"#
        ));
        home.write("../input", &with_ids(&"0 1 refs/tags/v\n".repeat(1500), 40));
        let run = home.run(&format!(
            r#"set -e; with() {{ env SHELLOPTS={options} "$@"; }}
               with git switch -qc feat/new; with git commit -q --allow-empty -m x; with git push -q origin HEAD
               hook=$(git rev-parse --git-path hooks/reference-transaction)
               with "$hook" committed < ~/input; trap '' PIPE; dash=$(command -v dash || echo sh); $dash "$hook" committed < ~/input"#
        ));
        assert_eq!(run.to_string(), "status 0\n", "{flags}");
        home.refused(&format!("env SHELLOPTS={options} git branch Nope"));
    }
}

#[test]
#[ignore = "needs dash"]
fn a_large_transaction_takes_linear_time_and_no_other_program() {
    let home = spied_on("");
    for shell in ["dash", "bash --posix"] {
        let seconds = |count: usize| -> f64 {
            let input = with_ids(&"0 1 refs/tags/v\n1 1 refs/heads/a\n".repeat(count / 2), 40);
            home.write("../input", &input);
            let script = format!(
                "TIMEFORMAT='%U %S'; shell=$(command -v {}); PATH=
                 time $shell {} .git/hooks/reference-transaction prepared < ~/input",
                shell.split(' ').next().unwrap(),
                shell.split(' ').nth(1).unwrap_or_default(),
            );
            home.run(&script)
                .err
                .split_whitespace()
                .map(|time| time.parse::<f64>().unwrap())
                .sum()
        };
        let (small, large) = (seconds(2_500), seconds(10_000));
        assert!(large < 8.0 * small + 0.2, "{shell}: {small} and {large}");
    }
    assert_eq!(take_log(&home), "");
}

#[test]
fn a_skipped_transaction_starts_no_program_and_the_users_hook_still_gets_it() {
    let home = Home::with_older_git("");
    home.write(
        ".git/hooks/reference-transaction",
        "#!/bin/sh\n[ $1 != prepared ] || cut -d ' ' -f 3 >> ~/log\n",
    );
    home.ok("branchrule install
         echo '[ $1 = link ] || echo asked >> ~/log' > .git/hooks/branchrule/ask.sh
         BRANCHRULE_SKIP=1 git branch Nope");
    assert_eq!(home.ok("cat ~/log"), "refs/heads/Nope");
}
