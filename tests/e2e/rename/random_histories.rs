//! `--prune` on random histories, against an oracle that knows what was merged.
//!
//! A story is one branch and the default branch, in a folder of their own. Each commit of the branch
//! gets a ref, as in a stack. Some branches are backports. Files are made of slots, so that the oracle needs no diff.

use std::collections::BTreeSet;
use std::fmt::Write;

use branchrule_tests::{Home, cases};
use fastrand::Rng;

use super::support::plan;

/// The lines of an old file are at the odd slots, and the gaps before them at the even ones.
const OLD_FILE: std::ops::Range<usize> = 0..16;
/// A file that exists while any of its lines does.
const NEW_FILE: std::ops::Range<usize> = 16..19;
const STRAY_FILE: usize = 19;
const MODE: usize = 20;

/// What each slot holds. Any value but these two is a text that is used once.
type Files = [u32; MODE + 1];
const UNTOUCHED: u32 = 0;
/// A line is deleted, or the old file is executable.
const TOGGLED: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// The branch's commits up to this one were squashed, or this one was picked.
    Landing(usize),
    Revert,
    Teammate,
}

struct MainCommit {
    mark: u32,
    files: Files,
    cause: Cause,
}

struct BranchCommit {
    mark: u32,
    files: Files,
    /// The position on the default branch that it builds on.
    base: usize,
}

/// The first commit of both lists is the one at which they part.
struct Story<'a> {
    number: u64,
    rng: Rng,
    /// Input for `git fast-import`, and the last mark in it.
    stream: &'a mut (String, u32),
    main: Vec<MainCommit>,
    branch: Vec<BranchCommit>,
    /// The first commit of the branch that has not landed, and the files that it is compared with.
    landed: (usize, Files),
    /// Whether the branch starts from a release, which is cut where the story begins.
    is_backport: bool,
}

impl<'a> Story<'a> {
    fn tell(number: u64, stream: &'a mut (String, u32)) -> Self {
        let files = [UNTOUCHED; MODE + 1];
        let mut story = Self {
            number,
            rng: Rng::with_seed(number),
            stream,
            main: Vec::new(),
            branch: Vec::new(),
            landed: (1, files),
            is_backport: number.is_multiple_of(8),
        };
        story.commit_on_main(files, Cause::Teammate);
        let mark = story.main[0].mark;
        story.branch.push(BranchCommit {
            mark,
            files,
            base: 0,
        });
        if story.is_backport {
            writeln!(
                story.stream.0,
                "reset refs/heads/release/{number}\nfrom :{mark}\n"
            )
            .unwrap();
        }
        for _ in 0..story.rng.usize(4..16) {
            match story.rng.u8(..20) {
                0..=4 => story.add(),
                5..=7 => story.take_back(),
                8..=10 => story.land(story.branch.len() - 1),
                11..=12 => story.rebase(),
                13..=16 => story.edit_on_main(),
                17 => story.revert(),
                _ if story.is_backport => story.backport(),
                _ => story.merge_main(),
            }
        }
        story
    }

    fn add(&mut self) {
        let mut files = self.tip().files;
        for _ in 0..self.rng.usize(1..3) {
            let slot = self.slot();
            let is_line = OLD_FILE.contains(&slot) && slot % 2 == 1;
            let toggles = slot == MODE || (is_line && self.rng.u8(..4) == 0);
            files[slot] = if toggles { TOGGLED } else { self.new_text() };
        }
        self.commit_on_branch(files, None);
    }

    fn take_back(&mut self) {
        let earlier = &self.branch[self.rng.usize(..self.branch.len())];
        let mut files = self.tip().files;
        let changed_since = (0..=MODE).filter(|&slot| files[slot] != earlier.files[slot]);
        if earlier.base == self.tip().base
            && let Some(slot) = self.rng.choice(changed_since.collect::<Vec<_>>())
        {
            files[slot] = earlier.files[slot];
            self.commit_on_branch(files, None);
        }
    }

    /// Squashes the commits up to `last` that have not landed, unless git would find a conflict.
    fn land(&mut self, last: usize) {
        let ((first, before), after) = (self.landed, self.branch[last].files);
        if first <= last
            && let Some(files) = merge(before, after, self.on_main())
        {
            self.landed = (last + 1, after);
            self.commit_on_main(files, Cause::Landing(last));
        }
    }

