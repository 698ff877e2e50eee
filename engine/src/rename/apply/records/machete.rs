//! git-machete's layout: one branch a line, indented below its parent, with an optional annotation.

use std::collections::HashMap;

use gix::bstr::{BString, ByteSlice};

use super::changes::NameChanges;
use crate::name::BranchName;
use crate::rename::plan::record::{MacheteBranch, RecordPart, StoredBytes, TakenOut};

pub(super) struct MacheteLayout {
    lines: Vec<LayoutLine>,
    /// One level of indentation. The first indented branch sets it.
    indent: BString,
}

/// A line without its `\n`.
struct LayoutLine {
    indentation: BString,
    text: BString,
}

impl LayoutLine {
    /// `None` for a blank line or a comment.
    fn branch(&self) -> Option<BranchName> {
        let word = self.text.split(u8::is_ascii_whitespace).next()?;
        if word.is_empty() || word.starts_with(b"#") {
            return None;
        }
        Some(BranchName::new(word))
    }

    fn depth(&self) -> usize {
        self.indentation.len()
    }
}

impl MacheteLayout {
    pub(super) fn parse(content: &[u8]) -> Self {
        let mut lines = Vec::new();
        for line in content.split_str("\n") {
            let (indentation, text) = line.split_at(line.len() - line.trim_ascii_start().len());
            lines.push(LayoutLine {
                indentation: indentation.into(),
                text: text.into(),
            });
        }
        let indented = lines
            .iter()
            .find(|line| line.depth() > 0 && line.branch().is_some());
        let indent = indented.map(|line| line.indentation.clone());
        Self {
            lines,
            indent: indent.unwrap_or_default(),
        }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut lines = Vec::new();
        for line in &self.lines {
            lines.push([line.indentation.as_slice(), &line.text].concat());
        }
        lines.join(&b'\n')
    }

    pub(super) fn rename(&mut self, changes: &NameChanges) {
        let mut renamed = HashMap::new();
        for (position, line) in self.lines.iter_mut().enumerate() {
            if let Some(old) = line.branch()
                && let Some(new) = changes.local.new_name(&old)
            {
                let annotation = &line.text[old.as_bstr().len()..];
                line.text = [new.as_ref(), annotation].concat().into();
                renamed.insert(new, position);
            }
        }
        // A line that a deleted branch left under the new name would make git-machete reject the file.
        for position in (0..self.lines.len()).rev() {
            if let Some(branch) = self.lines[position].branch()
                && renamed.get(&branch).is_some_and(|&own| own != position)
            {
                self.slide_out(position);
            }
        }
    }

    pub(super) fn take_out(&mut self, changes: &NameChanges) -> TakenOut {
        let mut parts = Vec::new();
        for position in (0..self.lines.len()).rev() {
            if let Some(branch) = self.lines[position].branch()
                && changes.local.is_deleted(&branch)
            {
                parts.push((branch, RecordPart::Machete(self.slide_out(position))));
            }
        }
        parts
    }

    pub(super) fn put_back(&mut self, parts: &[&RecordPart]) {
        for part in parts {
            if let RecordPart::Machete(saved) = part {
                self.slide_in(saved);
            }
        }
    }

    /// Removes a branch, and hands its children to its parent.
    fn slide_out(&mut self, position: usize) -> MacheteBranch {
        let depth = self.lines[position].depth();
        let mut children = Vec::new();
        for below in self.descendants(position) {
            let line = &mut self.lines[below];
            let shallower = line.depth().saturating_sub(self.indent.len());
            line.indentation.truncate(shallower);
            if line.depth() == depth {
                children.extend(line.branch());
            }
        }
        let above = self.lines[..position].iter().rev();
        let parent = above
            .filter(|line| line.depth() < depth)
            .find_map(LayoutLine::branch);
        MacheteBranch {
            position,
            text: StoredBytes(self.lines.remove(position).text),
            indent: StoredBytes(self.indent.clone()),
            parent,
            children,
        }
    }

    /// Takes back [`Self::slide_out`], as far as later edits of the layout allow.
    fn slide_in(&mut self, saved: &MacheteBranch) {
        let mut line = LayoutLine {
            indentation: BString::default(),
            text: saved.text.0.clone(),
        };
        if self.position_of(line.branch().as_ref()).is_some() {
            return;
        }
        if self.indent.is_empty() {
            self.indent = saved.indent.0.clone();
        }
        // The empty text after the file's last `\n` stays last.
        let ends_in_newline = self.lines.last().is_some_and(|last| last.text.is_empty());
        let (mut first, mut end) = (0, self.lines.len() - usize::from(ends_in_newline));
        if let Some(parent) = self.position_of(saved.parent.as_ref()) {
            let outer = self.lines[parent].indentation.as_slice();
            line.indentation = [outer, &self.indent].concat().into();
            first = parent + 1;
            end = self.next_branch(first, outer.len()).unwrap_or(end);
        }
        let mut position = saved.position.clamp(first, end);
        // It must not come between another branch and that branch's children.
        while let Some(next) = self.next_branch(position, usize::MAX)
            && self.lines[next].depth() > line.depth()
        {
            position = next + 1;
        }
        let depth = line.depth();
        self.lines.insert(position, line);

        while let Some(next) = self.next_branch(position + 1, depth)
            && self.lines[next].depth() == depth
            && saved
                .children
                .iter()
                .any(|child| self.lines[next].branch().as_ref() == Some(child))
        {
            for moved in self.descendants(next).into_iter().chain([next]) {
                self.lines[moved].indentation.extend(self.indent.iter());
            }
        }
    }

    pub(super) fn position_of(&self, branch: Option<&BranchName>) -> Option<usize> {
        let branch = branch?;
        self.lines
            .iter()
            .position(|line| line.branch().as_ref() == Some(branch))
    }

    /// The first branch from `start` on that is indented no more than `depth`.
    fn next_branch(&self, start: usize, depth: usize) -> Option<usize> {
        (start..self.lines.len())
            .find(|&at| self.lines[at].depth() <= depth && self.lines[at].branch().is_some())
    }

    fn descendants(&self, position: usize) -> Vec<usize> {
        let next_outside = self.next_branch(position + 1, self.lines[position].depth());
        let below = position + 1..next_outside.unwrap_or(self.lines.len());
        below
            .filter(|&at| self.lines[at].branch().is_some())
            .collect()
    }
}
