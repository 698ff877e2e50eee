//! Any bytes, as an agent's event. No answer may approve a call.

#![no_main]

use branchrule_claude_hook::{Agent, Hook, respond};
use branchrule_engine::repo::Scope;

libfuzzer_sys::fuzz_target!(init: branchrule_fuzz::set_up(), |input: &[u8]| {
    let hook = Hook { agent: Agent::Claude, scope: Scope::Repository, formatter: None, git_trouble: &|_| None };
    if let Ok(Some(answer)) = respond(input, &hook) {
        assert_ne!(answer["hookSpecificOutput"]["permissionDecision"], "allow");
    }
});
