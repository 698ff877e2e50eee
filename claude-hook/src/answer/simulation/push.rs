//! The branches that a push would update on the remote, by git's rules for refspecs and `push.default`.

use anyhow::Result;
use branchrule_engine::args::{Invocation, Pushed, Refspec};
use branchrule_engine::bstr::ByteSlice;
use branchrule_engine::name::{BranchName, HEADS, RefName, Remote, TypedName};
use branchrule_engine::repo::Repo;
use branchrule_engine::text::is_true;
use branchrule_engine::verdict::Facts;
use branchrule_engine::word::Word;

use super::worktree::{Head, SimulatedWorktree};
use crate::shell::Location;

/// The commands that print the current branch's name.
const CURRENT_BRANCH_QUERIES: &[&str] = &[
    "git branch --show-current",
    "git rev-parse --abbrev-ref HEAD",
    "git symbolic-ref --short HEAD",
    "git symbolic-ref HEAD",
];

/// One run of `git push`.
pub(super) struct Push<'a> {
    worktree: &'a SimulatedWorktree,
    git: &'a Invocation,
    head: Head,
    /// As it is written or configured.
    remote: Word,
}

/// A branch on the remote.
pub(super) struct PushTarget {
    pub(super) name: TypedName,
    /// Whether what is sent is the local branch of that name.
    pub(super) is_own_name: bool,
}

impl<'a> Push<'a> {
    pub(super) fn new(
        worktree: &'a SimulatedWorktree,
        git: &'a Invocation,
        remote: Option<&Word>,
    ) -> Result<Self> {
        let head = worktree.head()?;
        let remote = match (remote, &head) {
            (Some(remote), _) => remote.clone(),
            (None, Head::Branch(branch)) => worktree.disk.push_remote(Some(branch)).as_ref().into(),
            (None, _) => worktree.disk.push_remote(None).as_ref().into(),
        };
        Ok(Self {
            worktree,
            git,
            head,
            remote,
        })
    }

    /// The remote, for a command to paste.
    pub(super) fn remote(&self) -> Remote {
        let usual = self.fetch_remote();
        Remote::new(self.remote.known().unwrap_or(usual.known_start()))
    }

    /// Where the remote is, if its URL should be a path.
    pub(super) fn destination(&self) -> Location {
        let url = self
            .remote_config("pushurl")
            .or_else(|| self.remote_config("url"));
        let url = url.unwrap_or_else(|| self.remote.clone());
        self.worktree
            .top
            .join(&url.strip_prefix("file://").unwrap_or(url))
    }

    /// The branches whose names this push chooses.
    pub(super) fn targets(&self, what: &Pushed) -> Result<Vec<PushTarget>> {
        let refspecs = match what {
            Pushed::Mirror => return Ok(Vec::new()),
            Pushed::Refspecs(refspecs) => refspecs.clone(),
            Pushed::Default => self.default_refspecs(),
        };
        if refspecs.is_empty() || is_on(self.remote_config("mirror")) {
            return Ok(Vec::new());
        }
        if self.may_be_the_first()? {
            log::debug!("this may be the repository's first push");
            return Ok(Vec::new());
        }
        let mut targets = Vec::new();
        for refspec in &refspecs {
            if refspec.source.contains("*") {
                targets.extend(self.targets_of_glob(refspec)?);
            } else {
                targets.extend(self.target_of(refspec)?);
            }
        }
        targets.retain(|target| !self.is_followed_by_url(&target.name));
        Ok(targets)
    }

    /// Whether it pushes the current branch as `HEAD`, or with no name.
    pub(super) fn is_through_head(&self, what: &Pushed) -> bool {
        let is_head = |refspec: &Refspec| {
            let source = &refspec.source;
            (source == "HEAD" || source == "@" || prints_current_branch(source))
                && refspec.target.as_ref().is_none_or(prints_current_branch)
        };
        match what {
            Pushed::Refspecs(refspecs) => refspecs.iter().any(is_head),
            // Without an upstream git may only print the push to run, which then has a good name.
            Pushed::Default => self.default_refspecs().iter().all(is_head),
            Pushed::Mirror => false,
        }
    }

    /// Whether a remote that is not on this disk is empty, only the git hook can tell.
    pub(super) fn may_be_the_first(&self) -> Result<bool> {
        self.worktree.disk.is_first_push(|| {
            let Some(path) = self.destination().known().map(Repo::holding) else {
                return Ok(false);
            };
            match path? {
                Some(remote) => remote.has_refs_in(&RefName::new(HEADS)),
                None => Ok(false),
            }
        })
    }

