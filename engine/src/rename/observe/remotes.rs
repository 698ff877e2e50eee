//! What the remotes have: by their own word where they were asked, and by the tracking refs elsewhere.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;
use gix::ObjectId;

use super::snapshot::{Protection, Publication};
use crate::name::{BranchName, Remote};
use crate::rename::observe::push_url::{Address, Listing};
use crate::rename::observe::tracking;
use crate::rename::plan::progress::Progress;
use crate::rename::plan::tips::{Tips, tips_of};
use crate::repo::Repo;

pub(super) struct Remotes<'a> {
    repo: &'a Repo,
    tracked: BTreeMap<Remote, Tips>,
    answers: BTreeMap<Remote, Answer>,
}

/// What a remote's push URLs say, taken together.
#[derive(Default)]
struct Answer {
    listings: Vec<(Address, Listing)>,
    branches: Tips,
    /// The branches whose tip is not the same at every address.
    diverged: HashSet<BranchName>,
    open_requests: HashSet<BranchName>,
    /// Why the list of open requests may be incomplete.
    no_answer: Option<String>,
}

impl Answer {
    /// Whether the answer also says what a fetch would bring.
    fn covers_fetch_url(&self) -> bool {
        self.listings
            .iter()
            .any(|(address, _)| address.is_fetch_url)
    }
}

impl<'a> Remotes<'a> {
    pub(super) fn read(repo: &'a Repo) -> Result<Self> {
        let mut tracked = BTreeMap::new();
        for remote in repo.remotes() {
            tracked.insert(
                remote.clone(),
                tips_of(repo.tracking_branches_as_named(remote)?),
            );
        }
        Ok(Self {
            repo,
            tracked,
            answers: BTreeMap::new(),
        })
    }

    /// The remote that a plain push of a new branch goes to.
    pub(super) fn usual(&self) -> Remote {
        match (self.repo.config("remote.pushDefault"), self.repo.remotes()) {
            (Some(remote), _) => Remote::new(remote),
            (None, [only]) => only.clone(),
            (None, _) => Remote::new("origin"),
        }
    }

    /// Asks a remote for its branches, and its forge for the open requests. A bare URL is not asked.
    pub(super) fn ask(&mut self, remote: &Remote, progress: &dyn Progress) -> Result<()> {
        if !self.tracked.contains_key(remote) {
            return Ok(());
        }
        let mut answer = Answer::default();
        for address in Address::all_of(self.repo, remote)? {
            progress.doing(&format!("Asking {address}"));
            let listing = address.list(self.repo)?;
            for (branch, tip) in &listing.branches {
                if answer.branches.entry(branch.clone()).or_insert(*tip) != tip {
                    answer.diverged.insert(branch.clone());
                }
            }
            match address.open_requests(self.repo, &listing) {
                Ok(open) => answer.open_requests.extend(open),
                Err(why) => answer.no_answer = Some(why.to_string()),
            }
            answer.listings.push((address, listing));
        }
        self.answers.insert(remote.clone(), answer);
        Ok(())
    }

    /// Downloads the commits that we lack of the wanted branches of the remotes that were asked.
    pub(super) fn download(&self, is_wanted: impl Fn(&BranchName) -> bool) -> Result<()> {
        for (address, listing) in self.answers.values().flat_map(|answer| &answer.listings) {
            let branches = listing.branches.iter();
            address.download(self.repo, branches.filter(|(name, _)| is_wanted(name)))?;
        }
        Ok(())
    }

    /// Each remote's branches, where a push would find them.
    pub(super) fn all(&self) -> impl Iterator<Item = (&Remote, &Tips)> {
        self.tracked.iter().map(|(remote, tracked)| {
            let answer = self.answers.get(remote);
            (remote, answer.map_or(tracked, |answer| &answer.branches))
        })
    }

    /// The branches of the remotes that were asked at the URL from which they are fetched.
    pub(super) fn fresher_than_tracking_refs(&self) -> impl Iterator<Item = (&Remote, &Tips)> {
        let answers = self.answers.iter();
        let fresh = answers.filter(|(_, answer)| answer.covers_fetch_url());
        fresh.map(|(remote, answer)| (remote, &answer.branches))
    }

    /// The names in use on each remote, at any of its URLs.
    pub(super) fn names(&self) -> BTreeMap<Remote, BTreeSet<BranchName>> {
        let mut names = BTreeMap::new();
        for (remote, tips) in self.all() {
            let fetched = self.only_fetched(remote).into_iter().flat_map(Tips::keys);
            let in_use = tips.keys().chain(fetched).cloned();
            names.insert(remote.clone(), in_use.collect());
        }
        names
    }

