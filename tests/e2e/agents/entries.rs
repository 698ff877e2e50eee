//! The installed entries, run in each shell as each agent runs them.

use branchrule_tests::{Home, Run, assert_snapshot, str};
use serde_json::{Value, json};

use super::support::{ALL_AGENTS, CLAUDE, HOOK, LINK_PROGRAM, claude_line, line_at};

const POWERSHELL: &str = "pwsh -NoProfile -NonInteractive -Command";

const CODEX: &str = ".codex/hooks.json";
const COPILOT: &str = ".github/hooks/branchrule.json";
const FIRST_COMMAND: &str = "/hooks/PreToolUse/0/hooks/0/command";

/// A file, and the place of its line for shell commands.
type Gate = (&'static str, &'static str);

const CURSOR_GATE: Gate = (
    ".cursor/hooks.json",
    "/hooks/beforeShellExecution/0/command",
);
const GEMINI_GATE: Gate = (
    ".gemini/settings.json",
    "/hooks/BeforeTool/0/hooks/0/command",
);

const SH_GATES: [Gate; 5] = [
    (CLAUDE, FIRST_COMMAND),
    (CODEX, FIRST_COMMAND),
    (COPILOT, "/hooks/preToolUse/0/bash"),
    CURSOR_GATE,
    GEMINI_GATE,
];

const POWERSHELL_GATES: [Gate; 5] = [
    (CLAUDE, FIRST_COMMAND),
    (CODEX, "/hooks/PreToolUse/0/hooks/0/commandWindows"),
    (COPILOT, "/hooks/preToolUse/0/powershell"),
    CURSOR_GATE,
    GEMINI_GATE,
];

/// Runs a line with the `PATH` of a desktop app, on which only git is sure to be. On Windows, where
/// PowerShell runs the lines, that is the user's whole `PATH`.
fn run(home: &Home, shell: &str, line: &str, event: &str) -> Run {
    home.write("../line", line);
    let (program, flags) = shell.split_once(' ').unwrap();
    let mut path = "$(dirname \"$(command -v git)\"):/usr/bin:/bin".to_owned();
    if shell == POWERSHELL {
        path += ":~/.local/bin";
    }
    let script =
        format!("shell=$(command -v {program}); PATH={path}; \"$shell\" {flags} \"$(cat ~/line)\"");
    home.feed(&script, event)
}

fn bad_command(home: &Home) -> String {
    let input = json!({"command": "git branch Café"});
    home.event(
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": input}),
    )
}

#[track_caller]
fn assert_denied(run: &Run) {
    let answer: Value = serde_json::from_str(&run.out).expect(&run.err);
    let is_denial = answer.to_string().contains("'Café' is blocked");
    assert!(run.code == 0 && is_denial, "{run}");
}

