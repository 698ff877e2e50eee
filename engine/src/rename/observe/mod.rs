//! Taking the snapshot: reading the repository, and asking the remotes if the request needs that.

pub(super) mod busy;
mod commits;
pub(super) mod finished;
pub(super) mod forge;
pub mod history;
pub(super) mod long_lived;
pub(super) mod push_url;
mod remotes;
pub(super) mod select;
pub(super) mod snapshot;
pub(super) mod stack_tools;
pub(super) mod successor;
pub(super) mod tracking;
mod trees;
pub(super) mod unmerged;

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, bail};

use self::commits::Commits;
use self::remotes::Remotes;
use self::select::Wishes;
use self::snapshot::{Candidate, Publication, Snapshot, Wish};
use self::successor::{Successor, Successors};
use crate::name::{BranchName, Remote};
use crate::rename::observe::stack_tools::StackTools;
use crate::rename::plan::batch::{Batch, Route};
use crate::rename::plan::progress::Progress;
use crate::rename::plan::request::{Published, Request, Selection};
use crate::rename::plan::tips::{Tips, tips_of};
use crate::repo::Repo;
use crate::verdict::{fault_of, is_misnamed};

struct Observer<'a> {
    repo: &'a Repo,
    request: &'a Request,
    /// Sorted. Aliases are among them.
    local_names: Vec<BranchName>,
    local: Tips,
    remotes: Remotes<'a>,
}

/// `back` is the batch that an undo would make, and is empty otherwise.
pub(in crate::rename) fn snapshot(
    repo: &Repo,
    request: &Request,
    back: &Batch,
    progress: &dyn Progress,
) -> Result<Snapshot> {
    repo.refresh()?;
    let branches = repo.branches_as_named()?;
    let mut observer = Observer {
        repo,
        request,
        local_names: branches.iter().map(|(name, _)| name.clone()).collect(),
        local: tips_of(branches),
        remotes: Remotes::read(repo)?,
    };
    let mut wishes = match &request.selection {
        Selection::All => select::misnamed(repo, &observer.local)?,
        Selection::Named(names) => select::named(repo, names, &observer.local_names),
        Selection::Chosen(pairs) => select::chosen(repo, pairs, &observer.local_names)?,
        Selection::Undo(names) => select::going_back(back, !names.is_empty()),
    };
    for remote in observer.remotes_to_ask(&wishes, back) {
        observer.remotes.ask(&remote, progress)?;
    }
    if matches!(request.selection, Selection::All) {
        let (local_names, remotes) = (&observer.local_names, &observer.remotes);
        wishes.extend(select::misnamed_on_remotes(repo, local_names, remotes)?);
        wishes.extend(select::well_named_with_an_upstream(repo, &observer.local)?);
    }

    let mut candidates = observer.candidates(wishes)?;
    if !matches!(request.selection, Selection::Undo(_)) {
        observer.download_commits(&candidates)?;
        observer.judge_names(&mut candidates)?;
        let commits = Commits {
            repo,
            local: &observer.local,
            remotes: &observer.remotes,
            progress,
        };
        commits.describe(&mut candidates)?;
        commits.judge_finished(&mut candidates)?;
    }
    Ok(Snapshot {
        candidates,
        deleted: back.restorations.clone(),
        remote_names: observer.remotes.names(),
        local_names: observer.local_names.into_iter().collect(),
        ignores_case: repo.ignores_case(),
    })
}

