//! The agent's hook.

use branchrule_tests::{Home, orca_workspace_on};
use serde_json::{Value, json};

use crate::timing::{Subject, builds, compare, install, with_branches};

pub(crate) const HOOK: &str = "branchrule claude-hook";

const COMMIT: &str = "git add -A && git commit -m \"$(cat <<'EOF'
fix: retry the upload once

The first try can race with the token's refresh.
EOF
)\"";

pub(crate) const COMMANDS: [(&str, &str); 3] = [
    ("no git", "cargo test --workspace 2>&1 | tail -20"),
    ("add and commit", COMMIT),
    ("a denial", "git checkout -b sam/add-hooks"),
];

fn tool_call(home: &Home, tool: &str, input: Value) -> String {
    home.event(
        "PreToolUse",
        json!({"tool_name": tool, "tool_input": input}),
    )
}

pub(crate) fn bash(home: &Home, command: &str) -> String {
    tool_call(home, "Bash", json!({"command": command}))
}

pub(crate) fn hook() {
    for (build, program) in builds() {
        let home = with_branches("sam/task-", 120, "true");
        install(&home, &program);
        let nothing = Subject::new(&home, "/bin/true");
        let settings: Value = serde_json::from_str(&home.read(".claude/settings.json")).unwrap();
        let entry = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
            .as_str()
            .unwrap();

        for (work, command) in COMMANDS {
            let ours = Subject::new(&home, HOOK).given(&bash(&home, command));
            let title = format!("{build}: {work}{}", ours.peak_memory());
            compare(&title, &ours, "`/bin/true`", &nothing, 1000);
        }
        for (work, command) in COMMANDS {
            let ours =
                Subject::from_words(&home, &["sh", "-c", entry]).given(&bash(&home, command));
            compare(
                &format!("{build}: {work}, through the entry"),
                &ours,
                "`/bin/true`",
                &nothing,
                1000,
            );
        }
        for (work, event) in [
            (
                "PowerShell",
                tool_call(
                    &home,
                    "PowerShell",
                    json!({"command": "git status -s | Select-Object -First 5"}),
                ),
            ),
            (
                "an edit",
                tool_call(
                    &home,
                    "Write",
                    json!({"file_path": "lib/code.rs", "content": "x"}),
                ),
            ),
            ("SessionStart", home.event("SessionStart", json!({}))),
            ("Stop", home.event("Stop", json!({}))),
        ] {
            let ours = Subject::new(&home, HOOK).given(&event);
            compare(
                &format!("{build}: {work}"),
                &ours,
                "`/bin/true`",
                &nothing,
                300,
            );
        }
        in_a_workspace(&home, build);
        beside_other_hooks(&home, build);
    }
    let home = Home::default();
    let shell = Subject::new(&home, "sh -c :");
    compare(
        "an empty shell",
        &shell,
        "`/bin/true`",
        &Subject::new(&home, "/bin/true"),
        1000,
    );
}

/// A turn that leaves no work ends with no rename, so every run is alike.
fn in_a_workspace(home: &Home, build: &str) {
    home.ok(&orca_workspace_on(
        "refs/heads/main",
        "sam/nautilus",
        "tree",
    ));
    let stop = home.event("Stop", json!({"cwd": home.dir.join("tree")}));
    compare(
        &format!("{build}: Stop in an Orca workspace"),
        &Subject::new(home, HOOK).given(&stop),
        "`git status`",
        &Subject::new(home, "git -C ../tree status --porcelain"),
        300,
    );
}

fn beside_other_hooks(home: &Home, build: &str) {
    let others = std::env::var("BRANCHRULE_BESIDE").unwrap_or_default();
    for (name, other) in others.lines().filter_map(|line| line.split_once('=')) {
        for (work, command) in COMMANDS {
            let [ours, theirs] =
                [HOOK, other].map(|hook| Subject::new(home, hook).given(&bash(home, command)));
            compare(
                &format!("{build}: {work}"),
                &ours,
                name,
                &theirs.with_any_status(),
                40,
            );
        }
    }
}

pub(crate) fn scaling() {
    for (storage, script) in [("packed", "git pack-refs --all"), ("loose", "true")] {
        let [few, many] = [120, 50_000].map(|count| with_branches("feat/ref-", count, script));
        let denial = |home| Subject::new(home, HOOK).given(&bash(home, "git branch sam/add-hooks"));
        let title = format!("a denial among 50,000 {storage} refs");
        compare(&title, &denial(&many), "among 120", &denial(&few), 200);
    }
    let home = Home::default();
    let commits =
        |count| Subject::new(&home, HOOK).given(&bash(&home, &format!("{COMMIT}\n").repeat(count)));
    let title = format!("a command of {} kB", COMMIT.len() * 10);
    compare(
        &title,
        &commits(10_000),
        "a tenth of it",
        &commits(1000),
        15,
    );
}