    fn rebase(&mut self) {
        for commit in self.landed.0..self.rng.usize(..=self.branch.len()) {
            self.land(commit);
        }
    }

    fn edit_on_main(&mut self) {
        let (mut files, slot) = (self.on_main(), self.slot());
        let exists = !NEW_FILE.contains(&slot) || files[NEW_FILE].iter().any(|&it| it != UNTOUCHED);
        if slot != MODE && exists {
            files[slot] = self.new_text();
            self.commit_on_main(files, Cause::Teammate);
        }
    }

    fn revert(&mut self) {
        let at = self.rng.usize(..self.main.len());
        if self.main[at].cause != Cause::Teammate
            && let Some(files) = merge(self.main[at].files, self.main[at - 1].files, self.on_main())
        {
            self.commit_on_main(files, Cause::Revert);
        }
    }

    /// Makes the default branch's last change on the branch too.
    fn backport(&mut self) {
        if let [.., before, after] = &self.main[..]
            && let Some(files) = merge(before.files, after.files, self.tip().files)
        {
            self.commit_on_branch(files, None);
        }
    }

    fn merge_main(&mut self) {
        let (base, newest) = (self.tip().base, self.main.len() - 1);
        if base < newest
            && let Some(files) = merge(self.main[base].files, self.on_main(), self.tip().files)
        {
            self.landed = (self.branch.len(), self.on_main());
            self.commit_on_branch(files, Some(newest));
        }
    }

    /// Half of the time, one that the branch has changed.
    fn slot(&mut self) -> usize {
        let changed =
            (0..=MODE).filter(|&at| self.branch.iter().any(|it| it.files[at] != UNTOUCHED));
        let changed = self.rng.choice(changed.collect::<Vec<_>>());
        changed
            .filter(|_| self.rng.bool())
            .unwrap_or(self.rng.usize(..=MODE))
    }

    fn new_text(&mut self) -> u32 {
        self.rng.u32(2..)
    }

    fn tip(&self) -> &BranchCommit {
        self.branch.last().unwrap()
    }

    fn on_main(&self) -> Files {
        self.main.last().unwrap().files
    }

    fn name(&self, commit: usize) -> String {
        format!("me/story-{}-{commit}", self.number)
    }

    fn commit_on_main(&mut self, files: Files, cause: Cause) {
        let mark = self.write_commit("main", "", files);
        self.main.push(MainCommit { mark, files, cause });
    }

    fn commit_on_branch(&mut self, files: Files, merged: Option<usize>) {
        if files == self.tip().files && merged.is_none() {
            return;
        }
        let mut parents = format!("from :{}\n", self.tip().mark);
        if let Some(merged) = merged {
            writeln!(parents, "merge :{}", self.main[merged].mark).unwrap();
        }
        let base = merged.unwrap_or(self.tip().base);
        let mark = self.write_commit(&self.name(self.branch.len()), &parents, files);
        self.branch.push(BranchCommit { mark, files, base });
    }

    fn write_commit(&mut self, branch: &str, parents: &str, files: Files) -> u32 {
        let (stream, mark) = &mut *self.stream;
        *mark += 1;
        let folder = self.number;
        write!(
            stream,
            "commit refs/heads/{branch}\nmark :{mark}\ncommitter Sam <sam@example.com> {mark} +0000\n\
             data <<END\nWork\nEND\n{parents}D {folder}\n"
        )
        .unwrap();
        let mode = if files[MODE] == TOGGLED { 755 } else { 644 };
        for (name, mode, slots) in [
            ("old", mode, OLD_FILE),
            ("new", 644, NEW_FILE),
            ("stray", 644, STRAY_FILE..MODE),
        ] {
            let text: String = slots.map(|slot| line(slot, files[slot])).collect();
            if !text.is_empty() {
                write!(
                    stream,
                    "M {mode} inline {folder}/{name}\ndata <<END\n{text}END\n"
                )
                .unwrap();
            }
        }
        *mark
    }

