//! What the git hooks decide.

mod checkouts;
mod faults;
mod manual;
mod orca;
mod pushes;
mod races;
mod refusals;
mod taken_names;
mod transparency;
mod upgrade;

use branchrule_tests::Home;

/// The message of a refusal that changed nothing, without git's own last line, which differs between versions.
#[track_caller]
fn refusal(home: &Home, script: &str) -> String {
    let message = home.refused(script);
    let ours = message.lines().filter(|line| !line.starts_with("fatal: "));
    ours.map(str::trim_end).collect::<Vec<_>>().join("\n")
}
