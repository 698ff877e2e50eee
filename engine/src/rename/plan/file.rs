//! A plan as a person edits it: one `OLD NEW` pair a line, and `#` comments.

use anyhow::{Result, bail};

use super::Plan;
use crate::name::{BranchName, HEADS};
use crate::text::without_bom;

/// The pairs in a plan file.
pub fn parse(text: &str) -> Result<Vec<(BranchName, BranchName)>> {
    let mut pairs = Vec::new();
    let lines = without_bom(text).lines().flat_map(|line| line.split('\r'));
    for (index, line) in lines.enumerate() {
        let words = line.split_ascii_whitespace();
        let words: Vec<&str> = words.take_while(|word| !word.starts_with('#')).collect();
        match words[..] {
            [] => {}
            [old, new] => pairs.push((BranchName::parse(old), BranchName::parse(new))),
            _ => bail!("line {} is not `OLD NEW`: {}", index + 1, line.trim()),
        }
    }
    Ok(pairs)
}

/// A plan file for what a plan would change.
pub fn render(plan: &Plan) -> String {
    let mut rows = Vec::new();
    for rename in &plan.renames {
        rows.push((as_first_word(&rename.step.from), rename.step.to.to_string()));
    }
    for pruned in &plan.pruned {
        let old = as_first_word(&pruned.deletion.branch);
        rows.push(match &pruned.otherwise {
            Some(new) => (old, format!("{new}  # finished, so deleted instead")),
            None => (
                format!("# {old}"),
                "finished, but an edited plan needs a new name for it".into(),
            ),
        });
    }
    let widths = rows.iter().map(|(old, _)| old.chars().count());
    let width = widths.max().unwrap_or(0);
    let mut text =
        String::from("# OLD NEW, one pair a line. Delete a line to leave that branch alone.\n\n");
    for (old, new) in rows {
        text += &format!("{old:width$}  {new}\n");
    }
    text
}

/// A branch's name may start like a comment.
fn as_first_word(branch: &BranchName) -> String {
    if branch.as_bstr().starts_with(b"#") {
        return format!("{HEADS}{branch}");
    }
    branch.to_string()
}
