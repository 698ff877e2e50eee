//! This build beside an earlier one, to see what a change has cost.

use branchrule_tests::{Home, PROGRAMS};
use serde_json::json;

use crate::agent::{COMMANDS, HOOK, bash};
use crate::git::{WORK, without_hooks};
use crate::history::{long_history, real_history};
use crate::rename::{RESTORE, save, to_rename};
use crate::timing::{Subject, compare, install};

/// The same repositories twice: with this build installed, and with the earlier one.
struct Pair([Home; 2]);

impl Pair {
    fn new(template: &Home, earlier: &str) -> Self {
        let ours = format!("{}/branchrule", PROGRAMS.display());
        Self([ours.as_str(), earlier].map(|program| {
            let home = template.copy();
            install(&home, program);
            save(&home);
            home
        }))
    }

    fn compare<'a>(&'a self, work: &str, runs: usize, subject: impl Fn(&'a Home) -> Subject<'a>) {
        let [ours, earlier] = self.0.each_ref().map(subject);
        compare(work, &ours, "the earlier build", &earlier, runs);
    }

    fn command(&self, command: &str, prepare: &str, runs: usize) {
        self.compare(&format!("`{command}`"), runs, |home| {
            Subject::new(home, command).after(prepare).with_any_status()
        });
    }
}

pub(crate) fn beside_an_earlier_build() {
    let Ok(earlier) = std::env::var("BRANCHRULE_EARLIER") else {
        return;
    };
    hooks(&Pair::new(&without_hooks(), &earlier));
    commands(&earlier);

    let old_branch = long_history(8000, 120);
    old_branch.ok("git switch -qc sam/old main~8000; git commit -q --allow-empty -m 'fix: it'");
    let pair = Pair::new(&old_branch, &earlier);
    pair.command("git push -q origin sam/old", "", 60);
    let preview = |home| Subject::new(home, "branchrule rename --dry-run");
    pair.compare("a preview on 8,000 imported commits", 11, preview);
    // fast-import stores each tree as a change to an older one, and git otherwise to a newer one.
    old_branch.ok("git repack -adfq");
    Pair::new(&old_branch, &earlier).compare("the same, repacked", 11, preview);
    if let Some(home) = real_history() {
        let preview = |home| Subject::new(home, "branchrule rename --dry-run");
        Pair::new(&home, &earlier).compare("a preview on a real history", 7, preview);
    }
}

fn hooks(pair: &Pair) {
    for (work, command) in COMMANDS {
        pair.compare(work, 1000, |home| {
            Subject::new(home, HOOK).given(&bash(home, command))
        });
    }
    let edit =
        json!({"tool_name": "Write", "tool_input": {"file_path": "notes.txt", "content": ""}});
    for (work, event, fields) in [
        ("an edit", "PreToolUse", edit),
        ("SessionStart", "SessionStart", json!({})),
        ("Stop", "Stop", json!({})),
    ] {
        pair.compare(work, 300, |home| {
            Subject::new(home, HOOK).given(&home.event(event, fields.clone()))
        });
    }
    for (work, command, prepare, runs) in WORK {
        pair.compare(work, runs, |home| {
            Subject::new(home, command).after(prepare)
        });
    }
    pair.command("git branch -m feat/moved", "git branch -m feat/long", 100);
    let unpush = "git -C ../hub.git update-ref -d refs/heads/feat/pushed";
    pair.command("git push -q origin main:feat/pushed", unpush, 40);
}

fn commands(earlier: &str) {
    let usual = to_rename(120);
    let pair = Pair::new(&usual, earlier);
    for command in [
        "check",
        "check --all",
        "suggest Fix_Login",
        "export github",
        "install",
        "doctor",
        "rename --dry-run",
    ] {
        pair.command(&format!("branchrule {command}"), "", 40);
    }
    pair.command("branchrule rename --yes", RESTORE, 21);
    pair.command("branchrule rename sam/task-1 --to fix/one", RESTORE, 21);
    let renamed = format!("{RESTORE}; branchrule rename --yes");
    pair.command("branchrule rename --undo --yes", &renamed, 21);

    usual.ok("git push -qu --all origin");
    Pair::new(&usual, earlier).command("branchrule rename --remote --yes", RESTORE, 7);
    usual.ok("git merge -q --no-edit $(git branch --list 'sam/task-*'); git push -q");
    Pair::new(&usual, earlier).command("branchrule rename --prune --remote --yes", RESTORE, 7);

    Pair::new(&to_rename(10_000), earlier).compare("`rename` of 10,000", 3, |home| {
        Subject::new(home, "branchrule rename --yes").after(RESTORE)
    });
}
