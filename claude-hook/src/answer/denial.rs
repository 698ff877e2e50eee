//! The words in which a bad name is denied to an agent.

use std::collections::BTreeSet;

use branchrule_engine::verdict::Verdict;

use super::simulation::{JudgedBranch, MOST_NAMED, Remedy};

/// Each name that fails with what to do about it, then each rule that they break.
pub(super) fn denial(branches: &[JudgedBranch]) -> Option<String> {
    let blocked: Vec<&JudgedBranch> = branches.iter().filter(|it| !it.verdict.passes()).collect();
    if blocked.is_empty() {
        return None;
    }
    let mut sentences = Vec::new();
    for branch in blocked.iter().take(MOST_NAMED) {
        sentences.push(format!("Branch '{}' is blocked.", branch.name));
        sentences.extend(way_out(branch));
    }
    if blocked.len() > MOST_NAMED {
        sentences.push(format!("So are {} more.", blocked.len() - MOST_NAMED));
    }
    let rules: BTreeSet<&String> = blocked.iter().flat_map(|it| &it.broken_rule).collect();
    sentences.extend(rules.into_iter().cloned());
    Some(sentences.join(" "))
}

fn way_out(branch: &JudgedBranch) -> Vec<String> {
    if let Verdict::Broken(broken) = &branch.verdict {
        return vec![format!("The rule file is broken: {broken}.")];
    }
    let mut sentences = Vec::new();
    sentences.extend(branch.suggestion().map(|name| format!("Use {name}.")));
    match &branch.remedy {
        Some(Remedy::Rename { command, note, .. }) => {
            sentences.extend(note.clone());
            sentences.push(format!("Rename it before the push, with `{command}`."));
        }
        Some(Remedy::PushAs { command, .. }) => {
            sentences.push(format!(
                "It keeps its name here, so push it with `{command}`."
            ));
        }
        Some(Remedy::PushHead { command, .. }) => {
            sentences.push(format!(
                "Push it with `{command}` and leave its old name out of the whole command; \
                 branchrule then renames it first."
            ));
        }
        Some(Remedy::AskUser { name, next_step }) => {
            sentences.push(name.advice_for_agent());
            sentences.extend(next_step.map(String::from));
        }
        Some(Remedy::Use(_)) | None => {}
    }
    if let Some(fault) = &branch.wrong_part {
        sentences.push(format!("The problem: {fault}."));
    }
    sentences
}
