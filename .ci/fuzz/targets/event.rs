//! Any bytes, as an agent's event. No answer may approve a call.

#![no_main]

use branchrule_claude_hook::{Agent, AgentHook, Arguments, respond};

libfuzzer_sys::fuzz_target!(init: branchrule_fuzz::set_up(), |input: &[u8]| {
    for agent in Agent::ALL {
        let hook = AgentHook { agent, arguments: Arguments::default(), runs_git_hooks: |_| Ok(false), git_that_runs_no_hook: |_| Ok(None) };
        if let Ok(Some(answer)) = respond(input, &hook) {
            for decision in ["/hookSpecificOutput/permissionDecision", "/permissionDecision", "/permission", "/decision"] {
                assert!(answer.pointer(decision).is_none_or(|word| word != "allow"));
            }
        }
    }
});