/// Without the program each entry stops nothing. With it each denies, shows a failure, and gets the
/// formatter as text.
fn assert_entries_work_in(shell: &str, gates: [Gate; 5]) {
    // The entries get the system's own `PATH`, whose git may be too old for hooks in its config.
    let home = Home::with_older_git("");
    home.write("../fmt", "#!/bin/sh\nprintf '[%s]' \"$@\"; exit 3");
    home.write("../formatter", r#"~/fmt 'it'\''s $a' "’b""#);
    home.ok(&format!(
        "branchrule install {ALL_AGENTS} --formatter \"$(cat ~/formatter)\""
    ));
    let event = bad_command(&home);
    let run_gate = |(file, pointer): Gate, event: &str| {
        run(&home, shell, &line_at(&home, file, pointer), event)
    };
    for gate in gates {
        let run = run_gate(gate, &event);
        let silence = if gate == CURSOR_GATE { "{}" } else { "" };
        assert_eq!((run.code, run.out.trim()), (0, silence), "{shell} {gate:?}");
        // Only Gemini CLI shows the stderr of a hook that succeeds.
        assert!(gate != GEMINI_GATE || run.err.is_empty(), "{run}");
    }

    home.ok(LINK_PROGRAM);
    for gate in gates {
        assert_denied(&run_gate(gate, &event));
    }
    let failure = run_gate(gates[0], "{}");
    let shown = r#"{"systemMessage":"branchrule: the input has no `hook_event_name`"}"#;
    assert_eq!((failure.code, failure.out.trim()), (0, shown));
    let start = home.event("SessionStart", json!({}));
    let context = run(&home, shell, &claude_line(&home, "SessionStart"), &start);
    assert_eq!(context.out, home.feed(HOOK, &start).out);

    let line = line_at(&home, CLAUDE, "/hooks/PostToolUse/1/hooks/0/command");
    let edited = json!({"tool_name": "Edit", "tool_input": {"file_path": "-x `y`; 'z"}});
    let answer: Value =
        serde_json::from_str(&run(&home, shell, &line, &home.event("PostToolUse", edited)).out)
            .unwrap();
    let printed = answer["systemMessage"].as_str().unwrap().lines().last();
    assert_eq!(printed, Some("[it's $a][’b][~/app/-x `y`; 'z]"));
}

#[test]
fn every_entry_works_in_sh() {
    assert_entries_work_in("sh -c", SH_GATES);
}

#[test]
#[ignore = "needs dash, busybox and zsh"]
fn every_entry_works_in_each_posix_shell() {
    for shell in [
        "dash -c",
        "busybox sh -c",
        "zsh -c",
        "bash -c",
        "bash --posix -c",
    ] {
        assert_entries_work_in(shell, SH_GATES);
    }
}

#[test]
#[ignore = "needs pwsh"]
fn every_entry_works_in_powershell() {
    assert_entries_work_in(POWERSHELL, POWERSHELL_GATES);
}

#[test]
fn cursor_can_append_the_event_as_a_here_document() {
    let home = Home::after(&format!(
        "branchrule install --agent cursor; {LINK_PROGRAM}"
    ));
    let as_cursor = |(file, pointer): Gate| {
        let (line, event) = (line_at(&home, file, pointer), bad_command(&home));
        let line = format!("export CURSOR_PROJECT_DIR=.; {line} <<'END'\n{event}\nEND");
        run(&home, "sh -c", &line, "")
    };
    assert_denied(&as_cursor(CURSOR_GATE));
    // That way the event misses the program in Claude Code's entry.
    as_cursor(SH_GATES[0]).shows(str![[r#"
status 0
--- stdout
{}

"#]]);
}

#[test]
#[ignore = "needs pwsh"]
fn cursor_and_gemini_can_add_to_the_line_in_powershell() {
    let home = Home::after(&format!("branchrule install {ALL_AGENTS}; {LINK_PROGRAM}"));
    let (line, event) = (
        line_at(&home, CURSOR_GATE.0, CURSOR_GATE.1),
        bad_command(&home),
    );
    for piped in [
        format!("'{event}' | & {line}"),
        format!("'{event}' | & {{ $input | {line} }}"),
    ] {
        assert_denied(&run(&home, POWERSHELL, &piped, ""));
    }
    let line = line_at(&home, GEMINI_GATE.0, GEMINI_GATE.1);
    let checked = format!("{line}; if ($LASTEXITCODE -ne 0) {{ exit $LASTEXITCODE }}");
    assert_denied(&run(&home, POWERSHELL, &checked, &event));
}

#[test]
fn each_line_but_the_one_that_tells_a_teammate_is_short_and_plain() {
    let home = Home::after("branchrule install --agent codex --agent copilot");
    let lines = format!("grep -h branchrule {CLAUDE} {CODEX} {COPILOT} | grep -v systemMessage");
    assert_snapshot(
        home.ok(&format!("{lines} | tr -s ' ' | uniq")),
        str![[r#"
"command": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule claude-hook; exit 0"
 "command": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule agent-hook codex; exit 0",
 "commandWindows": "branchrule agent-hook codex; exit 0"
 "command": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule agent-hook codex; exit 0",
 "commandWindows": "branchrule agent-hook codex; exit 0"
 "command": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule agent-hook codex; exit 0",
 "commandWindows": "branchrule agent-hook codex; exit 0"
 "bash": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule agent-hook copilot; exit 0",
 "powershell": "branchrule agent-hook copilot; exit 0",
 "bash": "PATH=${PATH:=/bin}:~/.local/bin:~/.cargo/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin; branchrule agent-hook copilot; exit 0",
 "powershell": "branchrule agent-hook copilot; exit 0",
"#]],
    );
    assert!(claude_line(&home, "PreToolUse").len() <= 150);
}

#[test]
fn a_teammate_without_the_program_is_told_once() {
    let home = Home::installed();
    let start = || run(&home, "sh -c", &claude_line(&home, "SessionStart"), "{}");
    assert_snapshot(
        start().out,
        str![[r#"
{"systemMessage": "This repository checks branch names with branchrule, which is not installed. Install its wheel, or run cargo install --locked --path cli in a checkout of branchrule. Then run branchrule install here."}

"#]],
    );
    assert_eq!((start().code, start().out.as_str()), (0, ""));
    home.ok("branchrule uninstall; test ! -e .git/branchrule-told");
}

fn assert_fail_closed_blocks_in(shell: &str) {
    let home = Home::after("branchrule install --fail-closed");
    let line = claude_line(&home, "PreToolUse");
    assert!(line.len() <= 150);
    let status = |event: &str| run(&home, shell, &line, event).code;
    assert_eq!(status(&bad_command(&home)), 2);
    home.ok(LINK_PROGRAM);
    assert_eq!((status("{}"), status(&bad_command(&home))), (2, 0));
}

#[test]
fn fail_closed_blocks_if_the_program_is_missing_or_fails() {
    assert_fail_closed_blocks_in("sh -c");
}

#[test]
#[ignore = "needs pwsh"]
fn fail_closed_blocks_if_the_program_is_missing_or_fails_in_powershell() {
    assert_fail_closed_blocks_in(POWERSHELL);
}

#[test]
fn with_an_empty_path_no_entry_runs_a_program_of_the_clone() {
    let home = Home::after(&format!("branchrule install {ALL_AGENTS}; {LINK_PROGRAM}"));
    home.write("branchrule", "#!/bin/sh\nexit 9");
    for (file, pointer) in SH_GATES {
        let line = format!("PATH=; {}", line_at(&home, file, pointer));
        assert_denied(&run(&home, "sh -c", &line, &bad_command(&home)));
    }
}

#[test]
fn a_program_that_cannot_run_makes_no_agent_deny() {
    let home = Home::after("branchrule install --agent gemini --agent copilot");
    home.write(
        "../.cargo/bin/branchrule",
        "#!/bin/sh\necho broken >&2; exit 126",
    );
    for (file, pointer) in [SH_GATES[0], SH_GATES[2], GEMINI_GATE] {
        let run = run(&home, "bash -c", &line_at(&home, file, pointer), "");
        assert_eq!((run.code, run.err.as_str()), (0, "broken\n"));
    }
}
