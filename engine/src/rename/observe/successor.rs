//! Finding the new name of a branch that has been renamed on the remote.
//!
//! git keeps no record of such a rename: a clone sees one name go and another come. A branch follows
//! the new name unasked only if that has its slug, and is the same work by the same people: it
//! stands on a commit that the branch has been at, and the branch's authors wrote all that it adds.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use gix::ObjectId;

use super::finished;
use super::history::{self, BranchGraph, is_a_base};
use super::long_lived::LongLived;
use super::tips::{RemoteTips, tips_of, tracking_tips};
use crate::name::{BranchName, RefName, Remote};
use crate::repo::{Repo, default_branch, reflog};
use crate::rule::Rule;
use crate::suggest::{Suggestion, plain_suggestion};
use crate::verdict::Facts;

/// What has become of a branch on a remote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Successor {
    /// It has this name now. A local branch may have it already.
    Follows { remote: Remote, name: BranchName },
    /// It may have one of these names, the likeliest first, and a person has to decide.
    Possible {
        remote: Remote,
        candidates: Vec<BranchName>,
    },
}

impl Successor {
    /// What is left of it if the old branch is finished. Any later branch may then have its commits,
    /// and its slug too.
    pub(super) fn of_finished_branch(self) -> Option<Self> {
        match self {
            Self::Follows { remote, name } => Some(Self::Possible {
                remote,
                candidates: vec![name],
            }),
            Self::Possible { .. } => None,
        }
    }
}

/// The remotes' branches, to match local ones against.
pub(crate) struct Successors<'a> {
    repo: &'a Repo,
    rule: &'a Rule,
    remotes: RemoteTips,
    /// Each branch stands under its slug, and under that without the number that made it free.
    by_slug: HashMap<String, Vec<(Remote, BranchName)>>,
    graph: history::LazyGraph,
}

impl<'a> Successors<'a> {
    pub(crate) fn new(repo: &'a Repo, remotes: RemoteTips) -> Result<Self> {
        let rule = repo.required_rule()?;
        let mut by_slug: HashMap<_, Vec<_>> = HashMap::new();
        for (remote, tips) in &remotes {
            for name in tips.keys() {
                let text = name.to_str_lossy();
                let slug = slug_of(rule, &text);
                let stem = slug
                    .rsplit_once('-')
                    .filter(|(_, end)| end.parse::<u8>().is_ok());
                for key in [slug].into_iter().chain(stem.map(|(stem, _)| stem)) {
                    let entry = by_slug.entry(key.to_owned()).or_default();
                    entry.push((remote.clone(), name.clone()));
                }
            }
        }
        Ok(Self {
            repo,
            rule,
            remotes,
            by_slug,
            graph: history::LazyGraph::default(),
        })
    }

    /// Goes by what was last fetched, for a hook that has git's word that the remote lacks a branch.
    pub(crate) fn for_refused_push(repo: &'a Repo, branch: &BranchName) -> Result<Self> {
        let mut remotes = tracking_tips(repo)?;
        for tips in remotes.values_mut() {
            tips.remove(branch);
        }
        Self::new(repo, remotes)
    }

    /// The successor of one local branch that no remote has.
    pub(crate) fn of(&self, branch: &BranchName) -> Result<Option<Successor>> {
        let Some(tip) = self.repo.tip(&RefName::local(branch))? else {
            return Ok(None);
        };
        let Some(successor) = self.of_unfinished(branch, tip)? else {
            return Ok(None);
        };
        let default_tips = default_branch::tips(self.repo)?;
        let (repo, local) = (self.repo, tips_of(self.repo.local_branches()?));
        let releases =
            LongLived::read(repo)?.tips(&local, &self.remotes, default_branch::names(repo)?)?;
        let findings = finished::find(repo, &HashSet::from([tip]), &default_tips, &releases)?;
        if findings.proofs.is_empty() {
            return Ok(Some(successor));
        }
        Ok(successor.of_finished_branch())
    }

    /// The successor of a local branch that no remote has, unless the branch is finished.
    pub(crate) fn of_unfinished(
        &self,
        branch: &BranchName,
        tip: ObjectId,
    ) -> Result<Option<Successor>> {
        if self.by_slug.is_empty() {
            return Ok(None);
        }
        let namesakes = self.namesakes_of(branch)?;
        for remote in self.remotes.keys() {
            let on_it = namesakes.iter().filter(|(holder, _)| *holder == remote);
            let namesakes = on_it.map(|(_, name)| name.clone()).collect();
            if let Some(successor) = self.on(remote, branch, tip, namesakes)? {
                return Ok(Some(successor));
            }
        }
        Ok(None)
    }

    /// Whether a remote has a name that the branch could follow: its upstream's, or a namesake's.
    pub(crate) fn may_follow(&self, branch: &BranchName) -> Result<bool> {
        if self.by_slug.is_empty() {
            return Ok(false);
        }
        Ok(self.repo.upstream(branch).is_some() || !self.namesakes_of(branch)?.is_empty())
    }

    /// Each remote's well-named branches that have this one's slug, as it is or as a rename spells it.
    pub(crate) fn namesakes_of(&self, branch: &BranchName) -> Result<Vec<(&Remote, BranchName)>> {
        let text = branch.to_str_lossy();
        let renamed = match plain_suggestion(self.rule, &text, self.repo.user().as_deref()) {
            Suggestion::Name(name) => name.to_string(),
            Suggestion::Incomplete(name) => name.to_string(),
            Suggestion::NoneFree => String::new(),
        };
        let mut found = Vec::new();
        for spelling in [&*text, &renamed] {
            let alike = self.by_slug.get(slug_of(self.rule, spelling));
            for (remote, name) in alike.into_iter().flatten() {
                if name != branch && self.is_a_good_topic(name)? {
                    found.push((remote, name.clone()));
                }
            }
        }
        found.sort();
        found.dedup();
        Ok(found)
    }