impl Observer<'_> {
    fn remotes_to_ask(&self, wishes: &Wishes, back: &Batch) -> BTreeSet<Remote> {
        let holders = || {
            wishes
                .iter()
                .flat_map(|(name, _)| self.remotes.holders(name))
        };
        let mut remotes = BTreeSet::new();
        match self.request.published {
            Published::Both => {
                remotes.extend(holders());
                remotes.insert(self.remotes.usual());
            }
            // No branch with an open request is pruned, not even here only.
            Published::Local if self.request.prune => return holders().collect(),
            Published::Local => return remotes,
            Published::Leave => {}
        }
        let moved_on = back.moves.iter().filter_map(|step| step.route.pushes_to());
        let deleted_on = back.restorations.iter().filter_map(|it| it.remote.as_ref());
        remotes.extend(
            moved_on
                .chain(deleted_on.map(|(remote, _)| remote))
                .cloned(),
        );
        remotes
    }

    /// Gets the commits by which the selected branches are judged, if a remote has newer ones.
    fn download_commits(&self, candidates: &[Candidate]) -> Result<()> {
        let mut wanted: HashSet<&BranchName> = candidates.iter().map(|it| &it.name).collect();
        wanted.extend(self.repo.default_branches()?);
        wanted.extend(self.remotes.default_branches());
        // Any branch may be the successor of one that has vanished.
        let has_vanished = |name: &BranchName| {
            self.repo.upstream_remote(name).is_some() && self.remotes.holders(name).is_empty()
        };
        let wants_all = self.local.keys().any(has_vanished);
        self.remotes
            .download(|name| wants_all || wanted.contains(name))
    }

    fn candidates(&self, wishes: Wishes) -> Result<Vec<Candidate>> {
        let mut busy = busy::in_unfinished_commands(self.repo)?;
        busy.extend(busy::in_running_checkouts(self.repo)?);
        let checked_out = self.repo.checked_out_as_named(&self.local_names)?;
        let stack_tools = StackTools::read(self.repo)?;
        let mut followers = self.unpublished_followers();

        let mut candidates = Vec::new();
        for (name, wish) in wishes {
            let mut branch = Candidate::new(name.clone(), wish);
            branch.is_local = self.local.contains_key(&name);
            branch.publication = self.publication(&branch);
            if branch.is_local {
                branch.busy = busy.get(&name).copied();
                branch.is_checked_out = checked_out.contains(&name);
                branch.stack_tool = stack_tools.of(&name);
                branch.upstream = self.repo.upstream(&name);
            } else if branch.publication != Publication::Unpublished {
                branch.followers = followers.remove(&name).unwrap_or_default();
            } else if !matches!(branch.wish, Wish::Back { .. }) {
                bail!("there is no branch '{name}'");
            }
            candidates.push(branch);
        }
        Ok(candidates)
    }

    /// Notes which names break the rule, and which have a successor on a remote. A branch that was
    /// found only in case it has one, and has none, is dropped.
    fn judge_names(&self, candidates: &mut Vec<Candidate>) -> Result<()> {
        let mut successors = Successors::read(self.repo)?;
        for (remote, tips) in self.remotes.fresher_than_tracking_refs() {
            successors.heard_from(remote, tips);
        }
        for branch in candidates.iter_mut() {
            branch.breaks_the_rule = fault_of(&branch.name, self.repo)?.is_some();
            if branch.is_local && !branch.publication.is_confirmed() {
                branch.successor = self.successor(&successors, &branch.name)?;
            }
            // Whatever a stale tracking ref says, the remote has lost the name.
            if branch.successor.is_some() {
                branch.publication = Publication::Unpublished;
            }
        }
        candidates.retain(|branch| {
            let follows = matches!(branch.successor, Some(Successor::Follows { .. }));
            branch.wish.is_named() || branch.breaks_the_rule || follows
        });
        Ok(())
    }

    fn publication(&self, branch: &Candidate) -> Publication {
        let (remotes, name) = (&self.remotes, &branch.name);
        if let Wish::Back { route, .. } = &branch.wish
            && let Route::Both(remote) | Route::RemoteOnly(remote) = route
            && self.repo.remotes().contains(remote)
        {
            return remotes.publication_on(remote, name);
        }
        if branch.is_local {
            return remotes.publication(name);
        }
        let (holders, usual) = (remotes.holders(name), remotes.usual());
        match holders.iter().find(|it| **it == usual).or(holders.first()) {
            Some(remote) => remotes.publication_on(remote, name),
            None => Publication::Unpublished,
        }
    }

    /// A successor with a bad name is none to follow.
    fn successor(&self, all: &Successors<'_>, branch: &BranchName) -> Result<Option<Successor>> {
        let successor = all.of(branch)?;
        if let Some(Successor::Follows { name, .. }) = &successor
            && is_misnamed(name, self.repo)?
        {
            return Ok(None);
        }
        Ok(successor)
    }

    /// By the name of their upstream, the local branches that no remote has.
    fn unpublished_followers(&self) -> HashMap<BranchName, Vec<BranchName>> {
        let mut followers: HashMap<_, Vec<_>> = HashMap::new();
        for name in self.local.keys() {
            if let Some((_, upstream)) = self.repo.upstream(name)
                && self.remotes.holders(name).is_empty()
            {
                followers.entry(upstream).or_default().push(name.clone());
            }
        }
        followers
    }
}
