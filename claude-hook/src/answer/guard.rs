//! Deciding about a write: a protected file is denied, and one that would weaken the rule is put
//! to the user.

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use branchrule_engine::repo::{FoundRule, Repo, Scope, rule_lookup, scope};
use branchrule_engine::rule::{BrokenRule, FILE_NAME};

use super::guarded_files::GuardedFiles;
pub(crate) use super::guarded_files::Write;
use super::protected_files::{Protected, ProtectedFiles};
use super::resolver::{RealPath, Resolver};
use crate::decision::Decision;
use crate::event::Edit;

/// The decision on writing to these paths. A folder stands for all that it holds.
pub(crate) fn judge(
    paths: &[PathBuf],
    write: &Write<'_>,
    cwd: &Path,
    scope: Scope,
) -> Result<Option<Decision>> {
    let mut guard = Guard::new(cwd, scope);
    for path in paths {
        guard.look_at(path, write)?;
    }
    Ok(guard.decision)
}

/// The decision on the changes that an editing tool would make, and the repository that the agent
/// works in, which had to be opened for it.
pub(super) fn judge_edits(
    edits: &[Edit],
    cwd: &Path,
    scope: Scope,
) -> Result<(Option<Decision>, Option<Repo>)> {
    let mut guard = Guard::new(cwd, scope);
    for edit in edits {
        log::debug!("{} would be edited", edit.path.display());
        guard.look_at(&edit.path, &Write::Edit(&edit.content))?;
    }
    let agents_top = guard.agents_top();
    let repo = guard.repos.remove(&agents_top).and_then(|it| it.repo);
    Ok((guard.decision, repo))
}

struct Guard<'a> {
    cwd: &'a Path,
    scope: Scope,
    resolver: Resolver,
    /// By the folder from which each was opened.
    repos: HashMap<PathBuf, GuardedRepo>,
    /// The first denial, or else the first question.
    decision: Option<Decision>,
}

/// What one repository guards. By default, nothing.
#[derive(Default)]
struct GuardedRepo {
    repo: Option<Repo>,
    protected: Option<ProtectedFiles>,
    guarded: GuardedFiles,
    /// Why nobody can tell which files are protected.
    unreadable_rule: Option<BrokenRule>,
}

impl<'a> Guard<'a> {
    fn new(cwd: &'a Path, scope: Scope) -> Self {
        Self {
            cwd,
            scope,
            resolver: Resolver::default(),
            repos: HashMap::new(),
            decision: None,
        }
    }

    /// Both the repository that holds the path and the one that the agent works in have a say.
    fn look_at(&mut self, path: &Path, write: &Write<'_>) -> Result<()> {
        if matches!(self.decision, Some(Decision::Deny(_))) {
            return Ok(());
        }
        let agents_top = self.agents_top();
        for written in self.resolver.real_paths(&self.cwd.join(path)) {
            if let Some(top) = written.top.as_ref().filter(|top| **top != agents_top) {
                self.ask_repo(top, &written, write)?;
            }
            self.ask_repo(&agents_top, &written, write)?;
        }
        Ok(())
    }

    fn agents_top(&mut self) -> PathBuf {
        let top = self.resolver.top_of(self.cwd);
        top.unwrap_or_else(|| self.cwd.into())
    }

    fn ask_repo(&mut self, top: &Path, written: &RealPath, write: &Write<'_>) -> Result<()> {
        let repo = match self.repos.entry(top.into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(GuardedRepo::open(top, self.scope, &mut self.resolver)?)
            }
        };
        if let Some(protected) = &mut repo.protected
            && let Some(Protected { file, pattern }) = protected.changed_by(written)?
        {
            self.decision = Some(Decision::Deny(format!(
                "{} is protected by `{pattern}` in the rule file's `protect`, so an agent may not change it.",
                file.display()
            )));
        }
        if self.decision.is_some() {
            return Ok(());
        }
        if let Some(file) = repo.guarded.weakened_by(written, write)? {
            self.decision = Some(Decision::Ask(format!(
                "This changes {}, on which the branch-naming rule depends.",
                file.display()
            )));
        } else if let Some(broken) = &repo.unreadable_rule
            && written.top.as_deref() == Some(top)
        {
            self.decision = Some(Decision::Ask(format!(
                "{} may be protected, since the rule file cannot be read ({broken}).",
                written.path.display()
            )));
        }
        Ok(())
    }
}

impl GuardedRepo {
    fn open(top: &Path, scope: Scope, resolver: &mut Resolver) -> Result<Self> {
        match scope::guarded_repo(top, scope) {
            Ok(Some(repo)) => {
                let mut opened = match repo.work_dir() {
                    Some(top) => Self::by_rule(rule_lookup::find(&repo), top, resolver),
                    None => Self::default(),
                };
                opened.guarded = GuardedFiles::of(&repo, resolver)?;
                opened.repo = Some(repo);
                Ok(opened)
            }
            Ok(None) => Ok(Self::default()),
            // The edit may be the very one that repairs the repository, so only `protect` is kept.
            Err(error) => {
                log::debug!("cannot open {}: {error:#}", top.display());
                let found = FoundRule::in_file(&top.join(FILE_NAME));
                Ok(Self::by_rule(
                    &found.unwrap_or_else(FoundRule::of_user),
                    top,
                    resolver,
                ))
            }
        }
    }

    fn by_rule(found: &FoundRule, top: &Path, resolver: &mut Resolver) -> Self {
        match &found.protect {
            Some(patterns) => Self {
                protected: ProtectedFiles::new(patterns, top, resolver),
                ..Self::default()
            },
            None => Self {
                unreadable_rule: found.rule.as_ref().err().cloned(),
                ..Self::default()
            },
        }
    }
}
