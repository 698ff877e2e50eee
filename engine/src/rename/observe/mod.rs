//! Taking the snapshot: reading the repository, and asking the remotes if the request needs that.

mod authors;
pub(super) mod busy;
mod commits;
pub(super) mod finished;
pub(super) mod forge;
pub mod history;
pub(super) mod identity;
pub(super) mod long_lived;
pub(super) mod push_url;
pub(super) mod ref_store;
mod remotes;
mod request_refs;
pub(super) mod same_work;
mod select;
pub(super) mod snapshot;
pub(super) mod stack_tools;
pub(super) mod successor;
mod tip_commits;
pub(super) mod tips;
pub(super) mod tracking;
mod trees;
pub(super) mod unmerged;
pub(super) mod whole;

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use self::commits::CommitReader;
use self::remotes::Remotes;
use self::snapshot::{Candidate, NewName, Protection, Publication, Snapshot};
use self::stack_tools::StackTools;
use self::successor::{Successor, Successors};
use self::tips::{Tips, tips_of};
use crate::name::{BranchName, Remote};
use crate::rename::plan::batch::{Batch, Premises, Route, Tip};
use crate::rename::plan::progress::Progress;
use crate::rename::plan::request::{BranchChoice, Pattern, Published, RenameRequest};
use crate::repo::Repo;
use crate::verdict::{Facts, fault_of, is_misnamed};

struct Observer<'a> {
    repo: &'a Repo,
    request: &'a RenameRequest,
    /// Sorted. Aliases are among them.
    local_names: Vec<BranchName>,
    local: Tips,
    remotes: Remotes<'a>,
}

/// `back` is the batch that an undo would make, and is empty otherwise.
pub(crate) fn snapshot(
    repo: &Repo,
    request: &RenameRequest,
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
    // The selection says which remotes to ask, and their answers may add to it.
    let mut mistakes = Vec::new();
    let mut candidates = observer.select(back, &mut mistakes)?;
    for remote in observer.remotes_to_ask(&candidates, back) {
        observer.remotes.ask(&remote, progress)?;
    }
    let unmatched = observer.select_by_the_remotes(&mut candidates)?;
    observer.locate(&mut candidates)?;
    for missing in candidates.extract_if(.., |it| it.is_missing()) {
        mistakes.push(select::no_such_branch(&missing.name, &request.selection));
    }
    for branch in &mut candidates {
        let (remotes, local) = (&observer.remotes, &observer.local);
        identity::hide_stranger(repo, remotes, local, &back.premises, branch)?;
    }
    observer.read_commits(&mut candidates, back, progress)?;
    if request.prune {
        whole::mark_incomplete(repo, &mut candidates)?;
    }
    if request.with_last_commits {
        for branch in &mut candidates {
            branch.last_commit = tip_commits::last_commit(repo, branch);
        }
    }

    Ok(Snapshot {
        premises: Premises {
            newest_requests: observer.remotes.newest_requests(),
            tips: identity::present_tips(&observer.remotes, &candidates),
            without_forge: request.without_forge,
        },
        candidates,
        mistakes,
        unmatched,
        deleted: back.restorations.clone(),
        remote_names: observer.remotes.names(),
        local_names: observer.local_names.into_iter().collect(),
        ignores_case: repo.ignores_case(),
    })
}

