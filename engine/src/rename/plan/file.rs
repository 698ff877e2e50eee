//! A plan as a person edits it: `OLD NEW` or `OLD :delete` on each line, and `#` comments.

use super::request::{Fate, PlanFile};
use super::{LastCommit, Plan};
use crate::name::{BranchName, HEADS};
use crate::text::{printable, without_bom};

/// No branch can have this name, since git allows no colon in one.
const DELETE: &str = ":delete";

const HELP: &str = "\
# Each line is OLD NEW. Change NEW as you like, or remove the line to leave that branch alone.
# With --prune, write :delete in place of NEW to delete a branch that is not finished.
# After each # are the age and subject of the branch's last commit. You will be asked again.
";

const FINISHED_HELP: &str = "\
# These are finished, so --prune deletes them, whatever NEW says. Remove a line to keep the branch.
";

/// Reads a plan file, and notes each line that it cannot read.
pub fn parse(text: &str) -> PlanFile {
    let mut file = PlanFile::default();
    let lines = without_bom(text).lines().flat_map(|line| line.split('\r'));
    for (index, line) in lines.enumerate() {
        let words = line.split_ascii_whitespace();
        let words: Vec<&str> = words.take_while(|word| !word.starts_with('#')).collect();
        let (old, fate) = match words[..] {
            [] => continue,
            [old, DELETE] => (old, Fate::Delete),
            [old, new] if !new.starts_with(':') => (old, Fate::Rename(BranchName::parse(new))),
            _ => {
                let (number, line) = (index + 1, words.join(" "));
                let line = printable(&line);
                let mistake = format!("line {number} is not `OLD NEW` or `OLD {DELETE}`: {line}");
                file.mistakes.push(mistake);
                continue;
            }
        };
        file.lines.push((BranchName::parse(old), fate));
    }
    file
}

/// A plan file for what a plan would change.
///
/// A finished branch is never written as `:delete`, which would still take it after a new commit.
pub fn render(plan: &Plan) -> String {
    let (mut undecided, mut finished) = (Vec::new(), Vec::new());
    for rename in &plan.renames {
        let (old, new) = (as_first_word(&rename.step.from), rename.step.to.to_string());
        let mark = if rename.guessed {
            "(guessed type) "
        } else {
            ""
        };
        undecided.push([old, new, comment(mark, rename.last_commit.as_ref())]);
    }
    for pruned in &plan.pruned {
        let old = as_first_word(&pruned.deletion.branch);
        let comment = comment("", pruned.last_commit.as_ref());
        match (pruned.finished, &pruned.otherwise) {
            (None, _) => undecided.push([old, DELETE.into(), comment]),
            (Some(_), Some(new)) => finished.push([old, new.to_string(), comment]),
            (Some(_), None) => finished.push([format!("# {old}"), DELETE.into(), comment]),
        }
    }
    let mut text = format!("{HELP}\n{}", aligned(&undecided));
    if !finished.is_empty() {
        text += &format!("\n{FINISHED_HELP}\n{}", aligned(&finished));
    }
    text
}

fn comment(mark: &str, last_commit: Option<&LastCommit>) -> String {
    last_commit.map_or_else(String::new, |commit| format!("# {mark}{commit}"))
}

fn aligned(rows: &[[String; 3]]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let (old_width, new_width) = (width(0).unwrap_or(0), width(1).unwrap_or(0));
    let mut text = String::new();
    for [old, new, comment] in rows {
        text += &format!("{old:old_width$}  {new:new_width$}  {comment}\n");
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