    fn on(
        &self,
        remote: &Remote,
        branch: &BranchName,
        tip: ObjectId,
        mut namesakes: Vec<BranchName>,
    ) -> Result<Option<Successor>> {
        let tips = &self.remotes[remote];
        let upstream = self.repo.upstream(branch).filter(|(on, _)| on == remote);
        let last_fetched = self.repo.tip(&RefName::tracking(remote, branch))?;
        let was_there =
            last_fetched.is_some() || upstream.as_ref().is_some_and(|(_, it)| it == branch);
        if !was_there {
            // Anyone who has fetched from this clone may have its commits in their fork.
            if upstream.is_none() && *remote != self.repo.push_remote(Some(branch)) {
                return Ok(None);
            }
            // It may have been pushed under another name. One that is local too has its own branch.
            namesakes.extend(
                upstream
                    .map(|(_, name)| name)
                    .filter(|it| tips.contains_key(it)),
            );
            let mut unclaimed = Vec::new();
            for name in namesakes {
                if self.is_a_good_topic(&name)?
                    && !self.repo.is_local(&name)?
                    && !unclaimed.contains(&name)
                {
                    unclaimed.push(name);
                }
            }
            namesakes = unclaimed;
            if namesakes.is_empty() {
                return Ok(None);
            }
        }

        // The commits at which the remote may have had the branch, newest first.
        let known = match last_fetched {
            Some(id) => vec![id],
            None if was_there => history::former_tips(self.repo, branch, tip)?,
            None => history::commits_made_on(self.repo, branch)?,
        };
        let (mut unchanged, mut continued, mut candidates) = (Vec::new(), Vec::new(), Vec::new());
        for name in namesakes {
            let added = history::line_down_to(self.repo, tips[&name], &known)?;
            match &added {
                Some(added) if added.is_empty() => unchanged.push(name.clone()),
                // Whoever has added to it since, the branch's own earlier push is the same work.
                Some(added)
                    if was_pushed(self.repo, &known, remote, &name)?
                        || self.is_by_the_same_people(branch, tip, added)? =>
                {
                    continued.push(name.clone())
                }
                _ => {}
            }
            if was_there || added.is_some() {
                candidates.push(name);
            }
        }
        let remote = remote.clone();
        if let ([name], _) | ([], [name]) = (&unchanged[..], &continued[..]) {
            let name = name.clone();
            return Ok(Some(Successor::Follows { remote, name }));
        }
        if was_there {
            candidates.extend(self.built_on(&remote, &known)?);
        }
        Ok((!candidates.is_empty()).then_some(Successor::Possible { remote, candidates }))
    }

    /// Whether the authors of a branch wrote the commits that another has on top of it.
    fn is_by_the_same_people(
        &self,
        branch: &BranchName,
        tip: ObjectId,
        added: &[history::BranchCommit],
    ) -> Result<bool> {
        let Some(shared) = added.last().and_then(history::BranchCommit::first_parent) else {
            return Ok(false);
        };
        // Whoever wrote the branch below it is not one of them.
        let graph = self.graph()?;
        let mut own = graph.line(self.repo, branch, shared)?;
        own.retain(|commit| !graph.is_shared(commit.id, shared));
        if let Some(line) = history::line_by_reflog(self.repo, branch, tip)? {
            let made_here = history::commits_made_on(self.repo, branch)?;
            own.retain(|commit| {
                made_here.contains(&commit.id) || line.iter().any(|it| it.id == commit.id)
            });
        }
        let authors: HashSet<_> = own.iter().map(|commit| &commit.author).collect();
        Ok(added.iter().all(|commit| authors.contains(&commit.author)))
    }

    /// The well-named branches, with no local one, that have the first of these commits that any has.
    fn built_on(&self, remote: &Remote, commits: &[ObjectId]) -> Result<Vec<BranchName>> {
        let mut found = Vec::new();
        for &commit in commits {
            for name in self.graph()?.branches_with(remote, commit) {
                if self.is_a_good_topic(name)? && !self.repo.is_local(name)? {
                    found.push(name.clone());
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        Ok(found)
    }

    fn is_a_good_topic(&self, name: &BranchName) -> Result<bool> {
        Ok(self.rule.fault(name).is_none() && !is_a_base(self.repo, name)?)
    }

    fn graph(&self) -> Result<&BranchGraph> {
        self.graph.get_or_read(|| {
            let local = tips_of(self.repo.local_branches()?);
            BranchGraph::read_whole(self.repo, &local, &self.remotes)
        })
    }
}

/// The last part of a name, from its first word that is no type, ticket, number or placeholder.
pub(crate) fn slug_of<'n>(rule: &Rule, name: &'n str) -> &'n str {
    let mut slug = name.rsplit('/').next().unwrap_or(name);
    while let Some((word, rest)) = slug.split_once(['-', '_'])
        && (word.starts_with('<')
            || !word.contains(char::is_lowercase)
            || rule.file().types.iter().any(|kind| kind == word))
    {
        slug = rest;
    }
    slug
}

/// Whether this clone has pushed one of these commits to a remote's branch.
pub(crate) fn was_pushed(
    repo: &Repo,
    commits: &[ObjectId],
    remote: &Remote,
    name: &BranchName,
) -> Result<bool> {
    let updates = reflog::read(repo, &RefName::tracking(remote, name))?;
    let mut pushes = updates.iter().filter(|it| it.is_a_push());
    Ok(pushes.any(|push| commits.contains(&push.id)))
}