impl Observer<'_> {
    /// The branches that are given by name, and the local ones that a glob takes.
    fn select(&self, back: &Batch, mistakes: &mut Vec<String>) -> Result<Vec<Candidate>> {
        let repo = self.repo;
        match &self.request.selection {
            BranchChoice::Listed(file) => select::listed(repo, file, &self.local_names, mistakes),
            BranchChoice::Following(_) => Ok(Vec::new()),
            BranchChoice::Undo(patterns) => Ok(select::going_back(back, patterns)),
            BranchChoice::Matching(patterns) => {
                let mut candidates = select::named(repo, patterns, &self.local_names);
                let is_wanted = |name: &_| is_misnamed(name, repo);
                select::add_matching(&mut candidates, patterns, self.local.keys(), is_wanted)?;
                Ok(candidates)
            }
        }
    }

    /// Adds what else the globs take, and returns those that match no branch at all.
    fn select_by_the_remotes(&self, candidates: &mut Vec<Candidate>) -> Result<Vec<Pattern>> {
        let patterns = match &self.request.selection {
            BranchChoice::Matching(patterns) => patterns,
            BranchChoice::Following(deleted) => {
                let vanished = self.local.keys().filter(|name| self.has_vanished(name));
                *candidates = select::following(vanished, deleted);
                return Ok(Vec::new());
            }
            BranchChoice::Listed(_) | BranchChoice::Undo(_) => return Ok(Vec::new()),
        };
        let repo = self.repo;
        let on_remotes = self.remotes.all().values().flat_map(Tips::keys);
        let all: BTreeSet<_> = on_remotes.chain(&self.local_names).collect();
        let is_wanted = |name: &BranchName| {
            if self.local_names.binary_search(name).is_err() {
                return is_misnamed(name, repo);
            }
            // A teammate may have renamed a good name too, as when only its type was wrong.
            Ok(self.local.contains_key(name)
                && self.has_vanished(name)
                && fault_of(name, repo)?.is_none()
                && !repo.is_default(name)?)
        };
        select::add_matching(candidates, patterns, all.iter().copied(), is_wanted)?;
        Ok(select::unmatched(patterns, &all))
    }

    /// Whether a local branch has an upstream of its own name, which no remote has any more.
    fn has_vanished(&self, name: &BranchName) -> bool {
        self.repo.upstream_remote(name).is_some() && self.remotes.holders(name).is_empty()
    }

    fn remotes_to_ask(&self, candidates: &[Candidate], back: &Batch) -> BTreeSet<Remote> {
        let holders = candidates
            .iter()
            .flat_map(|branch| self.remotes.holders(&branch.name));
        let mut remotes = BTreeSet::new();
        match self.request.published {
            Published::Both => {
                remotes.extend(holders);
                remotes.insert(self.repo.push_remote(None));
            }
            // No branch with an open request is pruned, not even here only.
            Published::Local if self.request.prune => return holders.collect(),
            Published::Local => return remotes,
            Published::Leave => {}
        }
        let moved_on = back.moves.iter().filter_map(|step| step.route.pushes_to());
        remotes.extend(moved_on.cloned());
        let deleted_on = back.restorations.iter().filter_map(|it| it.remote.clone());
        remotes.extend(deleted_on.map(|(remote, _)| remote));
        remotes
    }

    /// Fills in where each candidate is, and who is using it.
    fn locate(&self, candidates: &mut [Candidate]) -> Result<()> {
        let mut busy = busy::in_unfinished_commands(self.repo)?;
        busy.extend(busy::in_running_checkouts(self.repo)?);
        let checked_out = self.repo.checked_out_as_named(&self.local_names)?;
        let in_main_worktree = self.repo.branch_of(&self.repo.worktrees()?[0])?;
        let unsafe_to_move = ref_store::unsafe_to_move(self.repo)?;
        let stack_tools = StackTools::read(self.repo)?;
        let mut followers = self.unpublished_followers();
        let names = candidates.iter().map(|it| Some(&it.name)).chain([None]);
        let pushed_to: HashSet<_> = names.map(|name| self.repo.push_remote(name)).collect();

        for branch in candidates {
            branch.is_local = self.local.contains_key(&branch.name);
            branch.publication = self.publication(branch, &pushed_to);
            let name = &branch.name;
            branch.tip_here = self.local.get(name).copied().map(Tip);
            if let Publication::On(remote, _) = &branch.publication {
                branch.tip_there = self.remotes.tip(remote, name).map(Tip);
            }
            branch.stack_tool = stack_tools.of(name);
            if branch.is_local {
                branch.busy = busy.get(name).copied();
                branch.is_checked_out = checked_out.contains(name);
                branch.is_unsafe_to_move = unsafe_to_move.contains(name);
                branch.is_workspace = branch.is_checked_out
                    && self.repo.workspace_base(name).is_some()
                    && in_main_worktree.as_ref() != Some(name);
                branch.upstream = self.repo.upstream(name);
            } else if branch.publication != Publication::Unpublished {
                branch.followers = followers.remove(name).unwrap_or_default();
            }
        }
        Ok(())
    }

    /// Fills in what depends on the candidates' commits. An undo chooses no name, and needs little.
    fn read_commits(
        &self,
        candidates: &mut Vec<Candidate>,
        back: &Batch,
        progress: &dyn Progress,
    ) -> Result<()> {
        let is_undo = matches!(self.request.selection, BranchChoice::Undo(_));
        let needs_request_refs = (is_undo || self.request.without_forge)
            && candidates.iter().any(Candidate::lacks_forge_answer);
        if is_undo && !needs_request_refs {
            return Ok(());
        }
        self.download_commits(candidates)?;
        if !is_undo {
            self.find_successors(candidates)?;
        }
        progress.doing("Reading the branches' commits");
        let mut reader = CommitReader::new(self.repo, &self.local, &self.remotes, candidates)?;
        reader.judge_finished(candidates)?;
        if !is_undo {
            let prunes_remotes = self.request.prune && self.request.published == Published::Both;
            reader.describe(candidates, prunes_remotes)?;
        }
        for branch in candidates.iter_mut() {
            if branch.is_abandoned && branch.tip_there.is_some() {
                branch.authors =
                    tip_commits::authors_of_abandoned(self.repo, reader.graph()?, branch)?;
            }
        }
        if needs_request_refs {
            request_refs::check(self.repo, &self.remotes, &reader, back, candidates)?;
        }
        for branch in candidates
            .iter_mut()
            .filter(|it| it.finished_here.is_some())
        {
            branch.successor = branch
                .successor
                .take()
                .and_then(Successor::of_finished_branch);
        }
        // A good name, and with `--follow` any name, was selected only in case it has a successor.
        let only_follows = matches!(self.request.selection, BranchChoice::Following(_));
        candidates.retain(|branch| {
            let follows = matches!(branch.successor, Some(Successor::Follows { .. }));
            let is_wanted = branch.breaks_the_rule && (!only_follows || branch.successor.is_some());
            branch.is_named() || is_wanted || follows
        });
        Ok(())
    }

    /// Gets the commits by which the selected branches are judged, if a remote has newer ones.
    fn download_commits(&self, candidates: &[Candidate]) -> Result<()> {
        let defaults = self.remotes.default_branches()?;
        let mut wanted: HashSet<&BranchName> = candidates.iter().map(|it| &it.name).collect();
        wanted.extend(defaults.iter().map(|(_, name)| name));
        // Any branch may be the successor of one that has vanished.
        let wants_all = candidates.iter().any(|it| self.has_vanished(&it.name));
        self.remotes
            .download(|name| wants_all || wanted.contains(name))
    }

    /// Notes which names break the rule, and which have a successor on a remote.
    fn find_successors(&self, candidates: &mut [Candidate]) -> Result<()> {
        let mut unpublished = Vec::new();
        for branch in candidates {
            branch.breaks_the_rule = fault_of(&branch.name, self.repo)?.is_some();
            if branch.is_local && branch.publication == Publication::Unpublished {
                unpublished.push(branch);
            }
        }
        if !unpublished.is_empty() {
            let successors = Successors::new(self.repo, self.remotes.as_fetched())?;
            for branch in unpublished {
                branch.successor =
                    successors.of_unfinished(&branch.name, self.local[&branch.name])?;
            }
        }
        Ok(())
    }

    fn publication(&self, branch: &Candidate, pushed_to: &HashSet<Remote>) -> Publication {
        let (remotes, name) = (&self.remotes, &branch.name);
        if let NewName::Former(_, Route::Both(remote) | Route::RemoteOnly(remote)) =
            &branch.new_name
            && self.repo.remotes().contains(remote)
        {
            return remotes.publication_on(remote, name);
        }
        if branch.is_local {
            return remotes.publication(name);
        }
        let (holders, usual) = (remotes.holders(name), self.repo.push_remote(None));
        match holders.iter().find(|it| **it == usual).or(holders.first()) {
            // That remote may have been asked, for the sake of another branch.
            Some(remote) if !branch.is_named() && !pushed_to.contains(remote) => {
                Publication::On(remote.clone(), Protection::Unknown)
            }
            Some(remote) => remotes.publication_on(remote, name),
            None => Publication::Unpublished,
        }
    }

    /// By the name of their upstream, the local branches that no remote has.
    fn unpublished_followers(&self) -> HashMap<BranchName, Vec<BranchName>> {
        let mut followers: HashMap<_, Vec<_>> = HashMap::new();
        for name in self.local.keys() {
            if !self
                .remotes
                .all()
                .values()
                .any(|tips| tips.contains_key(name))
                && let Some((_, upstream)) = self.repo.upstream(name)
            {
                followers.entry(upstream).or_default().push(name.clone());
            }
        }
        followers
    }
}