    fn default_refspecs(&self) -> Vec<Refspec> {
        let configured = self.worktree.disk.remote_config(&self.remote(), "push");
        if !configured.is_empty() {
            let words: Vec<Word> = configured.iter().map(|it| it.as_bytes().into()).collect();
            return Refspec::read_all(&words);
        }
        let sets_upstream =
            self.branch_config("merge").is_none() && is_on(self.config("push.autoSetupRemote"));
        let is_fetch_remote = self.remote == self.fetch_remote();
        let mode = self
            .config("push.default")
            .unwrap_or_else(|| "simple".into());
        let uses_own_name = match mode.as_str() {
            Some("current") => true,
            Some("simple") => !is_fetch_remote || sets_upstream,
            Some("upstream" | "tracking") => is_fetch_remote && sets_upstream,
            _ => false,
        };
        if !uses_own_name {
            return Vec::new();
        }
        Refspec::read_all([&"HEAD".into()])
    }

    fn target_of(&self, refspec: &Refspec) -> Result<Option<PushTarget>> {
        if refspec.source.is_empty() {
            return Ok(None);
        }
        let source = self.source_of(refspec)?;
        let name = match (&refspec.target, &source) {
            (None, Head::Branch(branch)) => Some(Word::from(branch.as_ref())),
            (Some(target), _) if target.starts_with("refs/") => target.strip_prefix(HEADS),
            // git takes a short name for a branch's only if the source is a branch, and the remote
            // has no such tag.
            (Some(target), Head::Branch(_) | Head::Unknown)
                if !target.starts_unknown() && !self.worktree.has_tag(target)? =>
            {
                Some(target.clone())
            }
            _ => None,
        };
        Ok(name.map(|name| PushTarget::new(name, &source)))
    }

    /// The branch that a refspec sends. What is no branch counts as a detached HEAD does.
    fn source_of(&self, refspec: &Refspec) -> Result<Head> {
        if refspec.source == "HEAD" || refspec.source == "@" {
            return Ok(self.head.clone());
        }
        let Some(branch) = refspec.source_branch().known().map(BranchName::new) else {
            return Ok(Head::Detached);
        };
        if self.worktree.is_local(&branch)? && !self.worktree.has_tag(&refspec.source)? {
            return Ok(Head::Branch(branch));
        }
        Ok(Head::Detached)
    }

    fn targets_of_glob(&self, refspec: &Refspec) -> Result<Vec<PushTarget>> {
        let Some((before, after)) = refspec.source.as_str().and_then(|it| it.split_once('*'))
        else {
            return Ok(Vec::new());
        };
        let pattern = refspec.target.as_ref().unwrap_or(&refspec.source);
        let mut targets = Vec::new();
        for branch in self.worktree.branch_names()? {
            let full = Word::from(RefName::local(&branch).as_ref());
            if let Some(rest) = full.strip_prefix(before)
                && let Some(matched) = rest.strip_suffix(after)
                && let Some(name) = pattern.replace("*", &matched).strip_prefix(HEADS)
            {
                targets.push(PushTarget::new(name, &Head::Branch(branch)));
            }
        }
        Ok(targets)
    }

    /// `gh pr checkout` has a branch follow a fork's by URL, with no tracking ref to show that it
    /// is there.
    fn is_followed_by_url(&self, name: &TypedName) -> bool {
        let disk = &self.worktree.disk;
        let upstream = name.known().and_then(|name| disk.upstream_remote(name));
        upstream.is_some_and(|remote| !disk.remotes().contains(&remote))
    }

    fn fetch_remote(&self) -> Word {
        match (self.branch_config("remote"), self.worktree.disk.remotes()) {
            (Some(remote), _) => remote,
            (None, [only]) => only.as_ref().into(),
            (None, _) => "origin".into(),
        }
    }

    fn config(&self, key: &str) -> Option<Word> {
        self.worktree.config_for(self.git, key)
    }

    fn branch_config(&self, key: &str) -> Option<Word> {
        let Head::Branch(branch) = &self.head else {
            return None;
        };
        self.config(&format!("branch.{branch}.{key}"))
    }

    fn remote_config(&self, key: &str) -> Option<Word> {
        self.config(&format!("remote.{}.{key}", self.remote))
    }
}

impl PushTarget {
    fn new(name: Word, source: &Head) -> Self {
        let name = TypedName::from(name);
        Self {
            is_own_name: matches!(source, Head::Branch(branch) if name.known() == Some(branch)),
            name,
        }
    }
}

/// Whether a word is the output of such a command, in any shell's way of writing that.
fn prints_current_branch(word: &Word) -> bool {
    let spelling = word.as_first_spelt().spelling();
    let command = spelling.trim_start_matches(HEADS);
    let command = command.trim_matches(['$', '(', ')', '`']);
    let mut words: Vec<&str> = command.split_whitespace().collect();
    words.retain(|word| !matches!(*word, "-q" | "--quiet") && !word.starts_with("2>"));
    CURRENT_BRANCH_QUERIES.contains(&words.join(" ").as_str())
}

fn is_on(value: Option<Word>) -> bool {
    value.is_some_and(|value| value.known().is_some_and(is_true))
}
