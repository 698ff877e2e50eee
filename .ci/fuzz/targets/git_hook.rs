//! Any bytes, as the input of each git hook.

#![no_main]

use branchrule_engine::repo::Scope;
use branchrule_git_hooks::gates::run;

libfuzzer_sys::fuzz_target!(init: branchrule_fuzz::set_up(), |input: &[u8]| {
    for (hook, arg) in [("reference-transaction", "prepared"), ("pre-push", "origin"), ("pre-receive", "")] {
        _ = run(hook, &[arg.into()], input, Scope::Repository);
    }
});