    /// Whether it is a backport, or the default branch never got some slot's value, or got an
    /// earlier commit's after that.
    fn is_unfinished(&self, commit: usize) -> bool {
        let BranchCommit { files, base, .. } = &self.branch[commit];
        let earlier = self.branch[..commit].iter().filter(|it| it.base == *base);
        let earlier: Vec<Files> = earlier.map(|it| it.files).collect();
        let is_owed = |slot: usize| {
            let mut is_owed = files[slot] != self.main[*base].files[slot];
            for [before, after] in self.main[*base..].array_windows() {
                let value = after.files[slot];
                if value == files[slot] {
                    is_owed = false;
                } else if matches!(after.cause, Cause::Landing(last) if last <= commit)
                    && value != before.files[slot]
                {
                    is_owed |= earlier.iter().any(|files| files[slot] == value);
                }
            }
            is_owed
        };
        self.is_backport || (0..=MODE).any(is_owed)
    }

    /// The last commit that landed, if it changes something. A revert makes no difference.
    fn plainly_finished(&self) -> Option<usize> {
        let last = self
            .main
            .iter()
            .rev()
            .find_map(|commit| match commit.cause {
                Cause::Landing(last) => Some(last),
                Cause::Revert | Cause::Teammate => None,
            })?;
        let BranchCommit { files, base, .. } = self.branch[last];
        (!self.is_backport && files != self.main[base].files).then_some(last)
    }
}

fn line(slot: usize, value: u32) -> String {
    match value {
        UNTOUCHED if OLD_FILE.contains(&slot) && slot % 2 == 1 => format!("line {slot}\n"),
        UNTOUCHED | TOGGLED => String::new(),
        text => format!("text {text}\n"),
    }
}

/// Makes the change from `base` to `changed` in `other`. Changes that touch each other conflict.
fn merge(base: Files, changed: Files, mut other: Files) -> Option<Files> {
    let differs = |files: Files| (0..=MODE).filter(move |&slot| files[slot] != base[slot]);
    for own in differs(changed) {
        for their in differs(other) {
            let between = own.min(their) + 1..own.max(their);
            let is_apart = between
                .into_iter()
                .any(|slot| !line(slot, base[slot]).is_empty());
            let in_one_file = [OLD_FILE, NEW_FILE]
                .iter()
                .any(|it| it.contains(&own) && it.contains(&their));
            let agree = changed[own] == other[own] && changed[their] == other[their];
            if (own == their || (in_one_file && !is_apart)) && !agree {
                return None;
            }
        }
    }
    for slot in differs(changed) {
        other[slot] = changed[slot];
    }
    Some(other)
}

#[test]
#[expect(clippy::print_stdout, reason = "the counts are a figure of the manual")]
fn no_unfinished_branch_is_pruned_and_hardly_a_finished_one_is_missed() {
    let [mut unfinished, mut finished, mut pruned] = [(); 3].map(|()| BTreeSet::new());
    // Each story has a folder at the top, so a repository with all of them would be slow to read.
    for numbers in Vec::from_iter(0..cases(150)).chunks(150) {
        let mut stream = (String::new(), 0);
        for &number in numbers {
            let story = Story::tell(number, &mut stream);
            let commits = (1..story.branch.len()).filter(|&commit| story.is_unfinished(commit));
            unfinished.extend(commits.map(|commit| story.name(commit)));
            finished.extend(story.plainly_finished().map(|commit| story.name(commit)));
        }
        let home = Home::after("cd ..; rm -rf app; git init -q app");
        assert_eq!(home.feed("git fast-import --quiet", &stream.0).code, 0);
        let mut plan = plan(&home, "--prune");
        plan.retain(|_, outcome| outcome == "pruned");
        pruned.extend(plan.into_keys());
    }
    assert!(unfinished.len() > 100 && finished.len() > 30);
    assert!(unfinished.is_disjoint(&finished));

    let (wrong, missed) = (&pruned & &unfinished, &finished - &pruned);
    println!("Of {} unfinished, pruned {wrong:?}", unfinished.len());
    println!("Of {} finished, missed {}", finished.len(), missed.len());
    assert!(wrong.is_empty());
    // A branch is missed where its last commits cancel out, as they do here more often than in life.
    assert!(missed.len() * 10 <= finished.len(), "{missed:?}");
}
