//! Any bytes, as the input of each git hook.

#![no_main]

use branchrule_engine::repo::Scope;
use branchrule_git_hooks::Hook;
use branchrule_git_hooks::answer::{Call, answer};
use branchrule_git_hooks::install::Form;

libfuzzer_sys::fuzz_target!(init: branchrule_fuzz::set_up(), |input: &[u8]| {
    for (hook, args) in [
        (Hook::ReferenceTransaction, vec!["prepared".into()]),
        (Hook::PrePush, vec!["origin".into(), ".".into()]),
        (Hook::PreReceive, Vec::new()),
    ] {
        _ = answer(&Call {
            hook,
            args: &args,
            input,
            form: Form::Script,
            scope: Scope::Repository,
            on_terminal: false,
        });
    }
});