    /// The branches that the remotes that were asked call their default.
    pub(super) fn default_branches(&self) -> impl Iterator<Item = &BranchName> {
        let listings = self.answers.values().flat_map(|answer| &answer.listings);
        listings.filter_map(|(_, listing)| listing.default.as_ref())
    }

    /// The commits that the remotes have under a name, as far as we have them too.
    pub(super) fn tips_named(&self, name: &BranchName) -> Vec<ObjectId> {
        let mut tips = Vec::new();
        for (remote, branches) in self.all() {
            tips.extend(branches.get(name));
            tips.extend(self.only_fetched(remote).and_then(|tips| tips.get(name)));
        }
        tips.retain(|tip: &ObjectId| self.repo.objects().has_object(tip));
        tips
    }

    /// A branch's tip on a remote, unless its push URLs disagree.
    pub(super) fn tip(&self, remote: &Remote, branch: &BranchName) -> Option<ObjectId> {
        match self.answers.get(remote) {
            Some(answer) if answer.diverged.contains(branch) => None,
            Some(answer) => answer.branches.get(branch).copied(),
            None => self.tracked.get(remote)?.get(branch).copied(),
        }
    }

    /// The remotes, or the URL, that have a branch of this name.
    pub(super) fn holders(&self, branch: &BranchName) -> Vec<Remote> {
        let mut holders = Vec::new();
        for (remote, tips) in self.all() {
            if tips.contains_key(branch) {
                holders.push(remote.clone());
            }
        }
        // A clone of one branch keeps no tracking ref for the others that it pushes, and a pruning
        // fetch removes that of a branch which is only at the push URL.
        if let Some(remote) = self.repo.upstream_remote(branch)
            && !holders.contains(&remote)
            && !self.answers.contains_key(&remote)
            && (!tracking::is_tracked(self.repo, &remote, branch)
                || !self.repo.remote_config(&remote, "pushurl").is_empty())
        {
            holders.push(remote);
        }
        holders
    }

    /// Where a branch is published: on the remote that it is pushed to, or the only one that has it.
    pub(super) fn publication(&self, branch: &BranchName) -> Publication {
        let holders = self.holders(branch);
        let preferences = [
            self.repo.branch_config(branch, "pushRemote"),
            self.repo.config("remote.pushDefault"),
            self.repo.branch_config(branch, "remote"),
        ];
        let mut preferred = preferences.into_iter().flatten().map(Remote::new);
        match (preferred.find(|it| holders.contains(it)), &holders[..]) {
            (Some(remote), _) => self.publication_on(&remote, branch),
            (None, [only]) => self.publication_on(only, branch),
            (None, []) => self.publication_at_a_fetch_url(branch),
            (None, _) => Publication::Unclear,
        }
    }

    /// Whether this remote has a branch, and what protects it there.
    pub(super) fn publication_on(&self, remote: &Remote, branch: &BranchName) -> Publication {
        if !self.tracked.contains_key(remote) {
            return Publication::Unclear;
        }
        let Some(answer) = self.answers.get(remote) else {
            return Publication::On(remote.clone(), Protection::Unknown);
        };
        if !answer.branches.contains_key(branch) {
            return Publication::Unpublished;
        }
        let mut listings = answer.listings.iter();
        let protection = if listings.any(|(_, it)| it.default.as_ref() == Some(branch)) {
            Protection::DefaultBranch
        } else if answer.open_requests.contains(branch) {
            Protection::OpenRequest
        } else if let Some(why) = &answer.no_answer {
            Protection::NoAnswer(why.clone())
        } else {
            Protection::None
        };
        Publication::On(remote.clone(), protection)
    }

    fn publication_at_a_fetch_url(&self, branch: &BranchName) -> Publication {
        for remote in self.answers.keys() {
            if self
                .only_fetched(remote)
                .is_some_and(|tips| tips.contains_key(branch))
            {
                return Publication::NotAtPushUrl(remote.clone());
            }
        }
        Publication::Unpublished
    }

    /// The tracking refs of a remote that was asked, but at another URL than they came from.
    fn only_fetched(&self, remote: &Remote) -> Option<&Tips> {
        if self.answers.get(remote)?.covers_fetch_url() {
            return None;
        }
        self.tracked.get(remote)
    }
}
