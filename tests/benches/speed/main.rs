//! Times each interface beside a yardstick, as medians of interleaved runs, and prints a Markdown table.
//!
//! `cargo bench --bench speed -- WORD` runs the groups whose name holds WORD. These variables add rows:
//!
//! - `BRANCHRULE_WHEEL`: the program from the wheel.
//! - `BRANCHRULE_EARLIER`: a release build of an earlier version.
//! - `BRANCHRULE_HISTORY`: a git folder with a real history, which is cloned.
//! - `BRANCHRULE_BESIDE`: other PreToolUse hooks, one `NAME=COMMAND` a line.

mod agent;
mod commands;
mod earlier;
mod git;
mod history;
mod rename;
mod timing;

use branchrule_tests::PROGRAMS;

const GROUPS: &[(&str, fn())] = &[
    ("agent", agent::hook),
    ("scaling", agent::scaling),
    ("git", git::everyday_commands),
    ("managers", git::beside_hook_managers),
    ("orca", git::workspaces),
    ("push", history::refused_push),
    ("history", history::preview),
    ("rename", rename::local),
    ("remote", rename::remote),
    ("commands", commands::others),
    ("earlier", earlier::beside_an_earlier_build),
];

fn main() {
    std::sync::LazyLock::force(&PROGRAMS);
    let wanted = std::env::args()
        .skip(1)
        .find(|arg| !arg.starts_with('-'))
        .unwrap_or_default();
    timing::print("| Work | ms | Beside | ms | Ratio |\n|---|--:|---|--:|--:|");
    for (name, run) in GROUPS {
        if name.contains(&wanted) {
            run();
        }
    }
}
