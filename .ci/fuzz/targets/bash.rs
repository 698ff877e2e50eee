//! Any text, read as Bash.

#![no_main]

use branchrule_claude_hook::answer::command::read;
use branchrule_claude_hook::shell::Dialect;
use branchrule_engine::repo::Scope;

libfuzzer_sys::fuzz_target!(init: branchrule_fuzz::set_up(), |command: &str| {
    // An error is an answer: the text may name a repository that cannot be opened.
    _ = read(command, Dialect::Bash, &std::env::current_dir().unwrap(), Scope::Repository, |_| Ok(false));
});
