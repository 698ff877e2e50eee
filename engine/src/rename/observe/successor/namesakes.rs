//! The names that a rename may have given a branch: its slug, under any type and with any number.

use std::collections::BTreeMap;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;

use crate::name::{Availability, BranchName};
use crate::rename::plan::tips::Tips;
use crate::rule::Rule;
use crate::suggest::{Namer, Topic};

/// A remote's branch that meets the rule, and has the slug of a local one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Namesake {
    pub(super) name: BranchName,
    pub(super) tip: ObjectId,
    /// Whether it ends in a number although the name without one is free.
    pub(super) has_needless_number: bool,
}

pub(super) struct Slugs<'a> {
    rule: &'a Rule,
    namer: Namer<'a>,
}

impl<'a> Slugs<'a> {
    pub(super) fn new(rule: &'a Rule) -> Self {
        let namer = Namer::new(rule);
        Self { rule, namer }
    }

    /// A branch's namesakes among a remote's branches, sorted.
    pub(super) fn namesakes(&self, branch: &BranchName, tips: &Tips) -> Result<Vec<Namesake>> {
        let mut topic = Topic::read(self.rule, &branch.to_str_lossy());
        let last_part = branch.as_bstr().rsplit_str("/").next().unwrap_or_default();
        let mut found = BTreeMap::new();
        for kind in &self.rule.file().types {
            topic.kind = Some(kind.clone());
            let mut plain = vec![BranchName::new([kind.as_bytes(), b"/", last_part].concat())];
            plain.extend(self.spell(&topic, 1)?);
            let is_taken = plain.iter().any(|name| tips.contains_key(name));
            // Under a `max-length`, a numbered name may have lost words to make room.
            if let Some(second) = self.spell(&topic, 2)? {
                for name in numbered_like(&second, tips) {
                    found.insert(name.clone(), !is_taken);
                }
            }
            found.extend(plain.into_iter().map(|name| (name, false)));
        }
        let mut namesakes = Vec::new();
        for (name, has_needless_number) in found {
            if let Some(&tip) = tips.get(&name)
                && name != *branch
                && self.rule.fault(&name).is_none()
            {
                namesakes.push(Namesake {
                    name,
                    tip,
                    has_needless_number,
                });
            }
        }
        Ok(namesakes)
    }

    fn spell(&self, topic: &Topic, mut number: usize) -> Result<Option<BranchName>> {
        self.namer
            .free_name(topic, &mut number, |_| Ok(Availability::Free))
    }
}

/// The names that differ from `numbered` at most in the number at its end.
fn numbered_like<'a>(numbered: &BranchName, tips: &'a Tips) -> Vec<&'a BranchName> {
    let stem = numbered.as_bstr().trim_end_with(|c| c.is_ascii_digit());
    let mut names = Vec::new();
    for (name, _) in tips.range(BranchName::new(stem)..) {
        let Some(number) = name.as_bstr().strip_prefix(stem) else {
            break;
        };
        if number.iter().all(u8::is_ascii_digit) {
            names.push(name);
        }
    }
    names
}
