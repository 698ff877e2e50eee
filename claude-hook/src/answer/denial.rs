//! The words in which a bad name is denied to an agent.

use std::collections::BTreeSet;

use branchrule_engine::suggest::Suggestion;
use branchrule_engine::verdict::Verdict;

use super::simulation::{JudgedBranch, MOST_NAMED};

/// Each name that fails with what to do about it, then each rule that they break.
pub(super) fn denial(branches: &[JudgedBranch]) -> Option<String> {
    let blocked: Vec<&JudgedBranch> = branches.iter().filter(|it| !it.verdict.passes()).collect();
    if blocked.is_empty() {
        return None;
    }
    let mut sentences = Vec::new();
    for branch in blocked.iter().take(MOST_NAMED) {
        sentences.push(format!("Branch '{}' is blocked.", branch.name));
        if let Verdict::Broken(broken) = &branch.verdict {
            sentences.push(format!("The rule file is broken: {broken}."));
        }
        match &branch.suggestion {
            Some(Suggestion::Name(name)) => sentences.push(format!("Use {name}.")),
            Some(Suggestion::Incomplete(name)) => sentences.push(name.advice_for_agent()),
            Some(Suggestion::NoneFree) | None => {}
        }
        if let Verdict::Taken(_) = &branch.verdict {
            sentences.push(branch.verdict.to_string());
        }
        sentences.extend(branch.next_steps.iter().cloned());
        if let Some(fault) = &branch.wrong_part {
            sentences.push(format!("The problem: {fault}."));
        }
    }
    if blocked.len() > MOST_NAMED {
        sentences.push(format!("So are {} more.", blocked.len() - MOST_NAMED));
    }
    let rules: BTreeSet<&String> = blocked.iter().flat_map(|it| &it.broken_rule).collect();
    sentences.extend(rules.into_iter().cloned());
    Some(sentences.join(" "))
}
